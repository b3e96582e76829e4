#include <algorithm>

#include "app/commands/commands.h"
#include "app/commands/common/error_json.h"
#include "app/commands/common/model_arguments.h"
#include "app/commands/common/progress_bar.h"
#include "app/commands/common/run_flags.h"
#include "core/base/text.h"
#include "core/edit/end_types.h"
#include "core/quantize/report.h"

namespace litelens {
namespace {

struct QuantizeArguments {
  ModelArguments model;
  RunFlags run;
  std::string output;
  std::string graph_name;
  std::string scheme = "int8";
  std::string io = "float";
  std::string method = "best";
  std::vector<std::string> keep_float;
  std::string profile;
  bool json = false;
};

QuantizeOptions quantize_options(const QuantizeArguments& arguments, const Model& model) {
  const int subgraph = find_graph(model, arguments.graph_name);
  return {.subgraph = subgraph,
          .scheme = static_cast<Scheme>(std::ranges::find(kSchemeNames, arguments.scheme) -
                                        kSchemeNames.begin()),
          .io = parse_end_type(arguments.io),
          .keep_float = parse_nodes(model.subgraphs[subgraph],
                                    fmt::to_string(fmt::join(arguments.keep_float, ","))),
          .profile = arguments.profile,
          .minmax = arguments.method == "minmax",
          .threads = arguments.run.options.threads,
          .keep_state = arguments.run.options.keep_state};
}

Json quantize_json(const QuantizeResult& result) {
  const Agreement agreement = result.agreement.value_or(Agreement());
  const auto output_json = [](const OutputAgreement& output) {
    const auto cases =
        static_cast<double>(output.meaning.holds_classes ? output.sums.top1_cases : 0);
    Json row = json_object(
        {{"error", error_json(output.whole)},
         {"top1_agreement",
          cases > 0 ? Json(static_cast<double>(output.sums.top1_agreeing) / cases) : Json()}});
    add_output_fields(row, output.meaning, output.sums);
    return row;
  };
  const auto float_json = [](const auto& entry) {
    return json_object({{"cause", float_cause_id(entry.first)}, {"nodes", entry.second}});
  };
  return json_object({{"source", result.source->source.label()},
                      {"output", result.model->source.label()},
                      {"scheme", scheme_name(result.options.scheme)},
                      {"method", method_id(result.method)},
                      {"source_bytes", result.source->source.bytes.view.size()},
                      {"bytes", result.model->source.bytes.view.size()},
                      {"calibration_samples", result.calibration_samples},
                      {"scored_samples", agreement.samples},
                      {"held_back", result.was_held_back},
                      {"outputs", json_array(agreement.outputs, output_json)},
                      {"float_nodes", json_array(result.float_nodes, float_json)},
                      {"float_subgraphs", result.float_subgraphs},
                      {"warnings", result.warnings}});
}

int run_quantize(const QuantizeArguments& arguments, const std::stop_token& stop) {
  const ModelPtr model = arguments.model.open_for(Capability::Rewrite, stop);
  const QuantizeOptions options = quantize_options(arguments, *model);
  const bool has_dataset = arguments.run.dataset.names_a_dataset();
  require_quantizable(*model, options, has_dataset);
  std::optional<Dataset> dataset;
  if (has_dataset) dataset = arguments.run.open_dataset_for(*model, options.subgraph, stop);

  const QuantizeResult result = [&] {
    std::optional<ProgressBar> bar;
    std::string_view shown;
    const auto show = [&](std::string_view stage, std::uint64_t done, std::uint64_t total) {
      if (!bar || std::exchange(shown, stage) != stage) bar.emplace();
      bar->show(stage, done, total);
    };
    return quantize_model(model, dataset ? &*dataset : nullptr, options, arguments.output,
                          {stop, show});
  }();
  for (const std::string& warning : result.warnings) print_note("warning: " + warning);
  if (arguments.json) {
    print_json(quantize_json(result));
  } else {
    for (const std::string& line : quantize_report(result)) print_result(line + "\n");
  }
  return kExitSuccess;
}

}  // namespace

Command quantize_command() {
  const auto arguments = std::make_shared<QuantizeArguments>();
  Command command{
      .name = "quantize",
      .summary = "Write an int8, 16×8, dynamic-range or float16 model from a float one",
      .arguments =
          {
              arguments->model.path_argument(),
              {"-o,--output", &arguments->output, "The model to write", "FILE", true},
              {"--scheme",
               &arguments->scheme,
               "Default: int8. The last two need no dataset",
               "int8|int16x8|dynamic|float16",
               false,
               {kSchemeNames.begin(), kSchemeNames.end()}},
              {"--io",
               &arguments->io,
               "The type of the inputs and outputs (default: float)",
               "float|int8|uint8",
               false,
               {"float", "int8", "uint8"}},
              {"--keep-float", &arguments->keep_float,
               "Leave these in float, by number or operator: 3,7-9,SOFTMAX", "NODES"},
              {"--profile", &arguments->profile, "Take the ranges from a profile of this model",
               "CSV"},
              {"--method",
               &arguments->method,
               "minmax takes plain ranges, as TensorFlow does (default: best)",
               "best|minmax",
               false,
               {"best", "minmax"}},
              {"--graph-name", &arguments->graph_name, "A subgraph's name or a signature key",
               "NAME"},
              {"--json", &arguments->json, "Print JSON"},
              arguments->model.entry_argument(),
          },
      .run = [arguments](const std::stop_token& stop) { return run_quantize(*arguments, stop); },
      .footer = "A fifth of the samples is held back, to measure how well the result agrees.",
  };
  arguments->run.add_to(command);
  return command;
}

}  // namespace litelens
