#include "ui/panels/unavailable_panel.h"

#include <QClipboard>
#include <QGuiApplication>

#include "ui/theme/text.h"

namespace litelens::ui {

UnavailablePanel::UnavailablePanel(const Unavailable& why, QWidget* parent)
    : EmptyState({}, {}, parent) {
  setObjectName("unavailable");
  set_text(tr("Not for this model"), qlines(why.text()), tr("Copy the Call"));
  connect(this, &EmptyState::clicked, this,
          [call = qtext(why.call)] { QGuiApplication::clipboard()->setText(call); });
}

}  // namespace litelens::ui
