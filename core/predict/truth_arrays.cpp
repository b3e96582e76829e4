#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/file_name.h"
#include "core/base/text.h"
#include "core/predict/truth_sources.h"

namespace litelens {
namespace {

std::string truth_in_row(const LabelValues& values, std::size_t rows, std::size_t row) {
  if (!values.texts.empty()) return values.texts.size() == rows ? values.texts[row] : "";
  const auto numbers =
      std::span(values.numbers)
          .subspan(row * (values.numbers.size() / rows), values.numbers.size() / rows);
  if (numbers.size() == 1) return fmt::format("{}", numbers[0]);
  const auto hot = std::ranges::max_element(numbers);
  const bool is_one_hot = hot != numbers.end() && std::ranges::count(numbers, *hot) == 1;
  return is_one_hot ? std::to_string(hot - numbers.begin()) : "";
}

}  // namespace

TruthTexts truth_from_folders(const Dataset& dataset) {
  TruthTexts truth{.source = "the class folders"};
  for (std::size_t sample = 0; sample < dataset.size(); ++sample) {
    const std::filesystem::path name = path_of_name(dataset.origin(sample).name);
    truth.by_sample.push_back(name.parent_path().filename().string());
  }
  return truth;
}

TruthTexts truth_from_arrays(const Dataset& dataset, const std::vector<LabelArray>& arrays) {
  TruthTexts truth{.by_sample = std::vector<std::string>(dataset.size()), .are_numbers = true};
  std::vector<std::size_t> positions;
  positions.reserve(dataset.size());
  for (std::size_t sample = 0; sample < dataset.size(); ++sample) {
    positions.push_back(dataset.origin(sample).position);
  }
  std::vector<std::string> used;
  for (const LabelArray& array : arrays) {
    if (!array.first || array.shape.empty() || array.shape.size() > 2) continue;
    const auto rows = static_cast<std::size_t>(array.shape[0]);
    const LabelValues values = array.read();
    truth.are_numbers = truth.are_numbers && values.texts.empty();
    used.push_back(printable(array.name));
    for (auto at = std::ranges::lower_bound(positions, *array.first);
         at != positions.end() && *at - *array.first < rows; ++at) {
      std::string& known = truth.by_sample[at - positions.begin()];
      const std::string text = truth_in_row(values, rows, *at - *array.first);
      require(known.empty() || known == text, "{} give one sample different labels",
              fmt::join(used, " and "));
      known = text;
    }
  }
  truth.source = fmt::format("{}", fmt::join(used, ", "));
  return truth;
}

}  // namespace litelens
