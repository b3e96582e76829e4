#pragma once

#include <gmock/gmock.h>

#include "core/analysis/health/health.h"
#include "tests/support/model_builder.h"

namespace litelens::test {

inline std::string scaled(const std::vector<double>& scales, int zero_point = 0, int axis = 0) {
  return fmt::format("quantization: {{scale: [{}], zero_point: [{}], quantized_dimension: {}}}",
                     fmt::join(scales, ","), fmt::join(std::vector(scales.size(), zero_point), ","),
                     axis);
}

// "warning id: detail" for each occurrence, but the note on the runtime's version.
inline std::vector<std::string> told(const Findings& findings) {
  std::vector<std::string> lines;
  for (const Finding& finding : findings) {
    EXPECT_FALSE(finding.advice.empty());
    if (finding.id == "min-runtime") continue;
    for (const Occurrence& occurrence : finding.occurrences) {
      lines.push_back(
          fmt::format("{} {}: {}", severity_name(finding.severity), finding.id, occurrence.detail));
    }
  }
  return lines;
}

inline auto only(const std::string& lead, const std::string& detail) {
  return testing::ElementsAre(
      testing::AllOf(testing::StartsWith(lead), testing::HasSubstr(detail)));
}

// A healthy int8 layer of two channels, to spoil one part at a time.
struct IntegerLayer {
  std::string input = scaled({0.5});
  std::string weights = scaled({0.25, 0.125});
  std::string bias = scaled({0.125, 0.0625});
  std::string output = scaled({0.75});
  std::vector<std::int8_t> weight_values = {127, -90, 30, 5, -127, 60, 7, 80};
  std::vector<std::int32_t> bias_values = {100, -2'000'000'000};

  ModelPtr build() const {
    ModelBuilder builder;
    builder.op(Op::FULLY_CONNECTED,
               {builder.input("x", Type::Int8, {1, 4}, input),
                builder.constant("w", Type::Int8, {2, 4}, weight_values, weights),
                builder.constant("b", Type::Int32, {2}, bias_values, bias)},
               {builder.tensor("y", Type::Int8, {1, 2}, output)});
    return builder.build();
  }

  std::vector<std::string> findings() const {
    const ModelPtr model = build();
    Findings all = check_structure(*model);
    merge_findings(all, check_weights(*model));
    return told(all);
  }
};

}  // namespace litelens::test
