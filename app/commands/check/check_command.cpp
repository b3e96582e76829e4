#include "app/commands/commands.h"

#include <limits>

#include "app/commands/check/check_json.h"
#include "app/commands/common/model_arguments.h"
#include "core/analysis/health/findings_text.h"
#include "core/analysis/health/health.h"
#include "core/profile/profile_csv.h"

namespace litelens {
namespace {

constexpr std::size_t kListedOccurrences = 5;
constexpr std::size_t kListedPlacementLines = 16;

// No argument can hold a NUL, so this tells a flag that is left out from one that is empty.
constexpr std::string_view kNoProfile("\0", 1);

struct CheckArguments {
  ModelArguments model;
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

int run_check(const CheckArguments& arguments, const std::stop_token& stop) {
  require(!arguments.profile.empty(),
          "--profile is empty; name a profile CSV, or leave the flag out.");
  const ModelPtr model = arguments.model.open(stop);
  const int subgraph = arguments.model.subgraph_of(*model);
  const Progress progress{stop};
  Findings findings = check_structure(*model, progress);
  if (arguments.profile != kNoProfile) {
    merge_findings(findings, check_profile_file(arguments.profile, *model, subgraph));
  }
  merge_findings(findings, check_weights(*model, progress));
  std::optional<GpuVerdict> verdict;
  if (arguments.gpu) {
    verdict = predict_gpu(*model, progress);
    merge_findings(findings, gpu_findings(*model, *verdict));
  }

  const Severity threshold = arguments.fail_on == "error" ? Severity::Error : Severity::Warning;
  const bool passed = findings.empty() || findings.front().severity < threshold;
  if (arguments.json) {
    print_check_json(*model, findings, verdict, passed);
  } else {
    print_findings(*model, findings, arguments.all);
  }
  return passed ? kExitSuccess : kExitFindings;
}

}  // namespace

Command check_command() {
  const auto arguments = std::make_shared<CheckArguments>();
  Command::Argument subgraph = arguments->model.subgraph_argument();
  subgraph.help = "The subgraph that the profile describes (default 0)";
  return {
      .name = "check",
      .summary = "Look for faults in weights, scales and operators, and predict the GPU's verdict",
      .arguments =
          {
              arguments->model.path_argument(),
              {"--gpu", &arguments->gpu, "Also predict what the GPU delegate would do"},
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
      .footer = "Exits 0 if the model passes, 1 on findings, and 2 if it cannot be checked.",
  };
}

}  // namespace litelens
