#include "core/analysis/targets/micro/loading.h"

#include <algorithm>

#include "core/analysis/health/health_check.h"
#include "core/analysis/targets/micro/kernels.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/metadata/metadata.h"

namespace litelens::micro {
namespace {

void add_tensor_type_warnings(const Model& model, std::vector<ModelWarning>& warnings) {
  for (int subgraph = 0; subgraph < std::ssize(model.subgraphs); ++subgraph) {
    const Subgraph& graph = model.subgraphs[subgraph];
    for (int index = 0; index < std::ssize(graph.tensors); ++index) {
      const Type type = graph.tensors[index].type;
      if (value_bytes_of(type) > 0) continue;
      warnings.push_back(
          {"TFLite Micro cannot hold tensors of this type",
           place_of_tensor(graph, subgraph, index),
           {"micro-tensor-type", Effect::Whole, fmt::format("Its type is {}.", type_name(type)),
            "Handle text in the app, unroll loops that collect tensor lists, and quantize to no "
            "fewer than 4 bits."}});
    }
  }
}

void add_dynamic_input_notes(const Subgraph& main, std::vector<ModelWarning>& warnings) {
  for (const int index : main.inputs) {
    const Tensor& input = main.tensors[index];
    if (!input.is_dynamic()) continue;
    warnings.push_back({"TFLite Micro cannot resize inputs",
                        place_of_tensor(main, 0, index),
                        {"micro-dynamic-input", Effect::Note,
                         fmt::format("Its shape {} is always {}.",
                                     shape_text(input.display_shape()), shape_text(input.shape)),
                         "If that is not the size that you need, convert with a fixed one."}});
  }
}

}  // namespace

ModelFacts::ModelFacts(const Model& model)
    : layout(read_file_layout(model)), calls(survey_calls(model)) {
  constexpr std::string_view kName = "OfflineMemoryAllocation";
  if (model.metadata_named(kName).empty()) return;
  for (const DecodedMetadata& entry : decode_metadata(model)) {
    if (entry.name == kName) offline_offsets = entry.value["arena_offsets"].integers();
  }
}

std::vector<ModelWarning> loading_warnings(const Model& model, const ModelFacts& facts) {
  std::vector<ModelWarning> warnings;
  add_tensor_type_warnings(model, warnings);
  if (!facts.layout.lists_main_ports) {
    warnings.push_back({"TFLite Micro needs the lists of inputs and outputs",
                        {},
                        {"micro-damaged", Effect::Whole, "The main subgraph lacks one of them.",
                         "Convert the model again."}});
  }
  std::size_t tensors = 0;
  for (const Subgraph& graph : model.subgraphs) tensors += graph.tensors.size();
  if (facts.offline_offsets && facts.offline_offsets->size() != tensors) {
    warnings.push_back(
        {"The offline memory plan does not fit the model",
         {},
         {"micro-offline-plan", Effect::Whole,
          fmt::format("OfflineMemoryAllocation has {} for {}.",
                      counted(facts.offline_offsets->size(), "offset"), counted(tensors, "tensor")),
          "Plan the memory again after the last change, or remove that entry."}});
  }
  if (facts.calls.is_endless) {
    warnings.push_back({"TFLite Micro cannot plan subgraphs that call themselves",
                        {},
                        {"micro-calls", Effect::Whole, "Its planner would never return.",
                         "Express the recursion as a loop."}});
  }
  add_dynamic_input_notes(model.subgraphs[0], warnings);
  return warnings;
}

}  // namespace litelens::micro
