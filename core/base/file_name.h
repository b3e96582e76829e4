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

}  // namespace litelens
