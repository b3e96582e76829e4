#include <algorithm>
#include <array>
#include <protozero/varint.hpp>

#include "core/base/error.h"
#include "core/formats/metadata/flatbuffer_entries.h"
#include "core/formats/metadata/metadata.h"
#include "core/formats/protobuf/wire_fields.h"

namespace litelens {
namespace {

constexpr std::size_t kStampFieldBytes = 125;
constexpr std::size_t kLongestTextEntry = 1 << 16;

std::string padded_text(Bytes bytes) {
  const std::string_view text = as_text(bytes).substr(0, kLongestTextEntry);
  return std::string(text.substr(0, text.find('\0')));
}

Value decode_stamp(Bytes entry, CopyBudget& /*budget*/) {
  require(entry.size() >= 2 * kStampFieldBytes, "it is too short");
  return {
      Value::Map{{"chip_maker", {padded_text(entry.first(kStampFieldBytes))}},
                 {"chip_model", {padded_text(entry.subspan(kStampFieldBytes, kStampFieldBytes))}}}};
}

Value decode_offline_allocation(Bytes entry, CopyBudget& budget) {
  require(entry.size() >= 12 && load<std::uint32_t>(entry, 8) <= entry.size() / 4 - 3,
          "it is too short");
  const auto word = [&](std::size_t index) {
    return Value{std::int64_t{load<std::int32_t>(entry, 4 * index)}};
  };
  const std::size_t count =
      std::min<std::size_t>(load<std::uint32_t>(entry, 8), entry.size() / 4 - 3);
  budget.spend(count * sizeof(Value));
  Value::List offsets;
  for (std::size_t i = 0; i < count; ++i) offsets.push_back(word(3 + i));
  return {Value::Map{
      {"version", word(0)}, {"subgraphs", word(1)}, {"arena_offsets", {std::move(offsets)}}}};
}

Value decode_control_dependencies(Bytes rest, CopyBudget& budget) {
  const auto take = [&] {
    const auto number = take_varint(rest);
    require(number.has_value(), "it is cut off");
    budget.spend(2 * sizeof(Value));
    return *number;
  };
  const auto take_operator = [&] { return Value{protozero::decode_zigzag64(take())}; };
  require(take() == 1, "its version is newer than this release");
  Value::List graphs;
  for (std::uint64_t graphs_left = take(); graphs_left > 0; --graphs_left) {
    Value::List edges;
    for (std::uint64_t edges_left = take(); edges_left > 0; --edges_left) {
      edges.push_back({Value::List{take_operator(), take_operator()}});
    }
    graphs.push_back({Value::Map{{"edges", {std::move(edges)}}}});
  }
  return {Value::Map{{"subgraphs", {std::move(graphs)}}}};
}

// min_runtime_version, buffer_location and the like, and whatever else reads as padded text.
Value decode_text_or_blob(Bytes entry, CopyBudget& budget) {
  if (entry.size() > kLongestTextEntry) return {entry};
  budget.spend(entry.size());
  std::string text = padded_text(entry);
  const bool plain = std::ranges::all_of(
      text, [](unsigned char c) { return c >= ' ' || c == '\n' || c == '\r' || c == '\t'; });
  const bool padded = as_text(entry).find_first_not_of('\0', text.size()) == std::string::npos;
  return plain && padded ? Value{std::move(text)} : Value{entry};
}

struct EntryDecoder {
  std::string_view name;
  Value (*decode)(Bytes, CopyBudget&);
};

constexpr std::array<EntryDecoder, 7> kEntryDecoders{{
    {"TFLITE_METADATA", decode_tflite_metadata},
    {"CONVERSION_METADATA", decode_conversion_metadata},
    {"COMPRESSION_METADATA", decode_compression_metadata},
    {"debug_metadata", decode_debug_metadata},
    {"model_control_dependencies", decode_control_dependencies},
    {"LiteRtStamp", decode_stamp},
    {"OfflineMemoryAllocation", decode_offline_allocation},
}};

}  // namespace

std::string min_runtime_version(const Model& model) {
  return padded_text(model.metadata_named("min_runtime_version"));
}

std::vector<DecodedMetadata> decode_metadata(const Model& model) {
  CopyBudget budget(model.source.bytes.view.size());
  std::vector<DecodedMetadata> entries;
  for (const MetadataEntry& entry : model.metadata) {
    entries.push_back({entry.name, entry.data.size(), {entry.data}});
    DecodedMetadata& decoded = entries.back();
    const auto known = std::ranges::find(kEntryDecoders, entry.name, &EntryDecoder::name);
    try {
      decoded.value =
          (known != kEntryDecoders.end() ? known->decode : decode_text_or_blob)(entry.data, budget);
    } catch (const Error& error) {
      decoded.problem = error.what();
    }
  }
  return entries;
}

}  // namespace litelens
