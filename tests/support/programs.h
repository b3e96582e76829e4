#pragma once

#include <string>
#include <vector>

namespace litelens::test {

struct ProgramResult {
  int exit_code = 0;  // 128 + the number of a fatal signal.
  std::string out;
  std::string err;
};

// Runs one of the built programs to its end, with the `closed` descriptors closed.
ProgramResult run_program(const std::string& name, const std::vector<std::string>& arguments,
                          const std::vector<int>& closed = {});

}  // namespace litelens::test
