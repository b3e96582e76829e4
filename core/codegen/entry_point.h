#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/inspect/port_shapes.h"
#include "core/base/error.h"
#include "core/codegen/codegen.h"
#include "core/formats/metadata/metadata.h"

// What every language needs to know of the inputs and outputs that it serves.
namespace litelens::codegen {

// Why a model has no code for a target: the rest of a sentence, and the way out.
class Unsuitable : public Error {
 public:
  using Error::Error;
};

struct CodePort {
  std::string label;  // "input 0"
  std::string name;   // In the signature, if there is one; or else the tensor's.
  int index = 0;      // Of its tensor.
  Type type = Type::Float32;
  Shape shape;  // As stored, with 1 for a dynamic dimension.
  Shape dynamic_shape;
  std::uint64_t values = 0;
  std::uint64_t bytes = 0;
  bool size_can_change = false;

  // Each is finite, and fits the tensor. Without a scale, values pass as they are stored.
  std::optional<float> scale;
  std::int64_t zero_point = 0;
  std::optional<Normalization> normalization;

  // Whether its user gives or takes floats.
  bool is_real() const { return type == Type::Float32 || scale.has_value(); }

  // "int8 [1, 28, 28], 784 bytes"; nothing in it comes from the model's text.
  std::string summary() const;
};

struct EntryPoint {
  std::optional<std::string> signature;  // Only where it is not the main subgraph.
  std::vector<CodePort> inputs;
  std::vector<CodePort> outputs;
  CodeNotes notes;
};

EntryPoint find_entry_point(const Model& model, int subgraph, const WorkedOutOutputs& worked_out);

// What the model is called once it is a file of its own.
std::filesystem::path model_file_name(const Model& model);

// For code that TensorFlow Lite runs from a file.
void add_loading_notes(const Model& model, CodeNotes& notes);

}  // namespace litelens::codegen
