#include "ui/panels/text_view.h"

#include <QTextCursor>

#include "ui/theme/theme.h"

namespace litelens::ui {

TextView::TextView(QWidget* parent) : QPlainTextEdit(parent) {
  setReadOnly(true);
  setUndoRedoEnabled(false);
  setLineWrapMode(NoWrap);
  setTabChangesFocus(true);
  setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  setFont(mono_font());
  document()->setDocumentMargin(8);
  connect(&feeder_, &QTimer::timeout, this, &TextView::append_piece);
}

void TextView::set_text(QString text) {
  text_ = std::move(text);
  shown_ = 0;
  clear();
  feeder_.start(1);
  append_piece();
  moveCursor(QTextCursor::Start);
}

void TextView::append_piece() {
  constexpr qsizetype kPiece = 100'000;
  qsizetype end = text_.indexOf('\n', shown_ + kPiece);
  if (end < 0) end = text_.size();
  QTextCursor cursor(document());
  cursor.movePosition(QTextCursor::End);
  cursor.insertText(text_.mid(shown_, end - shown_));
  shown_ = end;
  if (shown_ == text_.size()) feeder_.stop();
}

bool TextView::find_next(const QString& wanted) {
  qsizetype at = text_.indexOf(wanted, textCursor().selectionEnd(), Qt::CaseInsensitive);
  if (at < 0 || at + wanted.size() > shown_) at = text_.indexOf(wanted, 0, Qt::CaseInsensitive);
  if (at < 0 || at + wanted.size() > shown_) return false;
  QTextCursor cursor(document());
  cursor.setPosition(static_cast<int>(at));
  cursor.setPosition(static_cast<int>(at + wanted.size()), QTextCursor::KeepAnchor);
  setTextCursor(cursor);
  centerCursor();
  return true;
}

}  // namespace litelens::ui
