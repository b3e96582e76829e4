#include "core/base/number.h"

#include <fast_float/fast_float.h>

#include <cmath>

namespace litelens {

template <std::floating_point T>
std::optional<T> number_from(std::string_view text) {
  T value{};
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  // Older versions of the library round what is out of range to infinity or zero.
  const std::string_view digits = text.substr(0, text.find_first_of("eE"));
  const bool rounded_away =
      (std::isinf(value) || value == 0) && digits.find_first_of("123456789") != digits.npos;
  return rounded_away ? std::nullopt : std::optional(value);
}

template std::optional<float> number_from<float>(std::string_view);
template std::optional<double> number_from<double>(std::string_view);

}  // namespace litelens
