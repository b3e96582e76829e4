#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/inspect/costs.h"
#include "core/analysis/inspect/port_shapes.h"
#include "core/formats/metadata/metadata.h"
#include "core/formats/packed_files.h"

namespace litelens {

// What an app must supply to one subgraph and gets back, and what the model is made of. It points
// into the model, and reads no weights.
struct Overview {
  struct Port {
    int position = 0;
    int index = 0;
    const Tensor* tensor = nullptr;
    bool shape_is_worked_out = false;
    std::string signature_name;
    PortMetadata metadata;
    std::vector<std::string> labels;
  };
  struct OperatorUse {
    std::string name;
    std::size_t count = 0;
    std::vector<int> versions;
    std::uint64_t macs = 0;
    bool custom = false;
  };

  const Model* model = nullptr;
  int subgraph = 0;
  std::shared_ptr<const WorkedOutOutputs> worked_out;  // Ports may point into it.
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::vector<OperatorUse> operators;  // Of this subgraph, the most frequent first.
  SubgraphCosts costs;
  bool has_dynamic_shapes = false;  // Then sizes and costs are placeholders.
  std::string min_runtime;
  std::vector<DecodedMetadata> metadata;
  std::vector<PackedFile> files;
  std::vector<std::string> faults;  // Of the whole model, each naming its tensor or operator.
};

Overview make_overview(const Model& model, int subgraph);

// The overview as printable text, for a page or a terminal to lay out.
struct OverviewSection {
  enum class Kind { Model, Faults, Input, Output, Costs, Operators, Signatures, Metadata, Files };
  struct Row {
    std::string label;
    std::string text;
    int depth = 0;  // Rows of a metadata tree nest.
  };
  Kind kind = Kind::Model;
  std::string title;
  int tensor = kNone;     // For an input or output.
  std::vector<Row> rows;  // Files: one for each of Overview::files.
};

std::vector<OverviewSection> overview_sections(const Overview& overview);

// What `litelens-cli info` prints.
std::string sections_text(const std::vector<OverviewSection>& sections);

// "real = 0.0078125 × (stored - 128)", "per axis 0, 32 scales from 0.001 to 0.02"; empty for none.
std::string quantization_summary(const Tensor& tensor);

}  // namespace litelens
