#include "ui/theme/text.h"

#include <QDir>
#include <QFile>
#include <QLabel>

#include "core/base/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {

QString qtext(std::string_view text) { return QString::fromStdString(printable(text)); }

QString qlines(std::string_view text) { return QString::fromStdString(printable_lines(text)); }

QLabel* plain_label(const QString& text, QWidget* parent, const char* role) {
  auto* label = new QLabel(parent);
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  if (role != nullptr) set_role(label, role);
  return label;
}

QString plain_tooltip(const QString& text) {
  if (text.isEmpty()) return {};
  constexpr qsizetype kLongest = 2000;
  constexpr qsizetype kUnwrapped = 80;
  const QString shown = text.size() > kLongest ? text.left(kLongest) + "…" : text;
  bool wrap = false;
  for (const QString& line : shown.split('\n')) wrap = wrap || line.size() > kUnwrapped;
  return QString("<p style='white-space:%1'>%2</p>")
      .arg(QString(wrap ? "pre-wrap" : "pre"), shown.toHtmlEscaped());
}

QString without_mnemonics(QString text) { return text.replace('&', "&&"); }

QString number_text(double value, int digits) { return QString::number(value, 'g', digits); }

std::filesystem::path to_path(const QString& path) {
  return QFile(path).filesystemFileName().make_preferred();
}

QString from_path(const std::filesystem::path& path) {
  return QDir::toNativeSeparators(QFile(path).fileName());
}

}  // namespace litelens::ui
