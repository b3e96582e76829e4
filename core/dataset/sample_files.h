#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/base/progress.h"

namespace litelens {

enum class SampleKind { Raw, Npy, Npz, Image, Sound };

struct SampleFile {
  std::string name;  // Relative to SampleFiles::root.
  SampleKind kind = SampleKind::Raw;
  std::uint64_t bytes = 0;
  std::filesystem::file_time_type modified;
};

struct SampleFiles {
  std::filesystem::path root;
  std::vector<SampleFile> files;  // Sorted by path, byte by byte.
  std::size_t skipped = 0;        // Hidden files, Thumbs.db, READMEs and the like.

  bool has(SampleKind kind) const;
};

// The samples in a folder and its subfolders, or the one file that `path` names. Opens none of
// them. `keep_text` takes .txt files for samples, as a string input needs.
SampleFiles list_sample_files(const std::filesystem::path& path, bool keep_text = false,
                              const Progress& progress = {});

}  // namespace litelens
