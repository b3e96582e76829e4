#include "core/formats/instrument/instrument.h"

#include "core/formats/open_model.h"
#include "core/formats/packed_files.h"
#include "tests/core/formats/archive_builder.h"
#include "tests/core/profile/profile_fixture.h"

namespace litelens::test {
namespace {

using namespace testing;

// y = relu(x + w), with the weight stored by offset after the flatbuffer.
std::string model_with_offset_weight() {
  std::string file = tflite_from_json(R"({
    version: 3, operator_codes: [{builtin_code: ADD}, {builtin_code: RELU}],
    subgraphs: [{tensors: [{name: "x", shape: [1]}, {name: "w", shape: [1], buffer: 1},
                           {name: "out", shape: [1]}, {name: "y", shape: [1]}],
                 inputs: [0], outputs: [3],
                 operators: [{inputs: [0, 1], outputs: [2]}, {opcode_index: 1, inputs: [2], outputs: [3]}]}],
    buffers: [{}, {offset: 2048, size: 4}],
    signature_defs: [{signature_key: "go", outputs: [{name: "out", tensor_index: 3}]}]})");
  file.resize(2048);
  return file + raw_of<float>({42});
}

ModelPtr instrumented(const TempDir& folder, const std::string& bytes) {
  const ModelPtr model = open_model(folder.write("model.tflite", bytes));
  write_instrumented_model(*model, 0, profiled_tensors(model->subgraphs[0]), folder / "new.tflite");
  return open_model(folder / "new.tflite");
}

TEST(Instrument, AddsOutputsAfterTheOldOnesAndKeepsOffsetWeights) {
  const TempDir folder;
  const ModelPtr model = instrumented(folder, model_with_offset_weight());
  EXPECT_THAT(model->subgraphs[0].outputs, ElementsAre(3, 0, 2));
  EXPECT_THAT(model->signatures.at(0).outputs,
              ElementsAre(FieldsAre("out", 3), FieldsAre("x", 0), FieldsAre("out_2", 2)));
  EXPECT_EQ(as_text(model->subgraphs[0].tensors[1].data), raw_of<float>({42}));
  EXPECT_THAT(model->warnings, IsEmpty());
}

TEST(Instrument, KeepsAnAppendedZipWhicheverWayItCounts) {
  for (const bool absolute : {false, true}) {
    const TempDir folder;
    const ModelPtr model =
        instrumented(folder, zip_of({{"a.txt", "first"}, {"labels.txt", "cat\ndog\n"}},
                                    model_with_offset_weight(), absolute));
    const auto files = packed_files(*model);
    ASSERT_EQ(files.size(), 2U);
    EXPECT_EQ(as_text(read_packed_file(files[1]).view), "cat\ndog\n");
    // Our reader forgives offsets that are all off by the same amount; TFLite Support's does not.
    const std::string file = read_file(folder / "new.tflite");
    const std::size_t origin = absolute ? 0 : file.find("PK\3\4");
    const std::size_t directory = file.find("PK\1\2");
    EXPECT_EQ(origin + load<std::uint32_t>(bytes_of(file), file.rfind("PK\5\6") + 16), directory);
    EXPECT_EQ(origin + load<std::uint32_t>(bytes_of(file), directory + 42), file.find("PK\3\4"));
    EXPECT_EQ(as_text(model->subgraphs[0].tensors[1].data), raw_of<float>({42}));
  }
}

TEST(Instrument, NeverOverwritesTheModel) {
  const TempDir folder;
  const auto path = folder.write("model.tflite", model_with_offset_weight());
  EXPECT_THAT(error_of([&] { write_instrumented_model(*open_model(path), 0, {2}, path); }),
              HasSubstr("overwrite"));
  EXPECT_EQ(read_file(path), model_with_offset_weight());
}

}  // namespace
}  // namespace litelens::test
