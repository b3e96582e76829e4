#pragma once

#include <filesystem>
#include <string_view>

#include "core/base/atomic_file.h"
#include "core/base/progress.h"
#include "core/saved/saved_analysis.h"

// The file round an encoded analysis: "LITELENS", the format's version and the content's size, and
// then the content as a gzip stream, whose checksum tells any damage.
namespace litelens {

// Raise it when an earlier release would misread a file, and go on reading the earlier versions.
inline constexpr std::uint32_t kAnalysisFormat = 1;
inline constexpr std::string_view kAnalysisExtension = ".litelens";

// By its name, so that a damaged one is explained as such, or else by its first bytes.
bool is_analysis_file(const std::filesystem::path& path);

// Commits the file.
void write_analysis(const SavedAnalysis& analysis, AtomicFile& file, const Progress& progress = {});

SavedAnalysis read_analysis(const std::filesystem::path& path, const Progress& progress = {});

// The same for bytes from anywhere; `path` only names them.
SavedAnalysis read_analysis_bytes(Bytes file, const std::filesystem::path& path,
                                  const Progress& progress = {});

[[noreturn]] void fail_as_damaged(const std::filesystem::path& path, std::string_view cause);

}  // namespace litelens
