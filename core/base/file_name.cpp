#include "core/base/file_name.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"

namespace litelens {
namespace {

constexpr bool kOnWindows = std::filesystem::path::preferred_separator == '\\';

bool is_on_a_share(const std::filesystem::path& path) {
  const auto is_slash = [&](std::size_t at) {
    return path.native()[at] == '/' || path.native()[at] == '\\';
  };
  return kOnWindows && path.native().size() > 2 && is_slash(0) && is_slash(1);
}

bool names_a_device(std::string_view name) {
  std::string stem = ascii_lower(name.substr(0, name.find('.')));
  stem.erase(stem.find_last_not_of(' ') + 1);
  const auto is_one_of = [](std::string_view word, const auto& words) {
    return std::ranges::find(words, word) != words.end();
  };
  if (stem.starts_with("com") || stem.starts_with("lpt")) {
    const std::string number = stem.substr(3);
    return (number.size() == 1 && number[0] >= '0' && number[0] <= '9') ||
           is_one_of(number, std::array{"¹", "²", "³"});
  }
  return is_one_of(stem, std::array{"con", "prn", "aux", "nul", "conin$", "conout$"});
}

std::string windows_name_part(std::string_view part) {
  std::string name(part);
  if (name.empty() || name == "." || name == "..") return name;
  for (std::size_t at = 0; (at += valid_utf8_bytes(part.substr(at))) < part.size(); ++at) {
    name[at] = '_';
  }
  constexpr std::string_view kForbidden = "<>:\"|?*";
  std::ranges::replace_if(
      name,
      [&](char c) {
        return static_cast<unsigned char>(c) < ' ' || kForbidden.find(c) != std::string_view::npos;
      },
      '_');
  if (name.back() == '.' || name.back() == ' ') name.back() = '_';
  if (names_a_device(name)) name.insert(name.begin(), '_');
  return name;
}

}  // namespace

std::filesystem::path path_of_name(std::string_view name) {
  return kOnWindows ? windows_name(name) : std::string(name);
}

std::string windows_name(std::string_view name) {
  std::string safe;
  for (std::size_t slash = 0; (slash = name.find_first_of("/\\")) != std::string_view::npos;) {
    safe.append(windows_name_part(name.substr(0, slash))) += name[slash];
    name.remove_prefix(slash + 1);
  }
  return safe + windows_name_part(name);
}

std::filesystem::path absolute_path(const std::filesystem::path& path) {
  if (is_on_a_share(path)) return path;
  std::error_code error;
  std::filesystem::path full = std::filesystem::absolute(path, error);
  return error ? path : full;
}

std::filesystem::path real_path(const std::filesystem::path& path) {
  std::filesystem::path full = absolute_path(path);
  if (is_on_a_share(full)) return full;
  std::error_code error;
  std::filesystem::path real = std::filesystem::weakly_canonical(full, error);
  return error ? path : real;
}

}  // namespace litelens
