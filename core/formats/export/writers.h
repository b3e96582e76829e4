#pragma once

#include <filesystem>

#include "core/base/atomic_file.h"
#include "core/formats/export/array_stream.h"

namespace litelens {

// A tensor to export, with its values if it has readable ones.
struct ExportItem {
  int index = 0;
  std::optional<ArrayStream> stream;
};

// These two write by name, to `file`. Messages speak of `output`, which it is to become.
void write_npz(const Subgraph& graph, const std::vector<ExportItem>& items,
               const std::filesystem::path& file, const std::filesystem::path& output,
               ExportMeter& meter);
void write_hdf5(const Subgraph& graph, const std::vector<ExportItem>& items, Reading reading,
                const std::filesystem::path& file, const std::filesystem::path& output,
                ExportMeter& meter);

// For a library that has just failed to write; `error_number` is errno.
[[noreturn]] void fail_to_export(const std::filesystem::path& output, int error_number);

}  // namespace litelens
