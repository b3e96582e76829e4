#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/model/model.h"

// Whether TensorFlow Lite 2.19 will prepare and run a model, and compute what the file means.
namespace litelens {

struct Obstacle {
  enum class Cause {
    Types,           // Its kernel takes no such operands.
    Operands,        // Shapes, options, scales or constants that its kernel cannot work with.
    FixedScale,      // The result lacks the scale that the kernel writes.
    SharedScale,     // The kernel does not rescale, but the scales differ.
    UnsetState,      // It reads a variable or table that nothing has set.
    FailsInXnnpack,  // The default delegate fails on it, though the built-in kernel would not.
    OtherRuntime,    // From here on the model is sound. This one is for a later release, or for
                     // Micro.
    ResultType,      // The kernel overrides the type in the file.
    ResultShape,     // Or the shape.
    NearScale,       // As SharedScale, by little.
    NeedsXnnpack,    // Only that delegate takes it.
    NeedsResize,     // It fails only at the size that stands in for an open dimension.
    NotRehearsed,    // The limit on the work was reached here.
  };

  Cause cause = Cause::Operands;
  int subgraph = 0;
  int op = 0;
  std::string detail;  // A printable clause, such as "its bias has 3 values for 4 channels".

  bool is_fatal() const { return cause < Cause::OtherRuntime; }
};

// In the order of the nodes. Reads no weights. Damaged nodes, which carry faults, are passed over.
std::vector<Obstacle> find_obstacles(const Model& model, const Progress& progress = {});

// A warning for whoever runs a subgraph with our kernels, which take more than TensorFlow Lite's.
std::optional<std::string> obstacle_warning(const Model& model, int subgraph,
                                            const Progress& progress = {});

}  // namespace litelens
