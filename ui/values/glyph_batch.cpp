#include "ui/values/glyph_batch.h"

#include <QGlyphRun>
#include <QPainter>
#include <cmath>

namespace litelens::ui {

GlyphBatch::GlyphBatch(const QFont& font)
    : font_(QRawFont::fromFont(font)),
      advance_(std::max(1.0, std::round(QFontMetricsF(font).horizontalAdvance('0')))) {
  for (char16_t code = ' '; code <= '~'; ++code) {
    glyph_of_[code] = font_.glyphIndexesForString(QChar(code)).value(0);
  }
}

void GlyphBatch::add(std::string_view text, QPointF end) {
  QPointF position(end.x() - advance_ * static_cast<double>(text.size()), end.y());
  for (const char character : text) {
    glyphs_.append(glyph_of_[character & 0x7f]);
    positions_.append(position);
    position.rx() += advance_;
  }
}

void GlyphBatch::draw(QPainter& painter) {
  if (glyphs_.isEmpty()) return;
  QGlyphRun run;
  run.setRawFont(font_);
  run.setRawData(glyphs_.constData(), positions_.constData(), static_cast<int>(glyphs_.size()));
  painter.drawGlyphRun({}, run);
  glyphs_.clear();
  positions_.clear();
}

}  // namespace litelens::ui
