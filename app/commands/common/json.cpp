#include "app/commands/common/json.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "app/command_line.h"

namespace litelens {
namespace {

constexpr std::size_t kJsonFlushBytes = 1 << 16;
constexpr std::size_t kJsonBlobBytes = 4096;

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

}  // namespace

void JsonWriter::new_line() {
  pending_ += '\n';
  pending_.append(2 * levels_.size(), ' ');
}

// Fields and nested containers get a line each; a list of plain values stays on one.
void JsonWriter::separate(bool on_new_line) {
  if (pending_.size() > kJsonFlushBytes) {
    print_result(pending_);
    pending_.clear();
  }
  if (std::exchange(after_key_, false) || levels_.empty()) return;
  Level& level = levels_.back();
  if (!std::exchange(level.empty, false)) pending_ += on_new_line ? "," : ", ";
  if (on_new_line) {
    level.multiline = true;
    new_line();
  }
}

JsonWriter& JsonWriter::open(char opener, char closer) {
  separate(true);
  pending_ += opener;
  levels_.push_back({closer});
  return *this;
}

JsonWriter& JsonWriter::end() {
  const Level level = levels_.back();
  levels_.pop_back();
  if (level.multiline) new_line();
  pending_ += level.closer;
  if (levels_.empty()) print_result(std::exchange(pending_, {}) + '\n');
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  separate(true);
  pending_ += json_string(name) + ": ";
  after_key_ = true;
  return *this;
}

JsonWriter& JsonWriter::literal(std::string_view text) {
  separate(false);
  pending_ += text;
  return *this;
}

JsonWriter& JsonWriter::value(float number) {
  return std::isfinite(number) ? literal(fmt::to_string(number)) : null();
}

JsonWriter& JsonWriter::value(double number) {
  return std::isfinite(number) ? literal(fmt::to_string(number)) : null();
}

JsonWriter& JsonWriter::value(std::string_view text) { return literal(json_string(text)); }

JsonWriter& JsonWriter::value(const Value& tree) {
  std::visit(
      [this]<typename T>(const T& content) {
        if constexpr (std::is_same_v<T, std::monostate>) {
          null();
        } else if constexpr (std::is_same_v<T, Value::Enum>) {
          content.name.empty() ? value(content.number) : value(content.name);
        } else if constexpr (std::is_same_v<T, Bytes>) {
          std::string hex;
          for (const std::byte byte : content.first(std::min(content.size(), kJsonBlobBytes))) {
            hex += fmt::format("{:02x}", std::to_integer<int>(byte));
          }
          object().field("bytes", content.size()).field("hex", hex).end();
        } else if constexpr (std::is_same_v<T, Value::Map>) {
          object();
          for (const Field& item : content) field(item.name, item.value);
          end();
        } else {
          value(content);
        }
      },
      tree.data);
  return *this;
}

}  // namespace litelens
