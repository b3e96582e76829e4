#include <algorithm>
#include <functional>

#include "core/base/text.h"
#include "core/compare/layer_graph.h"
#include "core/compare/pairing.h"
#include "core/dataset/input_spec.h"

namespace litelens {
namespace {

constexpr std::size_t kListedInputs = 4;

// Past this many, inputs are paired by position alone, since each rule tries all with all.
constexpr std::size_t kMostInputsPairedByName = 1024;

bool takes_same_samples(const InputSpec& a, const InputSpec& b) {
  const auto is_number = [](Type type) { return is_float(type) || is_integer(type); };
  if (a.type != b.type && !(is_number(a.type) && is_number(b.type))) return false;
  if (a.shape.size() == b.shape.size()) {
    return std::ranges::equal(
        a.shape, b.shape, [](std::int64_t x, std::int64_t y) { return x == y || x < 0 || y < 0; });
  }
  const auto squeezed = [](Shape shape) {
    std::erase_if(shape, [](std::int64_t size) { return size == 1 || size < 0; });
    return shape;
  };
  return squeezed(a.shape) == squeezed(b.shape);
}

std::string inputs_text(const Model& model, const std::vector<InputSpec>& inputs) {
  std::vector<std::string> parts;
  parts.reserve(kListedInputs + 1);
  for (std::size_t i = 0; i < std::min(inputs.size(), kListedInputs); ++i) {
    parts.push_back(fmt::format("{} {}", shape_text(inputs[i].shape), type_name(inputs[i].type)));
  }
  if (inputs.size() > kListedInputs)
    parts.push_back(counted(inputs.size() - kListedInputs, "other"));
  if (inputs.empty()) parts.emplace_back("nothing");
  return fmt::format("{} takes {}", printable(model.source.label()), fmt::join(parts, " and "));
}

}  // namespace

InputPairing pair_inputs(const Model& reference, int reference_subgraph, const Model& candidate,
                         int candidate_subgraph) {
  const std::vector<InputSpec> a = input_specs(reference, reference_subgraph);
  const std::vector<InputSpec> b = input_specs(candidate, candidate_subgraph);
  std::vector<int> a_of(b.size(), kNone);
  std::vector<bool> taken(a.size());
  const auto pair_where = [&](const std::function<bool(std::size_t, std::size_t)>& belong) {
    const bool by_position = std::max(a.size(), b.size()) > kMostInputsPairedByName;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t end = by_position ? std::min(j + 1, a.size()) : a.size();
      for (std::size_t i = by_position ? j : 0; i < end && a_of[j] == kNone; ++i) {
        if (taken[i] || !belong(i, j)) continue;
        taken[i] = true;
        a_of[j] = static_cast<int>(i);
      }
    }
  };
  pair_where([&](std::size_t i, std::size_t j) {
    return !a[i].signature_name.empty() && a[i].signature_name == b[j].signature_name;
  });
  pair_where([&](std::size_t i, std::size_t j) {
    return !a[i].name.empty() && plain_tensor_name(a[i].name) == plain_tensor_name(b[j].name) &&
           takes_same_samples(a[i], b[j]);
  });
  pair_where([&](std::size_t i, std::size_t j) { return takes_same_samples(a[i], b[j]); });
  pair_where([](std::size_t, std::size_t) { return true; });

  InputPairing pairing;
  bool differ = a.size() != b.size();
  for (std::size_t j = 0; j < b.size(); ++j) {
    if (a_of[j] == kNone) continue;
    pairing.tensors.push_back({a[a_of[j]].tensor, b[j].tensor});
    differ = differ || !takes_same_samples(a[a_of[j]], b[j]);
  }
  if (differ) {
    pairing.difference = fmt::format("The models have different inputs: {}, but {}.",
                                     inputs_text(reference, a), inputs_text(candidate, b));
  }
  return pairing;
}

}  // namespace litelens
