#include "core/codegen/codegen.h"

#include <gmock/gmock.h>

#include "core/codegen/code_text.h"
#include "core/formats/open_model.h"
#include "tests/support/files.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const CodeTarget& code_target(std::string_view id) {
  return *std::ranges::find(code_targets(), id, &CodeTarget::id);
}

std::string code_for(const Model& model, std::string_view target, const CodeRequest& request = {},
                     CodeNotes* notes = nullptr) {
  std::string code;
  const CodeNotes given = write_code(model, code_target(target), request,
                                     [&](std::string_view piece) { code += piece; });
  if (notes != nullptr) *notes = given;
  return code;
}

// A quantized picture goes through two operators of one kind, and a third.
ModelBuilder picture_model(const std::string& normalization = "mean: [1, 2, 3], std: [127.5]") {
  const std::string scale = "quantization: {scale: [0.25], zero_point: [-3]}";
  ModelBuilder builder;
  int last = builder.input("picture", Type::Int8, {1, 2, 2, 3}, scale);
  for (const Op code : {Op::RELU, Op::RELU, Op::RELU6}) {
    const int next = builder.tensor("result", Type::Int8, {1, 2, 2, 3}, scale);
    builder.op(code, {last}, {next});
    last = next;
  }
  builder.output(last);
  builder.metadata("TFLITE_METADATA",
                   bytes_of(flatbuffer_from_json(
                       "metadata",
                       "{subgraph_metadata: [{input_tensor_metadata: [{process_units: [{"
                       "options_type: NormalizationOptions, options: {" +
                           normalization + "}}]}]}]}")));
  return builder;
}

TEST(Codegen, MicroHasTheExactResolverAndTheWholeModel) {
  const ModelBuilder builder = picture_model();
  const std::string code = code_for(*builder.build(), "micro");
  EXPECT_THAT(code, AllOf(HasSubstr("MicroMutableOpResolver<2> resolver;\n"
                                    "  TF_LITE_ENSURE_STATUS(resolver.AddRelu());\n"
                                    "  TF_LITE_ENSURE_STATUS(resolver.AddRelu6());\n"),
                          HasSubstr("alignas(16) const unsigned char kModel["),
                          HasSubstr("kMean[] = {1.0f, 2.0f, 3.0f}"),
                          HasSubstr("(static_cast<float>(stored[i]) + 3) * 0.25f")));
  const TempDir folder;
  EXPECT_EQ(as_text(open_model(folder.write("model.cc", code))->source.bytes.view),
            builder.bytes());
}

TEST(Codegen, AndroidMapsTheModelAndSizesItsBuffers) {
  EXPECT_THAT(code_for(*picture_model().build(), "android", {.file_stem = "Pictures"}),
              AllOf(HasSubstr("final class Pictures "), HasSubstr("MapMode.READ_ONLY"),
                    HasSubstr("input0 = allocate(12)"), HasSubstr("output0 = allocate(12)"),
                    HasSubstr("std = {127.5f}"), HasSubstr("(stored.get() + 3) * 0.25f")));
  EXPECT_THAT(code_for(*picture_model().build(), "android", {.file_stem = "Interpreter"}),
              Not(HasSubstr("final class Interpreter ")));
}

TEST(Codegen, PythonDescribesEachPort) {
  EXPECT_THAT(code_for(*picture_model().build(), "python"),
              HasSubstr("Port(\"picture\", 0, np.int8, (1, 2, 2, 3),\n"
                        "         scale=0.25, zero_point=-3,\n"
                        "         mean=(1.0, 2.0, 3.0), std=(127.5,)),"));
}

TEST(Codegen, NormalizationThatDoesNotFitIsLeftOutWithANote) {
  for (const char* unfit :
       {"mean: [1, 2], std: [1]", "mean: [1], std: [0]", "mean: [nan], std: [1]"}) {
    CodeNotes notes;
    EXPECT_THAT(code_for(*picture_model(unfit).build(), "micro", {}, &notes),
                Not(HasSubstr("kMean")));
    EXPECT_THAT(notes, ElementsAre(HasSubstr("does not normalize input 0")));
  }
}

TEST(Codegen, OtherSubgraphsAreCalledByTheirSignature) {
  ModelBuilder builder = picture_model();
  builder.begin_subgraph("second");
  builder.output(builder.input("t", Type::Float32, {1}, "shape_signature: [-1]"));
  builder.model_fields(R"(signature_defs: [{signature_key: "decode", subgraph_index: 1,
      inputs: [{name: "x", tensor_index: 0}], outputs: [{name: "y", tensor_index: 0}]}])");
  const ModelPtr model = builder.build();
  const CodeRequest request{subgraph_of_signature(*model, "decode")};
  EXPECT_THAT(code_for(*model, "python", request),
              AllOf(HasSubstr("get_signature_runner(\"decode\")"),
                    HasSubstr("Port(\"y\", 0, np.float32, (-1,))")));
  EXPECT_THAT(code_for(*model, "android", request),
              AllOf(HasSubstr("runSignature"), HasSubstr("getOutputTensorFromSignature")));
  EXPECT_THAT(error_of([&] { code_for(*model, "micro", request); }), HasSubstr("only the main"));
  EXPECT_THAT(error_of([&] { subgraph_of_signature(*model, "x"); }), HasSubstr("It has decode."));
}

TEST(Codegen, ModelThatMicroRefusesGetsTheReasonAndNoFile) {
  ModelBuilder builder;
  builder.op(Op::GELU, {builder.input("x", Type::Float32, {4})},
             {builder.tensor("y", Type::Float32, {4})});
  const TempDir folder;
  EXPECT_THAT(
      error_of([&] { save_code(*builder.build(), code_target("micro"), 0, folder / "m.cc"); }),
      HasSubstr("GELU has no kernel"));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Codegen, LiteralsKeepAnyTextAsText) {
  const std::string_view text(
      "\"\\u000a\n\0"
      "1?\?/é😀\xff",
      20);
  EXPECT_EQ(codegen::cpp_literal(text),
            R"("\042\134u000a\012\0001\077\077/\303\251\360\237\230\200\377")");
  EXPECT_EQ(codegen::java_literal(text),
            "\"\\042\\134u000a\\012\\0001\\077\\077/\\u00e9\\ud83d\\ude00\\udcff\"");
  EXPECT_EQ(codegen::python_literal(text),
            "\"\\x22\\x5cu000a\\x0a\\x001\\x3f\\x3f/\\xe9\\U0001f600\\udcff\"");
}

TEST(Codegen, NamesAppearOnlyInLiterals) {
  const std::string name = "EVIL*/\"\"\"\n@PORTS@@RUN@";
  const ModelPtr model = model_from_bytes(tflite_from_json(
      R"({version: 3, buffers: [{}], description: "EVIL", subgraphs: [{name: "EVIL", inputs: [0], outputs: [0],
          tensors: [{shape: [1], name: "EVIL*/\"\"\"\n@PORTS@@RUN@"}]}]})"));
  for (const auto& [target, literal] : {std::pair("micro", codegen::cpp_literal(name)),
                                        {"android", codegen::java_literal(name)},
                                        {"python", codegen::python_literal(name)}}) {
    std::string code = code_for(*model, target);
    for (int port = 0; port < 2; ++port) code.erase(code.find(literal), literal.size());
    EXPECT_THAT(code, Not(HasSubstr("EVIL"))) << target;
  }
}

TEST(Codegen, IdentifiersAreLettersAndDigits) {
  EXPECT_EQ(codegen::snake_case_name("MobileNet v2; int x"), "mobilenet_v2_int_x_model");
  EXPECT_EQ(codegen::snake_case_name("class"), "class_model");
  EXPECT_EQ(codegen::camel_case_name("3d-model"), "My3dModel");
  EXPECT_EQ(codegen::camel_case_name("模型"), "MyModel");
}

}  // namespace
}  // namespace litelens::test
