#include "core/formats/zip/zip_directory.h"

#include <algorithm>

#include "core/formats/containers/archives.h"

// Mapping an entry in place takes the offset of its data. libzip does not give that out, and
// Debian 12's minizip misreads zip64 entries, so the directory is read here.
namespace litelens {
namespace {

constexpr std::size_t kZipEndBytes = 22;
constexpr std::size_t kZip64LocatorBytes = 20;
constexpr std::size_t kZip64EndBytes = 56;
constexpr std::size_t kZipEntryBytes = 46;
constexpr std::size_t kZipLocalHeaderBytes = 30;
constexpr std::size_t kZipLongestComment = 65'535;
constexpr std::uint64_t kZipSeeZip64 = 0xFFFFFFFF;
constexpr std::size_t kZipEndOffsetField = 16;
constexpr std::size_t kZipEntryOffsetField = 42;
constexpr int kZipDeflate = 8;

std::optional<Bytes> zip_record(Bytes bytes, std::uint64_t offset, std::size_t size,
                                std::string_view signature) {
  const auto record = slice(bytes, offset, size);
  return record && as_text(*record).starts_with(signature) ? record : std::nullopt;
}

// Only a record that ends the file counts: in a cut-off bundle, the last one is a model's own.
std::optional<std::size_t> find_zip_end(Bytes bytes) {
  const Bytes tail = bytes.last(std::min(bytes.size(), kZipEndBytes + kZipLongestComment));
  const std::size_t record = as_text(tail).rfind("PK\5\6");
  if (!slice(tail, record, kZipEndBytes)) return std::nullopt;
  const std::size_t end = record + kZipEndBytes + load<std::uint16_t>(tail, record + 20);
  if (as_text(tail).find_first_not_of(std::string_view("\0\r\n", 3), end) != std::string::npos) {
    return std::nullopt;
  }
  return bytes.size() - tail.size() + record;
}

struct ZipDirectory {
  Bytes entries;
  std::uint64_t shift = 0;  // What to add to its offsets, if the zip was appended to other data.
  std::uint64_t end_record = 0;
  bool zip64 = false;
};

std::optional<ZipDirectory> find_zip_directory(Bytes bytes) {
  const auto found = find_zip_end(bytes);
  if (!found) return std::nullopt;
  std::uint64_t end = *found;
  std::uint64_t size = load<std::uint32_t>(bytes, end + 12);
  std::uint64_t offset = load<std::uint32_t>(bytes, end + kZipEndOffsetField);
  if (const auto locator =
          zip_record(bytes, end - kZip64LocatorBytes, kZip64LocatorBytes, "PK\6\7")) {
    end -= kZip64LocatorBytes + kZip64EndBytes;
    if (!zip_record(bytes, end, kZip64EndBytes, "PK\6\6")) end = load<std::uint64_t>(*locator, 8);
    const auto wide = zip_record(bytes, end, kZip64EndBytes, "PK\6\6");
    if (!wide) return std::nullopt;
    size = load<std::uint64_t>(*wide, 40);
    offset = load<std::uint64_t>(*wide, 48);
  }
  if (size > end || offset > end - size) return std::nullopt;
  return ZipDirectory{bytes.subspan(end - size, size), end - size - offset, *found, end != *found};
}

// The zip64 field holds, in this order, just those of the numbers that did not fit 32 bits.
void widen_zip_numbers(Bytes extra, std::initializer_list<std::uint64_t*> numbers) {
  while (extra.size() >= 4) {
    const auto field = slice(extra, 4, load<std::uint16_t>(extra, 2));
    if (!field) return;
    if (load<std::uint16_t>(extra, 0) == 1) {
      std::size_t used = 0;
      for (std::uint64_t* number : numbers) {
        if (*number != kZipSeeZip64 || used + 8 > field->size()) continue;
        *number = load<std::uint64_t>(*field, std::exchange(used, used + 8));
      }
      return;
    }
    extra = extra.subspan(4 + field->size());
  }
}

// Only the local header says where the data begins: zipalign pads it.
std::optional<Bytes> zip_entry_data(Bytes bytes, std::uint64_t offset, std::uint64_t size) {
  const auto header = zip_record(bytes, offset, kZipLocalHeaderBytes, "PK\3\4");
  if (!header) return std::nullopt;
  return slice(bytes,
               offset + kZipLocalHeaderBytes + load<std::uint16_t>(*header, 26) +
                   load<std::uint16_t>(*header, 28),
               size);
}

struct ZipEntryRecord {
  Bytes fields;
  Bytes name;
  Bytes extra;
};

std::optional<ZipEntryRecord> take_zip_record(ZipDirectory& directory) {
  const auto entry = zip_record(directory.entries, 0, kZipEntryBytes, "PK\1\2");
  if (!entry) return std::nullopt;
  const std::size_t name_bytes = load<std::uint16_t>(*entry, 28);
  const std::size_t extra_bytes = load<std::uint16_t>(*entry, 30);
  const auto rest = slice(directory.entries, kZipEntryBytes,
                          name_bytes + extra_bytes + load<std::uint16_t>(*entry, 32));
  if (!rest) return std::nullopt;
  directory.entries = directory.entries.subspan(kZipEntryBytes + rest->size());
  return ZipEntryRecord{*entry, rest->first(name_bytes), rest->subspan(name_bytes, extra_bytes)};
}

PackedFile take_zip_entry(const SharedBytes& bytes, ZipDirectory& directory) {
  using Packing = PackedFile::Packing;
  const auto entry = take_zip_record(directory);
  require(entry.has_value(), "its zip directory is damaged. Download or pack it again.");
  PackedFile file{.name = std::string(as_text(entry->name)),
                  .size = load<std::uint32_t>(entry->fields, 24),
                  .crc = load<std::uint32_t>(entry->fields, 16)};
  std::uint64_t packed_size = load<std::uint32_t>(entry->fields, 20);
  std::uint64_t offset = load<std::uint32_t>(entry->fields, kZipEntryOffsetField);
  widen_zip_numbers(entry->extra, {&file.size, &packed_size, &offset});
  const int method = load<std::uint16_t>(entry->fields, 10);
  const auto data = zip_entry_data(bytes.view, offset + directory.shift, packed_size);
  if (!data) {
    file.packing = Packing::Damaged;
  } else if ((load<std::uint16_t>(entry->fields, 8) & 1) != 0) {
    file.packing = Packing::Encrypted;
  } else if (method != 0 && method != kZipDeflate) {
    file.packing = Packing::OtherMethod;
  } else {
    file.packing = method == 0 ? Packing::Stored : Packing::Deflate;
    file.packed = bytes.part(*data);
    if (method == 0) file.size = data->size();
  }
  return file;
}

}  // namespace

bool starts_as_zip(Bytes head) {
  const std::string_view text = as_text(head).substr(0, 68);
  const std::size_t first = text.find_first_not_of('\0');
  return first != std::string_view::npos && text.substr(first).starts_with("PK\3\4");
}

std::optional<Container> read_zip(const SharedBytes& bytes) {
  auto directory = find_zip_directory(bytes.view);
  if (!directory) return std::nullopt;
  Container container{.kind = "zip"};
  for (std::size_t count = 1; !directory->entries.empty(); ++count) {
    require_entry_count(count);
    PackedFile file = take_zip_entry(bytes, *directory);
    if (!file.name.ends_with('/') || file.size > 0) container.files.push_back(std::move(file));
  }
  return container;
}

std::optional<ZipPlace> locate_zip(Bytes bytes) {
  auto directory = find_zip_directory(bytes);
  if (!directory) return std::nullopt;
  const auto position_of = [&](Bytes part) -> std::uint64_t { return part.data() - bytes.data(); };
  ZipPlace place{position_of(directory->entries),
                 directory->shift,
                 directory->zip64,
                 {directory->end_record + kZipEndOffsetField}};
  while (!directory->entries.empty()) {
    const auto entry = take_zip_record(*directory);
    if (!entry) return std::nullopt;
    place.offset_fields.push_back(position_of(entry->fields) + kZipEntryOffsetField);
    place.start = std::min(place.start,
                           place.origin + load<std::uint32_t>(entry->fields, kZipEntryOffsetField));
  }
  return place;
}

}  // namespace litelens
