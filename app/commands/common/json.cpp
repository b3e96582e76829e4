#include "app/commands/common/json.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/command_line.h"
#include "core/base/number.h"

namespace litelens {
namespace {

constexpr std::size_t kJsonBlobBytes = 4096;
constexpr int kJsonIndent = 2;
constexpr int kOnOneLine = -1;

std::string json_text(const Json& value, int indent) {
  return value.dump(indent, ' ', true, Json::error_handler_t::replace);
}

// Appending to an object's own list skips the search for the key, and reserving it first skips
// the deep copies by which it grows.
Json::object_t& fields_with_room(Json& object, std::size_t more) {
  auto& fields = object.get_ref<Json::object_t&>();
  Json::object_t larger;
  larger.reserve(fields.size() + more);
  for (auto& [name, value] : fields) larger.emplace_back(name, std::move(value));
  fields.swap(larger);
  return fields;
}

}  // namespace

void JsonForm<double>::to_json(Json& json, double number) {
  if (std::abs(number) < 0x1p53 && number == std::floor(number)) {
    json = static_cast<std::int64_t>(number);
  } else {
    nlohmann::to_json(json, number);
  }
}

void JsonForm<float>::to_json(Json& json, float number) {
  json = number_from<double>(fmt::to_string(number)).value_or(number);
}

Json json_object(std::initializer_list<JsonField> fields) {
  Json object = Json::object();
  add_fields(object, fields);
  return object;
}

void add_fields(Json& object, std::initializer_list<JsonField> fields) {
  Json::object_t& all = fields_with_room(object, fields.size());
  for (const JsonField& field : fields) all.emplace_back(field.name, std::move(field.value));
}

void to_json(Json& json, const Value& tree) {
  std::visit(
      [&]<typename T>(const T& content) {
        if constexpr (std::is_same_v<T, Value::Enum>) {
          json = content.name.empty() ? Json(content.number) : Json(content.name);
        } else if constexpr (std::is_same_v<T, Bytes>) {
          std::string hex;
          for (const std::byte byte : content.first(std::min(content.size(), kJsonBlobBytes))) {
            hex += fmt::format("{:02x}", std::to_integer<int>(byte));
          }
          json = json_object({{"bytes", content.size()}, {"hex", hex}});
        } else if constexpr (std::is_same_v<T, Value::Map>) {
          json = Json::object();
          Json::object_t& fields = fields_with_room(json, content.size());
          for (const Field& field : content) fields.emplace_back(field.name, field.value);
        } else if constexpr (!std::is_same_v<T, std::monostate>) {
          json = content;
        }
      },
      tree.data);
}

void print_json(const Json& document) { print_result(json_text(document, kJsonIndent) + '\n'); }

JsonStream::JsonStream(const Json& first_fields) : closers_("}") {
  print_result("{");
  add(first_fields);
}

void JsonStream::add(const Json& fields) {
  for (const auto& [name, value] : fields.get_ref<const Json::object_t&>()) {
    print_item(json_text(name, kOnOneLine) + ": " + json_text(value, kOnOneLine));
  }
}

void JsonStream::open_list(std::string_view name) {
  print_item(json_text(name, kOnOneLine) + ": [");
  closers_ += ']';
  first_item_ = true;
}

void JsonStream::row(const Json& value) { print_item(json_text(value, kOnOneLine)); }

void JsonStream::open_row(const Json& first_fields) {
  print_item("{");
  closers_ += '}';
  first_item_ = true;
  add(first_fields);
}

void JsonStream::close() {
  const char closer = closers_.back();
  closers_.pop_back();
  print_result((std::exchange(first_item_, false) ? "" : new_line()) + closer);
  if (closers_.empty()) print_result("\n");
}

void JsonStream::print_item(std::string_view text) {
  print_result((std::exchange(first_item_, false) ? "" : ",") + new_line());
  print_result(text);
}

std::string JsonStream::new_line() const {
  return '\n' + std::string(kJsonIndent * closers_.size(), ' ');
}

}  // namespace litelens
