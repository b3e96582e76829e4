#include "core/base/os/cgroups.h"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>

#include "core/base/number.h"

namespace litelens::os {
namespace {

using Path = std::filesystem::path;

bool lists(const std::string& comma_separated, const std::string& word) {
  return (',' + comma_separated + ',').find(',' + word + ',') != std::string::npos;
}

// mountinfo writes a space as \040 and a backslash as \134.
std::string without_octal_escapes(std::string text) {
  for (std::size_t at = 0; (at = text.find('\\', at)) != std::string::npos && at + 3 < text.size();
       ++at) {
    const auto digit = [&](std::size_t place) { return text[at + place] - '0'; };
    text.replace(at, 4, 1, static_cast<char>(digit(1) * 64 + digit(2) * 8 + digit(3)));
  }
  return text;
}

struct Membership {
  Path group;
  bool is_v1 = false;
};

// Lines read "4:cpu,cpuacct:/docker/ab12" under v1 and "0::/user.slice" under v2. Where both are
// mounted, a controller works in the v1 line that names it.
Membership membership_for(const Path& root, const std::string& controller) {
  Membership found;
  std::ifstream file(root / "proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(file, id, ':') &&
                                           std::getline(file, controllers, ':') &&
                                           std::getline(file, group);) {
    if (lists(controllers, controller)) return {group, true};
    if (id == "0") found.group = group;
  }
  return found;
}

// The folders of this process's group and of those above it, as far as a mount shows them.
std::vector<Path> group_folders(const Path& root, const std::string& controller) {
  const Membership member = membership_for(root, controller);
  std::vector<Path> folders;
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    // ID PARENT DEVICE SHOWN-GROUP MOUNT-POINT OPTIONS [TAGS...] - TYPE SOURCE CONTROLLERS
    std::istringstream text(line);
    const std::vector<std::string> words(std::istream_iterator<std::string>(text), {});
    const auto dash = std::ranges::find(words, "-");
    if (dash - words.begin() < 6 || words.end() - dash < 3) continue;
    const bool fits = member.is_v1 ? dash[1] == "cgroup" && lists(words.back(), controller)
                                   : dash[1] == "cgroup2";
    if (!fits) continue;
    const Path below = member.group.lexically_relative(without_octal_escapes(words[3]));
    if (below.empty() || *below.begin() == "..") continue;
    folders.push_back(root / Path(without_octal_escapes(words[4])).relative_path());
    for (const Path& name : below) {
      if (name != ".") folders.push_back(folders.back() / name);
    }
  }
  return folders;
}

// Microseconds of CPU time allowed in each period. No quota is "max" under v2 and -1 under v1.
std::optional<std::uint64_t> quota_in_cores(const Path& group) {
  std::uint64_t quota = 0;
  std::uint64_t period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    quota = number_in(group / "cpu.cfs_quota_us").value_or(0);
    period = number_in(group / "cpu.cfs_period_us").value_or(0);
  }
  if (quota == 0 || period == 0) return std::nullopt;
  return (quota - 1) / period + 1;
}

struct MemoryFiles {
  const char* limit;
  const char* usage;
  const char* active_cache;
  const char* inactive_cache;
};

// Above memory.high a process is not killed, but crawls.
constexpr MemoryFiles kMemoryFiles[] = {
    {"memory.max", "memory.current", "active_file", "inactive_file"},
    {"memory.high", "memory.current", "active_file", "inactive_file"},
    {"memory.limit_in_bytes", "memory.usage_in_bytes", "total_active_file", "total_inactive_file"},
};

// v1 writes "no limit" as a number near 2^63.
constexpr std::uint64_t kNoMemoryLimit = std::uint64_t{1} << 62;

std::uint64_t less_or_zero(std::uint64_t from, std::uint64_t taken) {
  return from - std::min(from, taken);
}

}  // namespace

Cgroups::Cgroups(const Path& root)
    : cpu_groups_(group_folders(root, "cpu")), memory_groups_(group_folders(root, "memory")) {}

int Cgroups::cores_within_quota(int cores) const {
  std::uint64_t allowed = cores;
  for (const Path& group : cpu_groups_) {
    allowed = std::min(allowed, quota_in_cores(group).value_or(allowed));
  }
  return static_cast<int>(allowed);
}

std::uint64_t Cgroups::memory_within_limit(std::uint64_t bytes) const {
  for (const Path& group : memory_groups_) {
    const auto statistic = [&](const char* key) { return number_in(group / "memory.stat", key); };
    for (const MemoryFiles& files : kMemoryFiles) {
      std::optional<std::uint64_t> limit = number_in(group / files.limit);
      if (!limit) continue;
      // v1 also tells the tightest limit of the groups above, which the mount may hide.
      if (&group == &memory_groups_.front()) {
        limit = std::min(*limit, statistic("hierarchical_memory_limit").value_or(*limit));
      }
      if (*limit >= kNoMemoryLimit) continue;
      const std::uint64_t cached =
          statistic(files.active_cache).value_or(0) + statistic(files.inactive_cache).value_or(0);
      const std::uint64_t used = less_or_zero(number_in(group / files.usage).value_or(0), cached);
      bytes = std::min(bytes, less_or_zero(*limit, used));
    }
  }
  return bytes;
}

std::optional<std::uint64_t> number_in(const Path& path, std::string_view key) {
  std::ifstream file(path);
  std::string word;
  while (!key.empty() && file >> word && word != key) {
  }
  return file >> word ? number_from<std::uint64_t>(word) : std::nullopt;
}

}  // namespace litelens::os
