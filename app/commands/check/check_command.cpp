#include "app/commands/commands.h"

#include <algorithm>
#include <limits>
#include <optional>

#include "app/commands/check/budget_arguments.h"
#include "app/commands/check/check_json.h"
#include "app/commands/common/model_arguments.h"
#include "core/analysis/health/findings_text.h"
#include "core/analysis/health/health.h"
#include "core/analysis/targets/gpu/gpu.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/edit/fixes.h"
#include "core/profile/profile_csv.h"

namespace litelens {
namespace {

constexpr std::size_t kListedOccurrences = 5;
constexpr std::size_t kListedPlacementLines = 16;

// No argument can hold a NUL, so this tells a flag that is left out from one that is empty.
constexpr std::string_view kNoProfile("\0", 1);

struct CheckArguments {
  std::vector<std::string> paths;
  ModelArguments model;  // What they share.
  std::vector<std::string> targets;
  BudgetArguments budgets;
  TargetOptions device;
  bool gpu = false;
  std::string profile{kNoProfile};
  bool json = false;
  bool all = false;
  std::string fail_on = "warning";
};

Findings check_profile_file(const std::string& path, const Model& model, int subgraph) {
  const Profile profile = import_profile(path, model, subgraph);
  for (const std::string& warning : profile.warnings) print_note("warning: " + warning);
  return check_profile(model, profile);
}

void print_findings(const Model& model, const Findings& findings, bool all) {
  for (const Finding& finding : findings) {
    std::size_t listed =
        finding.kind == FindingKind::Placement ? kListedPlacementLines : kListedOccurrences;
    if (all) listed = std::numeric_limits<std::size_t>::max();
    print_result(finding_text(model, finding, listed) + "\n");
  }
  print_result(findings_summary(findings) + ".\n");
}

bool asks_for(const CheckArguments& arguments, const Target& target) {
  return (arguments.gpu && &target == &gpu_target()) ||
         std::ranges::find(arguments.targets, target.id) != arguments.targets.end();
}

CheckedModel check_model(const CheckArguments& arguments, const std::string& path,
                         const std::stop_token& stop) {
  ModelArguments source = arguments.model;
  source.path = path;
  CheckedModel checked{source.open_for(Capability::Check, stop)};
  const Model& model = *checked.model;
  const int subgraph = source.subgraph_of(model);
  const Progress progress{stop};
  Findings& findings = checked.findings = check_structure(model, progress);
  if (arguments.profile != kNoProfile) {
    merge_findings(findings, check_profile_file(arguments.profile, model, subgraph));
  }
  merge_findings(findings, check_weights(model, progress));
  for (const Target* target : all_targets()) {
    if (!asks_for(arguments, *target)) continue;
    checked.verdicts.push_back(target->judge(model, arguments.device, progress));
    Findings of_target = target_findings(model, *checked.verdicts.back());
    offer_target_fixes(checked.model, *target, of_target, progress);
    merge_findings(findings, std::move(of_target));
  }
  offer_split(model, findings);
  const Severity threshold = arguments.fail_on == "error" ? Severity::Error : Severity::Warning;
  checked.passed = findings.empty() || findings.front().severity < threshold;
  return checked;
}

int check_one_model(const CheckArguments& arguments, const std::stop_token& stop) {
  const CheckedModel checked = check_model(arguments, arguments.paths.front(), stop);
  if (arguments.json) {
    JsonStream json(check_summary_json(checked));
    print_check_details(json, checked);
    json.close();
  } else {
    print_findings(*checked.model, checked.findings, arguments.all);
  }
  return checked.passed ? kExitSuccess : kExitFindings;
}

// A model that cannot be checked does not keep the others from it.
int check_several_models(const CheckArguments& arguments, const std::stop_token& stop) {
  require(arguments.profile == kNoProfile,
          "--profile describes one model, but {} are given. Check them one at a time.",
          arguments.paths.size());
  std::optional<JsonStream> json;
  if (arguments.json) json.emplace(Json::object()).open_list("models");
  std::size_t passed = 0;
  std::size_t unchecked = 0;
  for (const std::string& path : arguments.paths) {
    CheckedModel checked;
    try {
      checked = check_model(arguments, path, stop);
    } catch (const Error& error) {
      ++unchecked;
      print_note(fmt::format("litelens-cli: {}", error.what()));
      if (json)
        json->row(json_object({{"model", path}, {"passed", false}, {"error", error.what()}}));
      continue;
    }
    if (checked.passed) ++passed;
    if (json) {
      json->open_row(check_summary_json(checked));
      print_check_details(*json, checked);
      json->close();
    } else {
      print_result(fmt::format("==> {} <==\n", printable(checked.model->source.label())));
      print_findings(*checked.model, checked.findings, arguments.all);
      print_result("\n");
    }
  }
  const bool all_passed = passed == arguments.paths.size();
  if (json) {
    json->close();
    json->add(json_object({{"passed", all_passed}}));
    json->close();
  } else {
    print_result(fmt::format(
        "{} of {} passed{}.\n", with_commas(passed), counted(arguments.paths.size(), "model"),
        unchecked == 0 ? "" : fmt::format("; {} could not be checked", with_commas(unchecked))));
  }
  if (unchecked > 0) return kExitUnusable;
  return all_passed ? kExitSuccess : kExitFindings;
}

int run_check(CheckArguments arguments, const std::stop_token& stop) {
  arguments.device = arguments.budgets.device(arguments.targets);
  require(!arguments.profile.empty(),
          "--profile is empty; name a profile CSV, or leave the flag out.");
  return arguments.paths.size() == 1 ? check_one_model(arguments, stop)
                                     : check_several_models(arguments, stop);
}

Command::Argument target_argument(std::vector<std::string>& targets) {
  Command::Argument argument{.name = "--target", .target = &targets, .value_name = "TARGET"};
  argument.choices.reserve(all_targets().size());
  for (const Target* target : all_targets()) argument.choices.emplace_back(target->id);
  argument.help = fmt::format("Also predict what this would do with it: {}. Can be repeated",
                              fmt::join(argument.choices, ", "));
  return argument;
}

}  // namespace

Command check_command() {
  const auto arguments = std::make_shared<CheckArguments>();
  Command::Argument subgraph = arguments->model.subgraph_argument();
  subgraph.help = "The subgraph that the profile describes (default 0)";
  Command::Argument paths = arguments->model.path_argument();
  paths.target = &arguments->paths;
  paths.help += "; or several";
  return {
      .name = "check",
      .summary = "Look for faults in weights, scales and operators, and predict where a model runs",
      .arguments =
          {
              paths,
              target_argument(arguments->targets),
              {"--gpu", &arguments->gpu, "Short for --target gpu"},
              arguments->budgets.ram_argument(),
              arguments->budgets.flash_argument(),
              {"--profile", &arguments->profile, "Also check the activations in this profile",
               "CSV"},
              {"--json", &arguments->json, "Print JSON"},
              {"--all", &arguments->all, "List every occurrence, not only the first few"},
              {"--fail-on",
               &arguments->fail_on,
               "The severity from which to exit 1 (default warning)",
               "SEVERITY",
               false,
               {"warning", "error"}},
              arguments->model.entry_argument(),
              subgraph,
          },
      .run = [arguments](const std::stop_token& stop) { return run_check(*arguments, stop); },
      .footer = "Exits 0 if every model passes, 1 on findings, and 2 if one cannot be checked.",
  };
}

}  // namespace litelens
