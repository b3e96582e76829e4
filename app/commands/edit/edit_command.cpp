#include "app/commands/commands.h"
#include "app/commands/common/json.h"
#include "app/commands/common/model_arguments.h"
#include "app/commands/common/progress_bar.h"
#include "core/edit/report.h"

namespace litelens {
namespace {

struct EditArguments {
  ModelArguments model;
  EditRequest request;
  std::string output;
  bool json = false;
};

Json edit_json(const EditResult& result) {
  const auto gpu_json = [&](const Verdict& verdict) {
    const SubgraphVerdict& graph = verdict.subgraphs[result.subgraph];
    return json_object({{"starts", verdict.runs},
                        {"operators", graph.nodes.size()},
                        {"gpu_operators", graph.delegation ? graph.delegation->gpu_operators : 0},
                        {"headline", graph.headline}});
  };
  const bool verified = result.check.obstacle.empty();
  return json_object(
      {{"source", result.source->source.label()},
       {"output", result.model->source.label()},
       {"bytes", result.model->source.bytes.view.size()},
       {"changes", result.changes},
       {"verified", verified},
       {"largest_difference", verified ? Json(result.check.largest_difference) : Json()},
       {"gpu_before", gpu_json(*result.gpu_before)},
       {"gpu_after", gpu_json(*result.gpu_after)},
       {"warnings", result.warnings}});
}

int run_edit(const EditArguments& arguments, const std::stop_token& stop) {
  const ModelPtr model = arguments.model.open_for(Capability::Rewrite, stop);
  EditRequest request = arguments.request;
  request.subgraph = arguments.model.subgraph_of(*model);
  const EditResult result = [&] {
    ProgressBar bar;
    const auto show = [&](std::uint64_t done, std::uint64_t total) {
      bar.show("Verifying", done, total);
    };
    return edit_model(model, request, arguments.output, {stop, show});
  }();
  for (const std::string& warning : result.warnings) print_note("warning: " + warning);
  if (arguments.json) {
    print_json(edit_json(result));
  } else {
    for (const std::string& line : edit_report(result)) print_result(line + "\n");
  }
  return kExitSuccess;
}

}  // namespace

Command edit_command() {
  const auto arguments = std::make_shared<EditArguments>();
  EditRequest& request = arguments->request;
  return {
      .name = "edit",
      .summary =
          "Write a mended model: cut, with fixed shapes, other ends, or rewritten for the GPU",
      .arguments =
          {
              arguments->model.path_argument(),
              {"-o,--output", &arguments->output, "The model to write", "FILE", true},
              {"--inputs", &request.inputs, "Cut the graph so that it starts at these tensors",
               "T,..."},
              {"--outputs", &request.outputs, "Cut the graph so that it ends at these tensors",
               "T,..."},
              {"--input-shape", &request.input_shapes,
               "Fix an input's shape, and all that follows from it; once per input",
               "[INPUT=]SHAPE"},
              {"--split-outputs", &request.split_outputs,
               "Make the parts of a final CONCATENATION outputs of their own"},
              {"--io",
               &request.io,
               "The type of a quantized model's inputs and outputs",
               "float|int8|uint8",
               false,
               {"float", "int8", "uint8"}},
              {"--for-gpu", &request.for_gpu,
               "Rewrite what the GPU delegate refuses into equals that it takes"},
              {"--json", &arguments->json, "Print JSON"},
              arguments->model.subgraph_argument(),
              arguments->model.entry_argument(),
          },
      .run = [arguments](const std::stop_token& stop) { return run_edit(*arguments, stop); },
      .footer =
          "The edits are made in this order. Both models are then run, and nothing is written "
          "if they differ.",
  };
}

}  // namespace litelens
