#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace litelens {

// For a name from a model or an archive, which this system's paths may not be able to hold. It may
// still lead out of a folder.
std::filesystem::path path_of_name(std::string_view name);

// Each part between slashes becomes a plain file's name on Windows: UTF-8, and neither a drive, a
// stream nor a device such as NUL, nor ending in a dot or a space, which Windows would drop.
std::string windows_name(std::string_view name);

// MinGW's std::filesystem takes \\server\share for a folder of the current drive, and so spoils it
// in absolute(), canonical() and lexically_normal(). These two keep it, and return `path` on
// failure.
std::filesystem::path absolute_path(const std::filesystem::path& path);

// Also without dots or links, as far as it exists.
std::filesystem::path real_path(const std::filesystem::path& path);

}  // namespace litelens
