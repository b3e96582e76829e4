#include "core/formats/tflite/reader.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/containers/other_files.h"
#include "core/formats/tflite/read_context.h"

namespace litelens {
namespace {

const tflite::Model& verified_model(Bytes bytes) {
  const tflite::Model* file = verify_tflite(bytes);
  if (file == nullptr) {
    const std::string mangled = describe_mangled_model(bytes);
    require(mangled.empty(), "it {}", mangled);
    fail(
        "its tables point outside its {}. The file is cut off or damaged; download or convert it "
        "again.",
        counted(bytes.size(), "byte"));
  }
  return *file;
}

std::vector<int> graph_ports(ReadContext& context, const flatbuffers::Vector<std::int32_t>* stored,
                             const Subgraph& graph) {
  std::vector<int> indices = context.copy<int>(stored);
  const auto is_outside = [&](int index) {
    return index < 0 || index >= std::ssize(graph.tensors);
  };
  if (std::erase_if(indices, is_outside) > 0) {
    context.model.warnings.push_back(
        fmt::format("Subgraph {} lists an input or output that is not among its tensors.",
                    context.model.subgraphs.size()));
  }
  return indices;
}

Subgraph read_subgraph(ReadContext& context, const tflite::SubGraph& stored) {
  context.budget.spend(sizeof(Subgraph));
  Subgraph graph;
  graph.has_name = stored.name() != nullptr;
  graph.name = context.copy(stored.name());
  graph.tensors.reserve(or_empty(stored.tensors()).size());
  for (const tflite::Tensor* tensor : or_empty(stored.tensors())) {
    graph.tensors.push_back(read_tensor(context, *tensor, std::ssize(graph.tensors)));
  }
  check_scale_tensors(graph);
  graph.inputs = graph_ports(context, stored.inputs(), graph);
  graph.outputs = graph_ports(context, stored.outputs(), graph);
  graph.operators.reserve(or_empty(stored.operators()).size());
  for (const tflite::Operator* op : or_empty(stored.operators())) {
    graph.operators.push_back(read_operator(context, *op, static_cast<int>(graph.tensors.size())));
  }
  link_tensors(graph);
  return graph;
}

void read_signature(ReadContext& context, const tflite::SignatureDef& stored) {
  Model& model = context.model;
  Signature signature{.key = context.copy(stored.signature_key()),
                      .subgraph = static_cast<int>(stored.subgraph_index())};
  bool valid = stored.subgraph_index() < model.subgraphs.size();
  const auto read_ports = [&](const auto* ports, std::vector<Signature::Port>& out) {
    for (const tflite::TensorMap* port : or_empty(ports)) {
      valid = valid && port->tensor_index() < model.subgraphs[signature.subgraph].tensors.size();
      out.push_back({context.copy(port->name()), static_cast<int>(port->tensor_index())});
    }
  };
  read_ports(stored.inputs(), signature.inputs);
  read_ports(stored.outputs(), signature.outputs);
  if (valid) {
    model.signatures.push_back(std::move(signature));
  } else {
    model.warnings.push_back(
        fmt::format("The signature \"{}\" names a subgraph or tensor that does not exist.",
                    printable(signature.key)));
  }
}

void read_metadata_entries(ReadContext& context) {
  Model& model = context.model;
  for (const tflite::Metadata* entry : or_empty(context.file.metadata())) {
    std::string name = context.copy(entry->name());
    if (entry->buffer() < model.buffers.size()) {
      model.metadata.push_back({std::move(name), model.buffers[entry->buffer()]});
    } else {
      model.warnings.push_back(
          fmt::format("The metadata \"{}\" names a buffer that does not exist.", printable(name)));
    }
  }
}

void read_model(Model& model, const ExternalFileFinder& find_external) {
  const Bytes bytes = model.source.bytes.view;
  ReadContext context{verified_model(bytes), model, CopyBudget(bytes.size())};
  model.version = context.file.version();
  require(has_tflite_identifier(bytes) || model.version == 3,
          "it is not a TensorFlow Lite model: bytes 4 to 7 should read TFL3.");
  if (!has_tflite_identifier(bytes)) {
    model.warnings.emplace_back(
        "The file lacks the TFL3 identifier, so TensorFlow Lite refuses it.");
  } else if (model.version != 3) {
    model.warnings.push_back(fmt::format(
        "The file has format version {}; TensorFlow Lite accepts only 3.", model.version));
  }
  require(or_empty(context.file.subgraphs()).size() > 0,
          "the model has no graph. Convert or download it again.");
  model.description = context.copy(context.file.description());
  read_buffers(context, find_external);
  read_metadata_entries(context);
  read_compression(context);
  for (const tflite::SubGraph* graph : *context.file.subgraphs()) {
    model.subgraphs.push_back(read_subgraph(context, *graph));
  }
  for (const tflite::SignatureDef* signature : or_empty(context.file.signature_defs())) {
    read_signature(context, *signature);
  }
}

}  // namespace

const tflite::Model* verify_tflite(Bytes bytes) {
  // Weights may follow the flatbuffer, whose own length is stored nowhere.
  const std::size_t size = std::min<std::size_t>(bytes.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1);
  const auto most_tables = static_cast<flatbuffers::uoffset_t>(size / 4 + 1024);
  constexpr int kMostDepth = 64;
  flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(bytes.data()), size,
                                 kMostDepth, most_tables, /*check_alignment=*/false);
  const bool sound = size >= 8 && verifier.VerifyBuffer<tflite::Model>(nullptr);
  return sound ? tflite::GetModel(bytes.data()) : nullptr;
}

const void* empty_vector() {
  static constexpr std::array<flatbuffers::uoffset_t, 2> kZeroLength{};
  return kZeroLength.data();
}

bool has_tflite_identifier(Bytes bytes) {
  return bytes.size() >= 8 && as_text(bytes.subspan(4, 4)) == tflite::ModelIdentifier();
}

ModelPtr read_tflite(Source source, const ExternalFileFinder& find_external) {
  auto model = std::make_shared<Model>();
  model->source = std::move(source);
  try {
    read_model(*model, find_external);
  } catch (const Error& error) {
    fail("{}: {}", model->source.label(), error.what());
  }
  model->require_unchanged();
  // All but the weights has been copied.
  model->release(model->source.bytes.view);
  return model;
}

}  // namespace litelens
