#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

// What tests need and systems do differently.
namespace litelens::test {

#ifdef _WIN32

inline constexpr bool kOnWindows = true;
inline constexpr const char* kNullDevice = "NUL";

// Converts to a std::string, as any path does on other systems.
struct TestPath : std::filesystem::path {
  TestPath(std::filesystem::path plain = {}) : path(std::move(plain)) {}
  operator std::string() const { return path::string(); }

  // With the separator of the programs' own messages.
  template <typename Name>
  TestPath operator/(const Name& name) const {
    return path(*this).append(path(name).make_preferred().native());
  }
};

// An empty value removes the variable.
inline void set_environment(const char* name, const std::string& value) {
  _putenv_s(name, value.c_str());
}

#else

inline constexpr bool kOnWindows = false;
inline constexpr const char* kNullDevice = "/dev/null";

using TestPath = std::filesystem::path;

inline void set_environment(const char* name, const std::string& value) {
  if (value.empty()) {
    unsetenv(name);
  } else {
    setenv(name, value.c_str(), 1);
  }
}

#endif

// Windows lets only administrators make symbolic links.
inline constexpr bool kHasLinks = !kOnWindows;

}  // namespace litelens::test
