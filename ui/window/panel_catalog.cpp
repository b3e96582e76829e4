#include "ui/window/panel_catalog.h"

#include <array>

#include "ui/compare/compare_panel.h"
#include "ui/document/document.h"
#include "ui/graph/graph_panel.h"
#include "ui/panels/files_panel.h"
#include "ui/panels/properties_panel.h"
#include "ui/panels/report_panel.h"
#include "ui/panels/unavailable_panel.h"
#include "ui/problems/problems_panel.h"
#include "ui/samples/samples_panel.h"
#include "ui/tables/operator_table_panel.h"
#include "ui/tables/tensor_table_panel.h"
#include "ui/values/arena_panel.h"
#include "ui/values/channels_panel.h"
#include "ui/values/histogram_panel.h"
#include "ui/values/ranges_panel.h"
#include "ui/values/values_panel.h"

namespace litelens::ui {
namespace {

template <typename Widget>
concept HasMenuActions = requires(Widget& widget) { widget.menu_actions(); };

template <typename Widget>
Panel build_panel(Document& document, QWidget* parent) {
  auto* widget = new Widget(document, parent);
  Panel panel{widget};
  if constexpr (HasMenuActions<Widget>) {
    panel.menu_actions = [widget] { return widget->menu_actions(); };
  }
  if constexpr (requires { widget->restore_view(widget->save_view()); }) {
    panel.save_view = [widget] { return widget->save_view(); };
    panel.restore_view = [widget](const QVariantMap& view) { widget->restore_view(view); };
  }
  return panel;
}

template <typename Widget>
constexpr PanelKind kind_of(PanelId id, const char* key, const char* title, const char* shortcut,
                            PanelPlace place, std::optional<Capability> needs = {}) {
  return {id, key, title, shortcut, place, &build_panel<Widget>, HasMenuActions<Widget>, needs};
}

}  // namespace

std::span<const PanelKind> panel_kinds() {
  using Id = PanelId;
  using enum PanelPlace;
  static constexpr std::array kKinds = {
      kind_of<GraphPanel>(Id::Graph, "graph", "Graph", "Alt+1", Center),
      kind_of<PropertiesPanel>(Id::Properties, "properties", "Properties", "Alt+2", Inspector),
      kind_of<TensorTablePanel>(Id::Tensors, "tensors", "Tensors", "Alt+3", Tables),
      kind_of<OperatorTablePanel>(Id::Operators, "operators", "Operators", "Alt+4", Tables),
      kind_of<RangesPanel>(Id::Ranges, "ranges", "Ranges", "Alt+5", Tables, Capability::Run),
      kind_of<SamplesPanel>(Id::Samples, "samples", "Samples", "Ctrl+Shift+P", Tables,
                            Capability::Run),
      kind_of<ProblemsPanel>(Id::Problems, "problems", "Problems", "Alt+6", Tables,
                             Capability::Check),
      kind_of<ArenaPanel>(Id::Arena, "arena", "Arena", "Ctrl+Shift+A", Tables, Capability::Check),
      kind_of<ComparePanel>(Id::Compare, "compare", "Compare", "Ctrl+Shift+K", Tables,
                            Capability::Compare),
      kind_of<ReportPanel>(Id::Report, "report", "Report", "Alt+0", Tables, Capability::Report),
      kind_of<FilesPanel>(Id::Files, "files", "Files", "Ctrl+Shift+F", Tables),
      kind_of<HistogramPanel>(Id::Histogram, "histogram", "Histogram", "Alt+7", Plots),
      kind_of<ValuesPanel>(Id::Values, "values", "Values", "Alt+8", Plots),
      kind_of<ChannelsPanel>(Id::Channels, "channels", "Channels", "Alt+9", Plots),
  };
  return kKinds;
}

bool applies_to(const PanelKind& kind, const Model& model) {
  return !kind.needs || can(model, *kind.needs);
}

Panel make_panel(const PanelKind& kind, Document& document, QWidget* parent) {
  if (kind.needs && !can(document.model(), *kind.needs)) {
    return {new UnavailablePanel(why_unavailable(document.model(), *kind.needs), parent)};
  }
  return kind.build(document, parent);
}

QString panel_title(PanelId id, int count) {
  const QString title = QObject::tr(panel_kind(id).title);
  return count == 0 ? title : QString("%1 (%2)").arg(title).arg(count);
}

}  // namespace litelens::ui
