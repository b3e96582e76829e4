#pragma once

#include <string>
#include <vector>

#include "core/runtime/executor.h"

// What real TensorFlow Lite computed, as tests/fixtures/kernels/generate.py recorded it.
namespace litelens::test {

struct RecordedArray {
  Type type = Type::Float32;
  Shape shape;
  std::string bytes;
  std::vector<std::string> strings;
};

struct RecordedRun {
  std::vector<RecordedArray> inputs;
  std::vector<RecordedArray> outputs;
};

struct KernelCase {
  std::string name;
  std::string model;
  double tolerance = 0;  // For floats, as a share of the expected value or of 1, if that is more.
  std::uint32_t steps = 0;        // For integers.
  std::vector<RecordedRun> runs;  // State carries over from one to the next.
};

// What it made of a spoilt case, as verdicts.py recorded it.
struct RecordedVerdict {
  std::string name;  // "CONV_2D int8: scale input 1"
  std::string builtin;
  std::string xnnpack;
  std::string model;
};

std::vector<RecordedVerdict> read_verdicts();

std::vector<std::string> pack_names();
std::vector<KernelCase> read_pack(const std::string& name);

void feed(Executor& executor, const RecordedRun& run);

// The first way in which our executor differs from the record; empty if there is none.
std::string first_difference(const KernelCase& recorded);

}  // namespace litelens::test
