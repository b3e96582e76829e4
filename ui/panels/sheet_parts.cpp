#include <algorithm>

#include "core/analysis/health/finding.h"
#include "core/analysis/health/findings_text.h"
#include "core/analysis/navigation/scopes.h"
#include "core/analysis/targets/target.h"
#include "core/model/control_flow.h"
#include "core/model/numbering.h"
#include "core/model/operator_table.h"
#include "core/model/tensor_values.h"
#include "ui/panels/sheets.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

// Axes, paddings and target shapes say more than their tensor's name does.
QString few_values_text(const Subgraph& graph, int index) {
  constexpr std::int64_t kFewValues = 8;
  const Tensor& tensor = graph.tensors[index];
  if (!tensor.is_constant() || tensor.type == Type::String ||
      element_count(tensor.shape).value_or(kFewValues + 1) > kFewValues) {
    return {};
  }
  try {
    const TensorValues values(graph, index);
    QStringList parts;
    for (std::int64_t i = 0; i < values.size(); ++i) {
      parts << (is_float(tensor.type) || values.is_quantized()
                    ? number_text(values.at(i, Reading::Real))
                    : qtext(values.text(i, Reading::Real)));
    }
    return tensor.shape.empty() ? " = " + parts.join(", ") : " = [" + parts.join(", ") + "]";
  } catch (const Error&) {
    return {};  // The tensor's own sheet shows the fault.
  }
}

std::vector<SheetRow> finding_rows(const Document& document, const Selection& place,
                                   Severity severity) {
  const Tone tone = severity == Severity::Error     ? Tone::Error
                    : severity == Severity::Warning ? Tone::Warning
                                                    : Tone::Plain;
  std::vector<SheetRow> rows;
  for (const Finding& finding : *document.findings()) {
    // The target has a section of its own.
    if (finding.severity != severity || finding.is_about_target()) continue;
    for (const Occurrence& at : finding.occurrences) {
      const bool here =
          place.op != kNone ? at.place.op == place.op : at.place.tensor == place.tensor;
      if (!here || at.place.subgraph != document.subgraph()) continue;
      // A note asks for nothing, so its advice can wait in the tooltip.
      rows.push_back({.text = qtext(at.detail),
                      .detail = severity == Severity::Note
                                    ? QString()
                                    : qtext(advice_without_command(document.model(), finding)),
                      .tone = tone,
                      .tooltip = qtext(finding.advice + " [" + finding.id + "]")});
    }
  }
  return rows;
}

}  // namespace

SheetRow tensor_link_row(const QString& label, const Document& document, int index) {
  if (index == kNone) return {label, "left out", {}, Tone::Muted};
  const Tensor& tensor = document.shown_tensor(index);
  return {
      .label = label,
      .text = qtext(type_name(tensor.type)) + "  " + qtext(shape_text_of(tensor)) +
              few_values_text(document.graph(), index),
      .detail = qtext(tensor_number(index) + "  " + tensor.name),
      .tone = tensor.faults.empty() ? Tone::Plain : Tone::Error,
      .link = {SheetLink::Kind::Tensor, index},
      .tooltip = qtext(tensor.name),
  };
}

SheetRow target_basis_row(const Document& document) {
  const Target& target = document.target();
  return {.text = QString::fromUtf8(target.basis).replace('\n', ' '),
          .tone = Tone::Muted,
          .tooltip = qtext(target.caveat)};
}

SheetSection problems_section(const Document& document, const Selection& place,
                              const std::vector<Fault>& faults) {
  SheetSection section{"Problems"};
  for (const Fault& fault : faults) {
    const QString clause = qtext(fault.message);
    section.rows.push_back({.text = clause.left(1).toUpper() + clause.mid(1), .tone = Tone::Error});
  }
  for (const Severity severity : {Severity::Error, Severity::Warning}) {
    for (SheetRow& row : finding_rows(document, place, severity)) {
      const auto repeats = [&](const Fault& fault) {
        return row.text.contains(qtext(fault.message), Qt::CaseInsensitive);
      };
      if (std::ranges::none_of(faults, repeats)) section.rows.push_back(std::move(row));
    }
  }
  return section;
}

SheetSection control_section(const Subgraph& graph, ControlEdge::End node) {
  SheetSection section{"Control edges"};
  const auto add = [&](const char* label, const std::vector<ControlEdge::End>& ends) {
    for (const auto& [op, tensor] : ends) {
      if (op == kNone) {
        section.rows.push_back({.label = label,
                                .text = qtext(tensor_number(tensor)),
                                .detail = qtext(graph.tensors[tensor].name),
                                .link = {SheetLink::Kind::Tensor, tensor}});
      } else {
        section.rows.push_back(
            {.label = label,
             .text = qtext(display_name(graph.operators[op]) + " (" + node_number(op) + ")"),
             .detail = qtext(operator_label(graph, op)),
             .link = {SheetLink::Kind::Operator, op}});
      }
    }
  };
  add("Runs after", waits_for(graph, node));
  add("Runs before", awaited_by(graph, node));
  return section;
}

SheetSection notes_section(const Document& document, const Selection& place) {
  return {"Notes", finding_rows(document, place, Severity::Note)};
}

}  // namespace litelens::ui
