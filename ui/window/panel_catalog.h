#pragma once

#include <QPointer>
#include <QVariantMap>
#include <QWidget>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>

#include "core/model/capabilities.h"

namespace litelens::ui {

class Document;

enum class PanelId {
  Graph,
  Properties,
  Tensors,
  Operators,
  Ranges,
  Samples,
  Problems,
  Arena,
  Compare,
  Report,
  Files,
  Histogram,
  Values,
  Channels,
};

enum class PanelPlace { Center, Inspector, Tables, Plots };

// A built panel, with whichever of the optional members its class has.
struct Panel {
  QPointer<QWidget> widget;
  std::function<QList<QAction*>()> menu_actions;
  std::function<QVariantMap()> save_view;
  std::function<void(const QVariantMap&)> restore_view;
};

struct PanelKind {
  PanelId id;
  const char* key;  // In the settings.
  const char* title;
  const char* shortcut;
  PanelPlace place;
  Panel (*build)(Document&, QWidget* parent);
  bool has_actions;
  std::optional<Capability> needs;
};

// In the order of PanelId.
std::span<const PanelKind> panel_kinds();

// The panel itself, or for a model that it does not apply to, one that says why.
Panel make_panel(const PanelKind& kind, Document& document, QWidget* parent);
bool applies_to(const PanelKind& kind, const Model& model);

// With `count` after it, unless that is 0.
QString panel_title(PanelId id, int count);

inline const PanelKind& panel_kind(PanelId id) {
  return panel_kinds()[static_cast<std::size_t>(id)];
}

}  // namespace litelens::ui
