#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/formats/graphdef/graph_context.h"
#include "core/formats/graphdef/nodes.h"

namespace litelens::graphdef {

// A file does not list a node's outputs. They follow from its op, from the shapes that it records,
// and from what other nodes ask of it.
class NodeOutputs {
 public:
  NodeOutputs() = default;
  explicit NodeOutputs(std::optional<std::vector<OutputGroup>> declared);

  // Makes room for the output that a reference asks for. All of this comes before position().
  void demand(const Reference& reference, CopyBudget& budget);

  // An op that we do not know has as many outputs as shapes. Without those, and if nothing asks
  // for one, it has one unless other nodes wait for it.
  void settle(const Value& recorded_shapes, bool is_waited_for, CopyBudget& budget);

  // kNone if the node has no such output.
  int position(const Reference& reference) const;

  // Appends them, named "node", "node:1" and so on.
  void append_tensors(std::string_view node, const Value& recorded_shapes,
                      std::vector<Tensor>& tensors, CopyBudget& budget) const;

 private:
  std::size_t count() const;
  void grow(std::string_view name, std::size_t size, CopyBudget& budget);

  std::vector<OutputGroup> groups_;
  bool is_declared_ = false;
};

}  // namespace litelens::graphdef
