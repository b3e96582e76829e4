#include "ui/graph/annotator.h"

#include <cmath>

#include "core/analysis/targets/target.h"
#include "core/analysis/targets/verdict_text.h"
#include "core/base/text.h"
#include "core/model/numbering.h"
#include "ui/graph/descriptions.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

// Calls visit(node, severity, make_text) for each thing that deserves a badge.
template <typename Visit>
void each_node_problem(const Scene& scene, const Document& document, const Visit& visit) {
  const std::vector<int>& node_of = scene.visible.node_of_operator;
  if (document.verdict()) {
    const SubgraphVerdict& verdict = document.verdict()->subgraphs[scene.request.subgraph];
    for (std::size_t op = 0; op < verdict.nodes.size(); ++op) {
      const Shared<TargetWarning>& warning = verdict.nodes[op].warning;
      if (!warning) continue;
      visit(node_of[op], severity_of(warning->effect), [&] {
        return fmt::format("{}: {}\nFix: {}", document.target().short_name, warning->reason,
                           warning->fix);
      });
    }
  }
  for (const Finding& finding : *document.findings()) {
    if (finding.severity == Severity::Note || finding.is_about_target()) continue;
    for (const auto& occurrence : finding.occurrences) {
      const Place& place = occurrence.place;
      if (place.subgraph != scene.request.subgraph) continue;
      int op = place.op;
      if (op == kNone && place.tensor != kNone) {
        const Tensor& tensor = scene.graph().tensors[place.tensor];
        op = tensor.producer != kNone || tensor.consumers.empty() ? tensor.producer
                                                                  : tensor.consumers.front();
      }
      if (op == kNone) continue;
      visit(node_of[op], finding.severity,
            [&] { return finding.title + ": " + occurrence.detail; });
    }
  }
}

}  // namespace

Annotator::Annotator(Document& document, GraphView& view)
    : document_(document), view_(view), costs_job_(document.jobs()) {
  view.set_describer([this](const Hit& hit) { return describe(hit); });
  connect(&view, &GraphView::scene_changed, this, [this] {
    recolor();
    place_badges();
    fade();
  });
  connect(&Theme::instance(), &Theme::changed, this, &Annotator::recolor);
  connect(&document, &Document::subgraph_changed, this, &Annotator::clear_trace);
  connect(&document, &Document::findings_changed, this, &Annotator::place_badges);
  connect(&document, &Document::operator_errors_changed, this, &Annotator::on_errors_changed);
  connect(&document, &Document::verdict_changed, this, [this] {
    place_badges();
    if (color_by_ == ColorBy::Placement) recolor();
  });
  connect(&document, &Document::profile_changed, this, [this] {
    if (color_by_ == ColorBy::ActivationRange || color_by_ == ColorBy::Time) recolor();
  });
}

void Annotator::set_color_by(ColorBy by) {
  // A view that was saved for another model at the same path may ask for any.
  if (!why_no_coloring(document_.model(), by).reason.empty()) return;
  color_by_ = by;
  const bool needs_costs = by == ColorBy::Macs || by == ColorBy::WeightBytes;
  if (needs_costs && costs_.empty() && !costs_job_.is_running()) {
    costs_job_.start(
        {}, [model = document_.model_ptr()](const JobContext&) { return operator_costs(*model); },
        [this](std::vector<std::vector<OperatorCost>> costs) {
          costs_ = std::move(costs);
          recolor();
        });
  }
  recolor();
  emit changed();
}

// A comparison is run to find a layer, so its first results colour the graph unasked.
void Annotator::on_errors_changed() {
  const bool has_errors = document_.operator_errors() != nullptr;
  const bool showing = color_by_ == ColorBy::OwnError || color_by_ == ColorBy::AccumulatedError;
  const bool first = has_errors && !had_errors_;
  had_errors_ = has_errors;
  if (first && !showing) {
    set_color_by(ColorBy::OwnError);
  } else if (showing) {
    set_color_by(has_errors ? color_by_ : ColorBy::Category);
  }
}

void Annotator::recolor() {
  if (!view_.scene()) return;
  const Scene& scene = *view_.scene();
  Coloring coloring =
      color_nodes(scene, document_, color_by_,
                  costs_.empty() ? nullptr : &costs_[scene.request.subgraph], view_.graph_style());
  values_ = std::move(coloring.values);
  view_.set_colors(std::move(coloring.colors), std::move(coloring.legend));
}

void Annotator::set_badges_shown(bool shown) {
  if (std::exchange(badges_shown_, shown) != shown) place_badges();
}

void Annotator::place_badges() {
  if (!view_.scene()) return;
  const Scene& scene = *view_.scene();
  std::vector<Severity> worst(scene.node_count(), Severity::Note);
  if (badges_shown_) {
    each_node_problem(scene, document_, [&](int node, Severity severity, const auto&) {
      worst[node] = std::max(worst[node], severity);
    });
  }
  std::vector<Badge> badges;
  for (const Severity severity : {Severity::Error, Severity::Warning}) {
    for (int node = 0; node < scene.node_count(); ++node) {
      if (worst[node] == severity) badges.push_back({node, severity});
    }
  }
  view_.set_badges(std::move(badges));
}

void Annotator::trace(TraceDirection direction) {
  const auto [op, tensor] = document_.selection();
  if (op == kNone && tensor == kNone) return;
  const Subgraph& graph = document_.graph();
  trace_ =
      op != kNone ? trace_operator(graph, op, direction) : trace_tensor(graph, tensor, direction);
  trace_subgraph_ = document_.subgraph();
  const auto others = std::ranges::count(trace_->operators, true) - (op != kNone ? 1 : 0);
  trace_summary_ = qtext(fmt::format(
      "{} of {}: {}", direction == TraceDirection::Ancestors ? "Ancestors" : "Descendants",
      op != kNone ? operator_heading(graph, op) : "tensor " + tensor_number(tensor),
      counted(others, "operator")));
  fade();
  emit changed();
}

void Annotator::clear_trace() {
  if (!std::exchange(trace_, std::nullopt)) return;
  trace_summary_.clear();
  fade();
  emit changed();
}

void Annotator::fade() {
  if (!view_.scene()) return;
  const Scene& scene = *view_.scene();
  if (!trace_ || trace_subgraph_ != scene.request.subgraph) return view_.set_faded({}, {});
  std::vector<bool> nodes(scene.node_count(), true);
  for (std::size_t op = 0; op < trace_->operators.size(); ++op) {
    if (!trace_->operators[op]) continue;
    for (int node = scene.visible.node_of_operator[op]; node != kNone && nodes[node];
         node = scene.node(node).parent) {
      nodes[node] = false;
    }
  }
  // A trace follows data, and so no control edge.
  const auto is_off_trace = [&](int tensor) { return tensor == kNone || !trace_->tensors[tensor]; };
  for (int node = 0; node < scene.node_count(); ++node) {
    if (scene.node(node).is_tensor()) nodes[node] = is_off_trace(scene.node(node).index);
  }
  std::vector<bool> links;
  links.reserve(scene.visible.links.size());
  for (const VisibleGraph::Link& link : scene.visible.links) {
    links.push_back(is_off_trace(link.tensor));
  }
  view_.set_faded(std::move(nodes), std::move(links));
}

QString Annotator::describe(const Hit& hit) const {
  constexpr int kMostProblems = 4;
  const Scene& scene = *view_.scene();
  if (hit.subgraph != kNone) return tr("Click to open this subgraph.");
  if (hit.tensor != kNone) {
    const ProfilePtr& profile = document_.profiling().profile;
    const bool profiled = profile && profile->subgraph == scene.request.subgraph;
    return qlines(tensor_description(scene, hit.tensor, profiled ? profile.get() : nullptr) +
                  (hit.far_node == kNone ? "" : "\nClick to go to the other end."));
  }
  std::string text = node_description(scene, hit.node);
  if (!values_.empty() && !std::isnan(values_[hit.node])) {
    text += ("\n" + color_by_title(color_by_) + ": " +
             coloring_value_text(color_by_, values_[hit.node]))
                .toStdString();
  }
  const VisibleGraph::Node& node = scene.node(hit.node);
  if (color_by_ == ColorBy::Placement && node.kind == NodeKind::Operator && document_.verdict()) {
    const SubgraphVerdict& verdict = document_.verdict()->subgraphs[scene.request.subgraph];
    if (!verdict.nodes[node.index].warning)
      text += "\n" + node_verdict_text(*document_.verdict(), scene.request.subgraph, node.index);
  }
  int problems = 0;
  each_node_problem(scene, document_, [&](int at, Severity, const auto& make_text) {
    if (at == hit.node && ++problems <= kMostProblems) text += "\n\n" + make_text();
  });
  if (problems > kMostProblems) {
    text +=
        fmt::format("\n\n{} more in the Problems panel.", with_commas(problems - kMostProblems));
  }
  return qlines(text);
}

}  // namespace litelens::ui
