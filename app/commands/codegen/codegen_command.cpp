#include <algorithm>

#include "app/commands/commands.h"
#include "app/commands/common/model_arguments.h"
#include "core/base/error.h"
#include "core/codegen/codegen.h"

namespace litelens {
namespace {

struct CodegenArguments {
  ModelArguments model;
  std::string target;
  std::string output;
  std::string signature;
};

int run_codegen(const CodegenArguments& arguments, const std::stop_token& stop) {
  const CodeTarget& target = *std::ranges::find(code_targets(), arguments.target, &CodeTarget::id);
  const ModelPtr model = arguments.model.open_for(Capability::Code, stop);
  const int subgraph =
      arguments.signature.empty() ? 0 : subgraph_of_signature(*model, arguments.signature);
  const CodeNotes notes = arguments.output.empty()
                              ? write_code(*model, target, {subgraph}, print_result, {stop})
                              : save_code(*model, target, subgraph, arguments.output, {stop});
  for (const std::string& note : notes) print_note("note: " + note);
  if (!arguments.output.empty()) print_note(fmt::format("Wrote {}.", arguments.output));
  return kExitSuccess;
}

}  // namespace

Command codegen_command() {
  const auto arguments = std::make_shared<CodegenArguments>();
  Command::Argument target{"--target", &arguments->target, "", "TARGET", true};
  for (const CodeTarget& offered : code_targets()) target.choices.emplace_back(offered.id);
  target.help = fmt::format("Where the code is to run: {}", fmt::join(target.choices, ", "));
  return {
      .name = "codegen",
      .summary = "Write code that loads and runs a model, to start from",
      .arguments = {arguments->model.path_argument(),
                    target,
                    {"-o,--output", &arguments->output, "Write this file, not to stdout", "FILE"},
                    {"--signature", &arguments->signature,
                     "The signature to call (default: the main subgraph)", "KEY"},
                    arguments->model.entry_argument()},
      .run = [arguments](const std::stop_token& stop) { return run_codegen(*arguments, stop); }};
}

}  // namespace litelens
