#include <algorithm>

#include "core/base/text.h"
#include "core/model/operator_table.h"
#include "core/quantize/float_graph.h"
#include "core/quantize/quantize.h"

namespace litelens {
namespace {

void require_float_model(const Model& source, const QuantizeOptions& options) {
  const std::string label = printable(source.source.label());
  for (int index = 0; index < std::ssize(source.subgraphs); ++index) {
    // Each signature of a file is calibrated by itself.
    if (needs_ranges(options.scheme) && index != options.subgraph) continue;
    for (const Tensor& tensor : source.subgraphs[index].tensors) {
      if (tensor.consumers.empty() && tensor.producer == kNone) continue;
      const bool is_quantized = is_integer(tensor.type) && tensor.is_quantized();
      const bool is_halved = options.scheme == Scheme::Float16 && tensor.type == Type::Float16;
      if (!is_quantized && !is_halved) continue;
      fail("{} is already quantized: its tensor '{}' is {}. Start from the float32 model.", label,
           printable(tensor.name), type_name(tensor.type));
    }
  }
}

// Naming such an operator among those to keep says that the user's app has its kernel.
void require_plain_runtime(const Model& source, const QuantizeOptions& options) {
  std::set<std::string_view> kept;
  for (const int node : options.keep_float) {
    kept.insert(source.subgraphs[options.subgraph].operators.at(node).name);
  }
  for (const Subgraph& graph : source.subgraphs) {
    for (const Operator& op : graph.operators) {
      const std::string_view needs = facts_of(op).needs;
      if (needs.empty() || op.is_flex() || kept.contains(op.name) || has_builtin_form(graph, op))
        continue;
      fail(
          "{0} would not run in the plain runtime, since {1} needs {2}. If your app has that, keep "
          "{1} in float.",
          printable(source.source.label()), printable(op.name), needs);
    }
  }
}

}  // namespace

void require_quantizable(const Model& source, const QuantizeOptions& options, bool has_dataset) {
  const std::string_view scheme = scheme_name(options.scheme);
  const bool has_profile = !options.profile.empty();
  require(options.io == Type::Float32 || options.scheme == Scheme::Int8,
          "Only the int8 scheme can have {} inputs and outputs. Leave them float for {}.",
          type_name(options.io), scheme);
  require(needs_ranges(options.scheme) || !has_profile,
          "The {} scheme changes only the weights, and has no use for a profile.", scheme);
  require_float_model(source, options);
  require_plain_runtime(source, options);
  require(!needs_ranges(options.scheme) || has_dataset || has_profile,
          "The {} scheme needs the ranges of the activations. Give a dataset or a profile; the "
          "dynamic and float16 schemes need neither.",
          scheme);
  if (has_dataset) require_runnable(source, options.subgraph);
}

}  // namespace litelens
