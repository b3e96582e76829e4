#include "core/analysis/inspect/report_sizes.h"

#include <algorithm>
#include <array>

#include "core/model/compressed.h"

namespace litelens {
namespace {

struct BufferTotals {
  std::uint64_t data = 0;
  std::uint64_t zero = 0;
};

// The end of the run of zero bytes at the start of `bytes`, rounded down to a block.
const std::byte* skip_zero_bytes(Bytes bytes, const Model& model, const Progress& progress) {
  static constexpr std::array<std::byte, 4096> kZeros{};
  constexpr std::size_t kReleaseBytes = 8 << 20;
  const Bytes file = model.source.bytes.view;
  const std::byte* released = bytes.data();
  while (!bytes.empty()) {
    const std::size_t size = std::min(bytes.size(), kZeros.size());
    if (std::memcmp(bytes.data(), kZeros.data(), size) != 0) break;
    bytes = bytes.subspan(size);
    if (bytes.data() == released + kReleaseBytes) {
      model.release({std::exchange(released, bytes.data()), kReleaseBytes});
      progress.step(released - file.data(), file.size());
    }
  }
  return bytes.data();
}

// Buffers stored by offset can name the same bytes, which are counted and scanned once.
BufferTotals buffer_totals(const Model& model, const Progress& progress) {
  std::vector<Bytes> buffers = model.buffers;
  std::erase_if(buffers, [](Bytes buffer) { return buffer.empty(); });
  std::ranges::sort(buffers, {}, &Bytes::data);
  BufferTotals totals;
  const std::byte* counted_until = model.source.bytes.view.data();
  const std::byte* zero_until = counted_until;
  for (const Bytes buffer : buffers) {
    const std::byte* end = buffer.data() + buffer.size();
    if (end <= counted_until) continue;
    const auto fresh = static_cast<std::uint64_t>(end - std::max(counted_until, buffer.data()));
    counted_until = end;
    zero_until = skip_zero_bytes({std::max(zero_until, buffer.data()), end}, model, progress);
    totals.data += fresh;
    if (zero_until == end) totals.zero += fresh;
  }
  return totals;
}

}  // namespace

std::string report_size_table(const Model& model, const Progress& progress) {
  const std::uint64_t size = model.source.bytes.view.size();
  const auto row = [&](std::string_view label, std::uint64_t bytes) {
    // In float32, so that the last digit is the Analyzer's.
    const float percent = static_cast<float>(bytes) / static_cast<float>(size) * 100;
    return fmt::format("{:>24}: {:>10} bytes ({:05.2f} %)\n", label, bytes, percent);
  };
  const BufferTotals totals = buffer_totals(model, progress);
  std::string table = fmt::format("{:>24}: {:>10} bytes\n", "Model size", size);
  table += row("Non-data buffer size", size - totals.data);
  table += row("Total data buffer size", totals.data);
  for (std::size_t i = 0; model.subgraphs.size() > 1 && i < model.subgraphs.size(); ++i) {
    std::uint64_t bytes = 0;
    for (const Tensor& tensor : model.subgraphs[i].tensors) {
      bytes += bytes_in_file(model, tensor).size();
    }
    table += row(fmt::format("- Subgraph#{:<3}", i), bytes);
  }
  table += row("(Zero value buffers)", totals.zero);
  table +=
      "\n* Data buffers hold weights and metadata; zero value buffers are those with no other byte"
      "\n  than 0. The rest of the file is the graph itself, names, and any packed files.\n";
  if (totals.zero > size / 10) {
    table +=
        "  Over a tenth of this file is zeros: create large blank tensors at run time (tf.fill)\n"
        "  to make it smaller.\n";
  }
  return table + '\n';
}

}  // namespace litelens
