#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/formats/file_format.h"

namespace litelens {

enum class SampleKind { Raw, Npy, Npz, Table, Image, Sound };

// "raw file", "image"
std::string_view sample_kind_noun(SampleKind kind);

// Nothing for a format that is not read as samples.
std::optional<SampleKind> sample_kind_of(const FileFormat& format);

// "Convert to JPEG or PNG", for a format that is not read.
std::string_view conversion_advice(const FileFormat& format);

// A folder, or a file that is named as an image, a sound or an array.
bool looks_like_samples(const std::filesystem::path& path);

struct SampleFile {
  std::string name;  // Relative to SampleFiles::root.
  SampleKind kind = SampleKind::Raw;
  std::uint64_t bytes = 0;
  std::filesystem::file_time_type modified;
  std::string error;  // If it cannot be looked at, or is of a format that is not read.
};

struct SampleFiles {
  std::filesystem::path root;
  std::vector<SampleFile> files;  // Sorted by path, byte by byte.
  std::size_t skipped = 0;        // Hidden files, READMEs, our own exports and the like.

  std::vector<std::string> models;  // The stems of .tflite files, which exports are named after.

  // Files that could have been samples, had their format been one that is read.
  std::map<std::string_view, std::pair<const FileFormat*, std::size_t>> unread;

  bool has(SampleKind kind) const;
};

// The files in a folder and its subfolders that may be samples, or the one file that `path` names.
// It goes by their names, and by the first bytes of those whose names say nothing. With `for_text`,
// as a string input needs, .txt files are samples and no file is opened.
SampleFiles list_sample_files(const std::filesystem::path& path, bool for_text = false,
                              const Progress& progress = {});

}  // namespace litelens
