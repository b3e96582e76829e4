#pragma once

#include <stop_token>
#include <string>

#include "app/command_line.h"
#include "app/commands/common/model_arguments.h"

namespace litelens {

// The model as NXP's tools take it, by --input and --graph-name, or as our other commands do.
struct GraphArguments {
  ModelArguments model;
  std::string input;
  std::string graph_name;

  void add_to(Command& command);
  ModelPtr open(const std::stop_token& stop);
  int subgraph_of(const Model& opened) const;
};

}  // namespace litelens
