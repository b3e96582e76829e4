#pragma once

#include <optional>

#include "core/formats/packed_files.h"

// One reader for each kind of container. They list files and unpack nothing; their errors give the
// cause and leave it to the caller to name the file.
namespace litelens {

inline constexpr std::size_t kMostArchiveEntries = 500'000;

// Past a stated limit, as opposed to damaged: the search does not go on to other entries.
class OverLimit : public Error {
 public:
  using Error::Error;
};

void require_entry_count(std::size_t count);

bool is_tar(Bytes head);
Container read_tar(const SharedBytes& bytes);

bool is_litertlm(Bytes head);
Container read_litertlm(const SharedBytes& bytes);

// Added to a .litertlm model's name for the section that holds its external weights.
inline constexpr std::string_view kWeightsSectionSuffix = ".weights";

// The byte arrays in C source that hold a model, by their variable names.
Container read_c_arrays(std::string_view source, const Progress& progress);

// Nothing unless `zip` is an Android package. `asset` is one of its files.
std::optional<Container::AndroidVerdict> android_verdict(std::string_view kind, Bytes zip,
                                                         const PackedFile& asset);

// "apk", "aab", "aar", "task" or "zip"
std::string zip_kind(const std::vector<PackedFile>& files, std::string_view zip_name);

bool is_android_asset(std::string_view name);

}  // namespace litelens
