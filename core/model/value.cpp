#include "core/model/value.h"

#include <fmt/format.h>

#include <cmath>

#include "core/base/text.h"

namespace litelens {
namespace {

constexpr std::size_t kLongestValueText = 400;
constexpr std::size_t kBlobPreviewBytes = 64;

template <typename T>
const T& held_or_empty(const Value& value) {
  static const T empty{};
  const T* held = std::get_if<T>(&value.data);
  return held != nullptr ? *held : empty;
}

struct ValuePrinter {
  std::string& out;

  void operator()(std::monostate /*null*/) const { out += "null"; }
  void operator()(bool flag) const { out += flag ? "true" : "false"; }
  void operator()(std::int64_t number) const { out += std::to_string(number); }
  void operator()(const Value::Enum& value) const {
    out += value.name.empty() ? std::to_string(value.number) : value.name;
  }

  void operator()(double number) const {
    // Most numbers were stored as float32, whose shortest form is the one their author wrote.
    const auto narrow = static_cast<float>(number);
    out += narrow == number ? fmt::format("{}", narrow) : fmt::format("{}", number);
  }

  void operator()(const std::string& text) const {
    out += printable(std::string_view(text).substr(0, kLongestValueText));
    if (text.size() > kLongestValueText) out += "…";
  }

  void operator()(Bytes blob) const {
    for (const std::byte byte : blob.first(std::min(blob.size(), kBlobPreviewBytes))) {
      out += fmt::format("{:02x} ", std::to_integer<int>(byte));
    }
    out += fmt::format("{}({})", blob.size() > kBlobPreviewBytes ? "… " : "",
                       counted(blob.size(), "byte"));
  }

  void operator()(const Value::List& list) const { sequence("[", list, "]"); }
  void operator()(const Value::Map& map) const { sequence("{", map, "}"); }

  void item(const Value& value) const { std::visit(*this, value.data); }
  void item(const Field& field) const {
    (*this)(field.name);
    out += ": ";
    item(field.value);
  }

  template <typename Items>
  void sequence(const char* open, const Items& items, const char* close) const {
    out += open;
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (i > 0) out += ", ";
      if (out.size() > kLongestValueText) {
        out += fmt::format("… {} more", with_commas(items.size() - i));
        break;
      }
      item(items[i]);
    }
    out += close;
  }
};

}  // namespace

const Value& Value::operator[](std::string_view name) const {
  static const Value null;
  for (const Field& field : fields()) {
    if (field.name == name) return field.value;
  }
  return null;
}

std::int64_t Value::integer(std::int64_t fallback) const {
  if (const auto* number = std::get_if<std::int64_t>(&data)) return *number;
  if (const auto* value = std::get_if<Enum>(&data)) return value->number;
  if (const auto* flag = std::get_if<bool>(&data)) return *flag ? 1 : 0;
  const auto* number = std::get_if<double>(&data);
  return number != nullptr && std::fabs(*number) < 0x1p63 ? static_cast<std::int64_t>(*number)
                                                          : fallback;
}

double Value::real(double fallback) const {
  if (const auto* number = std::get_if<double>(&data)) return *number;
  const bool whole = std::holds_alternative<std::int64_t>(data) ||
                     std::holds_alternative<Enum>(data) || std::holds_alternative<bool>(data);
  return whole ? static_cast<double>(integer()) : fallback;
}

std::string_view Value::text() const {
  if (const auto* value = std::get_if<Enum>(&data)) return value->name;
  return held_or_empty<std::string>(*this);
}

Bytes Value::blob() const { return held_or_empty<Bytes>(*this); }
const Value::List& Value::items() const { return held_or_empty<List>(*this); }
const Value::Map& Value::fields() const { return held_or_empty<Map>(*this); }

std::vector<std::int64_t> Value::integers() const {
  std::vector<std::int64_t> numbers;
  numbers.reserve(items().size());
  for (const Value& item : items()) numbers.push_back(item.integer());
  return numbers;
}

std::string value_text(const Value& value) {
  std::string text;
  ValuePrinter{text}.item(value);
  return text;
}

}  // namespace litelens
