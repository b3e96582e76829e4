#include "core/base/os/cgroups.h"

#include <gmock/gmock.h>

#include "tests/support/files.h"

namespace litelens::test {
namespace {

class CgroupTree : public testing::Test {
 protected:
  static constexpr int kHostCores = 64;
  static constexpr std::uint64_t kHostBytes = 1'000'000;

  void mount(const std::string& group, const std::string& place, const std::string& kind) {
    mounts_ += fmt::format("36 27 0:32 {} /sys/fs/cgroup{} rw shared:9 - {}\n", group, place, kind);
    root_.write("proc/self/mountinfo", mounts_);
  }
  void mount_v2() { mount("/", "", "cgroup2 cgroup2 rw,nsdelegate"); }
  void belong_to(const std::string& lines) const { root_.write("proc/self/cgroup", lines); }
  void set(const std::string& file, const std::string& text) const {
    root_.write("sys/fs/cgroup/" + file, text + "\n");
  }

  int cores() const { return os::Cgroups(root_.path()).cores_within_quota(kHostCores); }
  std::uint64_t memory() const { return os::Cgroups(root_.path()).memory_within_limit(kHostBytes); }

 private:
  TempDir root_;
  std::string mounts_ = "27 1 254:0 / / rw,relatime - ext4 /dev/vda rw\n";
};

TEST_F(CgroupTree, NoFilesAndNoLimitsLeaveTheHostsFigures) {
  EXPECT_EQ(cores(), kHostCores);
  EXPECT_EQ(memory(), kHostBytes);
  mount_v2();
  belong_to("0::/\n");
  set("cpu.max", "max 100000");
  set("memory.max", "max");
  set("memory.current", "5000");
  EXPECT_EQ(cores(), kHostCores);
  EXPECT_EQ(memory(), kHostBytes);
}

TEST_F(CgroupTree, QuotaRoundsUpToWholeCoresThatTheHostHas) {
  mount_v2();
  belong_to("0::/\n");
  for (const auto& [quota, expected] : {std::pair{"200000 100000", 2},
                                        {"150000 100000", 2},
                                        {"1000 100000", 1},
                                        {"150000 50000", 3},
                                        {"9900000 100000", kHostCores}}) {
    set("cpu.max", quota);
    EXPECT_EQ(cores(), expected) << quota;
  }
}

TEST_F(CgroupTree, CachedFilesCountAsFree) {
  mount_v2();
  belong_to("0::/\n");
  set("memory.max", "10000");
  set("memory.current", "9000");
  set("memory.stat", "anon 2000\nfile 7000\nshmem 1000\ninactive_file 3500\nactive_file 2500");
  EXPECT_EQ(memory(), 7000);
  set("memory.high", "8000");
  EXPECT_EQ(memory(), 5000);
  set("memory.current", "99000");
  EXPECT_EQ(memory(), 0);
}

TEST_F(CgroupTree, TightestOfNestedGroupsCountsWithItsOwnUsage) {
  mount_v2();
  belong_to("0::/pods.slice/pod:1/app\n");
  set("pods.slice/cpu.max", "300000 100000");
  set("pods.slice/pod:1/app/cpu.max", "800000 100000");
  set("other.slice/cpu.max", "100000 100000");
  set("pods.slice/pod:1/memory.max", "50000");
  set("pods.slice/pod:1/memory.current", "46000");
  set("pods.slice/pod:1/app/memory.max", "20000");
  set("pods.slice/pod:1/app/memory.current", "1000");
  EXPECT_EQ(cores(), 3);
  EXPECT_EQ(memory(), 4000);
}

TEST_F(CgroupTree, VersionOneContainerSeesOnlyItsOwnGroup) {
  mount("/docker/ab12", "/cpuset", "cgroup cgroup rw,cpuset");
  mount("/docker/ab12", "/cpu,cpuacct", "cgroup cgroup rw,cpu,cpuacct");
  mount("/docker/ab12", "/memory", "cgroup cgroup rw,memory");
  belong_to("5:cpuset:/\n4:memory:/docker/ab12\n2:cpu,cpuacct:/docker/ab12\n");
  set("cpu,cpuacct/cpu.cfs_quota_us", "-1");
  set("cpu,cpuacct/cpu.cfs_period_us", "100000");
  set("memory/memory.limit_in_bytes", "9223372036854771712");
  set("memory/memory.usage_in_bytes", "9000");
  EXPECT_EQ(cores(), kHostCores);
  EXPECT_EQ(memory(), kHostBytes);

  set("cpu,cpuacct/cpu.cfs_quota_us", "400000");
  set("memory/memory.stat",
      "inactive_file 1\nhierarchical_memory_limit 20000\ntotal_inactive_file 3000\n"
      "total_active_file 1000");
  EXPECT_EQ(cores(), 4);
  EXPECT_EQ(memory(), 15000);
  set("memory/memory.limit_in_bytes", "12000");
  EXPECT_EQ(memory(), 7000);
}

TEST_F(CgroupTree, HybridSystemHasEachControllerInOnePlace) {
  mount("/", "/unified", "cgroup2 cgroup2 rw");
  mount("/", "/my\\040memory", "cgroup cgroup rw,memory");
  belong_to("4:memory:/job/step\n0::/job\n");
  set("unified/job/cpu.max", "200000 100000");
  set("my memory/job/memory.limit_in_bytes", "3000");
  set("my memory/job/step/memory.limit_in_bytes", "9223372036854771712");
  EXPECT_EQ(cores(), 2);
  EXPECT_EQ(memory(), 3000);
}

TEST_F(CgroupTree, MountOfAnotherGroupIsIgnored) {
  mount("/docker/other", "", "cgroup2 cgroup2 rw");
  belong_to("0::/docker/ours\n");
  set("cpu.max", "100000 100000");
  EXPECT_EQ(cores(), kHostCores);
}

}  // namespace
}  // namespace litelens::test
