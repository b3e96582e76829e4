#include "core/formats/graphdef/package.h"

#include <optional>

#include "core/base/text.h"
#include "core/formats/protobuf/wire_fields.h"

namespace litelens::graphdef {
namespace {

constexpr std::string_view kRegionPrefix = "memmapped_package://";

struct ListedRegion {
  std::string_view name;
  std::uint64_t offset = 0;
  std::optional<std::uint64_t> length;
};

// The last eight bytes say where it starts. Empty if they cannot.
Bytes package_directory(Bytes bytes) {
  if (bytes.size() < sizeof(std::uint64_t)) return {};
  const std::size_t end = bytes.size() - sizeof(std::uint64_t);
  const auto start = load<std::uint64_t>(bytes, end);
  return start < end ? bytes.first(end).subspan(start) : Bytes();
}

ListedRegion listed_region(Bytes message) {
  ListedRegion region;
  while (const auto field = next_field(message)) {
    if (field->is_varint(1)) region.offset = field->varint;
    if (field->is_delimited(2)) region.name = as_text(field->bytes);
    if (field->is_varint(3)) region.length = field->varint;
  }
  return region;
}

}  // namespace

bool is_package(Bytes bytes) {
  Bytes directory = package_directory(bytes);
  // Most files end in zeros or text; looking first spares an archive's entries an exception each.
  if (!as_text(directory).starts_with('\x0a')) return false;
  try {
    return listed_region(next_field(directory)->bytes).name.starts_with(kRegionPrefix);
  } catch (const MalformedMessage&) {
    return false;
  }
}

std::vector<MetadataEntry> package_regions(Bytes bytes) {
  Bytes directory = package_directory(bytes);
  const Bytes content = bytes.first(directory.data() - bytes.data());
  std::vector<ListedRegion> listed;
  while (const auto field = next_field(directory)) {
    if (!field->is_delimited(1)) continue;
    listed.push_back(listed_region(field->bytes));
    if (!listed.back().name.starts_with(kRegionPrefix)) throw MalformedMessage(field->bytes.data());
  }
  std::vector<MetadataEntry> regions;
  for (std::size_t i = 0; i < listed.size(); ++i) {
    const auto& [name, offset, length] = listed[i];
    const std::uint64_t next = i + 1 < listed.size() ? listed[i + 1].offset : content.size();
    const auto room = slice(content, offset, next - offset);
    if (!room || length.value_or(0) > room->size()) {
      fail(
          "its region {} overlaps the next, or lies outside the file. The package is damaged; make "
          "or download it again.",
          printable(name));
    }
    regions.push_back({std::string(name), room->first(length.value_or(room->size()))});
  }
  return regions;
}

}  // namespace litelens::graphdef
