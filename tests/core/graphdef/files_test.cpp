#include "core/analysis/inspect/overview.h"
#include "core/formats/packed_files.h"
#include "tests/core/formats/archive_builder.h"
#include "tests/core/graphdef/graph_fixture.h"

namespace litelens::test {
namespace {

std::string mapped_graph(std::int64_t size = 2, const std::string& region = "b") {
  return pb::mapped_constant("a", 1, "a") + pb::mapped_constant("w", size, region);
}

std::string package_of(const std::string& graph, bool with_lengths = true) {
  return pb::package({{"a", pb::raw<float>({9})}, {"b", pb::raw<float>({1, 2})}, {".", graph}},
                     with_lengths);
}

TEST(GraphFiles, ARegionIsReadInPlace) {
  for (const bool with_lengths : {true, false}) {
    const ModelPtr model = open_graph(package_of(mapped_graph(), with_lengths));
    EXPECT_THAT(values_of(model, "a"), ElementsAre(9));
    EXPECT_THAT(values_of(model, "w"), ElementsAre(1, 2));
    EXPECT_EQ(tensor_named(model->subgraphs[0], "w").data.data(),
              model->source.bytes.view.data() + 64);
    EXPECT_THAT(sections_text(overview_sections(make_overview(*model, 0))),
                HasSubstr("8 bytes at byte 64"));
  }
}

TEST(GraphFiles, APackageWithoutTensorsBeginsLikeAGraph) {
  EXPECT_EQ(open_graph(pb::package({{".", pb::dense_graph()}}))->format,
            ModelFormat::MemmappedPackage);
}

TEST(GraphFiles, ADamagedPackageSaysWhatIsWrong) {
  const auto problem = [](const std::string& file) {
    return error_of([&] { values_of(open_graph(file), "w"); });
  };
  EXPECT_THAT(problem(package_of(mapped_graph(3))), HasSubstr("region has 8 bytes"));
  EXPECT_THAT(problem(package_of(mapped_graph(2, "c"))), HasSubstr("memmapped_package://c"));
  EXPECT_THAT(problem(pb::package({{"a", "1234"}})), HasSubstr("without a graph"));
  EXPECT_THAT(problem(pb::package({{"a", "1"}, {"a", "2"}})), HasSubstr("twice"));
  const std::string cut = package_of(mapped_graph()).substr(0, 100);
  EXPECT_THAT(error_of([&] { open_model_bytes(SharedBytes::own(cut), "m.pbmm"); }),
              AllOf(HasSubstr("m.pbmm"), HasSubstr("directory at its end is missing")));
}

TEST(GraphFiles, ACutOffGraphIsRefusedAtTheByteWhereItBreaks) {
  const std::string first = pb::placeholder("x", {1});
  const std::string whole = first + pb::scalar("c", 1);
  for (std::size_t size = first.size() + 1; size < whole.size(); ++size) {
    EXPECT_THAT(error_of([&] { open_graph(whole.substr(0, size)); }),
                AllOf(HasSubstr("graph.pb"), HasSubstr(fmt::format("byte {} of", first.size()))));
  }
}

TEST(GraphFiles, BothFormatsAreFoundInArchives) {
  const std::string graph =
      pb::constant("w", pb::kFloat, {2}, pb::bytes(5, pb::raw<float>({1, 2})));
  for (const std::string& model : {graph, package_of(mapped_graph())}) {
    for (const std::string& file :
         {zip_of({{"renamed", model}}), zip_of({{"m.pb", model, true}}), tar_of("m", model)}) {
      EXPECT_THAT(values_of(open_graph(file), "w"), ElementsAre(1, 2));
    }
    const auto zipped = open_model_bytes(SharedBytes::own(gzip_of(model)), "m.pb.gz");
    EXPECT_THAT(values_of(zipped, "w"), ElementsAre(1, 2));
  }
}

TEST(GraphFiles, AnApkSaysWhetherAndroidCanMapThem) {
  const auto verdict = [](const ZipEntry& asset) {
    return *open_graph(zip_of({{"AndroidManifest.xml", "x"}, asset}))->source.container->android;
  };
  EXPECT_EQ(verdict({"assets/m.pbmm", package_of(mapped_graph())}).mappable, true);
  EXPECT_EQ(verdict({"assets/m.pb", pb::dense_graph(), false, 1}).mappable, false);
  EXPECT_THAT(verdict({"assets/m.pbmm", package_of(mapped_graph()), true}).text,
              HasSubstr("noCompress += \"pbmm\""));
}

TEST(GraphFiles, TheOnlyTfLiteModelBesideGraphsNeedsNoEntry) {
  const std::string both =
      zip_of({{"frozen.pb", pb::dense_graph()}, {"m.tflite", marked_model(1)}});
  EXPECT_EQ(open_graph(both)->source.entry, "m.tflite");
  EXPECT_EQ(open_graph(both, "frozen.pb")->format, ModelFormat::GraphDef);
  EXPECT_THROW(open_model_bytes(SharedBytes::own(both), "z", "", {}, BesideGraphs::OfferAll),
               SeveralModels);
}

TEST(GraphFiles, AMediaPipeGraphInAnAppIsNoModel) {
  const std::string app = zip_of({{"hands.binarypb", pb::node("crop", "CropCalculator", {"in"})},
                                  {"m.pb", pb::dense_graph()}});
  EXPECT_EQ(open_graph(app)->source.entry, "m.pb");
}

}  // namespace
}  // namespace litelens::test
