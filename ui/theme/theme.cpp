#include "ui/theme/theme.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QPalette>
#include <QStyle>
#include <QToolTip>
#include <QWidget>
#include <algorithm>

#include "ui/theme/base_style.h"
#include "ui/theme/resource_folder.h"

namespace litelens::ui {
namespace {

const Colors kLightColors{
    .dark = false,
    .window = QColor(0xf3f4f7),
    .surface = QColor(0xffffff),
    .canvas = QColor(0xf9fafb),
    .raised = QColor(0xeceef3),
    .border = QColor(0xd7dbe3),
    .grid = QColor(0xeaecf1),
    .text = QColor(0x1c2230),
    .muted = QColor(0x616b7e),
    .accent = QColor(0x2f66e0),
    .on_accent = QColor(0xffffff),
    .selection = QColor(0xdce7fd),
    .error = QColor(0xc62f3b),
    .warning = QColor(0xa66200),
    .success = QColor(0x1a7f4b),
    .series = {QColor(0x2f66e0), QColor(0xe07a1f), QColor(0x1a9a6c), QColor(0xc8418b),
               QColor(0x7c56d6), QColor(0x0e96b3), QColor(0xa68a00), QColor(0x6b7588)},
};

const Colors kDarkColors{
    .dark = true,
    .window = QColor(0x16181d),
    .surface = QColor(0x1d2027),
    .canvas = QColor(0x22252d),
    .raised = QColor(0x2b2f39),
    .border = QColor(0x373c48),
    .grid = QColor(0x2a2e37),
    .text = QColor(0xe3e6ed),
    .muted = QColor(0x98a1b3),
    .accent = QColor(0x6b9bff),
    .on_accent = QColor(0x0d1424),
    .selection = QColor(0x283a5e),
    .error = QColor(0xff7b84),
    .warning = QColor(0xf0b249),
    .success = QColor(0x55cc8f),
    .series = {QColor(0x6b9bff), QColor(0xffa552), QColor(0x4fd1a1), QColor(0xf27dbb),
               QColor(0xb197fc), QColor(0x4cc9e6), QColor(0xe0c84f), QColor(0xa3adbf)},
};

const Colors* current_colors = &kLightColors;

QColor disabled_text(const Colors& c) {
  QColor color = c.muted;
  color.setAlphaF(0.6F);
  return color;
}

QPalette palette_of(const Colors& c) {
  QPalette palette(c.raised, c.window);
  const std::pair<QPalette::ColorRole, QColor> roles[] = {
      {QPalette::Window, c.surface},      {QPalette::WindowText, c.text},
      {QPalette::Base, c.surface},        {QPalette::AlternateBase, c.canvas},
      {QPalette::Text, c.text},           {QPalette::PlaceholderText, c.muted},
      {QPalette::Button, c.surface},      {QPalette::ButtonText, c.text},
      {QPalette::Highlight, c.selection}, {QPalette::HighlightedText, c.text},
      {QPalette::ToolTipBase, c.surface}, {QPalette::ToolTipText, c.text},
      {QPalette::Link, c.accent},         {QPalette::LinkVisited, c.accent},
      {QPalette::Mid, c.border},          {QPalette::Midlight, c.grid},
  };
  for (const auto& [role, color] : roles) palette.setColor(role, color);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(QPalette::Disabled, role, disabled_text(c));
  }
  return palette;
}

QString style_sheet_of(const Colors& c) {
  QFile file(":/style.qss");
  if (!file.open(QIODevice::ReadOnly)) return {};
  QString sheet = QString::fromUtf8(file.readAll());
  const std::pair<const char*, QColor> tokens[] = {
      {"@window", c.window},
      {"@surface", c.surface},
      {"@canvas", c.canvas},
      {"@raised", c.raised},
      {"@border", c.border},
      {"@grid", c.grid},
      {"@text", c.text},
      {"@muted", c.muted},
      {"@accent", c.accent},
      {"@on_accent", c.on_accent},
      {"@selection", c.selection},
      {"@error", c.error},
      {"@warning", c.warning},
      {"@success", c.success},
      {"@hot", c.accent.lighter(110)},
      {"@disabled", disabled_text(c)},
  };
  for (const auto& [name, color] : tokens) sheet.replace(name, color.name(QColor::HexArgb));
  sheet.replace("@tick", c.dark ? ":/icons/tick-dark.svg" : ":/icons/tick-light.svg");
  const double size = QApplication::font().pointSizeF();
  sheet.replace("@large", QString::number(size * 1.3) + "pt");
  return sheet;
}

void choose_application_font() {
  // Only the self-contained archive has this folder.
  std::error_code missing;
  const auto fonts = resource_folder() / "fonts";
  for (const auto& file : std::filesystem::directory_iterator(fonts, missing)) {
    QFontDatabase::addApplicationFont(QString::fromStdString(file.path().string()));
  }
  QFont font = QApplication::font();
  font.setFamilies({"Inter", font.family()});
  font.setPointSizeF(std::max(font.pointSizeF(), 9.0));
  font.setHintingPreference(QFont::PreferVerticalHinting);
  // Shaping would let Inter draw the name conv_1x1 as conv_1×1.
  font.setStyleStrategy(QFont::PreferNoShaping);
  QApplication::setFont(font);
}

}  // namespace

Theme& Theme::instance() {
  static Theme theme;
  return theme;
}

void Theme::apply(ThemeMode mode) {
  mode_ = mode;
  restyle();
}

void Theme::set_system_dark(bool dark) {
  system_dark_ = dark;
  if (applied_) restyle();
}

void Theme::restyle() {
  const bool dark = mode_ == ThemeMode::System ? system_dark_ : mode_ == ThemeMode::Dark;
  if (applied_ && dark == current_colors->dark) return;
  if (!applied_) {
    QApplication::setStyle(new BaseStyle);
    choose_application_font();
    applied_ = true;
  }
  current_colors = dark ? &kDarkColors : &kLightColors;
  const QPalette palette = palette_of(*current_colors);
  QApplication::setPalette(palette);
  QToolTip::setPalette(palette);
  qApp->setStyleSheet(style_sheet_of(*current_colors));
  emit changed();
}

const Colors& colors() { return *current_colors; }

QFont mono_font() {
  QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  font.setStyleHint(QFont::Monospace);
  font.setPointSizeF(std::max(QApplication::font().pointSizeF(), 9.0));
  return font;
}

void set_role(QWidget* widget, const char* role) {
  widget->setProperty("role", QString::fromLatin1(role));
  widget->setAttribute(Qt::WA_StyledBackground);
  if (widget->testAttribute(Qt::WA_WState_Polished)) {
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
  }
}

}  // namespace litelens::ui
