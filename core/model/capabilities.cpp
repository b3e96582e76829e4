#include "core/model/capabilities.h"

#include <algorithm>
#include <array>
#include <vector>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/small_set.h"

namespace litelens {
namespace {

constexpr std::size_t kMostNamesInCall = 4;

struct FormatRow {
  FormatFacts facts;
  SmallSet<Capability> capabilities;
};

// By ModelFormat.
constexpr auto kFormatRows = std::to_array<FormatRow>({
    {{"tflite", "TensorFlow Lite model"}, SmallSet<Capability>::from(Capability::Run)},
    {{"graphdef", "frozen TensorFlow graph", false}, {}},
    {{"memmapped", "TensorFlow memmapped package", false}, {}},
});

// By Capability.
constexpr auto kWhatNeedsIt = std::to_array<std::string_view>({
    "Profiling and predicting need",
    "Checks and targets need",
    "Comparing needs",
    "Editing and quantizing need",
    "Generated code needs",
    "The Analyzer report needs",
    "MACs and peak memory need",
});

const FormatRow& format_row(const Model& model) {
  return kFormatRows[static_cast<std::size_t>(model.format)];
}

bool is_safe_in_quotes(std::string_view text) {
  return text.size() <= 100 && std::ranges::all_of(text, [](char c) {
           return c >= ' ' && c <= '~' && c != '"' && c != '\\';
         });
}

// The names as a Python list if they are few and plain, and otherwise `stand_in`.
std::string python_names(const Subgraph& graph, const std::vector<int>& tensors,
                         std::string_view stand_in) {
  if (tensors.empty() || tensors.size() > kMostNamesInCall) return std::string(stand_in);
  std::vector<std::string_view> names;
  for (const int tensor : tensors) {
    names.emplace_back(graph.tensors[tensor].name);
    if (!is_safe_in_quotes(names.back())) return std::string(stand_in);
  }
  return fmt::format("[\"{}\"]", fmt::join(names, "\", \""));
}

std::string converter_call(const Model& model) {
  const Subgraph& graph = model.subgraphs.front();
  // Freezing a loop leaves placeholders that nothing reads.
  std::vector<int> inputs = graph.inputs;
  std::erase_if(inputs, [&](int input) { return graph.tensors[input].consumers.empty(); });
  const std::string file = model.source.path.filename().string();
  const bool is_at_hand =
      model.format == ModelFormat::GraphDef && !model.source.container && is_safe_in_quotes(file);
  return fmt::format("tf.compat.v1.lite.TFLiteConverter.from_frozen_graph({}, {}, {}).convert()",
                     is_at_hand ? fmt::format("\"{}\"", file) : "graph_def_file",
                     python_names(graph, inputs, "input_arrays"),
                     python_names(graph, graph.outputs, "output_arrays"));
}

}  // namespace

bool can(const Model& model, Capability capability) {
  return format_row(model).capabilities.contains(capability);
}

std::string Unavailable::text() const { return reason.empty() ? reason : reason + "\n" + call; }

Unavailable why_unavailable(const Model& model, Capability capability) {
  if (can(model, capability)) return {};
  const bool is_package = model.format == ModelFormat::MemmappedPackage;
  return {fmt::format("{} a TensorFlow Lite model, and this is a {}. Convert {} in Python:",
                      kWhatNeedsIt[static_cast<std::size_t>(capability)], format_facts(model).name,
                      is_package ? "the frozen graph that it was made from" : "it"),
          converter_call(model)};
}

void require_capability(const Model& model, Capability capability) {
  if (can(model, capability)) return;
  const Unavailable why = why_unavailable(model, capability);
  fail("{}: {}\n  {}", printable(model.source.label()), why.reason, why.call);
}

const FormatFacts& format_facts(const Model& model) { return format_row(model).facts; }

}  // namespace litelens
