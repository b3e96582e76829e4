#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/progress.h"
#include "core/model/model.h"

// What the classic GPU delegate would do with a model, predicted from the file alone.
namespace litelens {

inline constexpr std::string_view kGpuDelegateVersion = "2.19";

// Show it wherever a verdict is shown.
inline constexpr std::string_view kGpuCaveat =
    "This models the classic GPU delegate of LiteRT 2.19 with its default options. A static check "
    "cannot vouch for a device: drivers and memory differ, so try the model on yours.";

enum class GpuEffect {
  Node,    // This operator stays on the CPU.
  Whole,   // The delegate fails to start.
  OpenGl,  // Matters only on devices without OpenCL.
};

// Names from the model are already printable.
struct GpuWarning {
  std::string_view rule;  // A stable id, such as "gpu-slice-rank".
  GpuEffect effect = GpuEffect::Node;
  std::string reason;  // One sentence, with this operator's own values.
  std::string fix;
};

enum class GpuPlacement {
  Gpu,
  Refused,   // Its own warning keeps it on the CPU, or stops the delegate.
  Stranded,  // Supported, but outside the one partition that is taken, or the delegate stops.
  Weights,   // Unpacks float16 weights on the CPU, once; operators on the GPU read them directly.
};

// "GPU", "CPU: refused"...
std::string_view placement_text(GpuPlacement placement);

struct GpuNode {
  GpuPlacement placement = GpuPlacement::Gpu;
  std::optional<GpuWarning> warning;  // The first rule that it fails. Worth a badge.
};

// Supported operators that can run together without a trip to the CPU.
struct GpuPartition {
  std::vector<int> operators;
  std::uint64_t macs = 0;
};

// Where the work that stays on the CPU lies.
enum class GpuOutcome {
  AllOnGpu,
  CpuHead,  // A little, before the GPU's part.
  CpuTail,  // A little, after it.
  CpuEnds,  // A little at both ends.
  Cut,      // Refusals in mid-graph send a real share of the work to the CPU.
  AllOnCpu,
  DelegateFails,
};

// The one change that would move the most work to the GPU.
struct GpuFix {
  std::vector<int> operators;  // All those that it would mend.
  std::string advice;
  int gpu_operators = 0;  // After the change.
  std::uint64_t gpu_macs = 0;
};

struct GpuSubgraph {
  std::vector<GpuNode> nodes;            // By operator index.
  std::vector<GpuPartition> partitions;  // Largest first; only the first is delegated.
  GpuOutcome outcome = GpuOutcome::AllOnGpu;
  int gpu_operators = 0;
  std::uint64_t gpu_macs = 0;
  std::uint64_t total_macs = 0;
  std::optional<GpuFix> best_fix;

  // By operator, what would go wrong on a device without OpenCL. It changes no placement.
  std::vector<std::pair<int, GpuWarning>> opengl_warnings;
};

struct GpuVerdict {
  std::vector<GpuSubgraph> subgraphs;

  bool has_warnings() const;
};

// Reads no weights; takes time linear in the graph.
GpuVerdict predict_gpu(const Model& model, const Progress& progress = {});

}  // namespace litelens
