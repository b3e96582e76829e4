#include "core/dataset/sample_files.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/base/text_file.h"
#include "core/dataset/file_names.h"
#include "core/dataset/sources/file_reader.h"

namespace litelens {
namespace {

namespace fs = std::filesystem;

std::string lower_extension(const fs::path& path) { return ascii_lower(path.extension().string()); }

bool is_table_name(const fs::path& path) {
  return lower_extension(path) == ".csv" || lower_extension(path) == ".tsv";
}

SampleFile describe_sample_file(const fs::path& path, std::string name, SampleKind kind) {
  SampleFile file{.name = std::move(name), .kind = kind};
  std::error_code error;
  file.bytes = fs::file_size(path, error);
  if (!error) file.modified = fs::last_write_time(path, error);
  if (error) {
    file.bytes = 0;
    file.error =
        fmt::format("cannot read the sample {}: {}", printable(path.string()), error.message());
  }
  return file;
}

std::vector<std::byte> first_bytes_of(const fs::path& root, const SampleFile& file,
                                      std::uint64_t most) {
  try {
    return read_file_start(root / file.name, std::min(file.bytes, most));
  } catch (const Error&) {
    return {};  // It is reported when it is read.
  }
}

void leave_out_unread(const FileFormat& format, SampleFiles& found) {
  if (format.content == FileFormat::Content::Other) {
    ++found.skipped;
  } else {
    ++found.unread.try_emplace(format.name, &format, 0).first->second.second;
  }
}

// Opening every file of a large raw dataset once more would be slow. So a size is trusted once a
// few files of that size were plain; reading checks each again.
void sort_raw_files_by_signature(SampleFiles& found, const Progress& progress) {
  constexpr std::size_t kAlwaysLookedAt = 16;
  std::map<std::uint64_t, std::size_t> plain_of_size;
  std::vector<SampleFile> kept;
  for (SampleFile& file : found.files) {
    progress.check();
    if (file.kind == SampleKind::Raw && plain_of_size[file.bytes] < kAlwaysLookedAt) {
      const FileFormat* format =
          format_by_signature(first_bytes_of(found.root, file, kSignatureBytes));
      const auto kind = format == nullptr ? SampleKind::Raw : sample_kind_of(*format);
      if (format == nullptr) ++plain_of_size[file.bytes];
      if (!kind) {
        leave_out_unread(*format, found);
        continue;
      }
      file.kind = *kind;
    }
    kept.push_back(std::move(file));
  }
  found.files = std::move(kept);
}

SampleFile describe_named_file(const fs::path& path, bool for_text) {
  SampleFile file = describe_sample_file(path, path.filename().string(), SampleKind::Raw);
  if (for_text) return file;
  const auto start = first_bytes_of(path.parent_path(), file, 512);
  const FileFormat* format = format_by_extension(path.extension().string());
  if (format == nullptr) format = format_by_signature(start);
  if (format != nullptr) {
    const auto kind = sample_kind_of(*format);
    require(kind.has_value(), "{} is {}, which is not read as samples. {}",
            printable(path.string()), format->phrase, conversion_advice(*format));
    file.kind = *kind;
  } else if (is_table_name(path) || (is_note_name(path) && starts_as_text(start))) {
    file.kind = SampleKind::Table;
  }
  return file;
}

class FolderWalk {
 public:
  FolderWalk(SampleFiles& found, bool for_text, const Progress& progress)
      : found_(found), for_text_(for_text), progress_(progress) {}

  void walk(const fs::path& folder, const std::string& prefix) {
    std::error_code error;
    // A link back to a folder above would never end.
    const auto is_this = [&](const fs::path& above) { return equivalent(above, folder, error); };
    if (std::ranges::any_of(ancestors_, is_this)) return;
    std::vector<std::string> names;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      progress_.check();
      names.push_back(entry->path().filename().string());
    }
    if (error) fail("cannot read the folder {}: {}", printable(folder.string()), error.message());
    ancestors_.push_back(folder);
    for (const std::string& name : names) visit(folder / name, name, prefix);
    ancestors_.pop_back();
  }

 private:
  void visit(const fs::path& path, const std::string& name, const std::string& prefix) {
    progress_.check();
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    if (is_hidden_name(name) || fs::is_other(status)) {
      ++found_.skipped;
    } else if (fs::is_directory(status)) {
      walk(path, prefix + name + "/");
    } else if (const auto kind = kind_by_name(name)) {
      found_.files.push_back(describe_sample_file(path, prefix + name, *kind));
    }
  }

  // Counts a file that is no sample.
  std::optional<SampleKind> kind_by_name(const fs::path& name) {
    const std::string extension = lower_extension(name);
    if (extension == ".bin" || extension == ".raw") return SampleKind::Raw;
    if (extension == ".tflite") found_.models.push_back(name.stem().string());
    if (const FileFormat* format = format_by_extension(extension)) {
      const auto kind = sample_kind_of(*format);
      if (!kind) leave_out_unread(*format, found_);
      return kind;
    }
    if (is_table_name(name) && !for_text_) return SampleKind::Table;
    const bool text = for_text_ && extension == ".txt" && !is_note_name(name.stem());
    if (text || !(is_note_name(name) || is_table_name(name))) return SampleKind::Raw;
    ++found_.skipped;
    return std::nullopt;
  }

  SampleFiles& found_;
  bool for_text_;
  const Progress& progress_;
  std::vector<fs::path> ancestors_;
};

}  // namespace

std::string_view sample_kind_noun(SampleKind kind) {
  // In the order of the enum.
  constexpr std::array kNouns{"raw file", ".npy file", ".npz file", "CSV file", "image", "sound"};
  return kNouns.at(static_cast<std::size_t>(kind));
}

std::optional<SampleKind> sample_kind_of(const FileFormat& format) {
  constexpr SampleKind kImage = SampleKind::Image;
  constexpr SampleKind kSound = SampleKind::Sound;
  static constexpr std::pair<std::string_view, SampleKind> kRead[] = {
      {"JPEG", kImage},
      {"PNG", kImage},
      {"BMP", kImage},
      {"WebP", kImage},
      {"TIFF", kImage},
      {"GIF", kImage},
      {"WAV", kSound},
      {"FLAC", kSound},
      {"Ogg", kSound},
      {"MP3", kSound},
      {"AIFF", kSound},
      {"NumPy", SampleKind::Npy},
      {"NumPy archive", SampleKind::Npz}};
  for (const auto& [name, kind] : kRead) {
    if (name == format.name) return kind;
  }
  return std::nullopt;
}

std::string_view conversion_advice(const FileFormat& format) {
  // In the order of FileFormat::Content.
  constexpr std::array kAdvice{
      "Convert to JPEG or PNG", "Convert to WAV or FLAC", "Save the frames as images",
      "Save as .npy or CSV",    "Unpack first",           "Choose the samples instead"};
  return kAdvice.at(static_cast<std::size_t>(format.content));
}

bool SampleFiles::has(SampleKind kind) const {
  return std::ranges::find(files, kind, &SampleFile::kind) != files.end();
}

bool looks_like_samples(const fs::path& path) {
  using enum FileFormat::Content;
  std::error_code ignored;
  const FileFormat* format = format_by_extension(path.extension().string());
  return fs::is_directory(path, ignored) ||
         (format != nullptr &&
          (format->content == Image || format->content == Sound || format->content == Array));
}

SampleFiles list_sample_files(const fs::path& path, bool for_text, const Progress& progress) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  require(status.type() != fs::file_type::not_found, "the dataset {} does not exist",
          printable(path.string()));
  if (error) fail("cannot read the dataset {}: {}", printable(path.string()), error.message());
  if (!fs::is_directory(status)) return {path.parent_path(), {describe_named_file(path, for_text)}};
  SampleFiles found{.root = path};
  FolderWalk(found, for_text, progress).walk(path, "");
  std::ranges::sort(found.files, {}, &SampleFile::name);
  if (!for_text) sort_raw_files_by_signature(found, progress);
  return found;
}

}  // namespace litelens
