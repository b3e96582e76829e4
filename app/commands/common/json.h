#pragma once

#include <initializer_list>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "core/model/value.h"

// JSON on stdout, in ASCII whatever the model holds: broken UTF-8 becomes U+FFFD, and NaN and
// infinity become null.
namespace litelens {

template <typename T, typename = void>
struct JsonForm : nlohmann::adl_serializer<T> {};

// Fields keep their order.
using Json = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool,
                                  std::int64_t, std::uint64_t, double, std::allocator, JsonForm>;

// 4, not 4.0, which a reader that expects an integer refuses.
template <>
struct JsonForm<double> {
  static void to_json(Json& json, double number);
};

// 0.1, not the 0.10000000149011612 that it is as a double.
template <>
struct JsonForm<float> {
  static void to_json(Json& json, float number);
};

template <typename T>
struct JsonForm<std::optional<T>> {
  static void to_json(Json& json, const std::optional<T>& maybe) {
    if (maybe) JsonForm<T>::to_json(json, *maybe);
  }
};

struct JsonField {
  const char* name;
  mutable Json value;  // So that it can be moved out of a list.
};

// Unlike Json's own braces, these never mistake an array for an object, and copy no value.
//   json_object({{"name", name}, {"shape", shape}})
Json json_object(std::initializer_list<JsonField> fields);
void add_fields(Json& object, std::initializer_list<JsonField> fields);

template <typename Items, typename Convert>
Json json_array(const Items& items, const Convert& convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

// An enum as its name, a blob as {"bytes": size, "hex": its beginning}.
void to_json(Json& json, const Value& tree);

// A small document, indented.
void print_json(const Json& document);

// An object that is too large to build whole: its lists are printed a row, and a line, at a time.
//   JsonStream json(json_object({{"subgraph", 0}}));
//   json.open_list("tensors");
//   for (...) json.row(...);
//   json.close();  // The list.
//   json.close();  // The document.
class JsonStream {
 public:
  explicit JsonStream(const Json& first_fields);

  // Into the open object.
  void add(const Json& fields);
  void open_list(std::string_view name);

  // Into the open list. A row that is opened can hold lists of its own.
  void row(const Json& value);
  void open_row(const Json& first_fields);

  void close();

 private:
  void print_item(std::string_view text);
  std::string new_line() const;

  std::string closers_;
  bool first_item_ = true;
};

}  // namespace litelens
