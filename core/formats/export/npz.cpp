#include <zip.h>

#include <algorithm>
#include <cerrno>

#include "core/formats/export/writers.h"

namespace litelens {
namespace {

constexpr std::size_t kLongestNpzName = 200;

// The index keeps keys apart, and the rest is harmless as a file name once unzipped.
std::string npz_key(int index, const Tensor& tensor) {
  std::string name = tensor.name.substr(0, kLongestNpzName);
  std::ranges::replace_if(
      name,
      [](char c) {
        return !(c >= '0' && c <= '9') && !(c >= 'a' && c <= 'z') && !(c >= 'A' && c <= 'Z');
      },
      '_');
  return name.empty() ? std::to_string(index) : fmt::format("{}_{}", index, name);
}

}  // namespace

void write_npz(const Subgraph& graph, const std::vector<ExportItem>& items,
               const std::filesystem::path& file, const std::filesystem::path& output,
               ExportMeter& meter) {
  const auto check = [&](bool succeeded) {
    if (!succeeded) fail_to_export(output, errno);
  };
  const auto abandon = [](zipFile unfinished) { zipClose(unfinished, nullptr); };
  std::unique_ptr<void, decltype(abandon)> zip(zipOpen64(file.c_str(), APPEND_STATUS_CREATE));
  check(zip != nullptr);
  zip_fileinfo undated{};
  undated.tmz_date.tm_year = 1980;
  undated.tmz_date.tm_mday = 1;
  for (const ExportItem& item : items) {
    if (!item.stream) continue;
    ArrayStream stream = *item.stream;  // The copy takes its buffer away with it.
    const std::string name = npz_key(item.index, graph.tensors[item.index]) + ".npy";
    const bool large = stream.total_bytes() + stream.npy_header().size() >= 0xFFFFFFFF;
    check(zipOpenNewFileInZip64(zip.get(), name.c_str(), &undated, nullptr, 0, nullptr, 0, nullptr,
                                /*method=*/0, /*level=*/0, large ? 1 : 0) == ZIP_OK);
    stream.write_npy(
        [&](Bytes piece) {
          check(zipWriteInFileInZip(zip.get(), piece.data(), piece.size()) == ZIP_OK);
        },
        meter);
    check(zipCloseFileInZip(zip.get()) == ZIP_OK);
  }
  check(zipClose(zip.release(), nullptr) == ZIP_OK);
}

}  // namespace litelens
