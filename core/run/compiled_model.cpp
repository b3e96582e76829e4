#include "core/run/compiled_model.h"

#include <map>
#include <mutex>

namespace litelens {

struct CompiledModel::Programs {
  std::mutex mutex;
  std::map<int, std::shared_ptr<const Program>> by_subgraph;
};

CompiledModel::CompiledModel(ModelPtr model)
    : model_(std::move(model)), programs_(std::make_shared<Programs>()) {}

std::shared_ptr<const Program> CompiledModel::program(int subgraph,
                                                      const std::stop_token& stop) const {
  std::unique_lock lock(programs_->mutex);
  if (const auto& known = programs_->by_subgraph[subgraph]) return known;
  // Unlocked, so that a cancelled job never waits for another's compilation.
  lock.unlock();
  auto compiled = compile(model_, subgraph, stop);
  lock.lock();
  auto& kept = programs_->by_subgraph[subgraph];
  if (!kept) kept = std::move(compiled);
  return kept;
}

}  // namespace litelens
