#include "core/formats/metadata/flatbuffer_entries.h"

#include "compression_metadata_bfbs_generated.h"
#include "compression_metadata_generated.h"
#include "conversion_metadata_bfbs_generated.h"
#include "conversion_metadata_generated.h"
#include "core/base/error.h"
#include "debug_metadata_generated.h"
#include "metadata_bfbs_generated.h"
#include "metadata_generated.h"

namespace litelens {
namespace {

constexpr int kMostLocationSteps = 64;

template <typename Root>
const Root& verified_entry(Bytes entry, const char* identifier, CopyBudget& budget) {
  budget.spend(entry.size());
  const auto* data = reinterpret_cast<const std::uint8_t*>(entry.data());
  require(entry.size() >= 12 && entry.size() < FLATBUFFERS_MAX_BUFFER_SIZE &&
              flatbuffers::Verifier(data, entry.size()).VerifyBuffer<Root>(identifier),
          "it is damaged");
  return *flatbuffers::GetRoot<Root>(data);
}

// Locations refer to one another by index, so the walk is bounded in steps.
class LocationText {
 public:
  explicit LocationText(const tflite_debug::ConversionDebugMetadata& all) : all_(all) {}

  void append(std::uint32_t index, const char* separator) {
    if (++steps_ > kMostLocationSteps || all_.attributes() == nullptr ||
        all_.attributes_type() == nullptr || index >= all_.attributes()->size()) {
      return;
    }
    const void* attribute = all_.attributes()->Get(index);
    const auto type = static_cast<tflite_debug::Attribute>(all_.attributes_type()->Get(index));
    if (type == tflite_debug::Attribute::DictItem) {
      const auto* item = static_cast<const tflite_debug::DictItem*>(attribute);
      add(separator, word(item->key()) + "=" + word(item->val()));
    } else if (type == tflite_debug::Attribute::Location) {
      append_location(*static_cast<const tflite_debug::Location*>(attribute), separator);
    }
  }

  void append_all(const flatbuffers::Vector<std::uint32_t>* indices, const char* separator) {
    if (indices == nullptr) return;
    for (std::uint32_t i = 0; i < indices->size() && steps_ < kMostLocationSteps; ++i) {
      append(indices->Get(i), i == 0 ? separator : "; ");
    }
  }

  std::string text;

 private:
  void append_location(const tflite_debug::Location& location, const char* separator) {
    if (const auto* file = location.location_as_FileLineColLoc()) {
      add(separator, fmt::format("{}:{}:{}", word(file->filename()), file->line(), file->column()));
    } else if (const auto* named = location.location_as_NameLoc()) {
      add(separator, word(named->name()));
      append(named->child_index(), " at ");
    } else if (const auto* call = location.location_as_CallSiteLoc()) {
      append(call->callee_index(), separator);
      append(call->caller_index(), " from ");
    } else if (const auto* fused = location.location_as_FusedLoc()) {
      append_all(fused->location_indexes(), separator);
    } else if (const auto* opaque = location.location_as_OpaqueLoc()) {
      append(opaque->fallback_location_index(), separator);
    }
  }

  void add(const char* separator, const std::string& part) {
    text += text.empty() ? part : separator + part;
  }

  static std::string word(const flatbuffers::String* stored) {
    return stored == nullptr ? "" : std::string(stored->c_str(), std::min(stored->size(), 512U));
  }

  const tflite_debug::ConversionDebugMetadata& all_;
  int steps_ = 0;
};

Value operator_locations(const tflite_debug::ConversionDebugMetadata& all,
                         const tflite_debug::SubgraphDebugMetadata& graph, CopyBudget& budget) {
  Value::List operators;
  if (graph.operators_debug_metadata() == nullptr) return {operators};
  for (const auto* op : *graph.operators_debug_metadata()) {
    LocationText location(all);
    location.append_all(op->attribute_metadata_indexes(), "");
    budget.spend(sizeof(Value) + location.text.size());
    operators.push_back({std::move(location.text)});
  }
  return {std::move(operators)};
}

}  // namespace

Value decode_tflite_metadata(Bytes entry, CopyBudget& budget) {
  verified_entry<tflite_metadata::ModelMetadata>(entry, tflite_metadata::ModelMetadataIdentifier(),
                                                 budget);
  return decode_root(tflite_metadata::ModelMetadataBinarySchema::data(), entry, budget);
}

Value decode_conversion_metadata(Bytes entry, CopyBudget& budget) {
  verified_entry<tflite_conversion::ConversionMetadata>(entry, nullptr, budget);
  return decode_root(tflite_conversion::ConversionMetadataBinarySchema::data(), entry, budget);
}

Value decode_compression_metadata(Bytes entry, CopyBudget& budget) {
  verified_entry<tflite_compression::CompressionMetadata>(entry, nullptr, budget);
  return decode_root(tflite_compression::CompressionMetadataBinarySchema::data(), entry, budget);
}

Value decode_debug_metadata(Bytes entry, CopyBudget& budget) {
  const auto& root = verified_entry<tflite_debug::DebugMetadata>(entry, nullptr, budget);
  Value::List graphs;
  const auto* types = root.debug_metadata_type();
  for (std::uint32_t i = 0; types != nullptr && root.debug_metadata() && i < types->size(); ++i) {
    if (static_cast<tflite_debug::DebugMetadataType>(types->Get(i)) !=
        tflite_debug::DebugMetadataType::ConversionDebugMetadata) {
      continue;
    }
    const auto& all =
        *static_cast<const tflite_debug::ConversionDebugMetadata*>(root.debug_metadata()->Get(i));
    if (all.subgraphs_debug_metadata() == nullptr) continue;
    for (const auto* graph : *all.subgraphs_debug_metadata()) {
      graphs.push_back(
          {Value::Map{{"operator_locations", operator_locations(all, *graph, budget)}}});
    }
  }
  return {Value::Map{{"subgraphs", {std::move(graphs)}}}};
}

}  // namespace litelens
