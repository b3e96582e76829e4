#include "core/model/tensor_values.h"

#include <gmock/gmock.h>

#include <cmath>

#include "core/model/operator_table.h"
#include "tests/support/files.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

using testing::ElementsAre;
using Octets = std::vector<std::uint8_t>;

std::vector<double> all_values(const ModelBuilder& builder, int tensor,
                               Reading reading = Reading::Real) {
  const ModelPtr model = builder.build();
  const TensorValues values(model->subgraphs[0], tensor);
  std::vector<double> out(values.size());
  values.read(0, out, reading);
  for (std::int64_t i = 0; i < values.size(); ++i) EXPECT_EQ(values.at(i, reading), out[i]);
  return out;
}

TEST(TensorValues, SubByteValuesStartInTheLowBits) {
  ModelBuilder b;
  EXPECT_THAT(all_values(b, b.constant("", Type::Int4, {6}, Octets{0x21, 0xF3, 0x78})),
              ElementsAre(1, 2, 3, -1, -8, 7));
  EXPECT_THAT(all_values(b, b.constant("", Type::UInt4, {3}, Octets{0xF1, 0x08})),
              ElementsAre(1, 15, 8));
  EXPECT_THAT(all_values(b, b.constant("", Type::Int2, {5}, Octets{0b11100100, 1})),
              ElementsAre(0, 1, -2, -1, 1));
}

TEST(TensorValues, NarrowFloatsReachTheirLimits) {
  EXPECT_EQ(float8_e4m3fn_to_float(0x7E), 448);
  EXPECT_EQ(float8_e4m3fn_to_float(0x81), -0x1p-9F);
  EXPECT_TRUE(std::isnan(float8_e4m3fn_to_float(0xFF)));
  EXPECT_EQ(float8_e5m2_to_float(0x7B), 57344);
  EXPECT_EQ(bfloat16_to_float(0xC020), -2.5F);
  EXPECT_EQ(float16_to_float(0x7BFF), 65504);
  // Ties go to the even neighbour, which past 65504 is infinity.
  EXPECT_EQ(float_to_float16(2049), 0x6800);
  EXPECT_EQ(float_to_float16(-2051), 0xE802);
  EXPECT_EQ(float_to_float16(0x1.8p-24F), 2);
  EXPECT_EQ(float_to_float16(65519), 0x7BFF);
  EXPECT_EQ(float_to_float16(65520), 0x7C00);
  for (int bits = 0; bits <= 0x7C00; ++bits)
    ASSERT_EQ(float_to_float16(float16_to_float(bits)), bits);
}

TEST(TensorValues, EachChannelHasItsOwnScale) {
  ModelBuilder b;
  const int weights =
      b.constant("", Type::UInt8, {2, 2, 2}, Octets{1, 2, 3, 4, 5, 6, 7, 8},
                 "quantization: {scale: [0.5, 2], zero_point: [1, 0], quantized_dimension: 1}");
  EXPECT_THAT(all_values(b, weights), ElementsAre(0, 0.5, 6, 8, 2, 2.5, 14, 16));
  EXPECT_THAT(all_values(b, weights, Reading::Stored), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8));
}

TEST(TensorValues, BlocksAndAxesTakeScalesFromAnotherTensor) {
  ModelBuilder b;
  b.constant<float>("scales", Type::Float32, {2, 2}, {1, 2, 3, 4});
  b.constant("zero points", Type::Int8, {2, 2}, Octets{0, 0, 0, 2});
  const Octets ones(8, 1);
  EXPECT_THAT(all_values(b, b.constant("", Type::Int8, {2, 4}, ones,
                                       "quantization: {details_type: BlockwiseQuantization, "
                                       "details: {scales: 0, zero_points: 1, block_size: 2}}")),
              ElementsAre(1, 1, 2, 2, 3, 3, -4, -4));
  EXPECT_THAT(
      all_values(b, b.constant("", Type::Int8, {2, 2, 2}, ones,
                               "quantization: {details_type: MultiAxisQuantization, details: "
                               "{scales: 0, zero_points: -1, quantized_dimensions: [0, 2]}}")),
      ElementsAre(1, 2, 1, 2, 3, 4, 3, 4));
}

TEST(TensorValues, BlockSparseTensorReadsDense) {
  ModelBuilder b;
  const int weights = b.constant<float>("", Type::Float32, {2, 4}, {1, 2, 3, 4}, R"(sparsity: {
      traversal_order: [0, 1, 2], block_map: [1], dim_metadata: [{dense_size: 2},
      {format: SPARSE_CSR, array_segments_type: Int32Vector, array_segments: {values: [0, 1, 2]},
       array_indices_type: Uint8Vector, array_indices: {values: [1, 0]}}, {dense_size: 2}]})");
  EXPECT_THAT(all_values(b, weights), ElementsAre(0, 0, 1, 2, 3, 4, 0, 0));
}

TEST(TensorValues, TextIsExactForEveryKind) {
  ModelBuilder b;
  b.constant<std::int64_t>("", Type::Int64, {1}, {9'007'199'254'740'993});
  b.constant<float>("", Type::Complex64, {1}, {0.1F, -2});
  b.constant("", Type::Bool, {1}, Octets{1});
  b.constant("", Type::String, {1}, Octets{1, 0, 0, 0, 12, 0, 0, 0, 14, 0, 0, 0, 'a', 'b'});
  const ModelPtr model = b.build();
  std::vector<std::string> texts(4);
  for (int i = 0; i < 4; ++i)
    texts[i] = TensorValues(model->subgraphs[0], i).text(0, Reading::Real);
  EXPECT_THAT(texts, ElementsAre("9007199254740993", "0.1-2j", "true", "ab"));
}

TEST(TensorValues, ActivationHasNoStoredValues) {
  ModelBuilder b;
  const int input = b.input("image", Type::Float32, {4});
  EXPECT_THAT(error_of([&] { all_values(b, input); }),
              testing::HasSubstr("only when the model runs"));
}

TEST(OperatorTable, NamesReadAsInNetron) {
  EXPECT_EQ(display_name({.code = Op::DEPTHWISE_CONV_2D}), "DepthwiseConv2D");
  EXPECT_EQ(display_name({.code = Op::BATCH_MATMUL}), "BatchMatMul");
  EXPECT_EQ(input_name({.code = Op::CONV_2D}, 1), "filter");
  EXPECT_EQ(input_name({.code = Op::CONCATENATION, .inputs = {0, 1}}, 1), "input 1");
}

}  // namespace
}  // namespace litelens::test
