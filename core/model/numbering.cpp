#include "core/model/numbering.h"

#include <algorithm>
#include <utility>

#include "core/base/number.h"
#include "core/base/text.h"

namespace litelens {

std::string node_number(int op) { return "node " + std::to_string(op); }

std::string tensor_number(int tensor) { return 'T' + std::to_string(tensor); }

std::optional<TypedNumber> marked_number(std::string_view text) {
  using enum TypedNumber::Of;
  static constexpr std::pair<std::string_view, TypedNumber::Of> kMarks[] = {
      {"node", Node},     {"node#", Node},     {"op#", Node},       {"t", Tensor}, {"t#", Tensor},
      {"tensor", Tensor}, {"tensor#", Tensor}, {"tensort", Tensor}, {"#", Either}};
  const std::size_t digits = std::min(text.find_first_of("0123456789"), text.size());
  const auto index = number_from<int>(text.substr(digits));
  if (!index) return std::nullopt;
  std::string mark = ascii_lower(text.substr(0, digits));
  std::erase(mark, ' ');
  for (const auto& [known, of] : kMarks) {
    if (mark == known) return TypedNumber{of, *index};
  }
  return std::nullopt;
}

std::optional<int> typed_tensor_number(std::string_view text) {
  const auto marked = marked_number(text);
  if (marked && marked->fits(TypedNumber::Of::Tensor)) return marked->index;
  return number_from<int>(text);
}

std::string with_numbers_joined(std::string_view query) {
  std::string joined;
  std::string previous;
  for (std::size_t start = 0; start < query.size();) {
    const std::size_t end = std::min(query.find(' ', start), query.size());
    const std::string word(query.substr(start, end - start));
    start = end + 1;
    if (word.empty()) continue;
    const std::string noun = ascii_lower(std::exchange(previous, word));
    const bool belongs = (noun == "node" || noun == "tensor") && marked_number(noun + word);
    if (!joined.empty() && !belongs) joined += ' ';
    joined += word;
  }
  return joined;
}

}  // namespace litelens
