#include "app/commands/commands.h"

int main(int argc, char** argv) {
  litelens::Command program{.name = "litelens-cli",
                            .summary = "Inspect, check and profile TensorFlow Lite models."};
  litelens::add_inspect_commands(program.subcommands);
  litelens::add_profile_commands(program.subcommands);
  litelens::add_check_commands(program.subcommands);
  return litelens::run_command_line(program, argc, argv);
}
