#include <algorithm>

#include "core/base/text.h"
#include "core/dataset/sources/file_survey.h"
#include "core/dataset/warnings.h"

// What the user is told about files that have been opened.
namespace litelens {
namespace {

// "array 'x'" or "arrays 'a', 'b' and 3 more"
template <typename Items, typename Name>
std::string some_quoted(std::string_view noun, const Items& items, const Name& name_of) {
  constexpr std::size_t kNamed = 8;
  std::vector<std::string> names;
  for (const auto& item : items) {
    if (names.size() < kNamed) names.push_back(printable(std::invoke(name_of, item)));
  }
  const std::size_t rest = items.size() - names.size();
  return fmt::format("{}{} '{}'{}", noun, names.size() > 1 ? "s" : "", fmt::join(names, "', '"),
                     rest > 0 ? fmt::format(" and {} more", with_commas(rest)) : "");
}

}  // namespace

std::string describe_files(const FileSurvey& survey, const SourceContext& context,
                           const SourceReport& report) {
  std::map<SampleKind, std::size_t> kinds;
  std::size_t files = 0;
  const FileSurvey::Entry* previous = nullptr;
  for (const FileSurvey::Entry& entry : survey.entries) {
    if (!entry.run.read || (previous != nullptr && previous->file == entry.file)) continue;
    previous = &entry;
    ++kinds[survey.found.files[entry.file].kind];
    ++files;
  }
  std::vector<std::string> parts;
  parts.reserve(kinds.size());
  for (const auto& [kind, count] : kinds) parts.push_back(counted(count, sample_kind_noun(kind)));
  if (const std::size_t samples = report.size - report.bad.size(); samples != files) {
    parts[0] = counted(samples, "sample") + " in " + parts[0];
  }
  if (const auto& shapes = context.inferred_shapes; shapes.size() == 1) {
    parts.push_back("read as " + shape_text(*shapes.begin()));
  } else if (!shapes.empty()) {
    parts.push_back(
        fmt::format("read as {} to {}", shape_text(*shapes.begin()), shape_text(*shapes.rbegin())));
  }
  if (!context.arrays.empty())
    parts.push_back(some_quoted("from the array", context.arrays, std::identity()));
  parts.insert(parts.end(), context.notes.begin(), context.notes.end());
  std::string text =
      fmt::format("{}: {}", printable(context.source.path.string()), fmt::join(parts, ", "));
  if (!report.labels.empty())
    text += "; " + some_quoted("with the label array", report.labels, &LabelArray::name);
  if (survey.found.skipped > 0)
    text += "; " + counted(survey.found.skipped, "other file") + " skipped";
  return text;
}

std::string look_for_clipping(const FileSurvey& survey, const SourceContext& context,
                              std::size_t samples, const Progress& progress) {
  SourceContext unquantized = context.scratch();
  unquantized.input.type = Type::Float32;
  unquantized.input.scale = 0;
  unquantized.numbers_are_pixels = context.numbers_are_pixels;
  const InputRange range(context.input);
  const std::size_t picks = std::min<std::size_t>(samples, 16);
  std::size_t looked_at = 0;
  double clipped = 0;
  const FileSurvey::Entry* opened = nullptr;
  std::vector<FileRun> runs;
  Sample values;
  for (std::size_t pick = 0; pick < picks; ++pick) {
    progress.check();
    const std::size_t sample = pick * samples / picks;
    const FileSurvey::Entry& entry = survey.entry_at(sample);
    const SampleFile& file = survey.found.files[entry.file];
    if (!entry.run.may_clip) continue;
    std::size_t index = sample - entry.first;
    if (file.kind == SampleKind::Npz)
      index = std::min(index, pick);  // Seeking would inflate it all.
    try {
      if (opened != &entry)
        runs = open_sample_file(survey.path_of(entry), file, unquantized, progress).runs;
      opened = &entry;
      const auto run = std::ranges::find(runs, entry.run.array, &FileRun::array);
      if (run == runs.end() || index >= run->count) continue;
      run->read(survey.path_of(entry), index, values);
    } catch (const Error&) {
      continue;  // A damaged sample is reported when its turn comes.
    }
    const auto real = real_values(values, {});
    const auto outside =
        std::ranges::count_if(real, [&](double value) { return range.clips(value); });
    clipped += static_cast<double>(outside) / std::max(static_cast<double>(real.size()), 1.0);
    ++looked_at;
  }
  if (looked_at == 0) return "";
  return clipping_warning(
      context.input, clipped / static_cast<double>(looked_at),
      fmt::format("the values in {} of {}", looked_at, counted(samples, "sample")),
      "Scale the samples as in training");
}

}  // namespace litelens
