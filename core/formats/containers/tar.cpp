#include <charconv>

#include "core/base/checked.h"
#include "core/base/text.h"
#include "core/formats/containers/archives.h"

namespace litelens {
namespace {

constexpr std::uint64_t kTarBlock = 512;

std::string_view until_nul(std::string_view text) { return text.substr(0, text.find('\0')); }

std::optional<std::uint64_t> tar_number(std::string_view digits, int base) {
  digits.remove_prefix(std::min(digits.find_first_not_of(' '), digits.size()));
  std::uint64_t number = 0;
  const auto result = std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
  return result.ec == std::errc() ? std::optional(number) : std::nullopt;
}

// Octal, or big-endian binary where the first bit is set.
std::optional<std::uint64_t> tar_size(std::string_view field) {
  if ((field[0] & 0x80) == 0) return tar_number(field, 8);
  std::uint64_t size = 0;
  for (const char byte : field.substr(4)) size = size << 8 | static_cast<std::uint8_t>(byte);
  return size;
}

// What an extension entry says about the entry after it.
struct TarOverrides {
  std::optional<std::string_view> name;
  std::optional<std::uint64_t> size;

  // Each record is "<its own length> key=value\n".
  void read_pax(std::string_view records) {
    while (const auto length = tar_number(records.substr(0, 20), 10)) {
      if (*length < 2 || *length > records.size()) return;
      std::string_view record = records.substr(0, *length - 1);
      record.remove_prefix(record.find(' ') + 1);
      if (record.starts_with("path=")) name = record.substr(5);
      if (record.starts_with("size=")) size = tar_number(record.substr(5), 10);
      records.remove_prefix(*length);
    }
  }
};

std::string tar_header_name(std::string_view header) {
  const std::string_view name = until_nul(header.substr(0, 100));
  const bool posix = header[262] == '\0';  // GNU tar keeps other things where the prefix is.
  const std::string_view prefix = posix ? until_nul(header.substr(345, 155)) : "";
  return prefix.empty() ? std::string(name) : fmt::format("{}/{}", prefix, name);
}

}  // namespace

bool is_tar(Bytes head) {
  return head.size() >= kTarBlock && as_text(head).substr(257, 5) == "ustar";
}

Container read_tar(const SharedBytes& bytes) {
  Container container{.kind = "tar"};
  TarOverrides overrides;
  std::uint64_t offset = 0;
  while (const auto block = slice(bytes.view, offset, kTarBlock)) {
    if (!is_tar(*block)) break;
    const std::string_view header = as_text(*block);
    const TarOverrides given = std::exchange(overrides, {});
    std::string name = given.name ? std::string(*given.name) : tar_header_name(header);
    const auto size = given.size ? given.size : tar_size(header.substr(124, 12));
    const auto data = size ? slice(bytes.view, offset + kTarBlock, *size) : std::nullopt;
    require(data.has_value(), "the tar archive is cut off or damaged at {}. Download it again.",
            printable(name));
    const char type = header[156];
    if (type == 'L') overrides.name = until_nul(as_text(*data));
    if (type == 'x') overrides.read_pax(as_text(*data));
    if (type == '0' || type == '\0') {
      if (name.starts_with("./")) name.erase(0, 2);
      container.files.push_back({.name = name, .size = *size, .packed = bytes.part(*data)});
      require_entry_count(container.files.size());
    }
    offset += kTarBlock + ceil_div(*size, kTarBlock) * kTarBlock;
  }
  return container;
}

}  // namespace litelens
