#include "app/commands/commands.h"

int main(int argc, char** argv) {
  litelens::Command program = litelens::profile_command();
  program.name = "tflite-profiler";
  return litelens::run_command_line(program, argc, argv);
}
