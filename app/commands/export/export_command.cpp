#include "app/commands/commands.h"
#include "app/commands/common/weight_arguments.h"
#include "core/base/text.h"
#include "core/formats/export/export.h"

namespace litelens {
namespace {

struct ExportOptions : WeightArguments {
  std::string output;
};

int run_export(const ExportOptions& options, const std::stop_token& stop) {
  const ModelPtr model = options.model.open(stop);
  const int subgraph = options.model.subgraph_of(*model);
  if (!options.tensor.empty()) {
    const int tensor = options.tensor_in(*model);
    export_tensor(*model, subgraph, tensor, options.output, options.reading(), {stop});
    print_note(fmt::format("Wrote tensor {} to {}.", tensor, options.output));
    return kExitSuccess;
  }
  const ExportSummary summary =
      export_subgraph(*model, subgraph, options.output, options.reading(), {stop});
  for (const std::string& reason : summary.skipped) print_note("Left out: " + reason);
  print_note(
      fmt::format("Wrote {} to {}.", counted(summary.constants, "constant"), options.output));
  if (model->subgraphs.size() > 1 && !options.model.subgraph) {
    print_note(fmt::format("That is subgraph 0 of {}; --subgraph N exports another.",
                           model->subgraphs.size()));
  }
  return kExitSuccess;
}

}  // namespace

Command export_command() {
  const auto options = std::make_shared<ExportOptions>();
  return {.name = "export",
          .summary = "Write weights as .npy, .csv, .npz or .h5",
          .arguments = options->around(
              {{"-o,--output", &options->output, ".npy or .csv for one tensor; .npz or .h5 for all",
                "FILE", true},
               {"--tensor", &options->tensor, "One constant, by index or name", "TENSOR"}}),
          .run = [options](const std::stop_token& stop) { return run_export(*options, stop); }};
}

}  // namespace litelens
