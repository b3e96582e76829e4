#include "app/commands/commands.h"
#include "app/commands/compare/comparison_output.h"

#include "app/commands/common/dataset_flags.h"
#include "app/commands/common/model_arguments.h"
#include "app/commands/common/progress_bar.h"
#include "core/compare/comparison_csv.h"
#include "core/dataset/either_inputs.h"

namespace litelens {
namespace {

struct CompareArguments {
  ModelArguments a;
  ModelArguments b;
  DatasetFlags dataset;
  std::string graph_name;
  int threads = 0;
  bool json = false;
  bool csv = false;
  bool all = false;
  bool nodes = false;
  bool answers = false;
  std::string labels;
};

Measurement measure_with_progress(const Comparison& comparison, const CompareArguments& arguments,
                                  std::optional<Dataset>& dataset, const std::stop_token& stop) {
  require_measurable(comparison);
  MeasureOptions options{.threads = arguments.threads, .stop = stop};
  if (arguments.answers) options.answers = {.labels = arguments.labels};
  dataset = open_for_either(
      input_specs(*comparison.reference, comparison.main().reference_subgraph),
      input_specs(*comparison.candidate, comparison.main().candidate_subgraph),
      options.dataset_is_for_candidate,
      [&](const auto& inputs) { return open_dataset(arguments.dataset, inputs, stop); });
  ProgressBar bar;
  options.on_progress = [&](const RunProgress& progress) {
    bar.show("Comparing", progress.done, progress.total);
  };
  return measure_error(comparison, *dataset, options);
}

int run_compare(const CompareArguments& arguments, const std::stop_token& stop) {
  require(!(arguments.json && arguments.csv), "Give either --json or --csv, not both.");
  require(arguments.threads >= 0, "--threads must be positive, or 0 for every core.");
  require(!arguments.answers || (arguments.dataset.names_a_dataset() && !arguments.csv),
          "--answers needs a dataset, and has no place in the CSV.");
  require(arguments.answers || arguments.labels.empty(), "--labels goes with --answers.");
  require(!arguments.nodes || !(arguments.csv || arguments.dataset.names_a_dataset()),
          "--nodes compares the files alone, as text or with --json.");
  ModelPtr reference = arguments.a.open_for(Capability::Compare, stop);
  ModelPtr candidate = arguments.b.open_for(Capability::Compare, stop);
  if (is_coarser(*reference, *candidate)) {
    std::swap(reference, candidate);
    print_note(fmt::format("{} is the more precise model, so it is the reference.",
                           reference->source.label()));
  }
  const Comparison comparison = (arguments.nodes ? compare_any_models : compare_models)(
      reference, candidate, find_graph(*reference, arguments.graph_name),
      find_graph(*candidate, arguments.graph_name), {stop});
  std::optional<Dataset> dataset;
  std::optional<Measurement> measured;
  if (arguments.dataset.names_a_dataset())
    measured = measure_with_progress(comparison, arguments, dataset, stop);
  const Measurement* measurement = measured ? &*measured : nullptr;

  if (arguments.json) {
    print_comparison_json(comparison, measurement, arguments.answers ? &*dataset : nullptr);
  } else if (arguments.nodes) {
    print_node_changes(comparison);
  } else if (arguments.csv) {
    print_result(comparison_csv(comparison, measurement));
  } else {
    print_comparison_text(comparison, measurement, arguments.all);
    if (arguments.answers) print_paired_answers(measurement->answers, *dataset);
  }
  for (const std::string& warning : comparison_warnings(comparison, measurement)) {
    print_note("warning: " + warning);
  }
  return kExitSuccess;
}

}  // namespace

Command compare_command() {
  const auto arguments = std::make_shared<CompareArguments>();
  Command command{
      .name = "compare",
      .summary = "Compare two models, and with a dataset find the layer that quantization broke",
      .arguments =
          {
              {"A", &arguments->a.path, "The reference, usually the float model", "", true},
              {"B", &arguments->b.path, "The candidate, such as its quantized twin", "", true},
              {"--json", &arguments->json, "Print JSON"},
              {"--csv", &arguments->csv, "Print CSV"},
              {"--all", &arguments->all, "List every change, not only the first few of each kind"},
              {"--nodes", &arguments->nodes,
               "List the nodes that were added, removed or changed, also of unrelated models"},
              {"--answers", &arguments->answers,
               "Also list both models' answers, the disagreements first"},
              {"--labels", &arguments->labels, "The labels for --answers, if the models have none",
               "FILE"},
              {"--graph-name", &arguments->graph_name, "A subgraph's name or a signature key",
               "NAME"},
              {"--entry-a", &arguments->a.entry, "Which model to open, if A holds several", "NAME"},
              {"--entry-b", &arguments->b.entry, "Which model to open, if B holds several", "NAME"},
              {"--threads", &arguments->threads, "Worker threads (default: every core)", "N"},
          },
      .run = [arguments](const std::stop_token& stop) { return run_compare(*arguments, stop); },
      .footer = "Without a dataset, operators, types, shapes, scales and weights are compared.",
  };
  add_dataset_arguments(command, arguments->dataset);
  return command;
}

}  // namespace litelens
