// Holds find_obstacles() to what real TensorFlow Lite made of sound and spoilt models.
#include <gmock/gmock.h>

#include <algorithm>

#include "core/model/operator_table.h"
#include "core/runtime/loading/obstacles.h"
#include "core/runtime/loading/rehearsal.h"
#include "tests/core/kernel_oracle/cases.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

using Cause = Obstacle::Cause;

struct Judged {
  RecordedVerdict real;
  std::optional<Obstacle> worst;
  bool has_fault = false;
  bool shares_scale = false;

  bool is_change(std::string_view kind) const {
    return real.name.substr(real.name.find(": ") + 2).starts_with(kind);
  }
  bool is_edge() const { return real.name.find(" edge: ") != std::string::npos; }
  bool is_alarm() const { return has_fault || (worst && worst->is_fatal()); }
};

bool does_run(const std::string& verdict) { return verdict == "runs" || verdict == "ignores"; }

std::optional<Obstacle> worst_obstacle(const Model& model) {
  const std::vector<Obstacle> obstacles = find_obstacles(model);
  if (obstacles.empty()) return std::nullopt;
  return std::ranges::min(obstacles, {}, &Obstacle::cause);
}

const std::vector<Judged>& judged_models() {
  static const auto all = [] {
    std::vector<Judged> judged;
    for (RecordedVerdict& real : read_verdicts()) {
      const ModelPtr model = model_from_bytes(std::move(real.model));
      const Subgraph& graph = model->subgraphs[0];
      const auto is_sound = [](const Tensor& tensor) { return tensor.faults.empty(); };
      judged.push_back({{real.name, real.builtin, real.xnnpack},
                        worst_obstacle(*model),
                        !std::ranges::all_of(graph.tensors, is_sound),
                        facts_of(graph.operators[0]).scale_rule == ScaleRule::Same});
    }
    return judged;
  }();
  return all;
}

TEST(Verdicts, NothingThatTensorFlowLiteRefusesIsCleared) {
  std::vector<std::string> cleared;
  int refused = 0;
  for (const Judged& judged : judged_models()) {
    if (does_run(judged.real.xnnpack)) continue;
    ++refused;
    const bool is_told = judged.worst && judged.worst->cause <= Cause::ResultType;
    if (!is_told && !judged.has_fault) cleared.push_back(judged.real.name);
  }
  EXPECT_GT(refused, 10'000);
  // These fail on the values that they were fed, or on memory that they overran.
  EXPECT_THAT(cleared,
              testing::IsSubsetOf({"SPARSE_TO_DENSE plain: shape input 0 []",
                                   "TFLite_Detection_PostProcess plain: types quantized uint8",
                                   "ADD edge: broadcast 8", "SUB edge: broadcast 8"}));
}

// After these changes a run is a right one. After the others, such as of a type or a stride, the
// runtime often runs and computes nonsense.
bool keeps_its_meaning(const Judged& judged) {
  // ATAN2 does not broadcast, but reads past the end of the smaller operand.
  if (judged.is_edge()) return !judged.is_change("type ") && !judged.real.name.starts_with("ATAN2");
  return judged.is_change("none") || judged.is_change("version") ||
         judged.is_change("near-scale") ||
         (judged.real.builtin == "runs" && !judged.shares_scale &&
          (judged.is_change("scale") || judged.is_change("zero-point")));
}

TEST(Verdicts, NothingThatItRunsRightlyRaisesAnAlarm) {
  std::vector<std::string> alarms;
  int sound = 0;
  for (const Judged& judged : judged_models()) {
    const RecordedVerdict& real = judged.real;
    if (!does_run(real.builtin) || !does_run(real.xnnpack) || !keeps_its_meaning(judged)) continue;
    ++sound;
    if (judged.worst && judged.worst->cause <= Cause::ResultType) alarms.push_back(real.name);
  }
  EXPECT_GT(sound, 2000);
  EXPECT_THAT(alarms, testing::IsEmpty());
}

TEST(Verdicts, AScaleThatItIgnoresIsAnAlarm) {
  int ignored = 0;
  for (const Judged& judged : judged_models()) {
    if (!judged.shares_scale || !judged.is_change("scale") || judged.real.builtin != "ignores")
      continue;
    ++ignored;
    EXPECT_TRUE(judged.is_alarm()) << judged.real.name;
  }
  EXPECT_GT(ignored, 50);
}

TEST(SoundCases, RaiseAnAlarmOnlyWhereALaterReleaseStoodIn) {
  std::vector<std::string> alarms;
  for (const std::string& pack : pack_names()) {
    for (const KernelCase& recorded : read_pack(pack)) {
      // Most were recorded without XNNPACK.
      const auto worst = worst_obstacle(*model_from_bytes(recorded.model));
      if (!worst || worst->cause >= Cause::FailsInXnnpack) continue;
      EXPECT_EQ(worst->cause, Cause::Types) << recorded.name << ": " << worst->detail;
      alarms.push_back(recorded.name.substr(recorded.name.find(' ') + 1));
    }
  }
  EXPECT_THAT(alarms, testing::ElementsAre("SQRT", "DIV", "SQRT", "DIV", "PRELU",
                                           "SQUARED_DIFFERENCE", "HARD_SWISH", "GELU"));
}

// Whether the shapes of the last node's results follow from shapes and constants.
bool has_foreseeable_results(const Subgraph& graph) {
  const Operator& op = graph.operators.back();
  const OperatorFacts facts = facts_of(op);
  for (int position = 0; position < std::ssize(op.inputs); ++position) {
    const int input = op.inputs[position];
    if (facts.sizes.contains(position) && input != kNone && graph.tensors[input].is_activation)
      return false;
  }
  return graph.operators.size() == 1 && !op.is_flex() && op.subgraphs.empty() &&
         op.code != Op::UNIQUE && op.code != Op::SKIP_GRAM &&
         op.code != Op::EMBEDDING_LOOKUP_SPARSE;
}

TEST(SoundCases, AreRehearsedToTheShapesThatTensorFlowLiteGave) {
  int foreseen = 0;
  for (const std::string& pack : pack_names()) {
    for (const KernelCase& recorded : read_pack(pack)) {
      Model model = *model_from_bytes(recorded.model);
      Subgraph& graph = model.subgraphs[0];
      const RecordedRun& run = recorded.runs[0];
      for (std::size_t i = 0; i < graph.inputs.size(); ++i) {
        graph.tensors[graph.inputs[i]].shape = run.inputs[i].shape;
      }
      for (const int output : graph.outputs) graph.tensors[output].has_rank = false;
      const RehearsedShapes shapes = rehearse_alone(model, 0);
      for (std::size_t i = 0; i < graph.outputs.size(); ++i) {
        if (const auto& known = shapes[graph.outputs[i]]) {
          EXPECT_EQ(known->shape, run.outputs[i].shape) << pack << " " << recorded.name;
          ++foreseen;
        } else {
          EXPECT_FALSE(has_foreseeable_results(graph)) << pack << " " << recorded.name;
        }
      }
    }
  }
  EXPECT_GT(foreseen, 1000);
}

}  // namespace
}  // namespace litelens::test
