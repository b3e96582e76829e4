#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/base/mapped_file.h"
#include "core/model/op.h"
#include "core/model/tensor.h"
#include "core/model/value.h"

// A model after validation: every tensor and subgraph index is in range, or kNone where an input
// is left out. Only raw bytes point into the file, so a file that changes underneath can spoil
// values but never structure.
namespace litelens {

struct Operator {
  Op code = Op::ADD;
  bool is_tensorflow = false;  // A GraphDef's node: `code` is CUSTOM, and `name` is its op.
  std::string name;  // "CONV_2D", a custom operator's own name, or "BUILTIN_250" if unknown.
  int version = 1;
  std::vector<int> inputs;   // kNone for an optional input that is left out.
  std::vector<int> outputs;  // Never kNone.
  Shared<std::vector<int>> intermediates;

  // A map by the schema's field names, defaults filled in; null where the file has no options, so
  // that every field reads as 0, as in the runtime. For a custom operator: its FlexBuffer map, its
  // Flex attributes, the named words of MediaPipe's structs, or else one blob, "custom_options".
  Shared<Value> options;
  Bytes custom_options;

  // In the order of the options' fields; subgraph_role() names each.
  Shared<std::vector<int>> subgraphs;
  Shared<std::vector<Fault>> faults;

  bool is_custom() const { return code == Op::CUSTOM && !is_tensorflow; }
  bool is_flex() const { return is_custom() && name.starts_with("Flex"); }
  int input(std::size_t position) const {
    return position < inputs.size() ? inputs[position] : kNone;
  }
};

// In a GraphDef, one node can wait for another without reading a tensor of it.
struct ControlEdge {
  // An operator, or the tensor that a constant or an input became.
  struct End {
    int op = kNone;
    int tensor = kNone;
    bool operator==(const End&) const = default;
  };
  End before;
  End after;
};

struct Subgraph {
  std::string name;
  bool has_name = false;
  std::vector<Tensor> tensors;
  std::vector<Operator> operators;  // In execution order. A damaged file can hold cycles.
  std::vector<int> inputs;
  std::vector<int> outputs;

  std::vector<ControlEdge> control_edges;

  // By operator. Any other is known by the name of its first output.
  std::map<int, std::string> names_without_outputs;
};

struct Signature {
  struct Port {
    std::string name;
    int tensor = 0;
  };
  std::string key;
  int subgraph = 0;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
};

struct MetadataEntry {
  std::string name;
  Bytes data;
};

struct Container;

// Where a model came from.
struct Source {
  std::filesystem::path path;
  std::string entry;  // Its name inside a container; empty for a plain file.
  SharedBytes bytes;  // The model alone, from its first byte.
  std::shared_ptr<const Container> container;  // Null for a plain file.

  // "app.apk:assets/model.tflite", for messages.
  std::string label() const { return entry.empty() ? path.string() : path.string() + ":" + entry; }
};

// Outside the readers, ask capabilities.h what a model can do rather than what it is.
enum class ModelFormat { TfLite, GraphDef, MemmappedPackage };

struct Model {
  Source source;
  ModelFormat format = ModelFormat::TfLite;
  std::uint32_t version = 0;  // Of the schema, or a GraphDef's producer.
  std::string description;
  std::vector<Subgraph> subgraphs;  // At least one.
  std::vector<Bytes> buffers;       // Inline or stored by offset alike.
  std::size_t buffers_by_offset = 0;
  std::vector<Signature> signatures;
  std::vector<MetadataEntry> metadata;
  std::vector<SharedBytes> external_files;
  std::vector<SharedBytes> decoded_values;  // Of constants that the file holds in another form.
  std::vector<MetadataEntry> regions;       // Of a memmapped package.
  std::vector<std::string> warnings;        // Damage outside any one tensor or operator.

  // Empty if there is no such entry.
  Bytes metadata_named(std::string_view name) const;

  // Drops scanned weights from resident memory.
  void release(Bytes part) const;

  // Fails if the file was rewritten since it was opened. Call it before publishing a result.
  void require_unchanged() const;
};

using ModelPtr = std::shared_ptr<const Model>;

// Fills in producer, consumers and is_activation.
void link_tensors(Subgraph& graph);

// The constant that a tensor stands for: itself, or the one behind DEQUANTIZE and DENSIFY.
// kNone for any other tensor.
int underlying_constant(const Subgraph& graph, int tensor);

// The other way: the first operator that reads a constant past those two; kNone if none reads it.
int reader_of_constant(const Subgraph& graph, int tensor);

}  // namespace litelens
