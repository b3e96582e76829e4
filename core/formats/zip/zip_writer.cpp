#include "core/formats/zip/zip_writer.h"

#include <zip.h>

#include <cerrno>
#include <utility>

#include "core/formats/export/writers.h"

namespace litelens {

ZipWriter::ZipWriter(const std::filesystem::path& file, std::filesystem::path output)
    : output_(std::move(output)), zip_(zipOpen64(file.string().c_str(), APPEND_STATUS_CREATE)) {
  check(zip_ != nullptr);
}

ZipWriter::~ZipWriter() {
  if (zip_ != nullptr) zipClose(zip_, nullptr);
}

void ZipWriter::begin_entry(const std::string& name, std::uint64_t most_bytes) {
  zip_fileinfo undated{};
  undated.tmz_date.tm_year = 1980;
  undated.tmz_date.tm_mday = 1;
  check(zipOpenNewFileInZip64(zip_, name.c_str(), &undated, nullptr, 0, nullptr, 0, nullptr,
                              /*method=*/0, /*level=*/0,
                              most_bytes >= 0xFFFFFFFF ? 1 : 0) == ZIP_OK);
}

void ZipWriter::write(Bytes piece) {
  check(zipWriteInFileInZip(zip_, piece.data(), piece.size()) == ZIP_OK);
}

void ZipWriter::finish() { check(zipClose(std::exchange(zip_, nullptr), nullptr) == ZIP_OK); }

void ZipWriter::check(bool succeeded) const {
  if (!succeeded) fail_to_export(output_, errno);
}

}  // namespace litelens
