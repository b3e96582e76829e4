#include "core/dataset/sample_files.h"

#include <algorithm>
#include <initializer_list>
#include <optional>

#include "core/base/text.h"

namespace litelens {
namespace {

namespace fs = std::filesystem;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string lower_extension(const fs::path& path) { return ascii_lower(path.extension().string()); }

SampleKind kind_by_extension(std::string_view extension) {
  if (extension == ".npy") return SampleKind::Npy;
  if (extension == ".npz") return SampleKind::Npz;
  if (is_one_of(extension, {".wav", ".wave"})) return SampleKind::Sound;
  if (is_one_of(extension, {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".bmp"})) {
    return SampleKind::Image;
  }
  return SampleKind::Raw;
}

bool is_hidden_entry(const std::string& name) {
  return name.starts_with('.') || is_one_of(name, {"__MACOSX", "__pycache__", "@eaDir"});
}

// What lies in a dataset's folder without being a sample: notes, labels, and media we do not read.
bool is_stray_file(const fs::path& path, bool keep_text) {
  const std::string extension = lower_extension(path);
  if (kind_by_extension(extension) != SampleKind::Raw) return false;
  const std::string name = ascii_lower(path.filename().string());
  if (name.starts_with("readme") || name.ends_with('~') || name.ends_with(":zone.identifier") ||
      is_one_of(name, {"thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r"}) ||
      is_one_of(ascii_lower(path.stem().string()), {"license", "licence", "copying", "notice"})) {
    return true;
  }
  if (extension == ".txt") return !keep_text;
  return is_one_of(
      extension, {".md",  ".rst",  ".json", ".csv",  ".tsv",   ".xml",    ".yaml", ".yml", ".html",
                  ".pdf", ".log",  ".py",   ".sh",   ".ipynb", ".tflite", ".zip",  ".gz",  ".tar",
                  ".gif", ".webp", ".tif",  ".tiff", ".heic",  ".mp3",    ".flac", ".ogg", ".mp4"});
}

SampleFile describe_sample_file(const fs::path& path, std::string name) {
  SampleFile file{.name = std::move(name), .kind = kind_by_extension(lower_extension(path))};
  std::error_code error;
  file.bytes = fs::file_size(path, error);
  if (!error) file.modified = fs::last_write_time(path, error);
  if (error) fail("cannot read the sample {}: {}", printable(path.string()), error.message());
  return file;
}

class FolderWalk {
 public:
  FolderWalk(SampleFiles& found, bool keep_text, const Progress& progress)
      : found_(found), keep_text_(keep_text), progress_(progress) {}

  void walk(const fs::path& folder, const std::string& prefix) {
    std::error_code error;
    // A link back to a folder above would never end.
    const fs::path real = fs::canonical(folder, error);
    if (std::ranges::find(ancestors_, real) != ancestors_.end()) return;
    std::vector<std::string> names;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      progress_.check();
      names.push_back(entry->path().filename().string());
    }
    if (error) fail("cannot read the folder {}: {}", printable(folder.string()), error.message());
    ancestors_.push_back(real);
    for (const std::string& name : names) visit(folder / name, name, prefix);
    ancestors_.pop_back();
  }

 private:
  void visit(const fs::path& path, const std::string& name, const std::string& prefix) {
    progress_.check();
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    if (!is_hidden_entry(name) && fs::is_directory(status)) {
      walk(path, prefix + name + "/");
    } else if (is_hidden_entry(name) || is_stray_file(path, keep_text_) || fs::is_other(status)) {
      ++found_.skipped;
    } else {
      found_.files.push_back(describe_sample_file(path, prefix + name));
    }
  }

  SampleFiles& found_;
  bool keep_text_;
  const Progress& progress_;
  std::vector<fs::path> ancestors_;
};

}  // namespace

bool SampleFiles::has(SampleKind kind) const {
  return std::ranges::find(files, kind, &SampleFile::kind) != files.end();
}

SampleFiles list_sample_files(const fs::path& path, bool keep_text, const Progress& progress) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  require(status.type() != fs::file_type::not_found, "the dataset {} does not exist",
          printable(path.string()));
  if (error) fail("cannot read the dataset {}: {}", printable(path.string()), error.message());
  if (!fs::is_directory(status)) {
    return {path.parent_path(), {describe_sample_file(path, path.filename().string())}};
  }
  SampleFiles found{.root = path};
  FolderWalk(found, keep_text, progress).walk(path, "");
  std::ranges::sort(found.files, {}, &SampleFile::name);

  // Among images, sounds or arrays, a file of no known kind is somebody's notes, not a raw sample.
  const auto is_raw = [](const SampleFile& file) { return file.kind == SampleKind::Raw; };
  if (!std::ranges::all_of(found.files, is_raw)) {
    found.skipped += std::erase_if(found.files, [&](const SampleFile& file) {
      return is_raw(file) && !is_one_of(lower_extension(file.name), {".bin", ".raw", ".dat"});
    });
  }
  return found;
}

}  // namespace litelens
