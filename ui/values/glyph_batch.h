#pragma once

#include <QList>
#include <QPointF>
#include <QRawFont>
#include <array>
#include <string_view>

class QPainter;

namespace litelens::ui {

// Draws many short ASCII texts in a fixed-width font with one call. Shaping each of a thousand
// cells on its own would take longer than a frame lasts.
class GlyphBatch {
 public:
  explicit GlyphBatch(const QFont& font);

  double advance() const { return advance_; }

  // `end` is on the baseline, after the last character.
  void add(std::string_view text, QPointF end);

  // In the painter's pen. Empties the batch.
  void draw(QPainter& painter);

 private:
  QRawFont font_;
  std::array<quint32, 128> glyph_of_{};
  double advance_;
  QList<quint32> glyphs_;
  QList<QPointF> positions_;
};

}  // namespace litelens::ui
