#include "core/analysis/targets/gpu/gpu.h"

#include "core/analysis/targets/delegate/delegate.h"
#include "core/analysis/targets/gpu/gpu_rules.h"

namespace litelens {

const Target& gpu_target() {
  static constexpr Target kTarget{
      .id = "gpu",
      .name = "GPU delegate 2.19",
      .short_name = "GPU",
      .subject = "The GPU delegate",
      .stops = "fails to start on",
      .note = "A GPU without OpenCL fails on",
      .consequence = "This stops the whole delegate.",
      .caveat =
          "This models the classic GPU delegate of LiteRT 2.19 with its default options. A static "
          "check cannot vouch for a device: drivers and memory differ, so try the model on yours.",
      .basis = "Predicted for the delegate of LiteRT 2.19;\nonly a run can vouch for a device.",
      .placements = {"GPU", "CPU: refused", "CPU: supported, but cut off",
                     "CPU: unpacks weights once"},
      .judge = [](const Model& model, const TargetOptions&, const Progress& progress)
          -> VerdictPtr { return std::make_shared<const Verdict>(predict_gpu(model, progress)); }};
  return kTarget;
}

Verdict predict_gpu(const Model& model, const Progress& progress) {
  return judge_delegate(model, {gpu_target(), gpu_rules()}, progress);
}

}  // namespace litelens
