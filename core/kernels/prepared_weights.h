#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <tuple>
#include <typeindex>

#include "core/model/model.h"

namespace litelens {

// What kernels make of an operator's constant inputs, such as packed weights. The first executor
// to ask makes it, and all share it. Safe to use from many threads.
class PreparedWeights {
 public:
  // `op` is the model's own. `variant` tells apart what depends on more than the constants.
  template <typename T, typename Source>
  std::shared_ptr<const T> get(const Operator& op, std::int64_t variant, const Source& source) {
    std::unique_lock lock(mutex_);
    Entry& entry = entries_[{&op, variant, typeid(T)}];
    lock.unlock();
    const std::scoped_lock making(entry.mutex);
    if (!entry.value) entry.value = std::make_shared<const T>(source);
    return std::static_pointer_cast<const T>(entry.value);
  }

 private:
  struct Entry {
    std::mutex mutex;
    std::shared_ptr<const void> value;
  };

  std::mutex mutex_;
  std::map<std::tuple<const Operator*, std::int64_t, std::type_index>, Entry> entries_;
};

}  // namespace litelens
