#include "core/formats/packed_files.h"

#include <algorithm>
#include <unordered_map>

#include "core/base/atomic_file.h"
#include "core/base/file_name.h"
#include "core/base/text.h"
#include "core/base/text_file.h"
#include "core/formats/containers/unpack.h"
#include "core/formats/open_model.h"
#include "core/formats/zip/zip_directory.h"

namespace litelens {
namespace {

constexpr std::size_t kLongestSavedName = 150;
constexpr std::size_t kHexDumpBytes = 1 << 16;

template <typename Action>
auto naming_packed_file(const PackedFile& file, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    fail("Cannot unpack {}: {}", printable(file.name), error.what());
  }
}

std::string hex_dump(std::string_view content) {
  std::string dump;
  for (std::size_t offset = 0; offset < content.size(); offset += 16) {
    std::string hex;
    std::string letters;
    for (const char c : content.substr(offset, 16)) {
      hex += fmt::format("{:02x} ", static_cast<unsigned char>(c));
      letters += c >= ' ' && c <= '~' ? c : '.';
    }
    dump += fmt::format("{:08x}  {:48} {}\n", offset, hex, letters);
  }
  return dump;
}

std::string text_for_viewing(Bytes content) {
  const DecodedText decoded(content);
  std::string text;
  for (std::string_view rest = decoded.view(); !rest.empty();) text.append(take_line(rest)) += '\n';
  std::ranges::replace(text, '\t', ' ');
  return printable_lines(text);
}

}  // namespace

std::vector<PackedFile> packed_files(const Source& source) {
  std::vector<PackedFile> files;
  try {
    if (auto appended = read_zip(source.bytes)) files = std::move(appended->files);
  } catch (const Error&) {
    files.push_back({.name = "appended.zip", .packing = PackedFile::Packing::Damaged});
  }
  if (const auto& container = source.container) {
    files.insert(files.end(), container->files.begin(), container->files.end());
  }
  return files;
}

SharedBytes read_packed_file(const PackedFile& file, const Progress& progress) {
  UnpackBudget budget;
  return naming_packed_file(file, [&] { return unpack_file(file, budget, progress); });
}

std::string packed_file_preview(const PackedFile& file, std::size_t most_bytes) {
  UnpackBudget budget;
  std::string content =
      naming_packed_file(file, [&] { return peek_packed_file(file, most_bytes, budget); });
  const bool binary = !starts_as_text(bytes_of(content));
  if (binary) content.resize(std::min(content.size(), kHexDumpBytes));
  const std::size_t shown = content.size();
  std::string text = binary ? hex_dump(content) : text_for_viewing(bytes_of(content));
  if (shown < file.size) {
    text += fmt::format("[The first {} of {} bytes. Save the file to see all of it.]\n",
                        with_commas(shown), with_commas(file.size));
  }
  return text;
}

std::string safe_file_name(std::string_view packed_name) {
  packed_name.remove_prefix(packed_name.find_last_of("/\\") + 1);
  packed_name.remove_prefix(packed_name.size() - std::min(packed_name.size(), kLongestSavedName));
  std::string name = printable(packed_name);
  if (name.size() > kLongestSavedName) name.erase(0, name.size() - kLongestSavedName);
  std::ranges::replace_if(
      name, [](char c) { return std::string_view("\\:*?\"<>|").find(c) != std::string_view::npos; },
      '_');
  // No "..", no hidden start-up file such as .bashrc, and nothing that reads as an option.
  const bool harmless = !name.empty() && name[0] != '.' && name[0] != '-';
  return path_of_name(harmless ? name : fmt::format("_{}", name)).string();
}

void save_packed_file(const Source& source, const PackedFile& file,
                      const std::filesystem::path& output, const Progress& progress) {
  refuse_to_overwrite(output, source.path, "the model");
  AtomicFile out(output);
  naming_packed_file(file, [&] {
    UnpackBudget budget;
    if (file.packing != PackedFile::Packing::Stored) budget.spend(file.size);
    stream_packed_file(file, [&](Bytes piece) { out.write(piece); }, progress);
  });
  require(!source.bytes.file || !source.bytes.file->was_modified(),
          "{}: the file changed while it was being read. Open it again.", source.path.string());
  out.commit();
}

std::vector<std::filesystem::path> save_packed_files(const Source& source,
                                                     const std::vector<PackedFile>& files,
                                                     const std::filesystem::path& folder,
                                                     const Progress& progress) {
  // Entries may overlap, so even stored ones can add up to far more than the archive.
  UnpackBudget budget;
  std::error_code error;
  const std::uint64_t archive_bytes = file_size(source.path, error);
  std::uint64_t covered = error ? 0 : archive_bytes;
  for (const PackedFile& file : files) {
    const std::uint64_t part = std::min(covered, file.size);
    covered -= part;
    naming_packed_file(file, [&] { budget.spend(file.size - part); });
  }
  create_directories(folder, error);
  require(!error, "Cannot create the folder {}: {}. Choose another.", printable(folder.string()),
          error.message());

  std::vector<std::filesystem::path> saved;
  std::unordered_map<std::string, int> tries;
  for (const PackedFile& file : files) {
    const std::filesystem::path name = safe_file_name(file.name);
    std::filesystem::path output = folder / name;
    // A link counts as taken, dangling or not: writing through it could leave the folder.
    while (exists(symlink_status(output, error))) {
      output = folder / fmt::format("{}_{}{}", name.stem().string(), ++tries[name.string()] + 1,
                                    name.extension().string());
    }
    save_packed_file(source, file, output, progress);
    saved.push_back(output);
  }
  return saved;
}

std::vector<PackedFile> packed_files(const Model& model) { return packed_files(model.source); }

void save_packed_file(const Model& model, const PackedFile& file,
                      const std::filesystem::path& output, const Progress& progress) {
  refuse_to_overwrite_model(output, model);
  save_packed_file(model.source, file, output, progress);
}

std::vector<std::filesystem::path> save_packed_files(const Model& model,
                                                     const std::vector<PackedFile>& files,
                                                     const std::filesystem::path& folder,
                                                     const Progress& progress) {
  return save_packed_files(model.source, files, folder, progress);
}

}  // namespace litelens
