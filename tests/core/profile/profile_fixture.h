#pragma once

#include <gmock/gmock.h>

#include <random>

#include "core/profile/profiler.h"
#include "tests/core/dataset/sample_builder.h"
#include "tests/support/files.h"
#include "tests/support/model_builder.h"

namespace litelens::test {

// Tensor 0 is an input of any length, and tensor 1 is its RELU.
inline ModelPtr relu_model() {
  ModelBuilder builder;
  const int x = builder.input("x", Type::Float32, {1}, "shape_signature: [-1]");
  const int y = builder.tensor("=relu", Type::Float32, {1}, "shape_signature: [-1]");
  builder.op(Op::RELU, {x}, {y});
  builder.output(y);
  return builder.build();
}

// A model with one input, and a folder of raw samples for it.
struct ProfileCase {
  template <typename T>
  ProfileCase(ModelPtr built, const std::vector<std::vector<T>>& samples)
      : model(std::move(built)) {
    for (std::size_t index = 0; index < samples.size(); ++index) {
      folder.write(fmt::format("{:03}.bin", index), raw_of(samples[index]));
    }
    dataset.emplace(dataset_at(input_specs(*model, 0)[0], {folder.path()}));
  }

  Profile run(const ProfileOptions& options = {}, const ProfileListener& listener = {}) const {
    return run_profile(model, *dataset, options, listener);
  }

  TempDir folder;
  ModelPtr model;
  std::optional<Dataset> dataset;
};

using FloatSamples = std::vector<std::vector<float>>;

// Later samples are wider, so the range keeps growing.
inline FloatSamples bell_samples(std::size_t count, std::size_t values, float mean = 0,
                                 float width = 1) {
  std::mt19937 engine(1);
  FloatSamples samples(count, std::vector<float>(values));
  for (std::size_t index = 0; index < count; ++index) {
    std::normal_distribution<float> bell(mean, width * static_cast<float>(index + 1));
    for (float& value : samples[index]) value = bell(engine);
  }
  return samples;
}

}  // namespace litelens::test
