#include <unzip.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/formats/containers/archives.h"

namespace litelens {
namespace {

constexpr std::size_t kZipEndRecordBytes = 22;
constexpr std::size_t kZipLongestField = 65'535;

// Lets minizip read from memory.
struct ZipCursor {
  Bytes bytes;
  std::uint64_t position = 0;

  static ZipCursor& of(voidpf stream) { return *static_cast<ZipCursor*>(stream); }

  zlib_filefunc64_def functions() {
    return {
        .zopen64_file = [](voidpf self, const void*, int) { return self; },
        .zread_file = [](voidpf, voidpf stream, void* out, uLong size) -> uLong {
          ZipCursor& cursor = of(stream);
          size = std::min<std::uint64_t>(size, cursor.bytes.size() - cursor.position);
          std::memcpy(out, cursor.bytes.data() + cursor.position, size);
          cursor.position += size;
          return size;
        },
        .zwrite_file = [](voidpf, voidpf, const void*, uLong) -> uLong { return 0; },
        .ztell64_file = [](voidpf, voidpf stream) -> ZPOS64_T { return of(stream).position; },
        .zseek64_file = [](voidpf, voidpf stream, ZPOS64_T offset, int origin) -> long {
          ZipCursor& cursor = of(stream);
          if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += cursor.position;
          if (origin == ZLIB_FILEFUNC_SEEK_END) offset += cursor.bytes.size();
          if (offset > cursor.bytes.size()) return -1;
          cursor.position = offset;
          return 0;
        },
        .zclose_file = [](voidpf, voidpf) { return 0; },
        .zerror_file = [](voidpf, voidpf) { return 1; },
        .opaque = this,
    };
  }
};

// minizip takes any end record near the end, which in a cut-off bundle is that of a model inside.
bool ends_as_zip(Bytes bytes) {
  const std::string_view tail =
      as_text(bytes.last(std::min(bytes.size(), kZipEndRecordBytes + kZipLongestField)));
  const std::size_t record = tail.rfind("PK\5\6");
  if (record == std::string_view::npos || tail.size() - record < kZipEndRecordBytes) return false;
  const std::size_t end =
      record + kZipEndRecordBytes + load<std::uint16_t>(bytes_of(tail), record + 20);
  return tail.find_first_not_of(std::string_view("\0\r\n", 3), end) == std::string_view::npos;
}

// Only the local header says where an entry's data begins.
std::optional<Bytes> current_zip_data(unzFile zip, const unz_file_info64& info, Bytes bytes) {
  const bool encrypted = (info.flag & 1) != 0;
  if (encrypted || (info.compression_method != 0 && info.compression_method != Z_DEFLATED)) {
    return std::nullopt;
  }
  if (unzOpenCurrentFile2(zip, nullptr, nullptr, /*raw=*/1) != UNZ_OK) return std::nullopt;
  const std::uint64_t offset = unzGetCurrentFileZStreamPos64(zip);
  unzCloseCurrentFile(zip);
  return slice(bytes, offset, info.compressed_size);
}

}  // namespace

void require_entry_count(std::size_t count) {
  if (count <= kMostArchiveEntries) return;
  throw OverLimit(
      fmt::format("it holds more than {} files, which is the limit. Unpack the model "
                  "and open that.",
                  with_commas(kMostArchiveEntries)));
}

bool starts_as_zip(Bytes head) {
  const std::string_view text = as_text(head).substr(0, 68);
  const std::size_t first = text.find_first_not_of('\0');
  return first != std::string_view::npos && text.substr(first).starts_with("PK\3\4");
}

std::optional<Container> read_zip(const SharedBytes& bytes) {
  if (!ends_as_zip(bytes.view)) return std::nullopt;
  ZipCursor cursor{bytes.view};
  zlib_filefunc64_def functions = cursor.functions();
  const std::unique_ptr<void, int (*)(unzFile)> zip(unzOpen2_64("", &functions), unzClose);
  if (!zip) return std::nullopt;

  unz_global_info64 directory{};
  unzGetGlobalInfo64(zip.get(), &directory);
  require_entry_count(directory.number_entry);
  Container container{.kind = "zip"};
  std::string name(kZipLongestField, '\0');
  for (std::uint64_t i = 0; i < directory.number_entry; ++i) {
    unz_file_info64 info{};
    require((i == 0 ? unzGoToFirstFile(zip.get()) : unzGoToNextFile(zip.get())) == UNZ_OK &&
                unzGetCurrentFileInfo64(zip.get(), &info, name.data(), name.size(), nullptr, 0,
                                        nullptr, 0) == UNZ_OK,
            "its zip directory is damaged at entry {}. Download or pack it again.", i);
    PackedFile file{.name = name.substr(0, info.size_filename),
                    .size = info.uncompressed_size,
                    .packing = PackedFile::Packing::Unreadable,
                    .crc = static_cast<std::uint32_t>(info.crc)};
    if (file.name.ends_with('/') && file.size == 0) continue;
    if (const auto data = current_zip_data(zip.get(), info, bytes.view)) {
      const bool stored = info.compression_method == 0;
      file.packing = stored ? PackedFile::Packing::Stored : PackedFile::Packing::Deflate;
      file.packed = bytes.part(*data);
      if (stored) file.size = data->size();
    }
    container.files.push_back(std::move(file));
  }
  return container;
}

}  // namespace litelens
