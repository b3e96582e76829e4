#include "core/analysis/inspect/report.h"

#include <gmock/gmock.h>

#include <random>

#include "core/analysis/inspect/buffer_size.h"
#include "core/analysis/inspect/overview.h"
#include "core/analysis/inspect/tensor_table.h"
#include "tests/support/files.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

ModelBuilder reshape_model() {
  ModelBuilder builder;
  const int x =
      builder.input("=x\x1b", Type::Int8, {1, 6},
                    "shape_signature: [-1, 6], quantization: {scale: [0.5], zero_point: [-3]}");
  const int shape = builder.constant<std::int32_t>("shape", Type::Int32, {2}, {2, 3});
  const int y = builder.tensor("y", Type::Int8, {2, 3});
  builder.constant<std::int8_t>("w", Type::Int8, {6}, {65, -1, 10, 0, 5, 6});
  builder.constant<float>("w", Type::Float32, {2}, {0, 0});
  builder.op(Op::RESHAPE, {x, shape, kNone}, {y}, "", 2);
  builder.output(y);
  builder.model_fields(R"(signature_defs: [{signature_key: "run", inputs: [{name: "in"}],
                                            outputs: [{name: "out", tensor_index: 2}]}])");
  return builder;
}

TEST(Report, HasTheAnalyzersLinesWithTrueValues) {
  EXPECT_THAT(
      analyzer_report(*reshape_model().build()),
      AllOf(
          HasSubstr("Subgraph#0 main(T#0) -> [T#2]\n"
                    "  Op#0 RESHAPE(T#0, T#1[2, 3], T#-1) -> [T#2]\n\n"
                    "Tensors of Subgraph#0\n"
                    "  T#0(=x.) shape_signature:[-1, 6], type:INT8\n"),
          HasSubstr("type:INT8 RO 6 bytes, buffer: 2, data:[65, -1, 10, 0, 5, ...]\n"),
          HasSubstr("Signature#0 key: 'run'\n- Subgraph: Subgraph#0\n- Inputs: \n    'in' : T#0\n"),
          HasSubstr("  Total data buffer size:         22 bytes ("),
          HasSubstr("    (Zero value buffers):          8 bytes (")));
}

TEST(Report, BuffersStoredByOffsetCountAsDataOnce) {
  std::string file = tflite_from_json(R"({version: 3,
    subgraphs: [{tensors: [{shape: [1], type: INT32, buffer: 1}]}],
    buffers: [{}, {offset: 1000, size: 4}, {offset: 1000, size: 4}]})");
  file.resize(1004);
  file[1000] = 7;
  EXPECT_THAT(analyzer_report(*model_from_bytes(file)),
              AllOf(HasSubstr("  T#0shape:[1], type:INT32 RO 4 bytes, buffer: 1, data:[7]\n"),
                    HasSubstr("Total data buffer size:          4 bytes (00.40 %)")));
}

TEST(Report, NotesFollowTheirOperator) {
  const ReportNotes notes{[](int, int op) { return fmt::format("op {}\n", op); },
                          [](int) { return "graph\n"; }, [] { return "model\n"; }};
  EXPECT_THAT(analyzer_report(*reshape_model().build(), notes),
              AllOf(HasSubstr("-> [T#2]\nop 0\ngraph\n\nTensors"), HasSubstr("\nmodel\n-----")));
}

TEST(Overview, SaysWhatAnAppMustSupply) {
  const ModelPtr model = reshape_model().build();
  EXPECT_THAT(sections_text(overview_sections(make_overview(*model, 0))),
              AllOf(HasSubstr("Signature name   in\n"), HasSubstr("?×6"),
                    HasSubstr("real = 0.5 × (stored + 3)"),
                    HasSubstr("6 values × 1 byte = 6 bytes (a placeholder"),
                    HasSubstr("RESHAPE  1 × version 2"), HasSubstr("=x\\x1b")));
}

TEST(Overview, ABadTensorIsShownAndTheRestStillIs) {
  ModelBuilder builder = reshape_model();
  builder.constant<float>("short", Type::Float32, {4}, {1});
  const ModelPtr model = builder.build();
  EXPECT_THAT(make_overview(*model, 0).faults, ElementsAre(StartsWith("tensor T5 (short): ")));
  EXPECT_THAT(analyzer_report(*model), HasSubstr("data:[1]\n    FAULT: "));
}

TEST(Overview, AMutatedModelGivesTextWithoutControlCharacters) {
  const std::string file = reshape_model().bytes();
  std::mt19937 random(3);
  int shown = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string mutated = file;
    for (int i = 0; i < 2; ++i) mutated[random() % file.size()] = static_cast<char>(random());
    ModelPtr model;
    if (error_of([&] { model = model_from_bytes(mutated); }) != "no error") continue;
    std::string text =
        analyzer_report(*model) + sections_text(overview_sections(make_overview(*model, 0)));
    write_tensor_table_csv(model->subgraphs[0], [&](std::string_view piece) { text += piece; });
    ASSERT_TRUE(std::ranges::none_of(text, [](unsigned char c) { return c < ' ' && c != '\n'; }))
        << text;
    ++shown;
  }
  EXPECT_GT(shown, 300);
}

TEST(TensorTable, CsvKeepsNamesAsText) {
  std::string csv;
  write_tensor_table_csv(reshape_model().build()->subgraphs[0],
                         [&](std::string_view piece) { csv += piece; });
  EXPECT_THAT(csv, HasSubstr("\n0,'=x\\x1b,input,int8,[1 6],[-1 6],6,per-tensor,0.5,-3,,,,,\n"));
}

TEST(TensorTable, ATensorIsFoundByIndexOrByAUniqueName) {
  const ModelPtr model = reshape_model().build();
  const Subgraph& graph = model->subgraphs[0];
  EXPECT_EQ(find_tensor(graph, "4"), 4);
  EXPECT_EQ(find_tensor(graph, "shape"), 1);
  EXPECT_THAT(error_of([&] { find_tensor(graph, "w"); }), HasSubstr("3, 4"));
  EXPECT_THAT(error_of([&] { find_tensor(graph, "SHA"); }), HasSubstr("1  shape"));
  EXPECT_THAT(error_of([&] { find_tensor(graph, "99999999999"); }), HasSubstr("has 5 tensors"));
}

TEST(BufferSize, EachUsualMistakeIsNamed) {
  const auto likeliest = [](std::uint64_t bytes) {
    return explain_buffer_size(Type::Float32, {1, 240, 240, 3}, bytes).at(0);
  };
  EXPECT_THAT(explain_buffer_size(Type::Float32, {1, 240, 240, 3}, 691'200), IsEmpty());
  EXPECT_THAT(likeliest(172'800), AllOf(StartsWith("Element type"), HasSubstr("uint8")));
  EXPECT_THAT(likeliest(921'600), AllOf(StartsWith("Channel count"), HasSubstr("RGBA")));
  EXPECT_THAT(likeliest(691'200 * 5), AllOf(StartsWith("Batch"), HasSubstr("5 samples")));
  EXPECT_THAT(likeliest(602'112), AllOf(StartsWith("Image size:"), HasSubstr("224×224")));
  EXPECT_THAT(likeliest(57'600), AllOf(HasSubstr("element type"), HasSubstr("grayscale")));
  EXPECT_THAT(likeliest(691'328), AllOf(HasSubstr("128 bytes too many"), Not(HasSubstr("Batch"))));
  EXPECT_TRUE(is_buffer_size_explained(Type::Float32, {1, 240, 240, 3}, 172'800));
  EXPECT_FALSE(is_buffer_size_explained(Type::Float32, {1, 240, 240, 3}, 691'328));
  EXPECT_THAT(explain_buffer_size(Type::Float32, {-1, 10}, 120).at(0), HasSubstr("multiply to 3"));
}

}  // namespace
}  // namespace litelens::test
