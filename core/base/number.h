#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <string_view>

// The number that all of `text` spells, in any locale. Nothing if it is out of the type's range.
namespace litelens {

template <std::integral T>
std::optional<T> number_from(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// Use this and not std::from_chars, which libc++ has only for integers.
template <std::floating_point T>
std::optional<T> number_from(std::string_view text);

}  // namespace litelens
