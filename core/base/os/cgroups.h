#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace litelens::os {

// The limits that a Linux container or service manager sets on this process, under cgroup v1 or
// v2. A group is bound by every group above it too, so the tightest of them counts.
class Cgroups {
 public:
  // `root` holds proc/self and the mounts that it lists. Where it does not, there are no limits.
  explicit Cgroups(const std::filesystem::path& root);

  // At most `cores`. A quota of one and a half cores needs two threads to use it.
  int cores_within_quota(int cores) const;

  // At most `bytes`. Cached files count as free, since the kernel drops them before it kills.
  std::uint64_t memory_within_limit(std::uint64_t bytes) const;

 private:
  std::vector<std::filesystem::path> cpu_groups_;
  std::vector<std::filesystem::path> memory_groups_;
};

// The number at the start of a kernel's text file, or the one after the word `key`.
std::optional<std::uint64_t> number_in(const std::filesystem::path& path,
                                       std::string_view key = {});

}  // namespace litelens::os
