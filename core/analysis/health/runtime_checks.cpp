#include <charconv>

#include "core/analysis/health/health_check.h"
#include "core/analysis/targets/words.h"
#include "core/base/text.h"
#include "core/model/compressed.h"

namespace litelens {
namespace {

constexpr HealthCheck kFlexOperator{
    "flex-operator", Severity::Warning, "Flex operators need the Select TF ops library",
    "The plain runtime refuses the model. Link the Flex delegate, which adds megabytes and is not "
    "there for microcontrollers, or express these in builtin operators."};

constexpr HealthCheck kCustomOperator{
    "custom-operator", Severity::Warning, "Custom operators need a special runtime",
    "The plain runtime stops at an unresolved custom op. Register a kernel for each, or use the "
    "runtime that the model was made for."};

constexpr HealthCheck kCompressedWeights{
    "compressed-weights", Severity::Warning, "Compressed weights need a special runtime",
    "TensorFlow Lite refuses the model. Run it in TFLite Micro built with USE_TFLM_COMPRESSION, or "
    "use the model as it was before it was compressed."};

constexpr HealthCheck kMinimumRuntime{
    "min-runtime", Severity::Note, "Operators that set the minimum runtime version",
    "To run on an older runtime, avoid these operators or the types that raise their versions."};

std::vector<int> release_numbers(std::string_view release) {
  std::vector<int> numbers;
  for (const std::string_view part : words_of(release, '.')) {
    std::from_chars(part.data(), part.data() + part.size(), numbers.emplace_back(0));
  }
  return numbers;
}

// The operators of one name and version.
struct OperatorKind {
  const Operator* example = nullptr;
  Place first;
  std::size_t count = 0;
};

std::vector<OperatorKind> builtin_kinds(const Model& model) {
  std::map<std::pair<Op, int>, std::size_t> position_of;
  std::vector<OperatorKind> kinds;
  for (int subgraph = 0; subgraph < std::ssize(model.subgraphs); ++subgraph) {
    const auto& operators = model.subgraphs[subgraph].operators;
    for (int index = 0; index < std::ssize(operators); ++index) {
      const Operator& op = operators[index];
      if (op.is_custom()) continue;
      const auto [entry, is_new] = position_of.try_emplace({op.code, op.version}, kinds.size());
      if (is_new) kinds.push_back({&op, {subgraph, index}});
      ++kinds[entry->second].count;
    }
  }
  return kinds;
}

void check_minimum_runtime(const Model& model, FindingCollector& findings) {
  const std::vector<OperatorKind> kinds = builtin_kinds(model);
  std::string_view newest;
  for (const OperatorKind& kind : kinds) {
    const std::string_view release = first_runtime_release(*kind.example);
    if (release_numbers(release) > release_numbers(newest)) newest = release;
  }
  std::string_view declared = as_text(model.metadata_named("min_runtime_version")).substr(0, 32);
  declared = declared.substr(0, declared.find('\0'));
  const std::string aside = declared.empty() || declared == newest
                                ? ""
                                : fmt::format(" The file says {}.", printable(declared));
  // The first release runs version 1 of its operators, so these set no limit worth telling.
  const bool is_limit = release_numbers(newest) > std::vector{1, 5, 0};
  for (const OperatorKind& kind : kinds) {
    const Operator& op = *kind.example;
    const std::string_view release = first_runtime_release(op);
    if (release.empty() ? op.version <= 1 : !is_limit || release != newest) continue;
    findings.add(kMinimumRuntime, kind.first,
                 fmt::format("{} version {} needs {} ({}).{}", printable(op.name), op.version,
                             release.empty() ? "a release that TensorFlow 2.19.1 does not list"
                                             : fmt::format("runtime {}", release),
                             counted(kind.count, "operator"), aside));
  }
}

}  // namespace

void check_runtime_needs(const Model& model, FindingCollector& findings) {
  for (int subgraph = 0; subgraph < std::ssize(model.subgraphs); ++subgraph) {
    const auto& operators = model.subgraphs[subgraph].operators;
    for (int index = 0; index < std::ssize(operators); ++index) {
      const Operator& op = operators[index];
      if (op.is_flex()) {
        findings.add(kFlexOperator, {subgraph, index},
                     fmt::format("It runs TensorFlow's {}.", printable(op.name.substr(4))));
      } else if (const std::string_view needs = facts_of(op).needs; !needs.empty()) {
        findings.add(kCustomOperator, {subgraph, index}, fmt::format("It needs {}.", needs));
      }
    }
    const Subgraph& graph = model.subgraphs[subgraph];
    for (int index = 0; index < std::ssize(graph.tensors); ++index) {
      const Tensor& tensor = graph.tensors[index];
      if (!is_compressed(model, tensor)) continue;
      findings.add(kCompressedWeights, place_of_tensor(graph, subgraph, index),
                   fmt::format("Its {} are stored in {}.", counted(tensor.bytes(), "byte"),
                               with_commas(bytes_in_file(model, tensor).size())));
    }
  }
  check_minimum_runtime(model, findings);
}

}  // namespace litelens
