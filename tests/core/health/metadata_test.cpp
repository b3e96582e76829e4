#include "tests/core/formats/archive_builder.h"
#include "tests/core/health/health_fixture.h"

namespace litelens::test {
namespace {

// A healthy classifier of three classes, to spoil one part at a time.
struct DescribedModel {
  std::string input =
      R"({process_units: [{options_type: NormalizationOptions, options: {mean: [1], std: [2]}}]})";
  std::string output = R"({associated_files: [{name: "labels.txt", type: TENSOR_AXIS_LABELS}]})";
  std::vector<ZipEntry> files = {{"labels.txt", "a\nb\nc\n"}};
  std::size_t kept_bytes = SIZE_MAX;

  std::vector<std::string> findings() const {
    ModelBuilder builder;
    const int y = builder.tensor("y", Type::Float32, {1, 1, 1, 3});
    builder.op(Op::NEG, {builder.input("x", Type::Float32, {1, 1, 1, 3})}, {y});
    builder.output(y);
    const std::string metadata =
        flatbuffer_from_json("metadata",
                             fmt::format("{{subgraph_metadata: [{{input_tensor_metadata: [{}], "
                                         "output_tensor_metadata: [{}]}}]}}",
                                         input, output))
            .substr(0, kept_bytes);
    builder.metadata("TFLITE_METADATA", bytes_of(metadata));
    return told(check_structure(*model_from_bytes(zip_of(files, builder.bytes()))));
  }
};

TEST(MetadataChecks, AHealthyModelHasNoFinding) {
  EXPECT_THAT(DescribedModel().findings(), testing::IsEmpty());
}

TEST(MetadataChecks, CountsAreHeldToTheGraph) {
  EXPECT_THAT(DescribedModel{.output = "{}, {}"}.findings(),
              only("warning metadata-ports", "It lists 2 outputs, but the graph has 1."));
  EXPECT_THAT((DescribedModel{.files = {{"labels.txt", "background\na\nb\nc"}}}.findings()),
              only("warning label-count", "has 4 labels, but the output is 1×1×1×3"));
}

TEST(MetadataChecks, LabelsOfValuesMayBeAnyNumber) {
  const DescribedModel model{
      .output = R"({associated_files: [{name: "labels.txt", type: TENSOR_VALUE_LABELS}]})",
      .files = {{"labels.txt", "a\nb\nc\nd"}}};
  EXPECT_THAT(model.findings(), testing::IsEmpty());
}

TEST(MetadataChecks, NamedFilesMustBePacked) {
  EXPECT_THAT((DescribedModel{.files = {{"other.txt", "a"}}}.findings()),
              only("warning file-not-packed", "\"labels.txt\" is missing."));
  DescribedModel model;
  model.input.insert(
      model.input.find('[') + 1,
      R"({options_type: BertTokenizerOptions, options: {vocab_file: [{name: "v"}]}},)");
  EXPECT_THAT(model.findings(), only("warning file-not-packed", "\"v\""));
}

TEST(MetadataChecks, NormalizationMustBeThereAndUsable) {
  EXPECT_THAT(DescribedModel{.input = "{}"}.findings(),
              only("note normalization-missing", "no mean"));
  const auto normalized = [](const std::string& options) {
    return DescribedModel{
        .input =
            "{process_units: [{options_type: NormalizationOptions, options: " + options + "}]}"}
        .findings();
  };
  EXPECT_THAT(normalized("{mean: [1, 2, 3], std: [1, 2, 3]}"), testing::IsEmpty());
  EXPECT_THAT(normalized("{mean: [1, 2], std: [1, 2]}"),
              only("warning normalization-invalid", "2 means"));
  EXPECT_THAT(normalized("{mean: [1], std: [0]}"), only("warning normalization-invalid", "is 0"));
}

TEST(MetadataChecks, DamageIsAWarning) {
  EXPECT_THAT(DescribedModel{.kept_bytes = 40}.findings(), only("warning metadata-damaged", ""));
}

}  // namespace
}  // namespace litelens::test
