#include "core/formats/tflite/reader.h"

#include <gmock/gmock.h>

#include "core/model/tensor_values.h"
#include "tests/support/files.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

ModelPtr model_with_tensor(const std::string& fields) {
  return model_from_bytes(
      tflite_from_json("{version: 3, buffers: [{data: [9]}, {data: [1, 2, 3, 4]}], "
                       "subgraphs: [{tensors: [{" +
                       fields + "}]}]}"));
}

// Its data does not outlive the call.
Tensor tensor_from(const std::string& fields) {
  return model_with_tensor(fields)->subgraphs[0].tensors[0];
}

std::string fault_in(const std::string& fields) {
  const Tensor tensor = tensor_from(fields);
  return tensor.faults.empty() ? "no fault" : tensor.faults->front().message;
}

TEST(Reader, OperatorIsTheLargerOfItsTwoCodes) {
  const ModelPtr model = model_from_bytes(tflite_from_json(R"({version: 3,
      operator_codes: [{deprecated_builtin_code: 3}, {deprecated_builtin_code: 127, builtin_code: 150},
                       {deprecated_builtin_code: 127, builtin_code: 900}],
      subgraphs: [{operators: [{opcode_index: 0}, {opcode_index: 1}, {opcode_index: 2}, {opcode_index: 3}]}]})"));
  const auto& ops = model->subgraphs[0].operators;
  EXPECT_EQ(ops[0].name, "CONV_2D");
  EXPECT_EQ(ops[1].name, "GELU");
  EXPECT_THAT(ops[2].faults->at(0).message, HasSubstr("900 is newer"));
  EXPECT_THAT(ops[3].faults->at(0).message, HasSubstr("operator code 3"));
}

TEST(Reader, OneBadTensorIsAFaultNotAFailure) {
  EXPECT_THAT(fault_in("shape: [2], buffer: 1"),
              HasSubstr("has 4 bytes, but 2 values of float32 need 8"));
  EXPECT_THAT(fault_in("shape: [1], buffer: 7"), HasSubstr("names buffer 7"));
  EXPECT_THAT(fault_in("type: 99"), HasSubstr("number 99"));
  EXPECT_THAT(fault_in("shape: [2000000000, 2000000000, 2000000000]"),
              HasSubstr("holds more than"));
  EXPECT_THAT(fault_in("type: STRING, shape: [3], buffer: 1"), HasSubstr("3 strings"));
  EXPECT_THAT(
      fault_in("shape: [4], buffer: 1, sparsity: {traversal_order: [1], dim_metadata: [{}]}"),
      HasSubstr("traversal order"));
  EXPECT_THAT(fault_in("type: INT8, shape: [2, 2], buffer: 1, quantization: {scale: [1, 2, 3], "
                       "zero_point: [0, 0, 0]}"),
              HasSubstr("3 scales do not fit"));
  EXPECT_THAT(fault_in("type: INT8, shape: [2, 2], buffer: 1, quantization: {details_type: "
                       "BlockwiseQuantization, details: {scales: 5, block_size: 2}}"),
              HasSubstr("tensor 5 does not hold"));
}

TEST(Reader, SpareBytesAfterTheValuesAreIgnored) {
  const ModelPtr model = model_with_tensor("type: INT8, shape: [3], buffer: 1");
  const Tensor& tensor = model->subgraphs[0].tensors[0];
  EXPECT_THAT(tensor.faults, testing::IsEmpty());
  EXPECT_EQ(as_text(tensor.data), "\1\2\3");
}

TEST(Reader, BytesInBufferZeroAreIgnored) {
  EXPECT_FALSE(tensor_from("type: INT8, shape: [1], buffer: 0").is_constant());
}

TEST(Reader, RecordedRangeIsNotQuantization) {
  EXPECT_FALSE(tensor_from("type: UINT8, quantization: {min: [0], max: [6]}").is_quantized());
}

TEST(Reader, WrongAxisOnABiasIsReadAsZero) {
  const Tensor bias = tensor_from(
      "type: INT16, shape: [2], buffer: 1, quantization: {scale: [1, 2], zero_point: [0, 0], "
      "quantized_dimension: 3}");
  EXPECT_EQ(bias.quantization->kind, Quantization::Kind::PerAxis);
  EXPECT_EQ(bias.quantization->axis, 0);
  EXPECT_EQ(bias.faults->at(0).kind, Fault::Kind::WrongQuantizedAxis);
  EXPECT_EQ(bias.blocking_fault(), nullptr);
}

TEST(Reader, OffsetBuffersCountFromTheStartOfTheModel) {
  std::string bytes = tflite_from_json(
      R"({version: 3, buffers: [{}, {offset: 1001, size: 2}, {offset: 1002, size: 2}],
      subgraphs: [{tensors: [{type: UINT8, shape: [2], buffer: 1}, {type: UINT8, shape: [2], buffer: 2}]}]})");
  bytes.resize(1001);
  const ModelPtr model = model_from_bytes(bytes + "ab");
  EXPECT_EQ(as_text(model->subgraphs[0].tensors[0].data), "ab");
  EXPECT_THAT(model->subgraphs[0].tensors[1].faults->at(0).message, HasSubstr("cut short"));
}

TEST(Reader, ExternalBuffersComeOnlyFromTheModelsFolder) {
  const TempDir folder;
  folder.write("secret", "secret");
  folder.write("model/weights.bin", "..ab");
  const auto path = folder.write("model/m.tflite", tflite_from_json(R"({version: 3,
      external_buffer_groups: [{name: "weights.bin"}, {name: "../secret"}],
      external_buffers: [{id: 7, group: 0, offset: 2, length: 2}, {id: 8, group: 1, length: 2}],
      subgraphs: [{tensors: [{type: UINT8, shape: [2], external_buffer: 7}, {type: UINT8, shape: [2], external_buffer: 8}]}]})"));
  const ModelPtr model = read_tflite({path, "", SharedBytes::map(path)});
  EXPECT_EQ(TensorValues(model->subgraphs[0], 0).at(1, Reading::Real), 'b');
  EXPECT_THAT(model->subgraphs[0].tensors[1].faults->at(0).message, HasSubstr("not found"));
}

TEST(Reader, WeightsBehindDequantizeAreNoActivations) {
  ModelBuilder b;
  const int x = b.input("x", Type::Float32, {1});
  const int half = b.constant<std::uint16_t>("half", Type::Float16, {1}, {0x3C00});
  const int weights = b.tensor("weights", Type::Float32, {1});
  const int y = b.tensor("y", Type::Float32, {1});
  b.op(Op::DEQUANTIZE, {half}, {weights});
  b.op(Op::ADD, {x, weights}, {y});
  const ModelPtr model = b.build();
  const Subgraph& graph = model->subgraphs[0];
  EXPECT_FALSE(graph.tensors[weights].is_activation);
  EXPECT_TRUE(graph.tensors[y].is_activation);
  EXPECT_EQ(underlying_constant(graph, weights), half);
  EXPECT_THAT(graph.tensors[weights].consumers, ElementsAre(1));
}

TEST(Reader, CutOffFileIsNamed) {
  const std::string whole = read_file(source_path("resources/sample/shapes_f32.tflite"));
  EXPECT_THAT(error_of([&] { model_from_bytes(whole.substr(0, whole.size() / 2)); }),
              AllOf(HasSubstr("test.tflite"), HasSubstr("cut off")));
}

}  // namespace
}  // namespace litelens::test
