#include "core/dataset/sources/block_cache.h"

#include <algorithm>
#include <atomic>

namespace litelens {

std::uint64_t BlockCache::new_owner() {
  static std::atomic<std::uint64_t> next = 0;
  return next++;
}

BlockCache::Block BlockCache::find(const Key& key) {
  const std::scoped_lock lock(mutex_);
  const auto place = places_.find(key);
  if (place == places_.end()) return nullptr;
  blocks_.splice(blocks_.begin(), blocks_, place->second);
  return place->second->second;
}

void BlockCache::keep(const Key& key, Block block) {
  const std::scoped_lock lock(mutex_);
  if (places_.contains(key)) return;
  bytes_ += block->size();
  blocks_.emplace_front(key, std::move(block));
  places_[key] = blocks_.begin();
  while (bytes_ > most_bytes_ && blocks_.size() > 1) {
    bytes_ -= blocks_.back().second->size();
    places_.erase(blocks_.back().first);
    blocks_.pop_back();
  }
}

void BlockCache::hold_at_least(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  most_bytes_ = std::max(most_bytes_, bytes);
}

}  // namespace litelens
