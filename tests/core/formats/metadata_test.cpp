#include "core/formats/metadata/metadata.h"

#include <gmock/gmock.h>

#include <random>

#include "tests/core/formats/archive_builder.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

using ::testing::ElementsAre;

std::string model_with_metadata(const std::string& name, const std::string& data) {
  ModelBuilder builder;
  builder.input("sound", Type::Float32, {16});
  builder.output(builder.input("image", Type::UInt8, {1, 2, 2, 3}));
  builder.metadata(name, bytes_of(data));
  return builder.bytes();
}

std::string entry_text(const std::string& name, const std::string& data) {
  const ModelPtr model = model_from_bytes(model_with_metadata(name, data));
  const DecodedMetadata entry = decode_metadata(*model).at(0);
  return entry.problem.empty() ? value_text(entry.value) : "problem: " + entry.problem;
}

TEST(Metadata, PortsAreMatchedByPosition) {
  const ModelPtr model = model_from_bytes(zip_of(
      {{"l.txt", "cat\r\n\ndog\n"}}, model_with_metadata("TFLITE_METADATA", ports_metadata())));
  const SubgraphMetadata ports = read_port_metadata(*model, 0);
  EXPECT_EQ(ports.inputs.at(0).audio.value().sample_rate, 16000);
  EXPECT_FALSE(ports.inputs.at(0).normalization);
  EXPECT_EQ(ports.inputs.at(1).image.value().color_space, "RGB");
  EXPECT_THAT(ports.inputs.at(1).normalization.value().mean, ElementsAre(1, 2, 3));
  EXPECT_THAT(ports.inputs.at(1).normalization.value().deviation, ElementsAre(4));
  EXPECT_THAT(read_labels(*model, ports.outputs.at(0)), ElementsAre("cat", "", "dog"));
}

TEST(Metadata, LabelsAreTheSameHoweverTheyWereSaved) {
  using namespace std::string_literals;
  for (const std::string& file : {"é\n\nb"s, "é\r\rb\r"s, "\xef\xbb\xbfé\r\n\r\nb\r\n\r\n \r\n"s,
                                  "\xff\xfe\xe9\0\n\0\n\0b\0\n\0"s}) {
    EXPECT_THAT(parse_labels(bytes_of(file)), ElementsAre("é", "", "b"));
  }
}

TEST(Metadata, KnownEntriesAreDecoded) {
  using namespace std::string_literals;
  EXPECT_EQ(entry_text("min_runtime_version", "1.5.0\0\0\0"s), "1.5.0");
  EXPECT_EQ(entry_text("reduced_precision_support", "fp16accfp32"), "fp16accfp32");
  EXPECT_EQ(entry_text("vendor", "\1\2"), "01 02 (2 bytes)");
  EXPECT_EQ(entry_text("LiteRtStamp", "Acme" + std::string(121, 0) + "X1" + std::string(123, 0)),
            "{chip_maker: Acme, chip_model: X1}");
  EXPECT_EQ(entry_text("model_control_dependencies", "\1\1\1\2\6"),
            "{subgraphs: [{edges: [[1, 3]]}]}");
  EXPECT_EQ(entry_text("OfflineMemoryAllocation", little_endian(std::array{0, 1, 2, 64, -1})),
            "{version: 0, subgraphs: 1, arena_offsets: [64, -1]}");
  EXPECT_THAT(
      entry_text("CONVERSION_METADATA",
                 flatbuffer_from_json("conversion_metadata",
                                      "{options: {model_optimization_modes: [PTQ_INT16]}}")),
      ::testing::HasSubstr("model_optimization_modes: [PTQ_INT16]"));
}

TEST(Metadata, DebugLocationsAreFollowedEvenInACircle) {
  EXPECT_EQ(entry_text("debug_metadata", debug_locations()),
            "{subgraphs: [{operator_locations: [conv at net.py:3:4, ]}]}");
}

TEST(Metadata, DamageIsReportedAndNeverThrown) {
  EXPECT_EQ(entry_text("TFLITE_METADATA", ports_metadata().substr(0, 60)),
            "problem: it is damaged");
  EXPECT_EQ(entry_text("model_control_dependencies", "\1\x7f"), "problem: it is cut off");
  std::mt19937 random(2);
  for (const auto& [name, data] : {std::pair("TFLITE_METADATA", ports_metadata()),
                                   std::pair("debug_metadata", debug_locations())}) {
    const std::string file = model_with_metadata(name, data);
    for (int round = 0; round < 1000; ++round) {
      std::string mutated = file;
      mutated[file.find(data) + random() % data.size()] = static_cast<char>(random());
      const ModelPtr model = model_from_bytes(mutated);
      EXPECT_EQ(decode_metadata(*model).size(), 1);
      EXPECT_EQ(read_port_metadata(*model, 0).inputs.size(), 2);
    }
  }
}

}  // namespace
}  // namespace litelens::test
