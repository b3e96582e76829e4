#pragma once

#include "core/analysis/inspect/report.h"

namespace litelens {

// What `analyze --gpu` adds to the report.
ReportNotes gpu_report_notes(const Model& model, const Progress& progress = {});

}  // namespace litelens
