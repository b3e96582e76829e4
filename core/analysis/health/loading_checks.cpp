#include <array>

#include "core/analysis/health/health_check.h"
#include "core/runtime/loading/obstacles.h"

namespace litelens {
namespace {

// In the order of Obstacle::Cause.
constexpr auto kObstacleChecks = std::to_array<HealthCheck>({
    {"kernel-types", Severity::Error, "TensorFlow Lite 2.19 has no kernel for these operands",
     "It refuses the model, or reads the values as another type. Convert the model again, with "
     "these operators in float32 if they lack the type. A later release may take more."},
    {"kernel-refuses", Severity::Error, "Shapes, options or constants that a kernel cannot take",
     "TensorFlow Lite 2.19 refuses the model, aborts, or reads past a tensor's end. If the file "
     "was "
     "edited or its input resized, make that change in the original and convert it again."},
    {"fixed-scale", Severity::Error, "Results that lack the scale which their kernel writes",
     "TensorFlow Lite refuses the model or misreads these results. Give each the scale that it "
     "needs, and put a QUANTIZE after it where another is wanted."},
    {"shared-scale", Severity::Error, "Operators that do not rescale have different scales",
     "TensorFlow Lite refuses the model, or copies the stored values, which then mean something "
     "else. Give both ends one scale and zero point, or put a QUANTIZE between them."},
    {"unset-state", Severity::Error, "State is read that nothing has set",
     "The first run fails. Convert the model again with its variables and tables initialized, so "
     "that a CALL_ONCE sets them."},
    {"xnnpack-fails", Severity::Error, "Operators on which XNNPACK fails",
     "That delegate is on by default, and the model then does not load. Change these operators, or "
     "build the interpreter without default delegates."},
    {"other-runtime", Severity::Note, "Operators that TensorFlow Lite 2.19 does not run",
     "Use the runtime that the model was made for. Its rules for these operators were not "
     "checked."},
    {"stated-type", Severity::Warning, "Results have another type than the file says",
     "The runtime uses the kernel's type, so buffers and later operators that follow the file do "
     "not fit. Correct the type, or convert the model again."},
    {"stated-shape", Severity::Note, "Results have another shape than the file says",
     "TensorFlow Lite works shapes out for itself, but TFLite Micro and most delegates trust the "
     "file. Convert the model again with the input shape that it is meant for."},
    {"shared-scale", Severity::Note, "Operators that do not rescale have slightly different scales",
     "The stored values are copied as they are, which costs a little accuracy. Give both ends one "
     "scale and zero point."},
    {"needs-xnnpack", Severity::Note, "Operators that run only with XNNPACK",
     "That delegate is on by default; without it the model fails. Reshape to fewer axes round "
     "these operators to run everywhere."},
    {"needs-resize", Severity::Note, "The model does not run at its stored input size",
     "Its inputs have open dimensions. Resize them before the tensors are allocated; some "
     "bindings allocate as soon as they load a model."},
    {"not-rehearsed", Severity::Note, "Part of the graph was not checked",
     "Its constants or scales are too many to read for every node. Run the model to be sure."},
});

}  // namespace

void check_loading(const Model& model, const Progress& progress, FindingCollector& findings) {
  for (const Obstacle& obstacle : find_obstacles(model, progress)) {
    findings.add(kObstacleChecks.at(static_cast<std::size_t>(obstacle.cause)),
                 {obstacle.subgraph, obstacle.op}, fault_sentence(obstacle.detail) + ".");
  }
}

}  // namespace litelens
