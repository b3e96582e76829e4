#include <algorithm>

#include "core/analysis/health/finding.h"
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

}  // namespace

SheetRow tensor_link_row(const QString& label, const Subgraph& graph, int index) {
  if (index == kNone) return {label, "left out", {}, Tone::Muted};
  const Tensor& tensor = graph.tensors[index];

  return {
      .label = label,
      .text = qtext(type_name(tensor.type)) + "  " + qtext(shape_text(tensor.display_shape())) +
              few_values_text(graph, index),
      .detail = QString("#%1  %2").arg(index).arg(qtext(tensor.name)),
      .tone = tensor.faults.empty() ? Tone::Plain : Tone::Error,
      .link = {SheetLink::Kind::Tensor, index},
  };
}

SheetSection problems_section(const Document& document, const Selection& place,
                              const std::vector<Fault>& faults) {
  SheetSection section{"Problems"};
  for (const Fault& fault : faults) {
    const QString clause = qtext(fault.message);
    section.rows.push_back({.text = clause.left(1).toUpper() + clause.mid(1), .tone = Tone::Error});
  }
  for (const Finding& finding : *document.findings()) {
    if (finding.id.starts_with("gpu-")) continue;  // They have a section of their own.
    for (const Occurrence& at : finding.occurrences) {
      const bool here =
          place.op != kNone ? at.place.op == place.op : at.place.tensor == place.tensor;
      if (!here || at.place.subgraph != document.subgraph()) continue;
      const auto repeats = [&](const Fault& fault) {
        return qtext(at.detail).contains(qtext(fault.message), Qt::CaseInsensitive);
      };
      if (std::ranges::any_of(faults, repeats)) continue;
      section.rows.push_back({.text = qtext(at.detail),
                              .detail = qtext(finding.advice),
                              .tone = finding.severity == Severity::Error     ? Tone::Error
                                      : finding.severity == Severity::Warning ? Tone::Warning
                                                                              : Tone::Plain});
    }
  }
  return section;
}

}  // namespace litelens::ui
