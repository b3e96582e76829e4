#include <gmock/gmock.h>

#include "core/base/error.h"
#include "core/model/compressed.h"
#include "core/model/tensor_values.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Buffer 1 holds the indices of the one tensor, and buffer 2 its table.
ModelPtr compressed_model(const std::string& tensor, const std::string& indices,
                          const std::string& table, int bits, int version = 1) {
  const std::string entry = flatbuffer_from_json(
      "compression_metadata",
      fmt::format("{{schema_version: {}, subgraphs: [{{lut_tensors: [{{tensor: 0, value_buffer: 2, "
                  "index_bitwidth: {}}}]}}]}}",
                  version, bits));
  const std::vector<std::uint8_t> entry_bytes(entry.begin(), entry.end());
  return model_from_bytes(tflite_from_json(
      fmt::format("{{version: 3, buffers: [{{}}, {{data: [{}]}}, {{data: [{}]}}, {{data: [{}]}}], "
                  "metadata: [{{name: \"COMPRESSION_METADATA\", buffer: 3}}], "
                  "subgraphs: [{{tensors: [{{buffer: 1, {}}}]}}]}}",
                  indices, table, fmt::join(entry_bytes, ","), tensor)));
}

std::vector<double> unpacked_values(const ModelPtr& model) {
  const TensorValues values(model->subgraphs[0], 0);
  std::vector<double> all(values.size());
  values.read(0, all, Reading::Stored);
  return all;
}

std::string unpacking_fault(const ModelPtr& model) {
  return model->subgraphs[0].tensors[0].faults->at(0).message;
}

TEST(Compression, IndicesRunHighBitFirstAcrossBytes) {
  // 001 011 100 000 010, and one spare bit.
  const ModelPtr model = compressed_model("type: INT16, shape: [5]", "0x2e, 0x04",
                                          "10,0, 11,0, 12,0, 0,1, 255,255", 3);
  EXPECT_THAT(unpacked_values(model), ElementsAre(11, 256, -1, 10, 12));
  const Tensor& tensor = model->subgraphs[0].tensors[0];
  EXPECT_EQ(tensor.bytes(), 10);
  EXPECT_EQ(bytes_in_file(*model, tensor).size(), 2);
}

TEST(Compression, EachChannelHasItsOwnTable) {
  const auto along = [](int axis) {
    return unpacked_values(compressed_model(
        fmt::format("type: INT8, shape: [2, 2], quantization: {{scale: [1, 2], zero_point: [0, 0], "
                    "quantized_dimension: {}}}",
                    axis),
        "0x60", "1, 2, 30, 40", 1));  // 0 1 1 0
  };
  EXPECT_THAT(along(0), ElementsAre(1, 2, 40, 30));
  EXPECT_THAT(along(1), ElementsAre(1, 40, 2, 30));
}

TEST(Compression, DamageIsAFaultOfItsTensor) {
  const std::string four = "type: INT8, shape: [4]";
  EXPECT_THAT(unpacking_fault(compressed_model(four, "0xff", "1, 2", 2)),
              HasSubstr("names entry 3 of a table of 2 values"));
  EXPECT_THAT(unpacking_fault(compressed_model(four, "0", "1, 2", 3)),
              HasSubstr("has 1 byte, but its indices need 2"));
  EXPECT_THAT(unpacking_fault(compressed_model(four, "0", "1, 2", 0)), HasSubstr("have 0 bits"));
  EXPECT_THAT(unpacking_fault(compressed_model(four, "0", "", 1)), HasSubstr("table of 0 values"));
}

TEST(Compression, NewerVersionStaysPackedAndSaysSo) {
  const ModelPtr model = compressed_model("type: INT8, shape: [4]", "0", "1, 2", 1, 2);
  EXPECT_THAT(model->warnings, ElementsAre(HasSubstr("Compressed weights stay packed")));
  EXPECT_NE(model->subgraphs[0].tensors[0].blocking_fault(), nullptr);
}

}  // namespace
}  // namespace litelens::test
