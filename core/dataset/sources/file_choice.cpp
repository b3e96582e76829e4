#include "core/dataset/sources/file_choice.h"

#include <algorithm>

#include "core/base/file_name.h"
#include "core/base/text.h"
#include "core/dataset/file_names.h"

namespace litelens {
namespace {

// A kind with at most this share of the commonest kind's samples is a preview, a mean or the like.
constexpr std::size_t kStrayKindDivisor = 10;

constexpr std::ptrdiff_t kUsualExports = 8;

template <typename Condition>
std::vector<SampleFile> take_files_if(std::vector<SampleFile>& files, const Condition& condition) {
  std::vector<SampleFile> taken;
  std::ranges::copy_if(files, std::back_inserter(taken), condition);
  if (!taken.empty()) std::erase_if(files, condition);
  return taken;
}

std::string stem_of(const SampleFile& file) { return path_of_name(file.name).stem().string(); }

SampleKind family_of(const SampleFile& file) {
  return file.kind == SampleKind::Npz ? SampleKind::Npy : file.kind;
}

bool is_named_as_raw(const SampleFile& file) {
  const std::string name = ascii_lower(file.name);
  return name.ends_with(".bin") || name.ends_with(".raw") || name.ends_with(".dat");
}

bool has_several_families(const std::vector<SampleFile>& files) {
  return std::ranges::any_of(
      files, [&](const SampleFile& file) { return family_of(file) != family_of(files[0]); });
}

// What a file would give if it were taken. Only stacks and tables must be opened to tell.
std::size_t samples_offered(const SampleFiles& found, const SampleFile& file,
                            SourceContext& scratch, const Progress& progress) {
  if (file.kind == SampleKind::Image) {
    return image_axes(scratch.input.shape, scratch.source.image.layout) ? 1 : 0;
  }
  if (file.kind == SampleKind::Raw || file.kind == SampleKind::Sound) return 1;
  std::size_t count = 0;
  try {
    for (const FileRun& run :
         open_sample_file(found.root / file.name, file, scratch, progress).runs) {
      count += run.count;
    }
  } catch (const Error&) {
    return 0;
  }
  return count;
}

class FileChoice {
 public:
  FileChoice(SampleFiles& found, const SourceContext& context, const Progress& progress,
             std::vector<std::string>& warnings)
      : found_(found),
        files_(found.files),
        scratch_(context.scratch()),
        progress_(progress),
        warnings_(warnings) {
    scratch_.source.image = {.range = PixelRange::ZeroTo255, .layout = context.source.image.layout};
  }

  std::vector<SampleFile> choose() {
    drop_exports();
    set_label_files_aside();
    if (has_several_families(files_)) drop_tables();
    if (has_several_families(files_)) drop_files_of_no_known_kind();
    if (scratch_.input.type == Type::String) return {};
    if (has_several_families(files_)) drop_stray_families();
    return std::move(beside_);
  }

 private:
  void drop_exports() {
    const auto is_of_a_model_here = [&](const SampleFile& file) {
      const std::string name = path_of_name(file.name).filename().string();
      return std::ranges::any_of(found_.models, [&](const std::string& model) {
        return name == model + ".png" || (name.starts_with(model + "_") && is_export_name(name));
      });
    };
    if (!found_.models.empty()) found_.skipped += std::erase_if(files_, is_of_a_model_here);

    // Many such names are somebody's samples, and even one "scan_error.png" may be.
    const auto is_export = [](const SampleFile& file) { return is_export_name(file.name); };
    const auto count = std::ranges::count_if(files_, is_export);
    if (count > kUsualExports || count == std::ssize(files_)) return;
    std::vector<SampleFile> exports = take_files_if(files_, is_export);
    found_.skipped += std::erase_if(
        exports, [](const SampleFile& file) { return file.kind != SampleKind::Image; });
    if (!exports.empty())
      warn(exports, "image",
           "LiteLens gives such names to its charts. Rename any that is a sample");
  }

  void set_label_files_aside() {
    const auto holds_labels = [&](const SampleFile& file) {
      if (file.kind != SampleKind::Npy) return false;
      const std::string stem = stem_of(file);
      return is_label_name(stem) && stem != scratch_.input.name &&
             stem != scratch_.input.signature_name;
    };
    if (!std::ranges::all_of(files_, holds_labels)) beside_ = take_files_if(files_, holds_labels);
  }

  // Among images, sounds or arrays, such a file is a raw sample only if it has that very size.
  void drop_files_of_no_known_kind() {
    const auto is_unknown = [&](const SampleFile& file) {
      return file.kind == SampleKind::Raw && !is_named_as_raw(file) &&
             !is_size_of_one_sample(file.bytes, scratch_.input);
    };
    // Where they are nearly all, they are the dataset, and a wrong size is an error.
    const auto count = static_cast<std::size_t>(std::ranges::count_if(files_, is_unknown));
    if (count >= kStrayKindDivisor * (files_.size() - count)) return;
    const auto unknown = take_files_if(files_, is_unknown);
    if (unknown.empty()) return;
    warn(unknown, "file", "of no known format, and not of one raw sample's size");
  }

  // Beside other samples, a table that does not fit is their labels or somebody's notes.
  void drop_tables() {
    found_.skipped += std::erase_if(files_, [&](const SampleFile& file) {
      return file.kind == SampleKind::Table &&
             samples_offered(found_, file, scratch_, progress_) == 0;
    });
  }

  void drop_stray_families() {
    std::map<SampleKind, std::size_t> offered;
    for (const SampleFile& file : files_) {
      progress_.check();
      offered[family_of(file)] += samples_offered(found_, file, scratch_, progress_);
    }
    const auto commonest =
        *std::ranges::max_element(offered, {}, [](const auto& pair) { return pair.second; });
    if (commonest.second == 0) return;
    for (const auto& [family, count] : offered) {
      if (count * kStrayKindDivisor > commonest.second) continue;
      auto stray = take_files_if(
          files_, [kind = family](const SampleFile& file) { return family_of(file) == kind; });
      if (family == SampleKind::Npy && count == 0) {
        const auto arrays = take_files_if(
            stray, [](const SampleFile& file) { return file.kind == SampleKind::Npy; });
        beside_.insert(beside_.end(), arrays.begin(), arrays.end());
      }
      if (stray.empty()) continue;
      warn(stray, sample_kind_noun(stray[0].kind),
           fmt::format("the samples are the {}s", sample_kind_noun(commonest.first)));
    }
    if (has_several_families(files_)) {
      warnings_.push_back(printable(found_.root.string()) +
                          " holds samples of several kinds, and all are taken. If only one kind is "
                          "meant, give it a folder of its own");
    }
  }

  void warn(const std::vector<SampleFile>& skipped, std::string_view noun, std::string_view why) {
    warnings_.push_back(fmt::format("skipped {} in {} ({}): {}", counted(skipped.size(), noun),
                                    printable(found_.root.string()), some_file_names(skipped),
                                    why));
  }

  SampleFiles& found_;
  std::vector<SampleFile>& files_;
  std::vector<SampleFile> beside_;
  SourceContext scratch_;
  const Progress& progress_;
  std::vector<std::string>& warnings_;
};

}  // namespace

std::vector<SampleFile> choose_sample_files(SampleFiles& found, const SourceContext& context,
                                            const Progress& progress,
                                            std::vector<std::string>& warnings) {
  for (const auto& [name, unread] : found.unread) {
    const auto& [format, count] = unread;
    const std::string_view noun = format->phrase.substr(format->phrase.find(' ') + 1);
    warnings.push_back(fmt::format("skipped {} in {}: that format is not read. {}",
                                   counted(count, noun), printable(found.root.string()),
                                   conversion_advice(*format)));
  }
  if (found.files.size() < 2) return {};
  return FileChoice(found, context, progress, warnings).choose();
}

std::string some_file_names(const std::vector<SampleFile>& files) {
  constexpr std::size_t kNamed = 3;
  std::vector<std::string> names;
  for (const SampleFile& file : std::span(files).first(std::min(files.size(), kNamed))) {
    names.push_back(printable(file.name));
  }
  const std::size_t rest = files.size() - names.size();
  return fmt::format("{}{}", fmt::join(names, ", "),
                     rest > 0 ? fmt::format(" and {} more", with_commas(rest)) : "");
}

}  // namespace litelens
