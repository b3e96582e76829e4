#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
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

// Box and Muller's method, since std::normal_distribution differs between standard libraries.
inline double standard_normal(std::mt19937& engine) {
  const auto uniform = [&] { return (static_cast<double>(engine()) + 0.5) * 0x1p-32; };
  const double radius = std::sqrt(-2 * std::log(uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

// Later samples are wider, so the range keeps growing.
inline FloatSamples bell_samples(std::size_t count, std::size_t values, float mean = 0,
                                 float width = 1) {
  std::mt19937 engine(1);
  FloatSamples samples(count, std::vector<float>(values));
  for (std::size_t index = 0; index < count; ++index) {
    const double spread = width * static_cast<double>(index + 1);
    for (float& value : samples[index]) {
      value = static_cast<float>(mean + spread * standard_normal(engine));
    }
  }
  return samples;
}

}  // namespace litelens::test
