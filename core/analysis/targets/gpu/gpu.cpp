#include "core/analysis/targets/gpu/gpu.h"

#include "core/analysis/targets/delegate/delegate.h"
#include "core/analysis/targets/gpu/gpu_remarks.h"
#include "core/analysis/targets/gpu/gpu_rules.h"

namespace litelens {
namespace {

// The delegate would take a mended lookup, and then fail on its table.
std::string_view advice_for_embedding(const Operands& node) {
  const Op code = node.op().code;
  if (code != Op::GATHER && code != Op::GATHER_ND && code != Op::EMBEDDING_LOOKUP) return {};
  const int table = node.op().input(code == Op::EMBEDDING_LOOKUP ? 1 : 0);
  if (underlying_constant(node.graph(), table) == kNone) return {};
  return "Leave this lookup on the CPU, or move it into the app: a constant table on the GPU stops "
         "the whole delegate.";
}

}  // namespace

const Target& gpu_target() {
  static constexpr Target kTarget{
      .id = "gpu",
      .name = "GPU delegate 2.19",
      .short_name = "GPU",
      .subject = "The GPU delegate",
      .stops = "fails to start on",
      .note = "One of the GPU delegate's two back ends fails on",
      .consequence = "This stops the whole delegate.",
      .caveat =
          "This models the classic GPU delegate of LiteRT 2.19 with its default options. A static "
          "check cannot vouch for a device: drivers and memory differ, so try the model on yours.",
      .basis = "Predicted for the delegate of LiteRT 2.19;\nonly a run can vouch for a device.",
      .placements = {"GPU", "CPU: refused", "CPU: supported, but cut off",
                     "CPU: unpacks weights once"},
      .rules = gpu_rules,
      .judge = [](const Model& model, const TargetOptions&, const Progress& progress)
          -> VerdictPtr { return std::make_shared<const Verdict>(predict_gpu(model, progress)); }};
  return kTarget;
}

Verdict predict_gpu(const Model& model, const Progress& progress) {
  return judge_delegate(model,
                        {.target = gpu_target(),
                         .rules = gpu_rules(),
                         .unsupported_rule = "gpu-unsupported",
                         .version_rule = "gpu-version",
                         .dynamic_rule = "gpu-dynamic-tensor",
                         .place = "the GPU",
                         .failure = "The delegate fails to start, so nothing runs on the GPU.",
                         .advice_to_stay = advice_for_embedding,
                         .add_remarks = add_gpu_remarks},
                        progress);
}

}  // namespace litelens
