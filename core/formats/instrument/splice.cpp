#include "core/formats/instrument/splice.h"

#include <algorithm>

#include "core/base/error.h"

namespace litelens {

std::optional<AppendedZip> AppendedZip::find(Bytes file) {
  constexpr std::size_t kEndRecord = 22;
  constexpr std::size_t kEntryRecord = 46;
  const std::string_view text = as_text(file);
  const std::size_t tail = text.size() - std::min<std::size_t>(text.size(), kEndRecord + 0xffff);
  std::size_t end = text.substr(tail).rfind("PK\5\6");
  if (end == std::string_view::npos) return std::nullopt;
  end += tail;
  if (end + kEndRecord > text.size()) return std::nullopt;
  require(end < 20 || !text.substr(end - 20).starts_with("PK\6\7"),
          "its packed files are in a zip64 archive, which cannot be moved. Instrument the model "
          "before its metadata is added.");
  const std::uint64_t directory_bytes = load<std::uint32_t>(file, end + 12);
  const std::uint64_t directory_offset = load<std::uint32_t>(file, end + 16);
  if (directory_bytes + directory_offset > end) return std::nullopt;

  const std::uint64_t directory = end - directory_bytes;
  AppendedZip zip{directory, directory - directory_offset, {end + 16}};
  for (std::uint64_t entry = directory; entry < end;) {
    if (entry + kEntryRecord > end || !text.substr(entry).starts_with("PK\1\2"))
      return std::nullopt;
    zip.offset_fields.push_back(entry + 42);
    zip.start = std::min(zip.start, zip.origin + load<std::uint32_t>(file, entry + 42));
    entry += kEntryRecord + load<std::uint16_t>(file, entry + 28) +
             load<std::uint16_t>(file, entry + 30) + load<std::uint16_t>(file, entry + 32);
  }
  return zip;
}

void AppendedZip::follow(Bytes file, Splice& splice) const {
  if (splice.at > start || origin >= splice.at) return;
  for (const std::uint64_t field : offset_fields) {
    const std::uint64_t moved = load<std::uint32_t>(file, field) + splice.inserted.size();
    require(moved < UINT32_MAX,
            "its packed files would lie past 4 GiB, which their zip cannot say.");
    splice.replaced[field] = stored_form(static_cast<std::uint32_t>(moved));
  }
}

}  // namespace litelens
