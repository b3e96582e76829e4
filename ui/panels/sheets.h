#pragma once

#include <cstdint>

#include "ui/document/document.h"
#include "ui/panels/sheet.h"

// What the Properties panel says.
namespace litelens::ui {

Sheet operator_sheet(const Document& document, int op);
Sheet tensor_sheet(const Document& document, int tensor);

Sheet buffer_size_sheet(const Document& document, std::uint64_t bytes);

// It needs only the model, and may run on any thread.
Sheet overview_sheet(const Model& model, int subgraph);

// What a kind of operator means: as a page, and as a line and a folded section of a node's sheet.
Sheet help_sheet(const Operator& op);
void add_help_sections(const Operator& op, Sheet& sheet);

// The target's caveat in a line, with all of it in the tooltip.
SheetRow target_basis_row(const Document& document);

// The whole subgraph's verdict, for the overview.
SheetSection target_summary_section(const Document& document);

// Parts that the sheets share.
SheetRow tensor_link_row(const QString& label, const Document& document, int tensor);
SheetSection problems_section(const Document& document, const Selection& place,
                              const std::vector<Fault>& faults);
SheetSection control_section(const Subgraph& graph, ControlEdge::End node);
SheetSection notes_section(const Document& document, const Selection& place);

}  // namespace litelens::ui
