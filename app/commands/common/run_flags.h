#pragma once

#include "app/commands/common/dataset_flags.h"
#include "core/run/runner.h"

namespace litelens {

// What the commands that run one graph over a dataset share. Keep it where Command::run owns it.
struct RunFlags {
  DatasetFlags dataset;
  RunOptions options;
  std::vector<std::string> feed_state;

  void add_to(Command& command);

  // Also checks the other flags, and warns if there is no state to keep.
  Dataset open_dataset_for(const Model& model, int subgraph, const std::stop_token& stop) const;
};

}  // namespace litelens
