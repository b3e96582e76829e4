#include <algorithm>
#include <map>

#include "core/base/file_name.h"
#include "core/base/limits.h"
#include "core/base/mapped_file.h"
#include "core/base/text.h"
#include "core/base/text_file.h"
#include "core/dataset/decoders/npy.h"
#include "core/model/tensor_values.h"
#include "core/predict/labels.h"
#include "core/predict/truth_sources.h"

namespace litelens {
namespace {

// Finds the samples that a table's cell names: by their path, its end, or the file's stem.
class SampleNames {
 public:
  explicit SampleNames(const Dataset& dataset) {
    for (std::size_t sample = 0; sample < dataset.size(); ++sample) {
      const std::filesystem::path file = path_of_name(dataset.origin(sample).name);
      const std::size_t number = files_.emplace(file, files_.size()).first->second;
      for (const std::string& name : {dataset.sample_name(sample), file.generic_string()}) {
        add(by_path_[name], number, sample);
      }
      for (const auto& name : {file.filename(), file.stem(), file.parent_path() / file.stem()}) {
        add(by_part_[name.generic_string()], number, sample);
      }
    }
  }

  // All windows of a sound, for its file's name. Fails if the cell fits several files.
  std::span<const std::size_t> find(std::string cell) const {
    std::ranges::replace(cell, '\\', '/');
    for (const auto* names : {&by_path_, &by_part_}) {
      for (std::size_t start = 0; start <= cell.size();
           start = std::min(cell.find('/', start), cell.size()) + 1) {
        const auto found = names->find(std::string_view(cell).substr(start));
        if (found == names->end()) continue;
        // "dogs/1.jpg" is not "cats/1.jpg", though both end alike.
        if (start > 0 && names == &by_part_ && has_folders()) return {};
        require(!found->second.is_ambiguous, "'{}' fits files in several folders", printable(cell));
        return found->second.samples;
      }
    }
    return {};
  }

 private:
  struct Named {
    std::size_t file = 0;
    bool is_ambiguous = false;
    std::vector<std::size_t> samples;
  };

  static void add(Named& named, std::size_t file, std::size_t sample) {
    named.is_ambiguous = named.is_ambiguous || (!named.samples.empty() && named.file != file);
    named.file = file;
    if (named.samples.empty() || named.samples.back() != sample) named.samples.push_back(sample);
  }

  bool has_folders() const { return files_.begin()->first.has_parent_path(); }

  std::map<std::filesystem::path, std::size_t> files_;
  std::map<std::string, Named, std::less<>> by_path_;
  std::map<std::string, Named, std::less<>> by_part_;
};

struct TruthColumns {
  std::size_t name = 0;
  std::size_t label = 1;
};

// Names are in the column that names the most samples. Labels are where a header says, or else in
// the only other column.
TruthColumns find_truth_columns(CsvReader reader, const SampleNames& names) {
  constexpr std::size_t kMostColumns = 64;
  std::vector<std::size_t> found(kMostColumns);
  std::optional<std::size_t> label;
  std::optional<std::size_t> name;
  std::size_t columns = 0;
  for (CsvRow row; reader.next(row); columns = std::max(columns, row.cells.size())) {
    if (columns == 0) {
      label = find_column(row, {"label", "class", "category", "target", "labels", "class_name",
                                "class_id", "ground_truth", "truth", "y"});
      name = find_column(row, {"filename", "file", "path", "sample", "image", "file_name"});
    }
    for (std::size_t column = 0; column < std::min(row.cells.size(), kMostColumns); ++column) {
      if (column == label || (name && column != name)) continue;
      found[column] += names.find(row.cells[column]).empty() ? 0 : 1;
    }
  }
  const auto most = std::ranges::max_element(found);
  require(*most > 0, "it names none of the dataset's samples");
  const auto named = static_cast<std::size_t>(most - found.begin());
  require(label || columns == 2, "it has {}, and no header calls one of them 'label'",
          counted(columns, "column"));
  return {named, label.value_or(1 - named)};
}

std::vector<std::string> truth_from_table(const Dataset& dataset, Bytes file) {
  const DecodedText text(file);
  CsvReader reader(text.view());
  const SampleNames names(dataset);
  const TruthColumns columns = find_truth_columns(reader, names);
  std::vector<std::string> truth(dataset.size());
  for (CsvRow row; reader.next(row);) {
    if (row.cells.size() <= std::max(columns.name, columns.label)) continue;
    const std::string& label = row.cells[columns.label];
    for (const std::size_t sample : names.find(row.cells[columns.name])) {
      require(truth[sample].empty() || truth[sample] == label, "line {} gives {} a second label",
              row.line, printable(dataset.sample_name(sample)));
      truth[sample] = label;
    }
  }
  return truth;
}

TruthTexts truth_from_npy(const Dataset& dataset, Bytes file) {
  const NpyHeader header = parse_npy_header(file, file.size());
  require(type_bits(header.type) > 0 && !header.shape.empty() && header.shape.size() <= 2,
          "it is no array of numbers with a row for each sample");
  const std::size_t samples = dataset.origin(dataset.size() - 1).position + 1;
  const auto rows = static_cast<std::size_t>(header.shape[0]);
  require(rows == samples || (dataset.skips_bad() && rows > samples), "it has {} for {}",
          counted(rows, "row"), counted(samples, "sample"));
  const Bytes stored = file.subspan(header.data_offset, header.data_bytes);
  auto bytes = header.fortran_order ? npy_to_row_major(header, stored)
                                    : std::vector(stored.begin(), stored.end());
  normalize_npy_values(header, bytes);
  const TensorValues array(header.type, header.shape, bytes);
  LabelValues values{std::vector<double>(array.size())};
  array.read(0, values.numbers, Reading::Stored);
  return truth_from_arrays(dataset,
                           {{.shape = header.shape, .first = 0, .read = [&] { return values; }}});
}

}  // namespace

TruthTexts truth_from_file(const Dataset& dataset, const std::filesystem::path& path) {
  const SharedBytes file = SharedBytes::map(path);
  try {
    require(file.view.size() <= limits::kGroundTruthBytes, "it is larger than the limit of {}",
            human_bytes(limits::kGroundTruthBytes));
    TruthTexts truth = as_text(file.view).starts_with("\x93NUMPY")
                           ? truth_from_npy(dataset, file.view)
                           : TruthTexts{truth_from_table(dataset, file.view)};
    truth.source = printable(path.filename().string());
    return truth;
  } catch (const Error& error) {
    fail(
        "{}: {}. Ground truth is a CSV with a sample's name and its label on each line, or an .npy "
        "array of class numbers.",
        printable(path.string()), error.what());
  }
}

}  // namespace litelens
