#include "core/formats/export/export.h"

#include <algorithm>
#include <system_error>

#include "core/base/text.h"
#include "core/formats/export/constant_values.h"
#include "core/formats/export/writers.h"
#include "core/formats/open_model.h"

namespace litelens {
namespace {

constexpr std::int64_t kCsvPieceValues = 1 << 16;

std::string export_extension(const std::filesystem::path& output) {
  const std::string extension = ascii_lower(output.extension().string());
  return extension == ".hdf5" ? ".h5" : extension;
}

bool holds_many_arrays(const std::filesystem::path& output) {
  return export_extension(output) == ".npz" || export_extension(output) == ".h5";
}

// Better now than after minutes of writing.
void require_disk_space(const AtomicFile& file, const std::filesystem::path& output,
                        std::uint64_t bytes) {
  const std::uint64_t available = file.free_space().value_or(bytes);
  require(bytes <= available,
          "{}: cannot be written: it needs at least {}, and its disk has {} free. Free some space, "
          "or choose another place.",
          output.string(), human_bytes(bytes), human_bytes(available));
}

// A row for each run along the last axis; a vector is one column.
void write_csv_values(const TensorValues& values, Reading reading, AtomicFile& file,
                      ExportMeter& meter) {
  const std::int64_t columns = values.shape().size() > 1 ? values.shape().back() : 1;
  for (std::int64_t start = 0; start < values.size(); start += kCsvPieceValues) {
    const std::int64_t count = std::min(kCsvPieceValues, values.size() - start);
    for (std::int64_t i = start; i < start + count; ++i) {
      std::string cell = values.text(i, reading);
      if (values.type() == Type::String) cell = cell.empty() ? "\"\"" : spreadsheet_cell(cell);
      cell += (i + 1) % columns == 0 ? '\n' : ',';
      file.write(cell);
    }
    meter.advance(values, start, count);
  }
}

void export_items(const Model& model, const Subgraph& graph, const std::vector<ExportItem>& items,
                  const std::filesystem::path& output, Reading reading, const Progress& progress) {
  refuse_to_overwrite_model(output, model);
  AtomicFile file(output);
  std::error_code ignored;
  require(is_regular_file(file.temporary_path(), ignored),
          "{}: this format cannot be written to a pipe or a device. Give a file name.",
          output.string());
  ExportMeter meter{model, progress};
  std::uint64_t bytes = 0;
  for (const ExportItem& item : items) {
    if (!item.stream) continue;
    meter.total += item.stream->values().size();
    bytes += item.stream->total_bytes();
  }
  require_disk_space(file, output, bytes);
  if (export_extension(output) == ".npz") {
    write_npz(graph, items, file.temporary_path(), output, meter);
  } else {
    write_hdf5(graph, items, reading, file.temporary_path(), output, meter);
  }
  model.require_unchanged();
  file.commit();
}

}  // namespace

void fail_to_export(const std::filesystem::path& output, int error_number) {
  fail("{}: cannot be written: {}. Free some space, or choose another place.", output.string(),
       error_number == 0 ? "the write failed" : std::generic_category().message(error_number));
}

void export_values(const Model& model, const TensorValues& values,
                   const std::filesystem::path& output, Reading reading, const Progress& progress) {
  refuse_to_overwrite_model(output, model);
  const std::string extension = export_extension(output);
  require(extension == ".npy" || extension == ".csv",
          "{}: the name does not say which format to write. End it in .npy or .csv.",
          output.string());
  AtomicFile file(output);
  ExportMeter meter{model, progress, static_cast<std::uint64_t>(values.size())};
  if (extension == ".csv") {
    require_disk_space(file, output, 2 * meter.total);
    write_csv_values(values, reading, file, meter);
  } else {
    ArrayStream stream(values, reading);
    require_disk_space(file, output, stream.total_bytes());
    stream.write_npy([&](Bytes piece) { file.write(piece); }, meter);
  }
  model.require_unchanged();
  file.commit();
}

void export_tensor(const Model& model, int subgraph, int tensor,
                   const std::filesystem::path& output, Reading reading, const Progress& progress) {
  const Subgraph& graph = model.subgraphs[subgraph];
  const TensorValues values = constant_values(model, subgraph, tensor, reading);
  if (holds_many_arrays(output)) {
    export_items(model, graph, {{tensor, ArrayStream(values, reading)}}, output, reading, progress);
  } else {
    export_values(model, values, output, reading, progress);
  }
}

ExportSummary export_subgraph(const Model& model, int subgraph, const std::filesystem::path& output,
                              Reading reading, const Progress& progress) {
  refuse_to_overwrite_model(output, model);
  require(holds_many_arrays(output),
          "{}: all tensors go into an .npz or .h5 file. End the name so, or choose one tensor for "
          ".npy or .csv.",
          output.string());
  const Subgraph& graph = model.subgraphs[subgraph];
  ExportSummary summary;
  std::vector<ExportItem> items;
  for (int index = 0; index < std::ssize(graph.tensors); ++index) {
    progress.check();
    const Tensor& tensor = graph.tensors[index];
    items.push_back({index});
    const bool lost_its_data =
        std::ranges::count(tensor.faults, Fault::Kind::BadBuffer, &Fault::kind) > 0;
    if (!tensor.is_constant() && !tensor.sparsity && !lost_its_data) continue;
    try {
      items.back().stream.emplace(constant_values(model, subgraph, index, reading), reading);
      ++summary.constants;
    } catch (const Error& error) {
      summary.skipped.emplace_back(error.what());
    }
  }
  export_items(model, graph, items, output, reading, progress);
  return summary;
}

}  // namespace litelens
