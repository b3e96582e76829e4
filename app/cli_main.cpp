#include "app/commands/commands.h"

int main(int argc, char** argv) {
  using namespace litelens;
  const Command program{
      .name = "litelens-cli",
      .summary = "Inspect, check, run and profile TensorFlow Lite models.",
      .subcommands = {
          info_command(),          analyze_command(),      tensors_command(), nodes_command(),
          values_command(),        stats_command(),        export_command(),  models_command(),
          files_command(),         run_command(),          profile_command(), serialize_command(),
          operators_command(),     explain_command(),      check_command(),   compare_command(),
          quantize_command(),      edit_command(),         arena_command(),   codegen_command(),
          save_analysis_command(), show_analysis_command()}};
  return run_command_line(program, argc, argv);
}
