#include <flatbuffers/flatbuffers.h>
#include <gmock/gmock.h>

#include "core/analysis/inspect/report.h"
#include "core/formats/metadata/metadata.h"
#include "core/formats/open_model.h"
#include "core/formats/packed_files.h"
#include "core/formats/writer/pack_model.h"
#include "core/model/tensor_values.h"
#include "tests/core/formats/archive_builder.h"
#include "tests/core/rewrite/net.h"

namespace litelens::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

ModelPtr repacked(const Draft& draft) { return model_from_bytes(pack_model(draft).bytes); }

// Two outputs, of which the second has labels and comes from the first.
std::string described_model() {
  Net net;
  const Net::Ref first = net.unary(Op::RELU, net.input({1, 3}));
  const Net::Ref second = net.unary(Op::TANH, first);
  net.builder.metadata("TFLITE_METADATA", bytes_of(flatbuffer_from_json("metadata", R"({
    subgraph_metadata: [{input_tensor_metadata: [{name: "in"}], output_tensor_metadata: [{name: "a"},
      {name: "b", associated_files: [{name: "l.txt", type: TENSOR_AXIS_LABELS}]}]}]})")));
  net.builder.metadata("owner", bytes_of("someone"));
  net.builder.metadata("OfflineMemoryAllocation", bytes_of(std::string(12, '\0')));
  net.builder.model_fields(R"(signature_defs: [{signature_key: "serve",
    inputs: [{name: "x", tensor_index: 0}],
    outputs: [{name: "rectified", tensor_index: 1}, {name: "bent", tensor_index: 2}]}])");
  return bytes_of_model(*net.finish({first, second}));
}

TEST(Writer, TheSampleKeepsItsReportAndItsWeights) {
  for (const char* name : {"shapes_f32", "shapes_int8"}) {
    const ModelPtr source =
        open_model(source_path(fmt::format("resources/sample/{}.tflite", name)));
    const ModelPtr copy = repacked(Draft(source));
    const auto graph_part = [](const Model& model) {
      const std::string report = analyzer_report(model);
      return report.substr(0, report.find("Model size")).substr(report.find('\n'));
    };
    EXPECT_EQ(graph_part(*copy), graph_part(*source));
    ASSERT_EQ(copy->buffers.size(), source->buffers.size());
    for (std::size_t buffer = 0; buffer < copy->buffers.size(); ++buffer) {
      EXPECT_EQ(as_text(copy->buffers[buffer]), as_text(source->buffers[buffer]));
      if (copy->buffers[buffer].empty()) continue;
      EXPECT_EQ((copy->buffers[buffer].data() - copy->source.bytes.view.data()) % 16, 0);
    }
  }
}

TEST(Writer, SignaturesMetadataAndPackedFilesFollowTheTensors) {
  for (const bool absolute_offsets : {true, false}) {
    const ModelPtr source = model_from_bytes(
        zip_of({{"l.txt", "x\ny\nz\n", true}}, described_model(), absolute_offsets));
    const EditResult result = edited(source, {.inputs = {"1"}, .outputs = {"bent"}});
    const Model& model = *result.model;
    ASSERT_EQ(model.subgraphs[0].tensors.size(), 2);
    const Signature& signature = model.signatures.at(0);
    EXPECT_EQ(signature.key, "serve");
    ASSERT_EQ(signature.inputs.size() + signature.outputs.size(), 2);
    EXPECT_EQ(signature.inputs.at(0).name, "t1");
    EXPECT_EQ(signature.inputs.at(0).tensor, model.subgraphs[0].inputs.at(0));
    EXPECT_EQ(signature.outputs.at(0).name, "bent");
    EXPECT_EQ(signature.outputs.at(0).tensor, model.subgraphs[0].outputs.at(0));
    EXPECT_THAT(read_labels(model, read_port_metadata(model, 0).outputs.at(0)),
                ElementsAre("x", "y", "z"));
    EXPECT_EQ(as_text(model.metadata_named("owner")), "someone");
    EXPECT_EQ(min_runtime_version(model), "1.14.0");
    EXPECT_TRUE(model.metadata_named("OfflineMemoryAllocation").empty());
    EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("memory plan")));
  }
}

TEST(Writer, WeightsStoredByOffsetStaySo) {
  std::string bytes = tflite_from_json(R"({version: 3, buffers: [{}, {offset: 2048, size: 4}],
    operator_codes: [{}], subgraphs: [{inputs: [0], outputs: [2],
      tensors: [{shape: [1]}, {shape: [1], buffer: 1}, {shape: [1]}],
      operators: [{inputs: [0, 1], outputs: [2]}]}]})");
  bytes.resize(2048);
  Draft draft(model_from_bytes(bytes + little_endian(2.5F)));
  for (int round = 0; round < 2; ++round) {
    const ModelPtr copy = repacked(draft);
    EXPECT_EQ(TensorValues(copy->subgraphs[0], 1).at(0, Reading::Real), 2.5);
    EXPECT_TRUE(bytes_of_model(*copy).ends_with(little_endian(2.5F)));
    draft.graphs[0].change_tensor(0).name = "renamed";
  }
}

TEST(Writer, ChangedOptionsAreWrittenBesideTheOthers) {
  Net net;
  Draft draft(net.finish({net.conv(net.input({1, 4, 4, 2}), 3)}));
  draft.graphs[0].set_option(0, "fused_activation_function", {std::int64_t{3}});
  const ModelPtr copy = repacked(draft);
  const Value& options = copy->subgraphs[0].operators[0].options;
  EXPECT_EQ(options["fused_activation_function"].text(), "RELU6");
  EXPECT_EQ(options["stride_w"].integer(), 1);
  EXPECT_EQ(options["dilation_h_factor"].integer(), 1);
}

TEST(Writer, AFieldNewerThanTheSchemaIsRefused) {
  const auto field = [](int id) { return static_cast<flatbuffers::voffset_t>(4 + 2 * id); };
  flatbuffers::FlatBufferBuilder builder;
  const auto graph_start = builder.StartTable();
  builder.AddElement<std::int32_t>(field(9), 7, 0);
  const auto graphs = builder.CreateVector(
      std::vector{flatbuffers::Offset<flatbuffers::Table>(builder.EndTable(graph_start))});
  const auto model_start = builder.StartTable();
  builder.AddElement<std::uint32_t>(field(0), 3, 0);
  builder.AddOffset(field(2), graphs);
  builder.Finish(flatbuffers::Offset<flatbuffers::Table>(builder.EndTable(model_start)), "TFL3");
  const ModelPtr model = model_from_bytes(
      {reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize()});
  EXPECT_THAT(error_of([&] { edited(model, {}); }),
              AllOf(HasSubstr("field 9 of its SubGraph table"), HasSubstr("later release")));
}

TEST(Writer, ADamagedModelIsRefused) {
  Net net;
  const Net::Ref sum = net.op(Op::ADD, {net.input({4}), net.constant({4}, {1})}, {4});
  const ModelPtr model = net.finish({sum});
  EXPECT_THAT(error_of([&] { edited(model, {}); }), HasSubstr("cannot be rewritten. Tensor 1"));
}

TEST(Writer, TheSourceIsNeverOverwrittenAndAFailureLeavesTheOldFile) {
  const TempDir folder;
  const auto path = folder.write("model.tflite", described_model());
  const ModelPtr model = open_model(path);
  EXPECT_THAT(error_of([&] { edit_model(model, {}, folder.path() / "." / "model.tflite"); }),
              HasSubstr("the model"));
  EXPECT_EQ(read_file(path), described_model());
  const auto earlier = folder.write("out.tflite", "earlier");
  EXPECT_THAT(error_of([&] { edit_model(model, {.outputs = {"nowhere"}}, earlier); }),
              HasSubstr("no tensor 'nowhere'"));
  EXPECT_EQ(read_file(earlier), "earlier");
}

}  // namespace
}  // namespace litelens::test
