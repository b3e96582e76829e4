#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/base/bytes.h"

namespace litelens {

struct Field;

// A decoded tree of options or metadata. It owns everything but blobs, which point into the model.
struct Value {
  struct Enum {
    std::int64_t number = 0;
    std::string name;
  };
  using List = std::vector<Value>;
  using Map = std::vector<Field>;

  std::variant<std::monostate, bool, std::int64_t, double, std::string, Enum, Bytes, List, Map>
      data;

  bool is_null() const { return data.index() == 0; }

  // A map's field; null if there is none.
  const Value& operator[](std::string_view name) const;

  // Numbers, bools and enums convert to one another; anything else gives the fallback.
  std::int64_t integer(std::int64_t fallback = 0) const;
  double real(double fallback = 0) const;
  bool flag() const { return integer() != 0; }

  // A string, or an enum's name; otherwise empty.
  std::string_view text() const;

  // Each is empty for a value of another kind.
  Bytes blob() const;
  const List& items() const;
  const Map& fields() const;
  std::vector<std::int64_t> integers() const;
};

struct Field {
  std::string name;
  Value value;
};

// One printable line: `SAME`, `[1, 2]`, `{a: 1}`, or hex for a blob. Long values are cut short.
std::string value_text(const Value& value);

}  // namespace litelens
