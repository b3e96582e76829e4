#pragma once

#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "core/model/tensor.h"

// A graph's nodes as the file has them, before they become tensors and operators.
namespace litelens::graphdef {

// "name", "name:2" or "^name", and in a function "name:output:2".
struct Reference {
  std::string_view text;
  std::string_view name;
  std::string_view output;  // Empty where `index` counts over all outputs.
  int index = 0;            // kNone if it is past limits::kNodeOutputs.
  int node = kNone;         // Until it is resolved, and if no node has the name.
  bool is_control = false;
};

Reference parse_reference(std::string_view text, bool in_function);

struct Node {
  Bytes message;
  std::string_view name;
  std::string_view op;
  std::string_view device;
  std::vector<Reference> inputs;
  bool closes_loop = false;
  bool is_in_cycle = false;  // Other than a loop's.
};

// Throws MalformedMessage.
Node parse_node(Bytes message, bool in_function);

// Each node after those that it waits for, and otherwise as in the file. Marks a node of each
// cycle.
std::vector<int> execution_order(std::vector<Node>& nodes);

}  // namespace litelens::graphdef
