#include <algorithm>

#include "app/commands/commands.h"
#include "app/commands/common/graph_arguments.h"
#include "app/commands/common/progress_bar.h"
#include "app/commands/common/run_flags.h"
#include "app/commands/run/answer_printer.h"
#include "core/analysis/inspect/tensor_table.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/formats/open_model.h"
#include "core/predict/stacked_outputs.h"

namespace litelens {
namespace {

struct RunArguments {
  GraphArguments graph;
  RunFlags run;
  std::string labels;
  std::string ground_truth;
  std::string output;
  std::vector<std::string> tensors;
  int top = 5;
  bool json = false;
  bool csv = false;
  bool confusion = false;
  bool stretch = false;
};

PredictOptions predict_options(const RunArguments& arguments, const Model& model) {
  require(!arguments.json || !arguments.csv, "give either --json or --csv, not both");
  require(!arguments.csv || (!arguments.stretch && !arguments.confusion),
          "--stretch and --confusion have no place in the CSV; use --json, or neither");
  require(arguments.top >= 1 && arguments.top <= static_cast<int>(limits::kLabels),
          "--top takes 1 to {}, not {}", with_commas(limits::kLabels), arguments.top);
  const auto kept = std::max<std::size_t>(arguments.top, AnswerOptions().top);
  PredictOptions options{.subgraph = arguments.graph.subgraph_of(model),
                         .answers = {.labels = arguments.labels, .top = kept, .boxes = kept},
                         .ground_truth = arguments.ground_truth,
                         .rank = arguments.stretch};
  for (const std::string& name : arguments.tensors) {
    const int tensor = find_tensor(model.subgraphs[options.subgraph], name);
    require(model.subgraphs[options.subgraph].tensors[tensor].is_activation,
            "--tensor: '{}' is no activation; `litelens-cli values` prints constants",
            printable(name));
    if (std::ranges::count(options.tensors, tensor) == 0) options.tensors.push_back(tensor);
  }
  return options;
}

std::unique_ptr<StackedOutputs> open_stacks(const RunArguments& arguments, const Model& model,
                                            const Dataset& dataset, const PredictOptions& options) {
  if (arguments.output.empty()) return nullptr;
  const std::filesystem::path path = arguments.output;
  require(ascii_lower(path.extension().string()) == ".npz",
          "--output takes an .npz file, not {}; --json and --csv print to stdout",
          printable(arguments.output));
  refuse_to_overwrite_model(path, model);
  dataset.refuse_to_overwrite(path);
  std::vector<std::string> names;
  names.reserve(model.subgraphs[options.subgraph].outputs.size() + options.tensors.size());
  for (std::size_t i = 0; i < model.subgraphs[options.subgraph].outputs.size(); ++i) {
    names.push_back(fmt::format("output_{}", i));
  }
  for (const int tensor : options.tensors) names.push_back(fmt::format("tensor_{}", tensor));
  return std::make_unique<StackedOutputs>(path, names);
}

int run_model(RunArguments& arguments, const std::stop_token& stop) {
  const ModelPtr model = arguments.graph.open(stop);
  const PredictOptions options = predict_options(arguments, *model);
  const Dataset dataset = arguments.run.open_dataset_for(*model, options.subgraph, stop);
  Predictor predictor(model, dataset, options);
  const Predictions setup = predictor.predictions();
  for (const std::string& warning : setup.warnings) print_note("warning: " + warning);
  if (arguments.confusion && setup.truth->classes.empty()) {
    print_note("warning: --confusion needs ground truth, and none was found");
  }
  const auto stacks = open_stacks(arguments, *model, dataset, options);

  const AnswerListing listing{setup, dataset, options.tensors,
                              static_cast<std::size_t>(arguments.top)};
  const auto printer = arguments.json  ? answers_as_json(listing)
                       : arguments.csv ? answers_as_csv(listing)
                                       : answers_as_text(listing, arguments.confusion);
  predictor.on_answer = [&](const Answer& answer, std::span<const Array> values) {
    if (stacks) stacks->add(values, dataset.sample_name(answer.sample));
    std::vector<OutputAnswer> tensors;
    for (const Array& value : values.last(options.tensors.size())) {
      tensors.push_back(setup.reader->read_values(value));
    }
    printer->print(answer, tensors);
  };
  {
    // On a terminal, the answers themselves show the progress.
    ProgressBar bar;
    const auto show = [&, wanted = !os::is_terminal(stdout)](const RunProgress& progress) {
      if (wanted) bar.show("Running", progress.done, progress.total);
    };
    predictor.run(model, arguments.run.options, {stop, show});
  }
  const Predictions all = predictor.predictions();
  printer->finish(all);
  for (const std::string& warning : std::span(all.warnings).subspan(setup.warnings.size())) {
    print_note("warning: " + warning);
  }
  if (stacks) {
    stacks->commit(stop);
    print_note("Wrote the outputs to " + arguments.output);
  }
  return kExitSuccess;
}

}  // namespace

Command run_command() {
  const auto arguments = std::make_shared<RunArguments>();
  Command command{
      .name = "run",
      .summary = "Run a dataset through a model and print what it predicts",
      .run = [arguments](const std::stop_token& stop) { return run_model(*arguments, stop); },
      .footer = "Example: run model.tflite --dataset photos --normalize 0..1 --labels labels.txt"};
  arguments->graph.add_to(command);
  command.arguments.insert(
      command.arguments.end(),
      {{"--labels", &arguments->labels,
        "A label on each line (default: those packed with the model)", "FILE"},
       {"--top", &arguments->top, "How many classes or boxes to show (default: 5)", "N"},
       {"--ground-truth", &arguments->ground_truth,
        "A CSV of names and labels, or an .npy of classes (default: label arrays or class folders)",
        "FILE"},
       {"--confusion", &arguments->confusion, "Also count each pair of true class and answer"},
       {"--stretch", &arguments->stretch,
        "Also rank the samples by how far they stretch the ranges"},
       {"--json", &arguments->json, "Print JSON"},
       {"--csv", &arguments->csv, "Print CSV"},
       {"-o,--output", &arguments->output, "Also write the real values, stacked by sample",
        "FILE.npz"},
       {"--tensor", &arguments->tensors,
        "Treat this activation, by index or name, as a further output", "T"}});
  arguments->run.add_to(command);
  return command;
}

}  // namespace litelens
