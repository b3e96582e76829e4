// What TensorFlow Lite 2.19 cannot record: schemes that it does not run, and our own refusals.
#include <gmock/gmock.h>

#include "core/runtime/executor.h"
#include "tests/support/files.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

std::string scaled(double scale, std::int64_t zero_point = 0) {
  return fmt::format("quantization: {{scale: [{}], zero_point: [{}]}}", scale, zero_point);
}

template <typename Out, typename In>
std::vector<Out> run_on(Executor& executor, const Shape& shape, const std::vector<In>& values) {
  std::ranges::copy(values, executor.input(0).allocate<In>(shape).begin());
  executor.run();
  const auto out = executor.output(0).values<Out>();
  return {out.begin(), out.end()};
}

// The rows (1 2 | 3 4) and (-1 -2 | 7 -8), whose blocks have the scales 1, 1/2 and 2, 1/4.
int blockwise_weights(ModelBuilder& builder, bool with_zero_points) {
  const int scales = builder.constant<std::uint16_t>("scales", Type::Float16, {2, 2},
                                                     {0x3C00, 0x3800, 0x4000, 0x3400});
  const int zero_points =
      with_zero_points ? builder.constant<std::int32_t>("zeros", Type::Int32, {2, 2}, {1, 0, 0, -8})
                       : kNone;
  return builder.constant<std::uint8_t>(
      "weights", Type::Int4, {2, 4}, {0x21, 0x43, 0xEF, 0x87},
      fmt::format("quantization: {{details_type: BlockwiseQuantization, details: "
                  "{{scales: {}, zero_points: {}, block_size: 2}}}}",
                  scales, zero_points));
}

std::vector<float> blockwise_product(bool with_zero_points) {
  ModelBuilder builder;
  const int input = builder.input("x", Type::Float32, {2, 4});
  const int bias = builder.constant<float>("bias", Type::Float32, {2}, {100, 200});
  const int output = builder.tensor("y", Type::Float32, {2, 2});
  builder.op(Op::FULLY_CONNECTED, {input, blockwise_weights(builder, with_zero_points), bias},
             {output}, "FullyConnectedOptions {}");
  builder.output(output);
  Executor executor(compile(builder.build(), 0));
  // Each row spans 255 steps, of 1 and of 1/2, so quantizing it loses nothing.
  return run_on<float, float>(executor, {2, 4}, {-5, 250, 2, 4, 127.5, 0, 1, 0.5});
}

TEST(BlockwiseWeights, EachBlockHasItsOwnScale) {
  EXPECT_THAT(blockwise_product(false),
              Pointwise(FloatNear(1e-3), std::vector<float>{606, -794.5, 230, -54.25}));
}

TEST(BlockwiseWeights, ZeroPointsCount) {
  EXPECT_THAT(blockwise_product(true),
              Pointwise(FloatNear(1e-3), std::vector<float>{361, -782.5, 102.5, -51.25}));
}

TEST(BlockwiseWeights, ServeAsAnEmbeddingTable) {
  ModelBuilder builder;
  const int rows = builder.input("rows", Type::Int32, {2});
  const int output = builder.tensor("y", Type::Float32, {2, 4});
  builder.op(Op::EMBEDDING_LOOKUP, {rows, blockwise_weights(builder, false)}, {output});
  builder.output(output);
  Executor executor(compile(builder.build(), 0));
  EXPECT_THAT((run_on<float, std::int32_t>(executor, {2}, {1, 0})),
              ElementsAre(-2, -4, 1.75, -2, 1, 2, 1.5, 2));
  EXPECT_THAT(error_of([&] { run_on<float, std::int32_t>(executor, {1}, {2}); }),
              HasSubstr("index 2"));
}

TEST(IntegerSvdf, AnInt8StateHasAZeroPointAndSaturates) {
  ModelBuilder builder;
  const int output = builder.tensor("y", Type::Int8, {1, 1}, scaled(2, -10));
  builder.op(Op::SVDF,
             {builder.input("x", Type::Int8, {1, 2}, scaled(1, 1)),
              builder.constant<std::int8_t>("features", Type::Int8, {1, 2}, {2, 4}, scaled(0.5)),
              builder.constant<std::int8_t>("time", Type::Int8, {1, 2}, {-1, 2}, scaled(1)),
              builder.constant<std::int32_t>("bias", Type::Int32, {1}, {6}, scaled(1)),
              builder.tensor("state", Type::Int8, {1, 2}, "is_variable: true, " + scaled(1, 107))},
             {output}, "SVDFOptions {rank: 1, fused_activation_function: RELU}");
  builder.output(output);
  Executor executor(compile(builder.build(), 0));
  const auto step = [&](std::int8_t a, std::int8_t b) {
    return run_on<std::int8_t, std::int8_t>(executor, {1, 2}, {a, b})[0];
  };
  EXPECT_EQ(step(3, 4), (-0 + 2 * 8 + 6) / 2 - 10);
  EXPECT_EQ(step(51, 1), (-8 + 2 * 20 + 6) / 2 - 10);  // The state holds 20 at most, not 50.
  EXPECT_EQ(step(1, 1), (-20 + 2 * 0 + 6) / 2 - 10);
}

TEST(Quantize, ToFourBitsSaturates) {
  ModelBuilder builder;
  const int output = builder.tensor("y", Type::Int4, {5}, scaled(0.5, -2));
  builder.op(Op::QUANTIZE, {builder.input("x", Type::Float32, {5})}, {output});
  builder.output(output);
  Executor executor(compile(builder.build(), 0));
  EXPECT_THAT((run_on<std::int8_t, float>(executor, {5}, {-9, -0.25, 0, 1.25, 9})),
              ElementsAre(-8, -3, -2, 1, 7));
}

std::string error_of_sum(const std::string& input_extra, const std::string& output_extra) {
  ModelBuilder builder;
  const int input = builder.input("x", Type::Int8, {1}, input_extra);
  const int output = builder.tensor("y", Type::Int8, {1}, output_extra);
  builder.op(Op::ADD, {input, input}, {output}, "AddOptions {}");
  builder.output(output);
  return error_of([&] {
    Executor executor(compile(builder.build(), 0));
    run_on<std::int8_t, std::int8_t>(executor, {1}, {1});
  });
}

TEST(QuantizedKernels, ExplainParametersThatMeanNothing) {
  EXPECT_EQ(error_of_sum(scaled(1), scaled(1)), "no error");
  EXPECT_THAT(error_of_sum(scaled(1), scaled(0)),
              AllOf(HasSubstr("ADD"), HasSubstr("output has the scale 0")));
  EXPECT_THAT(error_of_sum(scaled(-1), scaled(1)), HasSubstr("has the scale -1"));
  EXPECT_THAT(error_of_sum(scaled(1, 128), scaled(1)), HasSubstr("128, which int8 cannot hold"));
  EXPECT_THAT(error_of_sum("", scaled(1)), HasSubstr("first input has no scale"));
}

}  // namespace
}  // namespace litelens::test
