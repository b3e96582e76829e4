#include <algorithm>
#include <cerrno>
#include <fstream>
#include <map>

#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/dataset/dataset.h"
#include "core/dataset/sources/file_reader.h"
#include "core/dataset/sources/source.h"
#include "core/dataset/warnings.h"

namespace litelens {
namespace {

std::string_view file_noun(SampleKind kind) {
  switch (kind) {
    case SampleKind::Raw:
      return "raw file";
    case SampleKind::Npy:
      return ".npy file";
    case SampleKind::Npz:
      return ".npz file";
    case SampleKind::Image:
      return "image";
    case SampleKind::Sound:
      return "sound";
  }
  return "file";
}

template <typename Action>
void naming_the_file(const std::filesystem::path& path, const Action& action) {
  try {
    action();
  } catch (const NormalizationNeeded&) {
    throw;
  } catch (const Error& error) {
    // Mapping a file fails with its name already.
    const std::string name = printable(path.string());
    if (std::string_view(error.what()).find(name) != std::string_view::npos) throw;
    fail("{}: {}", name, error.what());
  }
}

bool lies_within(const std::filesystem::path& file, const std::filesystem::path& folder) {
  std::error_code error;
  auto above = std::filesystem::weakly_canonical(std::filesystem::absolute(file, error), error);
  while (above.has_relative_path()) {
    above = above.parent_path();
    if (std::filesystem::equivalent(above, folder, error)) return true;
  }
  return false;
}

class FileSource : public SampleSource {
 public:
  FileSource(SourceContext context, const Progress& progress)
      : context_(std::move(context)),
        found_(list_sample_files(context_.source.path, takes_text(), progress)) {
    context_.single_file = found_.files.size() == 1;
    for (std::size_t file = 0; file < found_.files.size(); ++file) {
      progress.step(file, found_.files.size());
      naming_the_file(path_of(found_.files[file]), [&] {
        for (SampleRun& run : open_file(found_.files[file], context_)) {
          const std::size_t first = size_;
          size_ += run.count;
          if (size_ > first) entries_.push_back({first, file, std::move(run)});
        }
      });
    }
    require(size_ > 0,
            "{} holds no samples{}. Samples are raw, .npy, .npz, JPEG, PNG, BMP or WAV files",
            printable(context_.source.path.string()), skipped_text());
    if (!context_.batch_warning.empty())
      warnings_ = std::string(kWarningMark) + context_.batch_warning;
    if (context_.scaler) warnings_ += normalization_warning(context_.source.image);
    if (context_.input.is_quantized()) warnings_ += look_for_clipping(progress);
  }

  std::size_t size() const override { return size_; }

  void read(std::size_t sample, Sample& out) const override {
    const Entry& entry = entry_of(sample);
    const SampleFile& file = found_.files[entry.file];
    const auto path = path_of(file);
    naming_the_file(path, [&] {
      require_unchanged(path, file);
      entry.run.read(path, sample - entry.first, out);
      require_unchanged(path, file);
    });
  }

  std::string name(std::size_t sample) const override {
    const Entry& entry = entry_of(sample);
    std::string name = found_.files[entry.file].name;
    if (!entry.run.array.empty()) name += ":" + entry.run.array;
    return entry.run.count > 1 ? fmt::format("{}[{}]", name, sample - entry.first) : name;
  }

  std::string description() const override {
    std::map<SampleKind, std::size_t> kinds;
    for (const SampleFile& file : found_.files) ++kinds[file.kind];
    std::vector<std::string> parts;
    parts.reserve(kinds.size());
    for (const auto& [kind, count] : kinds) parts.push_back(counted(count, file_noun(kind)));
    if (size_ != found_.files.size()) parts[0] = counted(size_, "sample") + " in " + parts[0];
    if (const auto& shapes = context_.inferred_shapes; shapes.size() == 1) {
      parts.push_back("read as " + shape_text(*shapes.begin()));
    } else if (!shapes.empty()) {
      parts.push_back(fmt::format("read as {} to {}", shape_text(*shapes.begin()),
                                  shape_text(*shapes.rbegin())));
    }
    if (!context_.arrays.empty()) parts.push_back(arrays_text());
    parts.insert(parts.end(), context_.notes.begin(), context_.notes.end());
    const ImageOptions& image = context_.source.image;
    if (!context_.scaler && (image.range != PixelRange::FromModel || image.bgr)) {
      parts.emplace_back("not scaled or reordered, since these are not pixels");
    }
    return fmt::format("{}: {}{}{}", printable(context_.source.path.string()),
                       fmt::join(parts, ", "), skipped_text(), warnings_);
  }

  void refuse_to_overwrite(const std::filesystem::path& output) const override {
    std::error_code absent;
    const std::uint64_t bytes = std::filesystem::file_size(output, absent);
    for (const SampleFile& file : found_.files) {
      if (!absent && file.bytes == bytes)
        litelens::refuse_to_overwrite(output, path_of(file), "a sample");
    }
    require(output.extension() != ".bin" || !lies_within(output, context_.source.path),
            "{} is inside the dataset {}, where raw files would be taken for samples; choose a "
            "place outside it",
            printable(output.parent_path().string()), printable(context_.source.path.string()));
  }

 private:
  struct Entry {
    std::size_t first;
    std::size_t file;
    SampleRun run;
  };

  // The two passes of a profile must see the same values.
  static void require_unchanged(const std::filesystem::path& path, const SampleFile& file) {
    std::error_code error;
    const auto modified = std::filesystem::last_write_time(path, error);
    if (error) fail("the sample was there when the run began, but now: {}", error.message());
    require(modified == file.modified && std::filesystem::file_size(path, error) == file.bytes,
            "the sample was changed during the run; start again");
  }

  // Reads a few samples from all over the dataset as a float input would get them.
  std::string look_for_clipping(const Progress& progress) const {
    SourceContext unquantized{context_.input, context_.source, context_.other_inputs,
                              context_.single_file};
    unquantized.input.type = Type::Float32;
    unquantized.input.scale = 0;
    const InputRange range(context_.input);
    const std::size_t picks = std::min<std::size_t>(size_, 16);
    std::size_t looked_at = 0;
    double clipped = 0;
    const Entry* opened = nullptr;
    SampleRuns runs;
    Sample values;
    for (std::size_t pick = 0; pick < picks; ++pick) {
      progress.check();
      const std::size_t sample = pick * size_ / picks;
      const Entry& entry = entry_of(sample);
      const SampleFile& file = found_.files[entry.file];
      if (!entry.run.may_clip && file.kind != SampleKind::Sound) continue;
      std::size_t index = sample - entry.first;
      if (file.kind == SampleKind::Npz)
        index = std::min(index, pick);  // Seeking would inflate it all.
      try {
        if (opened != &entry) runs = open_file(file, unquantized);
        opened = &entry;
        const auto run = std::ranges::find(runs, entry.run.array, &SampleRun::array);
        if (run == runs.end() || index >= run->count) continue;
        run->read(path_of(file), index, values);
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
        context_.input, clipped / static_cast<double>(looked_at),
        fmt::format("the values in {} of {}", looked_at, counted(size_, "sample")),
        "Scale the samples as in training");
  }

  std::string arrays_text() const {
    constexpr std::size_t kNamed = 8;
    std::vector<std::string> names;
    for (const std::string& name : context_.arrays) {
      if (names.size() < kNamed) names.push_back(printable(name));
    }
    const std::size_t rest = context_.arrays.size() - names.size();
    return fmt::format("from the array{} '{}'{}", names.size() > 1 ? "s" : "",
                       fmt::join(names, "', '"),
                       rest > 0 ? fmt::format(" and {} more", with_commas(rest)) : "");
  }

  SampleRuns open_file(const SampleFile& file, SourceContext& context) const {
    if (takes_text()) return open_text(context);
    const auto path = path_of(file);
    switch (file.kind) {
      case SampleKind::Npy:
        return open_npy(path, file.bytes, context);
      case SampleKind::Npz:
        return open_npz(path, context);
      case SampleKind::Image:
        return open_image(path, file.bytes, context);
      case SampleKind::Sound:
        return open_sound(path, context);
      case SampleKind::Raw:
        break;
    }
    return open_raw(path, file.bytes, context);
  }

  std::string skipped_text() const {
    return found_.skipped == 0 ? "" : "; " + counted(found_.skipped, "other file") + " skipped";
  }

  const Entry& entry_of(std::size_t sample) const {
    return *(std::ranges::upper_bound(entries_, sample, {}, &Entry::first) - 1);
  }

  bool takes_text() const { return context_.input.type == Type::String; }
  std::filesystem::path path_of(const SampleFile& file) const { return found_.root / file.name; }

  SourceContext context_;
  SampleFiles found_;
  std::vector<Entry> entries_;
  std::size_t size_ = 0;
  std::string warnings_;
};

}  // namespace

std::shared_ptr<const SampleSource> open_file_source(const std::vector<InputSpec>& inputs,
                                                     std::size_t position,
                                                     const InputSource& source,
                                                     const Progress& progress) {
  const InputSpec& input = inputs[position];
  require(!source.path.empty(), "no folder is chosen for {}", input_label(input));
  SourceContext context{input, source};
  for (const InputSpec& other : inputs) {
    if (&other == &input) continue;
    context.other_inputs.push_back(other.name);
    if (!other.signature_name.empty()) context.other_inputs.push_back(other.signature_name);
  }
  return std::make_shared<FileSource>(std::move(context), progress);
}

void read_file_part(const std::filesystem::path& path, std::uint64_t offset,
                    std::span<std::byte> out) {
  std::ifstream file(path, std::ios::binary);
  if (!file) fail("cannot be opened: {}", std::generic_category().message(errno));
  file.seekg(static_cast<std::streamoff>(offset));
  file.read(reinterpret_cast<char*>(out.data()), std::ssize(out));
  require(file.gcount() == std::ssize(out), "the file ends too early, or cannot be read");
}

std::vector<std::byte> read_file_start(const std::filesystem::path& path, std::uint64_t bytes) {
  std::vector<std::byte> content(bytes);
  read_file_part(path, 0, content);
  return content;
}

}  // namespace litelens
