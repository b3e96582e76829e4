#pragma once

#include <filesystem>

#include "core/base/os/os.h"

namespace litelens::ui {

// Holds the sample, and fonts where a package brings them. It lies beside the program's folder, in
// an installation, a macOS bundle and the build tree alike.
inline std::filesystem::path resource_folder() {
  const std::filesystem::path prefix = os::executable_path().parent_path().parent_path();
#ifdef __APPLE__
  return prefix / "Resources";
#else
  return prefix / "share" / "litelens";
#endif
}

}  // namespace litelens::ui
