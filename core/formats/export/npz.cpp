#include <algorithm>

#include "core/formats/export/writers.h"
#include "core/formats/zip/zip_writer.h"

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
  ZipWriter zip(file, output);
  for (const ExportItem& item : items) {
    if (!item.stream) continue;
    ArrayStream stream = *item.stream;  // The copy takes its buffer away with it.
    const std::string name = npz_key(item.index, graph.tensors[item.index]) + ".npy";
    zip.begin_entry(name, stream.total_bytes() + stream.npy_header().size());
    stream.write_npy([&](Bytes piece) { zip.write(piece); }, meter);
  }
  zip.finish();
}

}  // namespace litelens
