#include "core/kernels/registry.h"

#include <algorithm>

#include "core/kernels/families.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

std::string registry_key(const Operator& op) {
  return op.code == Op::CUSTOM ? std::string(Registry::kCustomPrefix) + op.name
                               : std::string(builtin_name(op.code));
}

// The fewest bits among the node's integer tensors that have a scale; 0 if there is none.
int narrowest_quantized_bits(const Subgraph& graph, const Operator& op) {
  int bits = 0;
  for (const auto* list : {&op.inputs, &op.outputs}) {
    for (const int index : *list) {
      if (index == kNone) continue;
      const Tensor& tensor = graph.tensors[index];
      if (!tensor.is_quantized() || !is_integer(tensor.type)) continue;
      bits = bits == 0 ? type_bits(tensor.type) : std::min(bits, type_bits(tensor.type));
    }
  }
  return bits;
}

std::string why_no_kernel(const Operator& op) {
  if (op.name == "edgetpu-custom-op") {
    return "it is compiled for the Edge TPU; profile the model that was given to edgetpu_compiler";
  }
  if (op.name == "ethos-u") {
    return "it is compiled for the Ethos-U; profile the model that was given to Vela";
  }
  if (op.name == "DISPATCH_OP") {
    return "it is compiled for one accelerator; profile the model from before that compilation";
  }
  if (op.is_flex()) {
    return "it is a TensorFlow operator that needs the Select TF ops library; profile a "
           "conversion that uses builtin operators only";
  }
  if (op.code == Op::CUSTOM) {
    return "it is a custom operator whose code ships with its app; profile a conversion without it";
  }
  if (op.name.starts_with("STABLEHLO_")) {
    return "it is a StableHLO operator; profile a conversion to TensorFlow Lite's own builtins";
  }
  return "TensorFlow Lite has no kernel for it either; convert the model again";
}

}  // namespace

Objection input_types(std::vector<Type> types, std::size_t position) {
  return [types = std::move(types), position](const Subgraph& graph, const Operator& op) {
    const int index = op.input(position);
    if (index == kNone || std::ranges::count(types, graph.tensors[index].type) != 0) {
      return std::string();
    }
    return fmt::format("it does not run with {} as its {}", type_name(graph.tensors[index].type),
                       input_name(op, position));
  };
}

Objection float_inputs(std::vector<std::size_t> positions) {
  return [positions = std::move(positions)](const Subgraph& graph, const Operator& op) {
    for (const std::size_t position : positions) {
      std::string objection = input_types({Type::Float32}, position)(graph, op);
      if (!objection.empty()) return objection;
    }
    return std::string();
  };
}

bool is_quantized_node(const Subgraph& graph, const Operator& op) {
  return narrowest_quantized_bits(graph, op) != 0;
}

const Registry& Registry::instance() {
  static const Registry registry = [] {
    Registry all;
    kernels::add_every_family(all);
    return all;
  }();
  return registry;
}

void Registry::add(Op code, KernelEntry entry) {
  entries_[std::string(builtin_name(code))].push_back(std::move(entry));
}

void Registry::add_custom(const std::string& name, KernelEntry entry) {
  entries_[std::string(kCustomPrefix) + name].push_back(std::move(entry));
}

const KernelEntry* Registry::find(const Subgraph& graph, const Operator& op,
                                  std::string& refusal) const {
  const auto found = entries_.find(registry_key(op));
  if (found == entries_.end()) {
    refusal = why_no_kernel(op);
    return nullptr;
  }
  const int bits = narrowest_quantized_bits(graph, op);
  refusal.clear();
  for (const Domain domain : {Domain::Quantized, Domain::Any, Domain::Plain}) {
    // The runtime computes on 32-bit integers as they are, whatever scale they carry.
    const bool applies = domain == Domain::Quantized ? bits != 0
                         : domain == Domain::Plain   ? bits == 0 || bits >= 32
                                                     : true;
    for (const KernelEntry& entry : found->second) {
      if (!applies || entry.domain != domain) continue;
      std::string objection = entry.objection ? entry.objection(graph, op) : std::string();
      if (objection.empty()) {
        refusal.clear();
        return &entry;
      }
      if (refusal.empty()) refusal = std::move(objection);
    }
  }
  if (refusal.empty()) {
    refusal = bits != 0 ? "it does not run on quantized tensors" : "it needs quantized tensors";
  }
  return nullptr;
}

const KernelEntry* Registry::find_plain(const Operator& op) const {
  const auto found = entries_.find(registry_key(op));
  if (found == entries_.end()) return nullptr;
  const auto entry = std::ranges::find_if(
      found->second, [](const KernelEntry& each) { return each.domain != Domain::Quantized; });
  return entry == found->second.end() ? nullptr : &*entry;
}

}  // namespace litelens
