#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/command_line.h"
#include "core/base/progress.h"
#include "core/model/capabilities.h"
#include "core/model/model.h"

namespace litelens {

// MODEL, --entry and --subgraph, alike in every command. Keep it where Command::run owns it.
struct ModelArguments {
  std::string path;
  std::string entry;
  std::optional<int> subgraph;

  Command::Argument path_argument();
  Command::Argument entry_argument();
  Command::Argument subgraph_argument();

  // With several models inside and no --entry, the error lists them.
  ModelPtr open(const std::stop_token& stop) const;

  // Fails with the reason and the converter call if that does not apply to the model.
  ModelPtr open_for(Capability needed, const std::stop_token& stop) const;

  // 0 unless given. Fails if the model has no such subgraph.
  int subgraph_of(const Model& model) const;
};

}  // namespace litelens
