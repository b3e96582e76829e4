#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/value.h"

namespace litelens {

// Streams one JSON document to stdout, in ASCII whatever the model holds: broken UTF-8 becomes
// U+FFFD, and NaN and infinity become null. It is complete when the outermost end() is called.
//   json.object().field("name", name).key("shape").array().value(1).value(2).end().end();
class JsonWriter {
 public:
  JsonWriter& object() { return open('{', '}'); }
  JsonWriter& array() { return open('[', ']'); }
  JsonWriter& end();
  JsonWriter& key(std::string_view name);

  JsonWriter& null() { return literal("null"); }
  JsonWriter& value(bool flag) { return literal(flag ? "true" : "false"); }
  JsonWriter& value(float number);
  JsonWriter& value(double number);
  JsonWriter& value(std::string_view text);
  JsonWriter& value(const char* text) { return value(std::string_view(text)); }
  JsonWriter& value(const std::string& text) { return value(std::string_view(text)); }

  // An enum as its name, a blob as {"bytes": size, "hex": its beginning}.
  JsonWriter& value(const Value& tree);

  template <std::integral T>
  JsonWriter& value(T number) {
    return literal(std::to_string(number));
  }

  template <typename T>
  JsonWriter& value(const std::optional<T>& maybe) {
    return maybe ? value(*maybe) : null();
  }

  template <typename T>
  JsonWriter& value(const std::vector<T>& items) {
    array();
    for (const T& item : items) value(item);
    return end();
  }

  template <typename T>
  JsonWriter& field(std::string_view name, const T& content) {
    return key(name).value(content);
  }

 private:
  struct Level {
    char closer = 0;
    bool empty = true;
    bool multiline = false;
  };

  JsonWriter& open(char opener, char closer);
  JsonWriter& literal(std::string_view text);
  void separate(bool on_new_line);
  void new_line();

  std::string pending_;
  std::vector<Level> levels_;
  bool after_key_ = false;
};

}  // namespace litelens
