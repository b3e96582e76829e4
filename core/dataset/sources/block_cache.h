#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace litelens {

// The latest blocks of inflated arrays and decoded sounds, so that threads which read neighbouring
// samples do that work once between them. Safe to share between threads.
class BlockCache {
 public:
  using Block = std::shared_ptr<const std::vector<std::byte>>;
  using Key = std::pair<std::uint64_t, std::uint64_t>;  // An owner, and a number of its own.

  static std::uint64_t new_owner();

  // Null if it is not kept.
  Block find(const Key& key);
  void keep(const Key& key, Block block);

  // For many threads, or large samples.
  void hold_at_least(std::size_t bytes);

 private:
  using Blocks = std::list<std::pair<Key, Block>>;

  std::mutex mutex_;
  Blocks blocks_;  // The most recently used first.
  std::map<Key, Blocks::iterator> places_;
  std::size_t bytes_ = 0;
  std::size_t most_bytes_ = 16 << 20;
};

}  // namespace litelens
