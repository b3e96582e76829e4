#include "ui/theme/prompts.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QRegularExpression>

#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

QString suffix_of_filter(const QString& filter) {
  return QRegularExpression(R"(\*\.(\w+))").match(filter).captured(1);
}

std::optional<std::filesystem::path> run_file_dialog(QFileDialog& dialog) {
  dialog.resize(820, 520);
  if (dialog.exec() != QDialog::Accepted || dialog.selectedFiles().isEmpty()) return std::nullopt;
  return to_path(dialog.selectedFiles().constFirst());
}

// A dialog on the stack must not be the child of a panel, which a reload can delete meanwhile.
QWidget* window_of(QWidget* widget) {
  while (widget != nullptr && widget->parentWidget() != nullptr &&
         qobject_cast<QDialog*>(widget) == nullptr) {
    widget = widget->parentWidget();
  }
  return widget;
}

void show_message(QWidget* parent, QMessageBox::Icon icon, const QString& title,
                  const QString& message) {
  auto* box = new QMessageBox(window_of(parent));
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setIcon(icon);
  box->setWindowTitle(title);
  box->setTextFormat(Qt::PlainText);
  box->setTextInteractionFlags(Qt::TextSelectableByMouse);
  // A list of hundreds of lines would push the button off the screen.
  constexpr int kMostLines = 16;
  if (message.count('\n') > kMostLines) {
    box->setText(message.section('\n', 0, kMostLines - 1) + "\n…");
    box->setDetailedText(message);
  } else {
    box->setText(message);
  }
  box->open();
}

}  // namespace

void show_error(QWidget* parent, const QString& title, const QString& message) {
  show_message(parent, QMessageBox::Warning, title, message);
}

void show_report(QWidget* parent, const QString& title, const QString& message) {
  show_message(parent, QMessageBox::NoIcon, title, message);
}

std::filesystem::path writable_suggestion(const std::filesystem::path& path) {
  const QString folder = from_path(path.parent_path());
  if (folder.isEmpty() || QFileInfo(folder).isWritable()) return path;
  return to_path(QDir::homePath()) / path.filename();
}

std::optional<std::filesystem::path> ask_save_path(QWidget* parent, const QString& title,
                                                   const std::filesystem::path& suggestion,
                                                   const QString& filters) {
  QFileDialog dialog(window_of(parent), title,
                     from_path(writable_suggestion(suggestion).parent_path()), filters);
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  for (const QString& filter : dialog.nameFilters()) {
    if ("." + suffix_of_filter(filter) == from_path(suggestion.extension())) {
      dialog.selectNameFilter(filter);
    }
  }
  dialog.setDefaultSuffix(suffix_of_filter(dialog.selectedNameFilter()));
  dialog.selectFile(from_path(suggestion.filename()));
  QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, [&](const QString& filter) {
    dialog.setDefaultSuffix(suffix_of_filter(filter));
  });
  return run_file_dialog(dialog);
}

std::optional<std::filesystem::path> ask_open_path(QWidget* parent, const QString& title,
                                                   const std::filesystem::path& folder,
                                                   const QString& filters) {
  QFileDialog dialog(window_of(parent), title, from_path(folder), filters);
  dialog.setFileMode(QFileDialog::ExistingFile);
  return run_file_dialog(dialog);
}

std::optional<std::filesystem::path> ask_folder(QWidget* parent, const QString& title,
                                                const std::filesystem::path& folder) {
  QFileDialog dialog(window_of(parent), title, from_path(folder));
  dialog.setFileMode(QFileDialog::Directory);
  dialog.setOption(QFileDialog::ShowDirsOnly);
  return run_file_dialog(dialog);
}

}  // namespace litelens::ui
