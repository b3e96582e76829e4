#include "core/predict/answer_text.h"

#include <fmt/ranges.h>

#include "core/base/text.h"

namespace litelens {

std::string class_name(const Labels& labels, std::int32_t index) {
  const bool named = index < std::ssize(labels) && !labels[index].empty();
  return named ? labels[index] : fmt::format("class {}", index);
}

std::string answer_text(const OutputAnswer& answer, const Labels& labels, std::size_t most) {
  if (answer.kind == OutputKind::Text) return printable(answer.text);
  std::vector<std::string> parts;
  if (answer.kind == OutputKind::Values) {
    for (const float value : answer.first_values) {
      if (parts.size() < most) parts.push_back(fmt::format("{:.4g}", value));
    }
    if (std::ssize(parts) < answer.size)
      parts.push_back("... (" + counted(answer.size, "value") + ")");
  } else {
    for (const auto [index, score] : answer.top) {
      if (parts.size() == most) break;
      const std::string name = printable(class_name(labels, index));
      parts.push_back(answer.kind == OutputKind::Mask ? fmt::format("{} {:.1f}%", name, 100 * score)
                                                      : fmt::format("{} {:.3f}", name, score));
    }
  }
  if (!parts.empty()) return fmt::format("{}", fmt::join(parts, ", "));
  return answer.kind == OutputKind::Classes ? "only NaN" : "nothing";
}

std::optional<bool> answers_agree(const OutputAnswer& a, const OutputAnswer& b) {
  if (a.kind == OutputKind::Values || b.kind != a.kind) return std::nullopt;
  if (a.kind == OutputKind::Text) return a.text == b.text;
  if (a.top.empty() || b.top.empty()) return a.top.empty() == b.top.empty();
  return a.top[0].index == b.top[0].index;
}

}  // namespace litelens
