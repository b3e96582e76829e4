#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/model/model.h"

namespace litelens {

// A file inside a container, or in the zip appended to a model. It keeps its own bytes alive.
struct PackedFile {
  // Only the first three can be read.
  enum class Packing { Stored, Deflate, Zlib, OtherMethod, Encrypted, Damaged };

  std::string name;        // As the archive spells it: untrusted, and not a safe path.
  std::uint64_t size = 0;  // Unpacked.
  Packing packing = Packing::Stored;
  SharedBytes packed;
  std::optional<std::uint32_t> crc;
};

// What a model was found in.
struct Container {
  // Whether Android can memory-map the model.
  struct AndroidVerdict {
    std::optional<bool> mappable;  // Unknown for a bundle or library: the final APK decides.
    std::string text;              // The reason, and the fix.
  };

  std::string kind;  // "zip", "task", "apk", "aab", "aar", "litertlm", "gzip", "tar" or "c-array"
  std::vector<PackedFile> files;  // The model's neighbours. Of an app, only its assets.
  std::optional<AndroidVerdict> android;
  Value header;  // Of a .litertlm file; otherwise null.
};

// The files appended to the model, such as labels, then those beside it in its container.
std::vector<PackedFile> packed_files(const Model& model);

// A stored file stays in place; a compressed one is unpacked into memory.
SharedBytes read_packed_file(const PackedFile& file, const Progress& progress = {});

// Printable lines for viewing: the text, or a hex dump of binary content. Says where it stops.
std::string packed_file_preview(const PackedFile& file, std::size_t most_bytes = 1 << 20);

// One harmless path component, to suggest in a save dialog.
std::string safe_file_name(std::string_view packed_name);

void save_packed_file(const Model& model, const PackedFile& file,
                      const std::filesystem::path& output, const Progress& progress = {});

// Saves each directly inside `folder` under a safe name of its own, replacing no file that is
// already there. Returns the paths.
std::vector<std::filesystem::path> save_packed_files(const Model& model,
                                                     const std::vector<PackedFile>& files,
                                                     const std::filesystem::path& folder,
                                                     const Progress& progress = {});

// The same three for what open_container() returns.
std::vector<PackedFile> packed_files(const Source& source);
void save_packed_file(const Source& source, const PackedFile& file,
                      const std::filesystem::path& output, const Progress& progress = {});
std::vector<std::filesystem::path> save_packed_files(const Source& source,
                                                     const std::vector<PackedFile>& files,
                                                     const std::filesystem::path& folder,
                                                     const Progress& progress = {});

}  // namespace litelens
