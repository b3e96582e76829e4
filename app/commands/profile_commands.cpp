#include <algorithm>

#include "app/commands/commands.h"
#include "app/commands/inspect_json.h"
#include "app/commands/profile_command.h"
#include "app/commands/profile_dataset_flags.h"
#include "app/commands/profile_progress_bar.h"
#include "core/base/text.h"
#include "core/dataset/serialize.h"
#include "core/kernels/registry.h"

namespace litelens {
namespace {

struct SerializeFlags {
  GraphArguments graph;
  DatasetFlags dataset;
  std::string output;
};

int run_serialize(SerializeFlags& flags, const std::stop_token& stop) {
  const ModelPtr model = flags.graph.open(stop);
  const Dataset dataset =
      open_dataset(flags.dataset, input_specs(*model, flags.graph.subgraph_of(*model)), stop);
  std::vector<std::filesystem::path> folders;
  {
    ProgressBar bar;
    const auto show = [&](std::uint64_t done, std::uint64_t total) {
      bar.show("Writing", done, total);
    };
    folders = serialize_dataset(dataset, flags.output, {stop, show});
  }
  print_note(fmt::format("Wrote {} as raw files to", counted(dataset.size(), "sample")));
  for (const auto& folder : folders) print_result(printable(folder.string()) + "\n");
  return kExitSuccess;
}

Command serialize_command() {
  const auto flags = std::make_shared<SerializeFlags>();
  Command command{
      .name = "serialize",
      .summary = "Write a dataset as the raw files that a model's inputs take.",
      .run = [flags](const std::stop_token& stop) { return run_serialize(*flags, stop); },
      .footer = "Prints the folder of each input, in the order of the graph's inputs."};
  flags->graph.add_to(command);
  command.arguments.push_back(
      {"-o,--output", &flags->output, "A new or empty folder", "DIR", true});
  add_dataset_arguments(command, flags->dataset);
  return command;
}

struct RunnableOperator {
  std::string name;
  bool custom = false;
  bool plain = false;
  bool quantized = false;
};

std::vector<RunnableOperator> runnable_operators() {
  std::vector<RunnableOperator> operators;
  for (const auto& [key, entries] : Registry::instance().entries()) {
    RunnableOperator op{.custom = key.starts_with(Registry::kCustomPrefix)};
    op.name = key.substr(op.custom ? Registry::kCustomPrefix.size() : 0);
    for (const KernelEntry& entry : entries) {
      op.plain = op.plain || entry.domain != Domain::Quantized;
      op.quantized = op.quantized || entry.domain != Domain::Plain;
    }
    operators.push_back(std::move(op));
  }
  return operators;
}

void print_operator_lines(const std::vector<RunnableOperator>& operators) {
  for (const RunnableOperator& op : operators) {
    print_result(fmt::format("{:<36} {:<8} {}{}{}\n", op.name, op.custom ? "custom" : "builtin",
                             op.plain ? "plain" : "", op.plain && op.quantized ? ", " : "",
                             op.quantized ? "quantized" : ""));
  }
}

void print_operator_json(const std::vector<RunnableOperator>& operators) {
  JsonWriter json;
  json.object().key("operators").array();
  for (const RunnableOperator& op : operators) {
    json.object().field("name", op.name).field("custom", op.custom);
    json.field("plain", op.plain).field("quantized", op.quantized).end();
  }
  json.end().end();
}

Command operators_command() {
  const auto json = std::make_shared<bool>(false);
  return {
      .name = "operators",
      .summary = "List the operators that can be run.",
      .arguments = {{"--json", json.get(), "Print JSON"}},
      .run =
          [json](const std::stop_token&) {
            (*json ? print_operator_json : print_operator_lines)(runnable_operators());
            return kExitSuccess;
          },
      .footer =
          "plain: on tensors without a scale, such as floats. quantized: on integers with one."};
}

}  // namespace

void add_profile_commands(std::vector<Command>& commands) {
  commands.push_back(profile_command());
  commands.push_back(serialize_command());
  commands.push_back(operators_command());
}

}  // namespace litelens
