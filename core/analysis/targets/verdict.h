#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/analysis/health/finding.h"
#include "core/model/shared.h"

// What a target would do with a model, predicted from the file alone.
namespace litelens {

struct Target;

enum class Effect {
  Node,   // This operator stays on the CPU. Only for a target that can take part of a model.
  Whole,  // Nothing runs on the target.
  Wrong,  // It runs, but computes something else.
  Note,   // Matters only on some devices or builds.
};

// Names from the model are already printable.
struct TargetWarning {
  std::string_view rule;  // A stable id, such as "gpu-slice-rank".
  Effect effect = Effect::Node;
  std::string reason;  // One sentence, with this operator's own values.
  std::string fix;
};

// A reason that is no one operator's. Those with one rule and title become one finding.
struct ModelWarning {
  std::string title;
  Place place;
  TargetWarning warning;
};

enum class Placement {
  Taken,
  Refused,   // Its own warning keeps it off the target, or stops the target.
  Stranded,  // Supported, but outside the one partition that is taken, or the delegate stops.
  Weights,   // Unpacks float16 weights on the CPU, once; operators on the GPU read them directly.
};

struct NodeVerdict {
  Placement placement = Placement::Taken;
  Shared<TargetWarning> warning;  // The first rule that it fails. Worth a badge.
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

// The change that would move the most work to the GPU.
struct GpuFix {
  std::vector<int> operators;  // All those that it would mend.
  std::string advice;
  int gpu_operators = 0;  // After the change.
  std::uint64_t gpu_macs = 0;
  int changes = 1;  // More where no single kind of change helps.
};

// How a delegate shares a subgraph with the CPU.
struct Delegation {
  std::vector<GpuPartition> partitions;  // Largest first; only the first is delegated.
  GpuOutcome outcome = GpuOutcome::AllOnGpu;
  int gpu_operators = 0;
  std::uint64_t gpu_macs = 0;
  std::uint64_t total_macs = 0;
  std::optional<GpuFix> best_fix;
};

struct SubgraphVerdict {
  std::vector<NodeVerdict> nodes;  // By operator index.

  // By operator, with Effect::Note. They change no placement.
  std::vector<std::pair<int, TargetWarning>> notes;

  std::string headline;  // "64 of 66 operators and 99.8% of the MACs run on the GPU."
  std::vector<std::string> explanation;  // Sentences to follow it.

  std::optional<Delegation> delegation;  // Nothing for a target that runs all or none of a model.
};

// A target with results of its own derives from this.
struct Verdict {
  explicit Verdict(const Target& judge) : target(&judge) {}
  virtual ~Verdict() = default;
  Verdict(Verdict&&) = default;
  Verdict& operator=(Verdict&&) = default;

  const Target* target;
  bool runs = true;  // The model loads, or the delegate starts.
  std::vector<SubgraphVerdict> subgraphs;
  std::vector<ModelWarning> model_warnings;

  // Notes do not count.
  bool has_warnings() const;
};

using VerdictPtr = std::shared_ptr<const Verdict>;

}  // namespace litelens
