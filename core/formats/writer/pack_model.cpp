#include "core/formats/writer/pack_model.h"

#include <tflite_objects_generated.h>

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "core/base/checked.h"
#include "core/base/text.h"
#include "core/formats/instrument/splice.h"
#include "core/formats/writer/carried_over.h"
#include "core/formats/writer/option_tables.h"

// What the draft does not hold, such as options and sparsity, is unpacked from the source through
// the object API and packed again, one table at a time, so that the weights are copied only once.
namespace litelens {
namespace {

namespace objects = tflite_objects;
using flatbuffers::Offset;

constexpr std::size_t kDataAlignment = 16;

// Leaves the tables room below the format's 2 GiB.
constexpr std::uint64_t kMostInlineBytes = std::uint64_t{1792} << 20;

bool has_same_scales(const Quantization& a, const Quantization& b) {
  return a.kind == b.kind && a.scales == b.scales && a.zero_points == b.zero_points &&
         a.axis == b.axis;
}

class ModelPacker {
 public:
  ModelPacker(const Draft& draft, const Progress& progress)
      : draft_(draft),
        source_(*draft.source),
        file_(*objects::GetModel(source_.source.bytes.view.data())),
        progress_(progress),
        numbers_(number_tensors(draft)),
        keeps_buffers_(!draft.is_changed()) {
    if (keeps_buffers_) buffers_ = source_.buffers;
    if (buffers_.empty()) buffers_.emplace_back();
  }

  PackedModel pack() {
    std::vector<Offset<objects::SubGraph>> graphs;
    graphs.reserve(numbers_.size());
    for (std::size_t index = 0; index < numbers_.size(); ++index) {
      graphs.push_back(pack_graph(index));
    }
    const std::size_t weight_buffers = buffers_.size();
    CarriedMetadata carried = carry_metadata(draft_, numbers_);
    std::vector<Offset<objects::Metadata>> metadata;
    metadata.reserve(carried.entries.size());
    for (const MetadataEntry& entry : carried.entries) {
      const auto name = builder_.CreateString(entry.name);
      metadata.push_back(objects::CreateMetadata(builder_, name, metadata_buffer(entry.data)));
    }
    std::vector<std::int32_t> unnamed_metadata;
    if (file_.metadata_buffer() != nullptr) {
      for (const std::uint32_t buffer : *file_.metadata_buffer()) {
        if (buffer >= source_.buffers.size()) continue;
        unnamed_metadata.push_back(
            static_cast<std::int32_t>(metadata_buffer(source_.buffers[buffer])));
      }
    }
    const auto signatures = pack_signatures();
    const auto buffers = pack_buffers(weight_buffers);
    objects::FinishModelBuffer(
        builder_,
        objects::CreateModelDirect(
            builder_, source_.version, &codes_, &graphs,
            file_.description() != nullptr ? source_.description.c_str() : nullptr, &buffers,
            unnamed_metadata.empty() ? nullptr : &unnamed_metadata, &metadata, &signatures));
    std::string bytes = with_data_by_offset();
    append_packed_files(source_.source.bytes.view, bytes);
    return {std::move(bytes), std::move(carried.losses)};
  }

 private:
  void check_room(std::uint64_t more) const {
    progress_.check();
    require(builder_.GetSize() + more < FLATBUFFERS_MAX_BUFFER_SIZE - (1U << 26),
            "its tables would pass the format's limit of 2 GiB");
  }

  Offset<flatbuffers::Vector<std::int32_t>> pack_shape(const Shape& shape) {
    const auto fits = [](std::int64_t size) { return size <= INT32_MAX; };
    require(std::ranges::all_of(shape, fits), "the shape {} is too large for the format",
            shape_text(shape));
    return builder_.CreateVector(std::vector<std::int32_t>(shape.begin(), shape.end()));
  }

  Offset<flatbuffers::Vector<std::int32_t>> pack_list(std::size_t graph, std::vector<int> tensors) {
    for (int& tensor : tensors) tensor = renumbered(graph, tensor);
    return builder_.CreateVector(tensors);
  }

  int renumbered(std::size_t graph, int tensor) const {
    return tensor < 0 ? tensor : numbers_[graph][tensor];
  }

  template <typename Object>
  auto repack(const Object* stored) {
    using Packed = decltype(Object::Pack(builder_, nullptr));
    if (stored == nullptr) return Packed();
    return Object::Pack(builder_,
                        std::unique_ptr<typename Object::NativeTableType>(stored->UnPack()).get());
  }

  // Equal values share a buffer. One that is there but empty still makes a constant.
  std::uint32_t buffer_for(Bytes data) {
    if (data.data() == nullptr) return 0;
    const auto [entry, added] = buffer_of_.try_emplace(as_text(data), buffers_.size());
    if (added) buffers_.push_back(data);
    return entry->second;
  }

  std::uint32_t metadata_buffer(Bytes data) {
    const auto is_it = [&](Bytes buffer) { return buffer.data() == data.data(); };
    if (keeps_buffers_) {
      const auto kept = std::ranges::find_if(source_.buffers, is_it);
      if (kept != source_.buffers.end()) return kept - source_.buffers.begin();
    }
    buffers_.push_back(data);
    return buffers_.size() - 1;
  }

  // Lists of zeros, above all, repeat from layer to layer, and take 16 bytes for each channel.
  template <typename T>
  Offset<flatbuffers::Vector<T>> shared_list(const std::vector<T>& list) {
    const auto [entry, added] =
        list_of_.try_emplace({sizeof(T), as_text(std::as_bytes(std::span(list)))});
    if (added) entry->second = builder_.CreateVector(list).o;
    return entry->second;
  }

  Offset<objects::QuantizationParameters> pack_scales(const Quantization& scales) {
    if (scales.scales.empty()) return {};
    const auto steps = shared_list(scales.scales);
    const auto zero_points = shared_list(scales.zero_points);
    return objects::CreateQuantizationParameters(
        builder_, 0, 0, steps, zero_points, objects::QuantizationDetails::NONE, 0, scales.axis);
  }

  Offset<objects::QuantizationParameters> repack_scales(
      std::size_t graph, const objects::QuantizationParameters* stored) {
    if (stored == nullptr) return {};
    objects::QuantizationParametersT scales;
    stored->UnPackTo(&scales);
    const auto follow = [&](auto* details) {
      if (details == nullptr) return;
      details->scales = renumbered(graph, details->scales);
      details->zero_points = renumbered(graph, details->zero_points);
    };
    follow(scales.details.AsBlockwiseQuantization());
    follow(scales.details.AsMultiAxisQuantization());
    const auto unless_empty = [](const auto& list) { return list.empty() ? nullptr : &list; };
    return objects::CreateQuantizationParametersDirect(
        builder_, unless_empty(scales.min), unless_empty(scales.max), unless_empty(scales.scale),
        unless_empty(scales.zero_point), scales.details.type, scales.details.Pack(builder_),
        scales.quantized_dimension);
  }

  Offset<objects::Tensor> pack_tensor(std::size_t graph, int index) {
    const Tensor& tensor = draft_.graphs[graph].tensor(index);
    const std::vector<Tensor>& sources = source_.subgraphs[graph].tensors;
    const objects::Tensor* stored = index < std::ssize(sources)
                                        ? file_.subgraphs()->Get(graph)->tensors()->Get(index)
                                        : nullptr;
    check_room(tensor.name.size() + 16 * tensor.quantization->scales.size());

    const auto scales =
        stored != nullptr && has_same_scales(tensor.quantization, sources[index].quantization)
            ? repack_scales(graph, stored->quantization())
            : pack_scales(tensor.quantization);
    const auto sparsity =
        repack(tensor.sparsity && stored != nullptr ? stored->sparsity() : nullptr);
    std::vector<Offset<objects::VariantSubType>> variants;
    if (stored != nullptr && stored->variant_tensors() != nullptr) {
      for (const auto* variant : *stored->variant_tensors()) variants.push_back(repack(variant));
    }
    const auto variant_list = variants.empty() ? 0 : builder_.CreateVector(variants);
    const auto shape = tensor.has_shape ? pack_shape(tensor.shape) : 0;
    const auto signature = tensor.shape_signature ? pack_shape(*tensor.shape_signature) : 0;
    const auto name = tensor.has_name ? builder_.CreateString(tensor.name) : 0;
    const std::uint32_t buffer =
        keeps_buffers_ && !tensor.external_file ? tensor.buffer : buffer_for(tensor.data);
    return objects::CreateTensor(builder_, shape, static_cast<objects::TensorType>(tensor.type),
                                 buffer, name, scales, tensor.is_variable, sparsity, signature,
                                 tensor.has_rank, variant_list);
  }

  std::uint32_t code_for(const Operator& op) {
    const auto [entry, added] = code_of_.try_emplace({op.code, op.name, op.version}, codes_.size());
    if (added) {
      const auto number = static_cast<int>(op.code);
      codes_.push_back(objects::CreateOperatorCodeDirect(
          builder_, static_cast<std::int8_t>(std::min(number, int{INT8_MAX})),
          op.is_custom() ? op.name.c_str() : nullptr, op.version,
          static_cast<objects::BuiltinOperator>(number)));
    }
    return entry->second;
  }

  Offset<objects::Operator> pack_operator(std::size_t graph, int index) {
    const GraphDraft& draft = draft_.graphs[graph];
    const Operator& op = draft.op(index);
    check_room(op.custom_options.size() + 4 * op.inputs.size());
    objects::OperatorT stored;
    if (draft.origin(index) != kNone) {
      file_.subgraphs()->Get(graph)->operators()->Get(draft.origin(index))->UnPackTo(&stored);
    }
    OptionTable options;
    if (draft.has_source_options(index)) {
      options = {
          static_cast<std::uint8_t>(stored.builtin_options.type),
          stored.builtin_options.value != nullptr ? stored.builtin_options.Pack(builder_) : 0};
    } else {
      options = encode_options(op, builder_);
      stored.builtin_options_2.Reset();
      stored.mutating_variable_inputs.clear();
    }
    const auto later_options =
        stored.builtin_options_2.value != nullptr ? stored.builtin_options_2.Pack(builder_) : 0;
    const auto custom = op.custom_options.empty() ? 0 : pack_bytes(op.custom_options);
    const auto mutating = stored.mutating_variable_inputs.empty()
                              ? 0
                              : builder_.CreateVector(stored.mutating_variable_inputs);
    const auto inputs = pack_list(graph, op.inputs);
    const auto outputs = pack_list(graph, op.outputs);
    const auto intermediates = op.intermediates.empty() ? 0 : pack_list(graph, op.intermediates);
    const std::uint32_t code = code_for(op);
    return objects::CreateOperator(
        builder_, code, inputs, outputs, static_cast<objects::BuiltinOptions>(options.kind),
        options.table, custom, stored.custom_options_format, mutating, intermediates, 0, 0,
        stored.builtin_options_2.type, later_options, stored.debug_metadata_index);
  }

  Offset<objects::SubGraph> pack_graph(std::size_t index) {
    const GraphDraft& draft = draft_.graphs[index];
    const Subgraph& graph = draft.graph();
    std::vector<Offset<objects::Tensor>> tensors;
    for (int tensor = 0; tensor < std::ssize(graph.tensors); ++tensor) {
      if (numbers_[index][tensor] != kNone) tensors.push_back(pack_tensor(index, tensor));
    }
    std::vector<Offset<objects::Operator>> operators;
    operators.reserve(graph.operators.size());
    for (int op = 0; op < draft.operator_count(); ++op) {
      operators.push_back(pack_operator(index, op));
    }
    const auto tensor_list = builder_.CreateVector(tensors);
    const auto inputs = pack_list(index, graph.inputs);
    const auto outputs = pack_list(index, graph.outputs);
    const auto operator_list = builder_.CreateVector(operators);
    const auto name = graph.has_name ? builder_.CreateString(graph.name) : 0;
    return objects::CreateSubGraph(builder_, tensor_list, inputs, outputs, operator_list, name,
                                   file_.subgraphs()->Get(index)->debug_metadata_index());
  }

  std::vector<Offset<objects::SignatureDef>> pack_signatures() {
    std::vector<Offset<objects::SignatureDef>> packed;
    for (const Signature& signature : carry_signatures(draft_)) {
      const auto pack_ports = [&](const std::vector<Signature::Port>& ports) {
        std::vector<Offset<objects::TensorMap>> maps;
        maps.reserve(ports.size());
        for (const auto& [name, tensor] : ports) {
          maps.push_back(objects::CreateTensorMap(builder_, builder_.CreateString(name),
                                                  renumbered(signature.subgraph, tensor)));
        }
        return builder_.CreateVector(maps);
      };
      const auto inputs = pack_ports(signature.inputs);
      const auto outputs = pack_ports(signature.outputs);
      packed.push_back(objects::CreateSignatureDef(
          builder_, inputs, outputs, builder_.CreateString(signature.key), signature.subgraph));
    }
    return packed;
  }

  Offset<flatbuffers::Vector<std::uint8_t>> pack_bytes(Bytes bytes) {
    check_room(bytes.size());
    builder_.ForceVectorAlignment(bytes.size(), 1, kDataAlignment);
    return builder_.CreateVector(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  }

  bool was_by_offset(std::size_t buffer) const {
    return buffer < source_.buffers.size() && file_.buffers()->Get(buffer)->offset() > 1;
  }

  std::vector<Offset<objects::Buffer>> pack_buffers(std::size_t weight_buffers) {
    std::uint64_t total = 0;
    bool any_by_offset = false;
    for (const Bytes data : buffers_) total += data.size();
    for (std::size_t index = 0; index < source_.buffers.size(); ++index) {
      any_by_offset = any_by_offset || was_by_offset(index);
    }
    std::vector<Offset<objects::Buffer>> packed;
    for (std::size_t index = 0; index < buffers_.size(); ++index) {
      const Bytes data = buffers_[index];
      const bool keeps_place = keeps_buffers_ && index < source_.buffers.size();
      const bool by_offset =
          keeps_place ? was_by_offset(index)
                      : index < weight_buffers && (any_by_offset || total > kMostInlineBytes);
      if (data.data() == nullptr) {
        packed.push_back(objects::CreateBuffer(builder_));
      } else if (by_offset && !data.empty()) {
        // The offset is known once the tables are done. Until then, 1 keeps its place.
        packed.push_back(objects::CreateBuffer(builder_, 0, 1, data.size()));
      } else {
        packed.push_back(objects::CreateBuffer(builder_, pack_bytes(data)));
        source_.release(data);
      }
    }
    return packed;
  }

  std::string with_data_by_offset() {
    const std::uint8_t* start = builder_.GetBufferPointer();
    std::string bytes(reinterpret_cast<const char*>(start), builder_.GetSize());
    const auto& buffers = *objects::GetModel(start)->buffers();
    std::uint64_t total = bytes.size();
    for (const objects::Buffer* buffer : buffers) total += buffer->size() + kDataAlignment;
    bytes.reserve(total);
    for (std::size_t index = 0; index < buffers_.size(); ++index) {
      if (buffers.Get(index)->offset() == 0) continue;
      progress_.check();
      bytes.resize(ceil_div(bytes.size(), kDataAlignment) * kDataAlignment);
      const auto* table = reinterpret_cast<const flatbuffers::Table*>(buffers.Get(index));
      bytes.replace(table->GetAddressOf(objects::Buffer::VT_OFFSET) - start, sizeof(std::uint64_t),
                    stored_form<std::uint64_t>(bytes.size()));
      bytes += as_text(buffers_[index]);
      source_.release(buffers_[index]);
    }
    return bytes;
  }

  const Draft& draft_;
  const Model& source_;
  const objects::Model& file_;
  const Progress& progress_;
  TensorNumbers numbers_;
  bool keeps_buffers_;

  flatbuffers::FlatBufferBuilder builder_;
  std::vector<Bytes> buffers_;
  std::unordered_map<std::string_view, std::uint32_t> buffer_of_;
  std::map<std::pair<std::size_t, std::string_view>, flatbuffers::uoffset_t> list_of_;
  std::vector<Offset<objects::OperatorCode>> codes_;
  std::map<std::tuple<Op, std::string, int>, std::uint32_t> code_of_;
};

}  // namespace

PackedModel pack_model(const Draft& draft, const Progress& progress) {
  draft.source->require_unchanged();
  PackedModel packed;
  try {
    packed = ModelPacker(draft, progress).pack();
  } catch (const Error& error) {
    fail("{} cannot be rewritten: {}.", printable(draft.source->source.label()), error.what());
  }
  draft.source->require_unchanged();
  return packed;
}

}  // namespace litelens
