#include "core/analysis/targets/micro/micro.h"

#include "core/analysis/targets/micro/arena_plan.h"
#include "core/analysis/targets/micro/arena_text.h"
#include "core/analysis/targets/micro/micro_rules.h"
#include "core/analysis/targets/whole_model.h"
#include "core/base/limits.h"
#include "core/base/text.h"

namespace litelens {
namespace {

// The runtime keeps offsets in an int.
constexpr std::uint64_t kLargestMicroArena = INT32_MAX;

constexpr std::string_view kShrinkArena =
    "Shrink the input or the layers at the peak. A float model needs about a quarter once it is "
    "int8.";

std::optional<micro::Arena> plan_or_refuse(const Model& model, const micro::ModelFacts& facts,
                                           const Progress& progress, Verdict& verdict) {
  if (facts.calls.is_too_large) {
    verdict.model_warnings.push_back(
        {"The arena cannot be worked out",
         {},
         {"micro-calls", Effect::Whole,
          fmt::format("Its subgraphs are nested more than {} deep, or repeated calls of them meet "
                      "more than {} tensors.",
                      limits::kSubgraphDepth, with_commas(micro::kMostRepeatedVisits)),
          "Flatten its control flow."}});
    return std::nullopt;
  }
  micro::Arena arena = micro::plan_arena(model, facts, progress);
  if (arena.bytes <= kLargestMicroArena) return arena;
  verdict.model_warnings.push_back(
      {"TFLite Micro cannot address the arena",
       arena.steps[arena.peak_step],
       {"micro-ram", Effect::Whole, "It needs more than 2 GiB.", std::string(kShrinkArena)}});
  return std::nullopt;
}

// A model that is over a budget still runs, on a larger device.
void check_micro_budgets(const TargetOptions& device, MicroVerdict& verdict) {
  const auto over = [](std::string_view what, std::uint64_t bytes, std::uint64_t budget) {
    return fmt::format("{} takes {}, which is {} over the budget of {}.", what,
                       counted(bytes, "byte"), with_commas(bytes - budget), with_commas(budget));
  };
  const auto& arena = verdict.arena;
  if (arena && device.ram_bytes && arena->bytes > *device.ram_bytes) {
    verdict.model_warnings.push_back(
        {"The arena does not fit into the RAM",
         arena->steps[arena->peak_step],
         {"micro-ram", Effect::Whole, over("The arena", arena->bytes, *device.ram_bytes),
          std::string(kShrinkArena)}});
  }
  if (device.flash_bytes && verdict.flash_bytes > *device.flash_bytes) {
    verdict.model_warnings.push_back(
        {"The model does not fit into the flash",
         {},
         {"micro-flash", Effect::Whole, over("The model", verdict.flash_bytes, *device.flash_bytes),
          "Quantize or compress its weights, or strip its names and metadata."}});
  }
}

const RuleTable& micro_rules_without_a_model() {
  static const micro::ModelFacts facts;
  static const RuleTable rules = micro::micro_rules(facts);
  return rules;
}

}  // namespace

const Target& micro_target() {
  static constexpr Target kTarget{
      .id = "micro",
      .name = "TFLite Micro",
      .short_name = "Micro",
      .subject = "TFLite Micro",
      .stops = "cannot run",
      .note = "Only a special build of TFLite Micro runs",
      .consequence = "This stops the whole model.",
      .caveat =
          "This models TFLite Micro of August 2026 with its reference kernels, on a 32-bit device. "
          "Vendors' kernels, such as CMSIS-NN, have other limits and need more scratch, so try the "
          "model on your board.",
      .basis = "Predicted for the reference kernels;\nvendors' kernels can differ.",
      .placements = {"Runs", "Refused", "", ""},
      .rules = micro_rules_without_a_model,
      .judge = [](const Model& model, const TargetOptions& device,
                  const Progress& progress) -> VerdictPtr {
        return std::make_shared<const MicroVerdict>(predict_micro(model, device, progress));
      }};
  return kTarget;
}

MicroVerdict predict_micro(const Model& model, const TargetOptions& device,
                           const Progress& progress) {
  const micro::ModelFacts facts(model);
  const RuleTable rules = micro::micro_rules(facts);
  MicroVerdict verdict(micro_target());
  verdict.flash_bytes = model.source.bytes.view.size();
  verdict.model_warnings = micro::loading_warnings(model, facts);
  judge_whole_model(model, rules, progress, verdict);
  if (verdict.runs) verdict.arena = plan_or_refuse(model, facts, progress, verdict);
  if (verdict.arena) {
    std::vector<std::string>& lines = verdict.subgraphs[0].explanation;
    lines.push_back(micro::arena_size_text(*verdict.arena));
    lines.push_back(micro::arena_peak_text(model, *verdict.arena));
    lines.push_back(fmt::format("The model takes {} of flash, without the library's code.",
                                counted(verdict.flash_bytes, "byte")));
  } else if (verdict.runs) {
    verdict.subgraphs.clear();  // Their headlines must now say that it does not.
    judge_whole_model(model, rules, progress, verdict);
  }
  check_micro_budgets(device, verdict);
  return verdict;
}

std::string missing_arena_text(const MicroVerdict& verdict) {
  for (const SubgraphVerdict& subgraph : verdict.subgraphs) {
    for (const NodeVerdict& node : subgraph.nodes) {
      if (node.placement != Placement::Refused) continue;
      return fmt::format("{} {}", node.warning->reason, node.warning->fix);
    }
  }
  for (const auto& [title, place, warning] : verdict.model_warnings) {
    if (warning.effect != Effect::Whole) continue;
    return fmt::format("{}. {} {}", title, warning.reason, warning.fix);
  }
  return {};
}

}  // namespace litelens
