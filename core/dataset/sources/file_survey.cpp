#include "core/dataset/sources/file_survey.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/dataset/dataset.h"
#include "core/dataset/sources/file_choice.h"
#include "core/dataset/sources/label_arrays.h"

namespace litelens {
namespace {

constexpr std::size_t kHopelessFiles = 200;

class Surveyor {
 public:
  Surveyor(SourceContext& context, const Progress& progress, SourceReport& report)
      : context_(context), progress_(progress), report_(report) {}

  FileSurvey survey(bool thorough) {
    SampleFiles& found = survey_.found;
    const std::filesystem::path& path = context_.source.path;
    found = list_sample_files(path, context_.input.type == Type::String, progress_);
    std::vector<SampleFile> beside =
        choose_sample_files(found, context_, progress_, report_.warnings);
    context_.single_file = found.files.size() == 1;
    open_files(thorough);
    place_samples();
    if (report_.size == 0) fail_without_samples();
    const bool named_alone = found.root != path;
    if (named_alone && report_.size > 1 && found.files[0].kind == SampleKind::Npy)
      beside = label_files_beside(path);
    gather_labels(beside, named_alone);
    return std::move(survey_);
  }

 private:
  struct Remainder {
    std::size_t file;
    OpenedFile opened;  // Without its runs.
  };

  void open_files(bool thorough) {
    const SampleFiles& found = survey_.found;
    std::size_t failures = 0;
    for (std::size_t file = 0; file < found.files.size(); ++file) {
      progress_.step(file, found.files.size());
      const auto path = found.root / found.files[file].name;
      OpenedFile opened;
      try {
        opened = open_sample_file(path, found.files[file], context_, progress_);
      } catch (const NormalizationNeeded&) {
        throw;
      } catch (const ChoiceNeeded& error) {
        throw ChoiceNeeded(naming_the_file(path, error.what()));
      } catch (const Error& error) {
        opened.misfit = error.what();
        if (++failures == kHopelessFiles && survey_.entries.empty() && !thorough) {
          const auto& [first, its] = remainders_.front();
          fail("{}\nNone of the first {} files can be read.",
               naming_the_file(found.root / found.files[first].name, its.misfit), kHopelessFiles);
        }
      }
      for (FileRun& run : std::exchange(opened.runs, {})) {
        if (run.count > 0) survey_.entries.push_back({0, file, std::move(run)});
      }
      if (opened.is_aside) ++survey_.found.skipped;
      if (!opened.spare.empty() || !opened.bad.empty() || !opened.misfit.empty()) {
        remainders_.push_back({file, std::move(opened)});
      }
    }
  }

  bool is_labels(std::size_t file, const SpareArray& spare) const {
    return holds_labels(survey_.found.files[file].name, spare, counts_);
  }

  // A file that gave no samples and holds no labels takes the place of one sample, so that the
  // inputs stay paired when it is skipped.
  void place_samples() {
    auto& entries = survey_.entries;
    std::size_t good = 0;
    for (const auto& entry : entries) {
      counts_.insert(entry.run.count);
      good += entry.run.count;
    }
    const auto is_unopened = [](const Remainder& rest) {
      return !rest.opened.misfit.empty() && rest.opened.spare.empty();
    };
    counts_.insert({good, good + std::ranges::count_if(remainders_, is_unopened)});
    for (auto& [file, opened] : remainders_) {
      const auto labels = [&, in = file](const SpareArray& spare) { return is_labels(in, spare); };
      if (opened.misfit.empty() ||
          (good > 0 && !opened.spare.empty() && std::ranges::all_of(opened.spare, labels)))
        continue;
      opened.bad = {{0, opened.misfit}};
      opened.spare.clear();
      entries.push_back({0, file});
    }
    if (!remainders_.empty()) std::ranges::stable_sort(entries, {}, &FileSurvey::Entry::file);
    for (auto& entry : entries) {
      entry.first = std::exchange(report_.size, report_.size + entry.run.count);
      for (const DatasetOption option : kDatasetOptions) {
        if (entry.run.applied.has(option)) report_.applied[option] += entry.run.count;
      }
    }
    for (const auto& [file, opened] : remainders_) {
      const auto entry = std::ranges::lower_bound(entries, file, {}, &FileSurvey::Entry::file);
      for (const auto& [index, error] : opened.bad) {
        report_.bad[entry->first + index] = naming_the_file(survey_.path_of(*entry), error);
      }
    }
  }

  [[noreturn]] void fail_without_samples() const {
    std::string why;
    for (const std::string& warning : report_.warnings) why += "; " + warning;
    const std::size_t skipped = survey_.found.skipped;
    fail("{} holds no samples{}{}. Samples are raw, .npy, .npz, CSV, image or sound files",
         printable(context_.source.path.string()),
         skipped == 0 ? "" : "; " + counted(skipped, "other file") + " skipped", why);
  }

  void gather_labels(const std::vector<SampleFile>& beside, bool only_if_paired) {
    const SampleFiles& found = survey_.found;
    std::map<std::size_t, std::vector<SampleStack>> stacks;  // By their counts.
    std::map<std::size_t, std::vector<SampleStack>> of_file;
    if (beside.empty() && remainders_.empty()) return;
    for (const auto& [first, file, run] : survey_.entries) {
      if (run.count < 2) continue;
      stacks[run.count].push_back({found.files[file].name, run.array, first, run.count});
      of_file[file].push_back(stacks[run.count].back());
    }
    const auto paired = [&](const std::string& file, const SpareArray& spare,
                            const std::vector<SampleStack>& own) {
      const auto rows = static_cast<std::size_t>(spare.shape.empty() ? 0 : spare.shape[0]);
      return label_array(found.root, file, spare, own.empty() ? stacks[rows] : own, report_.size);
    };
    for (const auto& [file, opened] : remainders_) {
      for (const SpareArray& spare : opened.spare) {
        if (is_labels(file, spare))
          report_.labels.push_back(paired(found.files[file].name, spare, of_file[file]));
      }
    }
    std::vector<SampleFile> others;
    for (const SampleFile& file : beside) {
      const auto spare = spare_array_in(file);
      if (!spare || !holds_labels(file.name, *spare, counts_)) {
        others.push_back(file);
      } else if (LabelArray labels = paired(file.name, *spare, {});
                 labels.first || !only_if_paired) {
        report_.labels.push_back(std::move(labels));
      }
    }
    if (others.empty() || only_if_paired) return;
    report_.warnings.push_back(
        fmt::format("skipped {} in {} ({}): they fit neither {} nor the number of samples",
                    counted(others.size(), ".npy file"), printable(found.root.string()),
                    some_file_names(others), input_label(context_.input)));
  }

  std::optional<SpareArray> spare_array_in(const SampleFile& file) const {
    try {
      return open_spare_npy(survey_.found.root / file.name, file.bytes);
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  SourceContext& context_;
  const Progress& progress_;
  SourceReport& report_;
  FileSurvey survey_;
  std::vector<Remainder> remainders_;
  std::set<std::size_t> counts_;  // Of each stack's samples, and of all.
};

}  // namespace

const FileSurvey::Entry& FileSurvey::entry_at(std::size_t position) const {
  return *(std::ranges::upper_bound(entries, position, {}, &Entry::first) - 1);
}

FileSurvey survey_files(SourceContext& context, bool thorough, const Progress& progress,
                        SourceReport& report) {
  return Surveyor(context, progress, report).survey(thorough);
}

}  // namespace litelens
