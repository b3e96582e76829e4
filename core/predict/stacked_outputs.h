#pragma once

#include <deque>
#include <fstream>

#include "core/base/atomic_file.h"
#include "core/kernels/array.h"

namespace litelens {

// Writes an .npz file in which each array has the samples along a new first axis, in real values.
// They wait in files beside it, not in memory.
class StackedOutputs {
 public:
  // Fails at once where the file cannot be written.
  StackedOutputs(const std::filesystem::path& path, const std::vector<std::string>& names);

  // One for each name. Fails on a shape that differs from the first sample's.
  void add(std::span<const Array> values, const std::string& sample_name);

  void commit(const std::stop_token& stop);

 private:
  struct Stack {
    Stack(std::string name, const std::filesystem::path& beside);

    std::string name;
    AtomicFile draft;  // Never committed.
    std::fstream values;
    Array first;
  };

  std::filesystem::path path_;
  AtomicFile file_;
  std::deque<Stack> stacks_;
  std::int64_t samples_ = 0;
};

}  // namespace litelens
