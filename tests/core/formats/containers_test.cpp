#include <gmock/gmock.h>

#include <random>

#include "core/base/limits.h"
#include "core/formats/open_model.h"
#include "core/formats/packed_files.h"
#include "core/model/tensor_values.h"
#include "tests/core/formats/archive_builder.h"
#include "tests/support/files.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

ModelPtr opened(const std::string& bytes, const std::string& entry = "") {
  return open_model_bytes(SharedBytes::own(bytes), "some.file", entry);
}

double marker_of(const ModelPtr& model) {
  return TensorValues(model->subgraphs[0], 0).at(0, Reading::Real);
}

std::string refusal_of(const std::string& bytes, const std::string& entry = "") {
  return error_of([&] { opened(bytes, entry); });
}

std::string apk_with(const ZipEntry& asset) {
  return zip_of({{"AndroidManifest.xml", "x"}, asset});
}

TEST(Containers, AModelIsFoundByItsBytesInEveryPackaging) {
  for (const std::string& file : every_packaging(marked_model(7)))
    EXPECT_EQ(marker_of(opened(file)), 7);
}

TEST(Containers, AModelWithoutIdentifierOpensWithAWarning) {
  const ModelPtr model = opened(marked_model(1).replace(4, 4, 4, '\0'));
  EXPECT_THAT(model->warnings, ElementsAre(HasSubstr("TFL3")));
}

TEST(Containers, SeveralModelsAreListedAndChosenByName) {
  const std::string bundle = zip_of({{"a.tflite", marked_model(1)},
                                     {"hands.task", zip_of({{"b.tflite", marked_model(2)}})},
                                     {"a.tflite", marked_model(3)}});
  EXPECT_THROW(opened(bundle), SeveralModels);
  EXPECT_THAT(refusal_of(bundle), AllOf(HasSubstr("--entry"), HasSubstr("hands.task/b.tflite")));
  EXPECT_EQ(marker_of(opened(bundle, "a.tflite")), 1);
  EXPECT_EQ(marker_of(opened(bundle, "b.tflite")), 2);
  EXPECT_EQ(marker_of(opened(bundle, "a.tflite#2")), 3);
  EXPECT_THAT(refusal_of(bundle, "c"), AllOf(HasSubstr("no model named c"), HasSubstr("a.tflite")));
}

TEST(Containers, AStoredEntryIsMappedInPlace) {
  const TempDir folder;
  const std::string inner = zip_of({{"m", marked_model(1)}});
  const ModelPtr model = open_model(folder.write("x.zip", zip_of({{"inner", inner}})));
  EXPECT_NE(model->source.bytes.file, nullptr);
  EXPECT_EQ(model->source.bytes.memory, nullptr);
}

TEST(Containers, AnApkSaysWhetherAndroidCanMapTheModel) {
  const auto verdict = [](const std::string& file) {
    return *opened(file)->source.container->android;
  };
  const std::string model = marked_model(1);
  EXPECT_EQ(verdict(apk_with({"assets/m.tflite", model})).mappable, true);
  const auto compressed = verdict(apk_with({"assets/m.task", zip_of({{"m", model}}), true}));
  EXPECT_EQ(compressed.mappable, false);
  EXPECT_THAT(compressed.text, HasSubstr("noCompress += \"task\""));
  const auto misaligned = verdict(apk_with({"assets/m.tflite", model, false, 1}));
  EXPECT_EQ(misaligned.mappable, false);
  EXPECT_THAT(misaligned.text, HasSubstr("zipalign"));
  EXPECT_EQ(verdict(zip_of({{"BundleConfig.pb", ""}, {"base/assets/m", model, true}})).mappable,
            std::nullopt);
}

TEST(Containers, ExternalWeightsComeFromTheSameContainer) {
  ModelBuilder builder;
  builder.output(builder.tensor("w", Type::Float32, {1}, "external_buffer: 5"));
  builder.model_fields(R"(external_buffer_groups: [{name: "w.bin"}],
                          external_buffers: [{id: 5, group: 0, offset: 4, length: 4}])");
  const std::string weights = little_endian(1.F) + little_endian(9.F);
  EXPECT_EQ(marker_of(opened(zip_of({{"d/m", builder.bytes()}, {"d/w.bin", weights, true}}))), 9);
  EXPECT_EQ(marker_of(opened(litertlm_of({{"data_type: TFLiteWeights", weights},
                                          {"data_type: TFLiteModel", builder.bytes()}}))),
            9);
}

TEST(Containers, CArraysMayHaveCommentsAndOtherArrays) {
  const std::string source = "// 0x01, [x]\nconst int sizes[2] = {1, 300};\n" +
                             c_array_of("first", marked_model(1)) + "/* 0x02 */ alignas(16) " +
                             c_array_of("second", marked_model(2));
  EXPECT_EQ(marker_of(opened(source, "first")), 1);
  EXPECT_EQ(marker_of(opened(source, "second")), 2);
}

TEST(Containers, CArraysMayBeStringsOrUtf16) {
  std::string hex = "const char m[] =\n\"";
  std::string octal = "#error don't\nchar m[] = \"";
  for (const unsigned char byte : marked_model(3)) {
    hex += fmt::format("\\x{:02x}\" \"", byte);
    octal += byte >= 'A' && byte <= 'Z' ? std::string(1, byte) : fmt::format("\\{:03o}", byte);
  }
  std::string wide = "\xff\xfe";
  for (const char letter : c_array_of("m", marked_model(3))) wide += std::string{letter, 0};
  for (const std::string& source : {hex + "\";", octal + "\";", wide}) {
    EXPECT_EQ(marker_of(opened(source, "m")), 3);
  }
}

TEST(Containers, CutOffAndDamagedArchivesAreNamedSo) {
  const std::string model = marked_model(1);
  const auto cut = [](const std::string& file) { return file.substr(0, file.size() - 30); };
  EXPECT_THAT(refusal_of(cut(zip_of({{"m", model}}))), HasSubstr("cut-off"));
  EXPECT_THAT(refusal_of(cut(gzip_of(model))), HasSubstr("cut off"));
  EXPECT_THAT(refusal_of(tar_of("m", model).substr(0, 530)), HasSubstr("cut off"));
  EXPECT_THAT(refusal_of(cut(litertlm_of({{"data_type: TFLiteModel", model}}))),
              HasSubstr("cut off"));
  std::string wrong_sum = zip_of({{"m", model, true}});
  wrong_sum[14] ^= 1;
  wrong_sum[wrong_sum.find("PK\1\2") + 16] ^= 1;
  EXPECT_THAT(refusal_of(wrong_sum), AllOf(HasSubstr("some.file:m"), HasSubstr("checksum")));
}

TEST(Containers, ADamagedEntryDoesNotHideTheModelBesideIt) {
  EXPECT_EQ(marker_of(opened(zip_of({{"bad.zip", "PK\3\4 cut"}, {"m", marked_model(4)}}))), 4);
}

TEST(Containers, NestingAndUnpackedSizeHaveLimits) {
  std::string nested = marked_model(1);
  for (int depth = 0; depth < limits::kArchiveDepth; ++depth) nested = zip_of({{"n", nested}});
  EXPECT_EQ(marker_of(opened(nested)), 1);
  EXPECT_THAT(refusal_of(zip_of({{"n", nested}})), HasSubstr("nest more than 8"));

  std::string boastful = zip_of({{"m", marked_model(1), true}});
  for (const std::size_t size_field : {std::size_t{22}, boastful.find("PK\1\2") + 24}) {
    boastful.replace(size_field, 4, little_endian(0xFFFFFFFEU));
  }
  EXPECT_THAT(refusal_of(boastful), HasSubstr("more than 4.0 GiB"));
}

TEST(Containers, OpeningCanBeCancelled) {
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(
      open_model_bytes(SharedBytes::own(gzip_of(marked_model(1))), "m", "", {stop.get_token()}),
      Cancelled);
}

TEST(Containers, AMutatedFileOpensOrIsRefusedByName) {
  std::mt19937 random(1);
  for (const std::string& file : every_packaging(marked_model(7))) {
    for (int round = 0; round < 300; ++round) {
      std::string mutated = file;
      for (int i = 0; i < 3; ++i) mutated[random() % mutated.size()] = static_cast<char>(random());
      if (round % 4 == 0) mutated.resize(random() % mutated.size());
      EXPECT_THAT(refusal_of(mutated), ::testing::AnyOf("no error", HasSubstr("some.file")));
    }
  }
}

TEST(PackedFiles, AnAppendedZipIsReadWhereverItsOffsetsCountFrom) {
  for (const bool absolute : {true, false}) {
    const auto files = packed_files(
        *opened(zip_of({{"labels.txt", "cat\r\n\x1b[2J"}}, marked_model(1), absolute)));
    ASSERT_EQ(files.size(), 1);
    EXPECT_EQ(as_text(read_packed_file(files[0]).view), "cat\r\n\x1b[2J");
    EXPECT_EQ(packed_file_preview(files[0]), "cat\n\\x1b[2J\n");
    EXPECT_THAT(packed_file_preview(files[0], 3), HasSubstr("first 3 of 9 bytes"));
  }
}

TEST(PackedFiles, SavingStaysInsideTheFolderAndReplacesNothing) {
  const TempDir root;
  const ModelPtr model = open_model(root.write("out/m", zip_of({{"../../evil", "1"},
                                                                {"/etc/evil", "2"},
                                                                {"..\\link", "3"},
                                                                {"..", "4"},
                                                                {"m", "5", true}},
                                                               marked_model(1))));
  if (kHasLinks) {
    std::filesystem::create_symlink(root / "outside", root / "out/link");
  } else {
    root.write("out/LINK", "");
  }
  std::vector<std::string> saved;
  for (const auto& path : save_packed_files(*model, packed_files(*model), root / "out")) {
    saved.push_back(path.lexically_relative(root / "out").string() + "=" + read_file(path));
  }
  EXPECT_THAT(saved, ElementsAre("evil=1", "evil_2=2", "link_2=3", kOnWindows ? "_._=4" : "_..=4",
                                 "m_2=5"));
  EXPECT_FALSE(exists(root / "outside"));
  EXPECT_THAT(error_of([&] { save_packed_file(*model, packed_files(*model)[0], root / "out/m"); }),
              HasSubstr("overwrite the model"));
}

TEST(MistakenFiles, EachIsNamedWithTheNextStep) {
  using namespace std::string_literals;
  const std::vector<std::array<std::string, 3>> cases{
      {"", "is empty", "again"},
      {"\x1c\0\0"s, "cut off", "again"},
      {std::string(5000, '\0'), "zeros", "again"},
      {"node {\n  name: \"x\"", "GraphDef as text", "as_text=False"},
      {"\x08\x01\x12\xff\x7f....", "SavedModel", "from_saved_model"},
      {"\x89HDF\r\n\x1a\n....", "Keras", "from_keras_model"},
      {zip_of({{"config.json", ""}, {"model.weights.h5", ""}}), "Keras", "from_keras_model"},
      {"\x08\x08\x12\x07pytorch:\xff\x7f", "ONNX", "onnx2tf"},
      {zip_of({{"net/data.pkl", ""}}), "PyTorch", "ai_edge_torch"},
      {"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19.", "PyTorch", "ai_edge_torch"},
      {"GGUF\3\0\0\0"s, "GGUF", ".litertlm"},
      {gzip_of("GGUF\3\0\0\0"s), "GGUF", ".litertlm"},
      {"\x10\0\0\0\0\0\0\0{\"w\":{}}"s, "safetensors", "ai_edge_torch"},
      {"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS", "git lfs pull"},
      {"\xef\xbb\xbf\n<!DOCTYPE HTML><html>", "web page", "raw"},
      {"404: Not Found", "\"404: Not Found\"", "download"},
      {R"({"error":"Invalid password."})", "Invalid password", "sign in"},
      {R"({"format": "graph-model", "modelTopology": {)", "TensorFlow.js", "Convert"},
      {"HAAAAFRGTDMUACAA", "Base64", "base64 -d"},
      {"RIFF....WEBPVP8 ", "a WebP image", "the model itself"},
      {"\xfd"
       "7zXZ\0\0\4"s,
       "an xz file", "Unpack it"},
      {"HEAD\1\0"s + marked_model(1), "6 bytes in front", "tail -c +7"},
      {zip_of({{"r/m.tflite", "version https://git-lfs.github.com/spec/v1\n", true}}),
       "r/m.tflite is a Git LFS", "git lfs pull"},
      {zip_of({{"notes.txt", ""}}), "no TensorFlow Lite model", "notes.txt"},
      {std::string(500, '\1'), "TFL3", "the converter wrote"}};
  for (const auto& [bytes, what, step] : cases) {
    EXPECT_THAT(refusal_of(bytes), AllOf(HasSubstr("some.file"), HasSubstr(what), HasSubstr(step)));
  }
}

TEST(MistakenFiles, OnlyRandomBytesAreCalledEncrypted) {
  std::mt19937 random(1);
  std::string noise;
  std::string floats;
  for (int i = 0; i < 2000; ++i) {
    noise += static_cast<char>(random());
    floats += little_endian(static_cast<float>(random()) / 1e9F);
  }
  EXPECT_THAT(refusal_of(noise), HasSubstr("encrypted"));
  EXPECT_THAT(refusal_of(floats), ::testing::Not(HasSubstr("encrypted")));
}

TEST(MistakenFiles, AModelThatWentThroughTextHandlingIsNamedSo) {
  const std::string model = read_file(source_path("resources/sample/shapes_int8.tflite"));
  const auto refusal = [&](std::string file, const auto& change) {
    for (const unsigned char byte : model) file += change(byte);
    return refusal_of(file);
  };
  const auto same = [](int byte) { return std::string(1, static_cast<char>(byte)); };
  EXPECT_THAT(refusal("", [&](int byte) { return byte > 127 ? "\uFFFD" : same(byte); }),
              HasSubstr("saved as UTF-8"));
  EXPECT_THAT(refusal("", [&](int byte) { return byte == '\n' ? "\r\n" : same(byte); }),
              HasSubstr("Windows line ends"));
  EXPECT_THAT(refusal("", [&](int byte) { return same(byte == 0 ? ' ' : byte); }),
              HasSubstr("text editor"));
  EXPECT_THAT(refusal("\xff\xfe", [&](int byte) { return same(byte) + '\0'; }),
              HasSubstr("PowerShell"));
}

TEST(MistakenFiles, ASavedModelFolderIsNamed) {
  const TempDir folder;
  folder.write("saved_model.pb", "");
  EXPECT_THAT(error_of([&] { open_model(folder.path()); }), HasSubstr("from_saved_model"));
}

}  // namespace
}  // namespace litelens::test
