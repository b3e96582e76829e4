#include "ui/graph/coloring.h"

#include <QObject>
#include <array>
#include <cmath>

#include "core/analysis/inspect/costs.h"
#include "core/analysis/targets/target.h"
#include "core/analysis/targets/words.h"
#include "core/base/text.h"
#include "core/profile/profile.h"
#include "ui/document/document.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();
constexpr double kFlawlessDb = 60;  // Past this, differences do not matter.

bool is_cost(ColorBy by) {
  return by == ColorBy::Macs || by == ColorBy::WeightBytes || by == ColorBy::Time;
}

bool is_error(ColorBy by) { return by == ColorBy::OwnError || by == ColorBy::AccumulatedError; }

std::vector<QRgb> plain_fills(const Scene& scene, const GraphStyle& style, bool by_category) {
  std::vector<QRgb> fills;
  fills.reserve(scene.visible.nodes.size());
  for (const VisibleGraph::Node& node : scene.visible.nodes) {
    QColor fill = node.is_tensor() ? style.terminal : by_category ? style.scope : style.neutral;
    if (by_category && node.kind == NodeKind::Operator) {
      fill = style.category_color(category_of(scene.graph().operators[node.index]));
    }
    fills.push_back(fill.rgb());
  }
  return fills;
}

double profiled_range(const Profile& profile, int tensor) {
  const TensorProfile* row = profile.find(tensor);
  return row == nullptr ? kNoValue : row->max - row->min;
}

// By operator; empty where the numbers are not there yet.
std::vector<double> operator_values(const Scene& scene, const Document& document, ColorBy by,
                                    const std::vector<OperatorCost>* costs) {
  const int subgraph = scene.request.subgraph;
  std::vector<double> values;
  if (is_error(by)) {
    const auto& errors = document.operator_errors();
    if (!errors || errors->subgraph != subgraph) return {};
    return by == ColorBy::OwnError ? errors->own_db : errors->accumulated_db;
  }
  if (by == ColorBy::Macs || by == ColorBy::WeightBytes) {
    if (costs == nullptr) return {};
    for (const OperatorCost& cost : *costs) {
      values.push_back(static_cast<double>(by == ColorBy::Macs ? cost.macs : cost.weight_bytes));
    }
    return values;
  }
  const ProfilePtr& profile = document.profiling().profile;
  if (!profile || profile->subgraph != subgraph) return {};
  if (by == ColorBy::Time) return profile->operator_seconds;
  for (const Operator& op : scene.graph().operators) {
    double& widest = values.emplace_back(kNoValue);
    for (const int tensor : op.outputs)
      widest = std::fmax(widest, profiled_range(*profile, tensor));
  }
  return values;
}

QString missing_values_note(const Document& document, ColorBy by) {
  if (is_error(by)) return QObject::tr("Compare with another model on a dataset first.");
  if (by == ColorBy::Macs || by == ColorBy::WeightBytes) return QObject::tr("Counting…");
  if (by == ColorBy::Time && document.profiling().state == ProfileState::Imported) {
    return QObject::tr("An imported profile has no times. Choose Profile > Run.");
  }
  if (const ProfilePtr& other = document.profiling().profile;
      other && other->subgraph != document.subgraph()) {
    return QObject::tr("The profile covers subgraph %1 alone.").arg(other->subgraph);
  }
  return QObject::tr("Choose Profile > Run to measure this.");
}

std::vector<double> node_values(const Scene& scene, ColorBy by, const std::vector<double>& of_ops) {
  std::vector<double> values(scene.node_count(), kNoValue);
  for (std::size_t op = 0; op < std::min(of_ops.size(), scene.graph().operators.size()); ++op) {
    double& value = values[scene.visible.node_of_operator[op]];
    if (is_cost(by)) {
      if (of_ops[op] > 0) value = std::isnan(value) ? of_ops[op] : value + of_ops[op];
    } else if (!only_unpacks_weights(scene.graph(), static_cast<int>(op))) {
      value = is_error(by) ? std::fmin(value, of_ops[op]) : std::fmax(value, of_ops[op]);
    }
  }
  return values;
}

// Costs by square root, so that the dearest stand out and the rest still differ; ranges by
// logarithm; errors by decibel, the lowest being the hottest.
class RampScale {
 public:
  RampScale(ColorBy by, const std::vector<double>& values) : by_(by) {
    for (const double value : values) {
      // An attention mask's range would flatten all others, so it just takes the hottest colour.
      constexpr double kMaskRange = 1e8;
      const bool is_mask = !is_cost(by) && !is_error(by) && value > kMaskRange;
      if (is_mask || !std::isfinite(warp(value))) continue;
      low_ = std::fmin(low_, warp(value));
      high_ = std::fmax(high_, warp(value));
    }
    if (std::isnan(high_)) low_ = high_ = is_error(by) ? -kFlawlessDb : 0;
    if (is_cost(by)) low_ = 0;
    // A model without a bad layer shows none.
    if (is_error(by)) {
      high_ = std::max(high_, -kFlawlessDb / 2);
      low_ = std::min(std::max(low_, -kFlawlessDb), high_ - 10);
    }
  }

  double share(double value) const {
    const double share = (warp(value) - low_) / (high_ - low_);
    return share > 0 ? std::min(share, 1.0) : 0;
  }

  double value_at(double share) const {
    const double warped = low_ + (high_ - low_) * share;
    return is_cost(by_) ? warped * warped : is_error(by_) ? -warped : std::exp(warped);
  }

 private:
  double warp(double value) const {
    return is_cost(by_) ? std::sqrt(value) : is_error(by_) ? -value : std::log(value);
  }

  ColorBy by_;
  double low_ = kNoValue;
  double high_ = kNoValue;
};

void color_by_placement(const Scene& scene, const Document& document, Coloring& coloring) {
  static constexpr std::string_view kComputesWrongly = "Computes wrongly";
  coloring.legend.title = qtext(document.target().name);
  if (!document.verdict()) {
    coloring.legend.notes = {QObject::tr("Checking…")};
    return;
  }
  const SubgraphVerdict& verdict = document.verdict()->subgraphs[scene.request.subgraph];
  const Target& target = document.target();
  const auto text_of = [&](const NodeVerdict& node) {
    const bool is_wrong = node.warning && node.warning->effect == Effect::Wrong;
    return is_wrong ? kComputesWrongly : target.placement_text(node.placement);
  };
  const std::array<std::pair<std::string_view, QColor>, 4> best_first = {
      {{target.placement_text(Placement::Taken), QColor(0x23856d)},
       {target.placement_text(Placement::Stranded), QColor(0xf0b84a)},
       {target.placement_text(Placement::Refused), QColor(0xc2333f)},
       {kComputesWrongly, QColor(0x8a3fb5)}}};
  for (std::size_t i = 0; i < best_first.size(); ++i) {
    const auto& [text, fill] = best_first[i];
    std::uint64_t count = 0;
    for (std::size_t op = 0; op < verdict.nodes.size(); ++op) {
      if (text_of(verdict.nodes[op]) != text) continue;
      ++count;
      if (only_unpacks_weights(scene.graph(), static_cast<int>(op))) continue;
      const int node = scene.visible.node_of_operator[op];
      coloring.colors.fills[node] = fill.rgb();
      coloring.colors.heat[node] = static_cast<std::uint8_t>(i + 1);
    }
    if (text.empty() || (count == 0 && text == kComputesWrongly)) continue;
    coloring.legend.swatches.emplace_back(fill,
                                          qtext(fmt::format("{} ({})", text, with_commas(count))));
  }
  for (const std::string_view line : words_of(target.basis, '\n'))
    coloring.legend.notes << qtext(line);
}

void explain_links(const VisibleGraph& visible, Legend& legend) {
  if (visible.has_control_edges)
    legend.links.emplace_back(LinkKind::Control, QObject::tr("Control edge"));
  if (visible.has_back_edges)
    legend.links.emplace_back(LinkKind::Back, QObject::tr("Back edge of a loop"));
  if (!legend.links.empty()) legend.title = QObject::tr("Edges");
}

}  // namespace

Unavailable why_no_coloring(const Model& model, ColorBy by) {
  if (by == ColorBy::Category || by == ColorBy::WeightBytes) return {};
  return why_unavailable(model, by == ColorBy::Macs        ? Capability::Costs
                                : by == ColorBy::Placement ? Capability::Check
                                : is_error(by)             ? Capability::Compare
                                                           : Capability::Run);
}

QString color_by_title(ColorBy by) {
  const std::array<const char*, kColorByCount> titles = {"Operator kind",     "MACs",
                                                         "Weight bytes",      "Activation range",
                                                         "Time per operator", "Target placement",
                                                         "Layer's own error", "Accumulated error"};
  return QObject::tr(titles[static_cast<int>(by)]);
}

QString coloring_value_text(ColorBy by, double value) {
  if (is_error(by)) {
    return value > 1e6 ? QObject::tr("exact") : QString::number(value, 'f', 1) + " dB";
  }
  if (by == ColorBy::ActivationRange) return number_text(value, 4);
  if (by == ColorBy::Time) {
    if (value >= 0.9995) return number_text(value, 3) + " s";
    return value >= 0.9995e-3 ? number_text(value * 1e3, 3) + " ms"
                              : number_text(value * 1e6, 3) + " µs";
  }
  const auto whole = static_cast<std::uint64_t>(std::min(value + 0.5, 1.8e19));
  return qtext(by == ColorBy::Macs ? human_count(whole) : human_bytes(whole));
}

Coloring color_nodes(const Scene& scene, const Document& document, ColorBy by,
                     const std::vector<OperatorCost>* costs, const GraphStyle& style) {
  Coloring coloring{.colors = {plain_fills(scene, style, by == ColorBy::Category)}};
  explain_links(scene.visible, coloring.legend);
  if (by == ColorBy::Category) return coloring;
  coloring.colors.heat.resize(scene.node_count());
  Legend& legend = coloring.legend;
  legend.title = color_by_title(by);
  if (by == ColorBy::Placement) {
    color_by_placement(scene, document, coloring);
    return coloring;
  }
  const std::vector<double> of_operators = operator_values(scene, document, by, costs);
  if (of_operators.empty()) {
    legend.notes = {missing_values_note(document, by)};
    return coloring;
  }
  coloring.values = node_values(scene, by, of_operators);
  const RampScale scale(by, coloring.values);
  for (int node = 0; node < scene.node_count(); ++node) {
    const double value = coloring.values[node];
    if (std::isnan(value)) continue;
    const double share = scale.share(value);
    coloring.colors.fills[node] = ramp_color(share);
    coloring.colors.heat[node] = static_cast<std::uint8_t>(1 + 250 * share);
  }
  if (is_error(by)) legend.title += " (SQNR)";
  if (by == ColorBy::ActivationRange) legend.title += QObject::tr(" (max − min)");
  for (const double share : {0.0, 0.5, 1.0}) {
    legend.ticks << coloring_value_text(by, scale.value_at(share));
  }
  legend.swatches = {
      {style.neutral, is_cost(by) ? QObject::tr("None") : QObject::tr("Not measured")}};
  return coloring;
}

}  // namespace litelens::ui
