#pragma once

#include <string>
#include <vector>
#include "app/commands/common/model_arguments.h"
#include "core/model/tensor_values.h"

namespace litelens {

// What the commands that read constants share. Keep it where Command::run owns it.
struct WeightArguments {
  ModelArguments model;
  std::string tensor;
  bool raw = false;

  Reading reading() const { return raw ? Reading::Stored : Reading::Real; }
  int tensor_in(const Model& opened) const;

  Command::Argument tensor_positional();

  // MODEL, then the command's own arguments, then --raw, --entry and --subgraph.
  std::vector<Command::Argument> around(std::vector<Command::Argument> own);
};

}  // namespace litelens
