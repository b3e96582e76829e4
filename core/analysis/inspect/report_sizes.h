#pragma once

#include <string>

#include "core/base/progress.h"
#include "core/model/model.h"

namespace litelens {

// The table of sizes that ends the Analyzer's report, and what it means.
std::string report_size_table(const Model& model, const Progress& progress);

}  // namespace litelens
