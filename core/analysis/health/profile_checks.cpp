#include <algorithm>
#include <cmath>

#include "core/analysis/health/concatenation_checks.h"
#include "core/analysis/health/health.h"
#include "core/base/text.h"

namespace litelens {
namespace {

constexpr double kLargestFloat16 = 65504;

// A range is stretched if leaving out this share of the values at each end narrows it this much.
constexpr double kOutlierShare = 0.001;
constexpr double kOutlierStretch = 16;

constexpr HealthCheck kDeadTensor{
    "dead-tensor", Severity::Warning, "Tensors that never changed",
    "Either the samples do not exercise this part, often for want of the right normalization, or "
    "the layer is dead. Calibration gives such a tensor a meaningless scale."};

constexpr HealthCheck kStretchedRange{
    "outlier-range", Severity::Warning, "Ranges stretched by rare outliers",
    "Calibrating on min and max spends most steps on a few values. Look at the sample that gave "
    "them, clip the activation, or give it 16 bits."};

constexpr HealthCheck kPastFloat16{
    "float16-overflow", Severity::Warning, "Values past float16's range",
    "A GPU that computes in float16 turns them into infinity, and then NaN. Scale the values down, "
    "use -10000 in masks, or forbid precision loss in the delegate's options."};

constexpr HealthCheck kProfiledMixedRanges{
    kMixedRangesId, Severity::Warning, "CONCATENATION joins very different measured ranges",
    "With one 8-bit scale the narrow input loses nearly all its precision. Make the parts separate "
    "outputs, or bring them to like ranges first."};

constexpr HealthCheck kProfileOfAnotherModel{
    "profile-mismatch", Severity::Warning, "The profile does not fit the model",
    "Only the rows that fit were checked. Profile this very file again."};

// The range without the rarest values at each end, if that is far narrower.
std::optional<ValueRange> range_without_outliers(const TensorProfile& row) {
  double total = 0;
  const auto counts = row.counts.values();
  for (const std::uint64_t count : counts) total += static_cast<double>(count);
  const auto rare_bins = [&](const auto& begin, const auto& end) {
    double left_out = 0;
    return std::find_if(begin, end,
                        [&](std::uint64_t count) {
                          left_out += static_cast<double>(count);
                          return left_out > kOutlierShare * total;
                        }) -
           begin;
  };
  if (total == 0 || row.min == row.max) return std::nullopt;
  const double width = (row.max - row.min) / static_cast<double>(row.counts.size());
  const ValueRange bulk{
      row.min + width * static_cast<double>(rare_bins(counts.begin(), counts.end())),
      row.max - width * static_cast<double>(rare_bins(counts.rbegin(), counts.rend()))};
  if (bulk.span() * kOutlierStretch > ValueRange{row.min, row.max}.span()) return std::nullopt;
  return bulk;
}

// By tensor: whether it holds probabilities, made there or only moved or converted since.
std::vector<bool> find_probabilities(const Subgraph& graph) {
  std::vector<bool> marks(graph.tensors.size());
  for (const Operator& op : graph.operators) {
    const OperatorFacts facts = facts_of(op);
    bool gives = facts.traits.contains(Trait::GivesProbabilities);
    if (facts.traits.contains(Trait::MovesValues) || facts.traits.contains(Trait::Converts)) {
      for (int position = 0; position < std::ssize(op.inputs); ++position) {
        const int input = op.inputs[position];
        gives = gives || (facts.data.contains(position) && input != kNone && marks[input]);
      }
    }
    for (const int output : op.outputs) marks[output] = gives;
  }
  return marks;
}

class ProfileChecker {
 public:
  ProfileChecker(const Subgraph& graph, const Profile& profile)
      : graph_(graph),
        profile_(profile),
        rows_(graph.tensors.size()),
        probabilities_(find_probabilities(graph)) {
    for (const TensorProfile& row : profile.tensors) {
      require(row.tensor >= 0 && row.tensor < std::ssize(rows_),
              "The profile has a row for tensor {}, but the graph has {} tensors. Use a profile of "
              "this model.",
              row.tensor, rows_.size());
      rows_[row.tensor] = &row;
    }
  }

  Findings run() && {
    for (const TensorProfile* row : rows_) {
      if (row != nullptr) check_row(*row);
    }
    for (int op = 0; op < std::ssize(graph_.operators); ++op) check_joined_ranges(op);
    for (const std::string& misfit : profile_.misfits) {
      findings_.add(kProfileOfAnotherModel, {profile_.subgraph}, printable(misfit));
    }
    return std::move(findings_).finish();
  }

 private:
  static bool is_dead(const TensorProfile& row) {
    return row.min == row.max && (row.counts.empty() || row.counts.total() > 1);
  }
  static bool overflows(const TensorProfile& row) {
    return std::max(std::abs(row.min), std::abs(row.max)) > kLargestFloat16;
  }

  // The rows of the activations that a tensor is computed from; null where one has no row.
  std::vector<const TensorProfile*> sources_of(const Tensor& tensor) const {
    std::vector<const TensorProfile*> sources;
    if (tensor.producer == kNone) return sources;
    for (const int input : graph_.operators[tensor.producer].inputs) {
      if (input != kNone && graph_.tensors[input].is_activation) sources.push_back(rows_[input]);
    }
    return sources;
  }

  // Each problem is told where it begins, and not again at every tensor that inherits it.
  void check_row(const TensorProfile& row) {
    const Tensor& tensor = graph_.tensors[row.tensor];
    const Place place = place_of_tensor(graph_, profile_.subgraph, row.tensor);
    const auto sources = sources_of(tensor);
    const auto inherited = [&](auto has_it) {
      return std::ranges::count_if(
          sources, [&](const TensorProfile* source) { return source && has_it(*source); });
    };
    const Operator* producer =
        tensor.producer == kNone ? nullptr : &graph_.operators[tensor.producer];

    // State is reset for each sample, a fill is constant by design, and the softmax has a finding.
    const bool may_be_constant =
        tensor.is_variable || (producer != nullptr && (has_trait(*producer, Trait::MayBeUniform) ||
                                                       is_softmax_of_one(graph_, *producer)));
    if (is_dead(row) && !may_be_constant &&
        (sources.empty() || inherited(is_dead) < std::ssize(sources))) {
      findings_.add(kDeadTensor, place, fmt::format("Every value was {:g}.", row.min));
    }
    if (overflows(row) && inherited(overflows) == 0) {
      findings_.add(
          kPastFloat16, place,
          fmt::format("It spans {:g}..{:g}, and float16 ends at ±65504.", row.min, row.max));
    }
    const auto bulk = range_without_outliers(row);
    if (bulk && !probabilities_[row.tensor] && inherited(range_without_outliers) == 0) {
      findings_.add(kStretchedRange, place,
                    fmt::format("It spans {:.4g}..{:.4g}, but 99.8% of the values lie within "
                                "{:.4g}..{:.4g}.",
                                row.min, row.max, bulk->min, bulk->max));
    }
  }

  void check_joined_ranges(int index) {
    const Operator& op = graph_.operators[index];
    if (op.code != Op::CONCATENATION || op.outputs.empty()) return;
    const auto range_of = [&](int tensor) -> std::optional<ValueRange> {
      const TensorProfile* row = rows_[tensor];
      if (row == nullptr || is_dead(*row)) return std::nullopt;
      return ValueRange{row->min, row->max};
    };
    if (const auto result = range_of(op.outputs[0])) {
      check_concatenation(graph_, {profile_.subgraph, index}, kProfiledMixedRanges, *result,
                          range_of, findings_);
    }
  }

  const Subgraph& graph_;
  const Profile& profile_;
  std::vector<const TensorProfile*> rows_;
  std::vector<bool> probabilities_;
  FindingCollector findings_{FindingKind::Profile};
};

}  // namespace

Findings check_profile(const Model& model, const Profile& profile) {
  return ProfileChecker(model.subgraphs.at(profile.subgraph), profile).run();
}

}  // namespace litelens
