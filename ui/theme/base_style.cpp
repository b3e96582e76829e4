#include "ui/theme/base_style.h"

#include <QMenuBar>
#include <QStyleOption>

#include "ui/theme/icons.h"
#include "ui/theme/theme.h"

namespace litelens::ui {

int BaseStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* result) const {
  if (hint == SH_DialogButtonBox_ButtonsHaveIcons) return 0;
  if (const auto* bar = qobject_cast<const QMenuBar*>(widget);
      bar != nullptr && hint == SH_UnderlineShortcut) {
    return bar->hasFocus() ? 1 : 0;
  }
  return QProxyStyle::styleHint(hint, option, widget, result);
}

void BaseStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option,
                              QPainter* painter, const QWidget* widget) const {
  const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option);
  if (element != PE_IndicatorHeaderArrow || header == nullptr) {
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    return;
  }
  // Above the title, where it needs no width. Qt calls an ascending order "down".
  const bool ascending = header->sortIndicator == QStyleOptionHeader::SortDown;
  icon(ascending ? "arrow-up" : "arrow-down", colors().accent)
      .paint(painter, QRect(option->rect.center().x() - 4, -1, 9, 9));
}

int BaseStyle::pixelMetric(PixelMetric metric, const QStyleOption* option,
                           const QWidget* widget) const {
  return metric == PM_MessageBoxIconSize ? 32 : QProxyStyle::pixelMetric(metric, option, widget);
}

QIcon BaseStyle::standardIcon(StandardPixmap picture, const QStyleOption* option,
                              const QWidget* widget) const {
  switch (picture) {
    case SP_MessageBoxWarning:
      return icon("warning", colors().warning);
    case SP_MessageBoxCritical:
      return icon("error", colors().error);
    case SP_MessageBoxInformation:
    case SP_MessageBoxQuestion:
      return icon("info", colors().accent);
    case SP_LineEditClearButton:
      return icon("close");
    case SP_ArrowBack:
      return icon("chevron-left");
    case SP_ArrowForward:
      return icon("chevron-right");
    case SP_FileDialogToParent:
      return icon("up");
    case SP_FileDialogNewFolder:
      return icon("new-folder");
    case SP_FileDialogListView:
      return icon("columns");
    case SP_FileDialogDetailedView:
      return icon("rows");
    case SP_FileIcon:
    case SP_FileLinkIcon:
      return icon("file");
    case SP_DirIcon:
    case SP_DirLinkIcon:
    case SP_DirHomeIcon:
    case SP_DriveHDIcon:
    case SP_ComputerIcon:
      return icon("open", colors().accent);
    default:
      return QProxyStyle::standardIcon(picture, option, widget);
  }
}

}  // namespace litelens::ui
