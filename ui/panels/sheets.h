#pragma once

#include <cstdint>

#include "core/analysis/inspect/port_shapes.h"
#include "ui/document/document.h"
#include "ui/panels/sheet.h"

// What the Properties panel says.
namespace litelens::ui {

Sheet operator_sheet(const Document& document, int op);
Sheet tensor_sheet(const Document& document, int tensor);

// These need only the model, and may run on any thread.
Sheet overview_sheet(const Model& model, int subgraph);
Sheet buffer_size_sheet(const Subgraph& graph, const WorkedOutOutputs& outputs,
                        std::uint64_t bytes);

// The whole subgraph's verdict, for the overview.
SheetSection target_summary_section(const Document& document);

// Parts that the sheets share.
SheetRow tensor_link_row(const QString& label, const Subgraph& graph, int tensor);
SheetSection problems_section(const Document& document, const Selection& place,
                              const std::vector<Fault>& faults);
SheetSection notes_section(const Document& document, const Selection& place);

}  // namespace litelens::ui
