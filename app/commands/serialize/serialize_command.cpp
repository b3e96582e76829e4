#include "app/commands/commands.h"
#include "app/commands/common/dataset_flags.h"
#include "app/commands/common/graph_arguments.h"
#include "app/commands/common/progress_bar.h"
#include "core/base/text.h"
#include "core/dataset/serialize.h"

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
  std::vector<std::string> skipped;
  {
    ProgressBar bar;
    const auto show = [&](std::uint64_t done, std::uint64_t total) {
      bar.show("Writing", done, total);
    };
    folders = serialize_dataset(dataset, flags.output, {stop, show}, &skipped);
  }
  if (!skipped.empty()) print_note("warning: " + skipped_samples_warning(skipped));
  print_note(
      fmt::format("Wrote {} as raw files to", counted(dataset.size() - skipped.size(), "sample")));
  for (const auto& folder : folders) print_result(printable(folder.string()) + "\n");
  return kExitSuccess;
}

}  // namespace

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

}  // namespace litelens
