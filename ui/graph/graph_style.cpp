#include "ui/graph/graph_style.h"

#include <QApplication>
#include <QFontMetricsF>

#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

QFont graph_font(int pixels, QFont::Weight weight) {
  QFont font = QApplication::font();
  font.setPixelSize(pixels);
  font.setWeight(weight);
  font.setKerning(false);
  // Full hinting would make widths depend on the zoom, and shaping would turn "3x3" into "3×3".
  font.setHintingPreference(QFont::PreferVerticalHinting);
  font.setStyleStrategy(
      static_cast<QFont::StyleStrategy>(QFont::PreferNoShaping | QFont::NoSubpixelAntialias));
  return font;
}

}  // namespace

GraphStyle GraphStyle::current() {
  const Colors& theme = colors();
  const auto pick = [&](QRgb light, QRgb dark) { return QColor(theme.dark ? dark : light); };
  return {.dark = theme.dark,
          .canvas = theme.canvas,
          .body = pick(0xffffff, 0x2d313b),
          .outline = pick(0x8a93a5, 0x5b6375),
          .wire = pick(0x566074, 0x8d96a9),
          .text = theme.text,
          .muted = theme.muted,
          .accent = theme.accent,
          .terminal = pick(0xe9ecf1, 0x3a404d),
          .scope = pick(0xdfe6f4, 0x36425c),
          .neutral = pick(0xdde1e8, 0x434957),
          .warning = pick(0xf5a623, 0xf5b342),
          .error = pick(0xdc3444, 0xf2545f),
          .title_font = graph_font(11, QFont::Medium),
          .row_font = graph_font(10, QFont::Normal)};
}

QColor GraphStyle::category_color(Category category) const {
  const auto pick = [&](QRgb light, QRgb in_dark) { return QColor(dark ? in_dark : light); };
  switch (category) {
    case Category::Layer:
      return pick(0x37598f, 0x3f66a5);
    case Category::Activation:
      return pick(0x862f27, 0x983d35);
    case Category::Pooling:
      return pick(0x37693f, 0x3c7647);
    case Category::Normalization:
      return pick(0x2c6a5c, 0x307868);
    case Category::Shape:
      return pick(0x75564b, 0x806055);
    case Category::Movement:
      return pick(0x5f4a3e, 0x6d5647);
    case Category::Quantization:
      return pick(0x85561c, 0x8f6024);
    case Category::Control:
      return pick(0x5d4791, 0x6c55a6);
    case Category::Custom:
      return pick(0x667085, 0x687289);
    case Category::Arithmetic:
      break;
  }
  return pick(0x363b46, 0x4b5261);
}

QColor text_color_on(QRgb fill) {
  const int brightness = (299 * qRed(fill) + 587 * qGreen(fill) + 114 * qBlue(fill)) / 1000;
  return brightness > 145 ? QColor(0x1c2230) : QColor(Qt::white);
}

QRgb blend(QRgb from, QRgb to, double share) {
  const auto mix = [&](int a, int b) { return qRound(a + (b - a) * share); };
  return qRgb(mix(qRed(from), qRed(to)), mix(qGreen(from), qGreen(to)),
              mix(qBlue(from), qBlue(to)));
}

TextRuler::TextRuler(const QFont& font) : other_(static_cast<float>(font.pixelSize())) {
  const QFontMetricsF metrics(font);
  const auto advance = [&](QChar c) { return static_cast<float>(metrics.horizontalAdvance(c)); };
  for (char c = ' '; c <= '~'; ++c) ascii_[c] = advance(QLatin1Char(c));
  times_ = advance(u'×');
}

double TextRuler::width(std::string_view text) const {
  float width = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (byte < 0x80) {
      width += ascii_[byte];
    } else if (byte >= 0xc0) {
      width += text.substr(i).starts_with("×") ? times_ : other_;
    }
  }
  return width;
}

}  // namespace litelens::ui
