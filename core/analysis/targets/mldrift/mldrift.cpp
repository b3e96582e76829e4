#include "core/analysis/targets/mldrift/mldrift.h"

#include "core/analysis/targets/delegate/delegate.h"

namespace litelens {
namespace {

void add_mldrift_remarks(const JudgedGraph& /*judged*/, SubgraphVerdict& verdict) {
  const GpuOutcome outcome = verdict.delegation->outcome;
  if (outcome == GpuOutcome::AllOnGpu || outcome == GpuOutcome::DelegateFails) return;
  verdict.explanation.emplace_back(
      "Name the CPU among the accelerators too: with the GPU alone, CompiledModel refuses a model "
      "that it cannot take whole.");
}

VerdictPtr judge_for_mldrift(const Model& model, const TargetOptions& /*options*/,
                             const Progress& progress) {
  const Delegate delegate{.target = mldrift_target(),
                          .rules = mldrift_rules(),
                          .unsupported_rule = "mldrift-unsupported",
                          .version_rule = "mldrift-version",
                          .dynamic_rule = "mldrift-dynamic-tensor",
                          .place = "ML Drift (rules read, not run)",
                          .failure = "ML Drift fails to start (rules read, not run).",
                          .add_remarks = add_mldrift_remarks};
  return std::make_shared<const Verdict>(judge_delegate(model, delegate, progress));
}

}  // namespace

const Target& mldrift_target() {
  static constexpr Target kTarget{
      .id = "mldrift",
      .name = "ML Drift (LiteRT 2)",
      .short_name = "ML Drift",
      .subject = "ML Drift",
      .stops = "fails to start on",
      .note = "ML Drift's source leaves doubt about",
      .consequence = "This stops the whole accelerator.",
      .caveat =
          "This follows ML Drift's public source of August 2026, with its default options. Those "
          "rules were read, not run, and a release may differ: try the model on your device.",
      .basis = "From ML Drift's source of August 2026;\nits rules were read, not run.",
      .placements = {"GPU", "CPU: refused", "CPU: supported, but cut off",
                     "CPU: unpacks weights once"},
      .rules = mldrift_rules,
      .judge = judge_for_mldrift};
  return kTarget;
}

}  // namespace litelens
