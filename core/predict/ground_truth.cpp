#include "core/predict/ground_truth.h"

#include <algorithm>
#include <map>

#include "core/base/text.h"
#include "core/predict/class_names.h"
#include "core/predict/truth_sources.h"

namespace litelens {
namespace {

GroundTruth classes_of(const TruthTexts& texts, const Labels& labels, std::size_t classes) {
  GroundTruth truth{.source = texts.source};
  std::map<std::string, std::optional<std::size_t>> by_name;
  for (const std::string& text : texts.by_sample) {
    if (!text.empty()) by_name[text];
  }
  const bool numbered = std::ranges::all_of(
      by_name, [](const auto& entry) { return class_number(entry.first).has_value(); });
  if (labels.empty() && !texts.are_numbers && !numbered && by_name.size() == classes) {
    for (const auto& [name, index] : by_name) truth.labels.push_back(name);
    truth.source += ", numbered in sorted order";
  }
  const ClassNames names(texts.are_numbers ? Labels()
                         : labels.empty()  ? truth.labels
                                           : labels,
                         classes);
  for (auto& [name, index] : by_name) index = names.find(name);

  std::size_t known = 0;
  std::size_t unknown = 0;
  std::string example;
  for (const std::string& text : texts.by_sample) {
    const auto index = text.empty() ? std::nullopt : by_name[text];
    truth.classes.push_back(index ? static_cast<std::int32_t>(*index) : kNoClass);
    known += index ? 1 : 0;
    if (!index && !text.empty() && unknown++ == 0) example = printable(first_characters(text, 60));
  }
  require(known > 0, "{}: {}", texts.source,
          unknown == 0 ? "no sample has a label"
                       : fmt::format("'{}' is none of the model's {} classes{}", example,
                                     with_commas(classes),
                                     labels.empty() && !numbered ? ", which have no labels" : ""));
  if (known < texts.by_sample.size()) {
    truth.warnings.push_back(fmt::format(
        "the accuracy leaves out {} without a class in {}{}",
        counted(texts.by_sample.size() - known, "sample"), texts.source,
        unknown == 0
            ? ""
            : fmt::format("; '{}' fits none of the model's classes, or several", example)));
  }
  return truth;
}

bool has_several(const std::vector<std::string>& texts) {
  const auto first = std::ranges::find_if_not(texts, &std::string::empty);
  return std::any_of(first, texts.end(),
                     [&](const std::string& text) { return !text.empty() && text != *first; });
}

}  // namespace

GroundTruth find_ground_truth(const Dataset& dataset, const Labels& labels, std::size_t classes,
                              const std::filesystem::path& file) {
  const bool has_files = !dataset.inputs().empty() && !dataset.origin(0).file.empty();
  if (!file.empty()) {
    require(classes > 0, "{} cannot be used: no output of this model holds classes",
            printable(file.string()));
    require(has_files, "{} cannot be used with random data", printable(file.string()));
    return classes_of(truth_from_file(dataset, file), labels, classes);
  }
  if (classes == 0 || !has_files) return {};
  bool looks_like_classes = true;
  try {
    TruthTexts texts = truth_from_arrays(dataset, dataset.label_arrays());
    if (texts.source.empty()) {
      texts = truth_from_folders(dataset);
      looks_like_classes = has_several(texts.by_sample);
    }
    return classes_of(texts, labels, classes);
  } catch (const Error& error) {
    if (!looks_like_classes) return {};
    return {.warnings = {fmt::format("there is no accuracy; {}", error.what())}};
  }
}

}  // namespace litelens
