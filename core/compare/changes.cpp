#include "core/compare/changes.h"

#include <algorithm>
#include <ranges>

#include "core/analysis/health/health_check.h"
#include "core/base/text.h"
#include "core/compare/layer_likeness.h"
#include "core/model/tensor_values.h"

namespace litelens {
namespace {

constexpr std::int64_t kListedParameterValues = 8;

// Each is looked up among all the others.
constexpr int kComparedOptions = 256;

std::string scales_change_text(const Quantization& quantization, std::size_t channel) {
  const auto& scales = quantization.scales;
  if (quantization.kind == Quantization::Kind::None) return "none";
  if (quantization.kind == Quantization::Kind::Unusable) return "unusable";
  if (scales.empty()) return fmt::format("blocks of {}", quantization.block_size);
  if (scales.size() == 1) {
    return fmt::format("scale {}, zero point {}", scales[0], quantization.zero_points[0]);
  }
  if (channel < scales.size()) {
    return fmt::format("{} scales; channel {} has {}, zero point {}", scales.size(), channel,
                       scales[channel], quantization.zero_points[channel]);
  }
  const auto [low, high] = std::ranges::minmax(scales);
  return fmt::format("{} scales along axis {}, {:g}..{:g}", scales.size(), quantization.axis, low,
                     high);
}

// The first channel that differs, where both have as many; otherwise none that exists.
std::size_t first_changed_channel(const Quantization& a, const Quantization& b) {
  if (a.scales.size() != b.scales.size()) return std::max(a.scales.size(), b.scales.size());
  std::size_t channel = 0;
  while (channel < a.scales.size() && a.zero_points[channel] == b.zero_points[channel] &&
         std::bit_cast<std::uint32_t>(a.scales[channel]) ==
             std::bit_cast<std::uint32_t>(b.scales[channel])) {
    ++channel;
  }
  return channel;
}

// Of a constant that holds axes, shapes or indices.
std::string parameter_text(const Subgraph& graph, int tensor) {
  if (graph.tensors[tensor].data.empty() || graph.tensors[tensor].blocking_fault() != nullptr) {
    return "unreadable";
  }
  const TensorValues values(graph, tensor);
  std::vector<std::string> items;
  items.reserve(kListedParameterValues + 1);
  for (std::int64_t i = 0; i < std::min(values.size(), kListedParameterValues); ++i) {
    items.push_back(printable(values.text(i, Reading::Stored)));
  }
  if (values.size() > kListedParameterValues) items.emplace_back("...");
  return fmt::format("[{}]", fmt::join(items, ", "));
}

// A graph input belongs to no operator.
Place changed_tensor_place(const Subgraph& graph, int subgraph, int tensor) {
  if (graph.tensors[tensor].is_constant()) return place_of_tensor(graph, subgraph, tensor);
  return {subgraph, graph.tensors[tensor].producer, tensor};
}

class ChangeFinder {
 public:
  ChangeFinder(const Model& reference, const Model& candidate, const GraphPairing& pairing)
      : a_(reference.subgraphs[pairing.reference_subgraph]),
        b_(candidate.subgraphs[pairing.candidate_subgraph]),
        pairing_(pairing) {}

  std::vector<Change> run() && {
    std::vector<bool> kept(a_.operators.size());
    for (int b = 0; b < std::ssize(b_.operators); ++b) {
      const int a = pairing_.reference_operator[b];
      const Place place{pairing_.candidate_subgraph, b};
      if (a == kNone) {
        changes_.push_back({Change::Kind::Added, {}, place, "", printable(b_.operators[b].name)});
        continue;
      }
      kept[a] = true;
      compare_operators({pairing_.reference_subgraph, a}, place);
    }
    for (int a = 0; a < std::ssize(a_.operators); ++a) {
      if (kept[a]) continue;
      changes_.push_back({Change::Kind::Removed,
                          Place{pairing_.reference_subgraph, a},
                          {},
                          printable(a_.operators[a].name),
                          ""});
    }
    for (const TensorPair& pair : pairing_.activations) {
      // An added conversion is listed as such, and its result is a new tensor.
      const int producer = b_.tensors[pair.candidate].producer;
      if (producer != kNone && is_conversion(b_.operators[producer]) &&
          pairing_.reference_operator[producer] == kNone) {
        continue;
      }
      compare_tensors(pair);
    }
    for (const TensorPair& pair : pairing_.constants) compare_tensors(pair);
    return std::move(changes_);
  }

 private:
  void compare_operators(Place a_place, Place b_place) {
    const Operator& a = a_.operators[a_place.op];
    const Operator& b = b_.operators[b_place.op];
    if (a.name != b.name) {
      changes_.push_back(
          {Change::Kind::Operator, a_place, b_place, printable(a.name), printable(b.name)});
      return;
    }
    const auto compare_option = [&](const std::string& name) {
      const Value& before = a.options[name];
      const Value& after = b.options[name];
      // A table that is left out reads as zeros.
      const bool both_zero =
          (before.is_null() && after.real(1) == 0) || (after.is_null() && before.real(1) == 0);
      if (!is_meaningful_option(name) || both_zero || value_text(before) == value_text(after))
        return;
      changes_.push_back({Change::Kind::Option, a_place, b_place,
                          fmt::format("{} {}", printable(name), value_text(before)),
                          fmt::format("{} {}", printable(name), value_text(after))});
    };
    const std::size_t earlier_changes = changes_.size();
    for (const Field& field : a.options->fields() | std::views::take(kComparedOptions))
      compare_option(field.name);
    for (const Field& field : b.options->fields() | std::views::take(kComparedOptions)) {
      if (a.options[field.name].is_null()) compare_option(field.name);
    }
    // The text of a long blob shows only its beginning. A Flex operator's bytes hold names too.
    if (changes_.size() == earlier_changes && !a.is_flex() &&
        !std::ranges::equal(a.custom_options, b.custom_options)) {
      changes_.push_back({Change::Kind::Option, a_place, b_place,
                          "custom options of " + counted(a.custom_options.size(), "byte"),
                          "others of " + counted(b.custom_options.size(), "byte")});
    }
  }

  void compare_tensors(const TensorPair& pair) {
    const Tensor& a = a_.tensors[pair.reference];
    const Tensor& b = b_.tensors[pair.candidate];
    const auto add = [&](Change::Kind kind, std::string before, std::string after) {
      changes_.push_back({kind,
                          changed_tensor_place(a_, pairing_.reference_subgraph, pair.reference),
                          changed_tensor_place(b_, pairing_.candidate_subgraph, pair.candidate),
                          std::move(before), std::move(after)});
    };
    for (Change& change : tensor_changes(a, b)) {
      add(change.kind, std::move(change.before), std::move(change.after));
    }
    if (a.is_constant() && !holds_real_values(a) && a.type == b.type &&
        !std::ranges::equal(a.data, b.data)) {
      add(Change::Kind::Parameter, parameter_text(a_, pair.reference),
          parameter_text(b_, pair.candidate));
    }
  }

  const Subgraph& a_;
  const Subgraph& b_;
  const GraphPairing& pairing_;
  std::vector<Change> changes_;
};

}  // namespace

std::vector<Change> tensor_changes(const Tensor& a, const Tensor& b) {
  std::vector<Change> changes;
  const auto add = [&](Change::Kind kind, std::string from, std::string to) {
    changes.push_back({kind, {}, {}, std::move(from), std::move(to)});
  };
  if (a.type != b.type) {
    add(Change::Kind::Type, std::string(type_name(a.type)), std::string(type_name(b.type)));
  }
  if (a.display_shape() != b.display_shape()) {
    add(Change::Kind::Shape, shape_text(a.display_shape()), shape_text(b.display_shape()));
  }
  const Quantization& before = a.quantization;
  const Quantization& after = b.quantization;
  const std::size_t channel = first_changed_channel(before, after);
  if (before.kind != after.kind || before.block_size != after.block_size ||
      before.scales.size() != after.scales.size() || channel < before.scales.size() ||
      (before.scales.size() > 1 && before.axis != after.axis)) {
    add(Change::Kind::Quantization, scales_change_text(before, channel),
        scales_change_text(after, channel));
  }
  return changes;
}

std::vector<Change> find_changes(const Model& reference, const Model& candidate,
                                 const GraphPairing& pairing) {
  return ChangeFinder(reference, candidate, pairing).run();
}

}  // namespace litelens
