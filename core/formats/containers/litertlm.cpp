#include "core/base/text.h"
#include "core/formats/containers/archives.h"
#include "core/formats/tflite/reflection.h"
#include "litertlm_header_bfbs_generated.h"
#include "litertlm_header_generated.h"

namespace litelens {
namespace {

constexpr std::size_t kLitertlmPreambleBytes = 32;

Value read_litertlm_header(Bytes file) {
  require(file.size() >= kLitertlmPreambleBytes,
          "the .litertlm file is cut off. Download it again.");
  const auto major = load<std::uint32_t>(file, 8);
  require(major == 1,
          "it is a .litertlm file of version {}, and this release reads version 1. "
          "Update LiteLens.",
          major);
  const auto end = load<std::uint64_t>(file, 24);
  require(end >= kLitertlmPreambleBytes + 8 && end <= file.size() && end < (1U << 30),
          "the .litertlm header is cut off or damaged. Download the file again.");
  const Bytes header = file.first(end).subspan(kLitertlmPreambleBytes);
  flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(header.data()),
                                 header.size());
  require(litertlm::VerifyLiteRTLMMetaDataBuffer(verifier),
          "the .litertlm header is damaged. Download the file again.");
  CopyBudget budget(header.size());
  return decode_root(litertlm::LiteRTLMMetaDataBinarySchema::data(), header, budget);
}

Value::Map litertlm_pairs(const Value& pairs) {
  Value::Map map;
  for (const Value& pair : pairs.items()) {
    map.push_back({std::string(pair["key"].text()), pair["value"]["value"]});
  }
  return map;
}

std::string litertlm_section_name(std::string_view type, const Value& items) {
  std::string model(items["model_type"].text());
  if (model.empty()) model = "model";
  if (type == "TFLiteModel") return model;
  if (type == "TFLiteWeights") return model.append(kWeightsSectionSuffix);
  if (type == "SP_Tokenizer") return "tokenizer.spiece";
  if (type == "HF_Tokenizer_Zlib") return "tokenizer.json";
  return type.empty() ? "section" : std::string(type);
}

}  // namespace

bool is_litertlm(Bytes head) { return as_text(head).starts_with("LITERTLM"); }

Container read_litertlm(const SharedBytes& bytes) {
  const Value header = read_litertlm_header(bytes.view);
  Container container{.kind = "litertlm"};
  Value::Map shown = litertlm_pairs(header["system_metadata"]["entries"]);
  shown.insert(shown.begin(), {"version",
                               {fmt::format("1.{}.{}", load<std::uint32_t>(bytes.view, 12),
                                            load<std::uint32_t>(bytes.view, 16))}});
  Value::List sections;
  for (const Value& section : header["section_metadata"]["objects"].items()) {
    const std::string_view type = section["data_type"].text();
    const Value items{litertlm_pairs(section["items"])};
    const auto begin = static_cast<std::uint64_t>(section["begin_offset"].integer());
    const auto end = static_cast<std::uint64_t>(section["end_offset"].integer());
    const auto data = slice(bytes.view, begin, end - begin);
    require(data.has_value(),
            "the .litertlm file is cut off or damaged: it has {} bytes, but a section ends at byte "
            "{}. Download it again.",
            with_commas(bytes.view.size()), with_commas(end));
    PackedFile file{.name = litertlm_section_name(type, items),
                    .size = data->size(),
                    .packed = bytes.part(*data)};
    if (type == "HF_Tokenizer_Zlib" && data->size() >= 8) {
      file.size = load<std::uint64_t>(*data, 0);
      file.packing = PackedFile::Packing::Zlib;
      file.packed = bytes.part(data->subspan(8));
    }
    sections.push_back({Value::Map{{"name", {file.name}},
                                   {"type", section["data_type"]},
                                   {"offset", section["begin_offset"]},
                                   {"bytes", {static_cast<std::int64_t>(data->size())}},
                                   {"items", items}}});
    container.files.push_back(std::move(file));
  }
  shown.push_back({"sections", {std::move(sections)}});
  container.header = {std::move(shown)};
  return container;
}

}  // namespace litelens
