#include "ui/graph/picture_export.h"

#include <QBuffer>
#include <QImage>
#include <QPainter>
#include <QSvgGenerator>
#include <QtMath>
#include <cmath>

#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "ui/graph/scene_painter.h"

namespace litelens::ui {
namespace {

constexpr double kPictureMargin = 20;
constexpr double kLongestPngSide = 65'000;
constexpr double kMostPngPixels = 64e6;

// Qt's raster engine ends at 32,767 pixels, and its SVG numbers have six digits.
constexpr int kPictureTile = 10'000;

// The part of the scene that is shown, with room above for a legend.
layout::Rect picture_area(const GraphPicture& picture) {
  const layout::Size size = picture.scene->layout.size;
  layout::Rect area{0, 0, size.width, size.height};
  if (!picture.legend.empty()) {
    const QSize legend = legend_size(picture.legend, picture.style);
    area.y -= legend.height() + kPictureMargin;
    area.height -= area.y;
    area.width = std::max<double>(area.width, legend.width());
  }
  return area.grown(kPictureMargin);
}

template <typename PaintTile>
void each_picture_tile(QSize size, const Progress& progress, const PaintTile& paint_tile) {
  for (int y = 0; y < size.height(); y += kPictureTile) {
    for (int x = 0; x < size.width(); x += kPictureTile) {
      progress.step(std::uint64_t{1} * x + y, std::uint64_t{1} * size.width() + size.height());
      paint_tile(QRect(x, y, kPictureTile, kPictureTile) & QRect(QPoint(), size));
    }
  }
}

void paint_picture_legend(QPainter& painter, const GraphPicture& picture, double scale) {
  if (picture.legend.empty()) return;
  painter.save();
  painter.scale(scale, scale);
  painter.translate(kPictureMargin, kPictureMargin);
  paint_legend(painter, picture.legend, picture.style);
  painter.restore();
}

void write_png_picture(const GraphPicture& picture, const layout::Rect& area, double scale,
                       QIODevice& out, const Progress& progress) {
  QImage image(qCeil(area.width * scale), qCeil(area.height * scale), QImage::Format_RGB32);
  if (image.isNull()) throw std::bad_alloc();
  image.fill(picture.style.canvas);
  ScenePainter scene_painter(picture.scene, picture.style);
  each_picture_tile(image.size(), progress, [&](const QRect& tile) {
    QImage part(image.scanLine(tile.y()) + tile.x() * sizeof(QRgb), tile.width(), tile.height(),
                image.bytesPerLine(), image.format());
    QPainter painter(&part);
    scene_painter.paint(painter, picture.marks,
                        {.window = {area.x + tile.x() / scale, area.y + tile.y() / scale,
                                    tile.width() / scale, tile.height() / scale},
                         .zoom = scale,
                         .for_export = true});
    if (tile.topLeft().isNull()) paint_picture_legend(painter, picture, scale);
  });
  require(image.save(&out, "PNG"), "the picture could not be encoded as PNG; try SVG");
}

void write_svg_picture(const GraphPicture& picture, const layout::Rect& area, QBuffer& out,
                       const Progress& progress) {
  const QSize size(qCeil(area.width), qCeil(area.height));
  QSvgGenerator svg;
  svg.setOutputDevice(&out);
  svg.setViewBox(QRect(QPoint(), size));
  svg.setSize(size);
  svg.setResolution(96);
  svg.setTitle("Model graph");
  svg.setDescription("Exported by LiteLens");
  QPainter painter(&svg);
  painter.fillRect(QRect(QPoint(), size), picture.style.canvas);
  paint_picture_legend(painter, picture, 1);
  ScenePainter scene_painter(picture.scene, picture.style);
  each_picture_tile(size, progress, [&](const QRect& tile) {
    painter.setTransform(QTransform::fromTranslate(tile.x(), tile.y()));
    scene_painter.paint(
        painter, picture.marks,
        {.window = {area.x + tile.x(), area.y + tile.y(), kPictureTile, kPictureTile},
         .for_export = true,
         .each_item_once = true});
  });
  painter.end();
  // Qt names one font, and a reader without it would get a serif. Quotes in text are escaped.
  out.buffer().replace(R"(" font-size=")", R"(, Helvetica, Arial, sans-serif" font-size=")");
}

}  // namespace

double write_picture(const GraphPicture& picture, const std::filesystem::path& file,
                     const Progress& progress) {
  const std::string suffix = ascii_lower(file.extension().string());
  require(suffix == ".png" || suffix == ".svg",
          "cannot export the graph as {}: the name must end in .png or .svg", file.string());
  AtomicFile output(file);

  const layout::Rect area = picture_area(picture);
  double scale = 1;
  QBuffer encoded;
  encoded.open(QIODevice::WriteOnly);
  if (suffix == ".png") {
    scale = std::min({2.0, kLongestPngSide / std::max(area.width, area.height),
                      std::sqrt(kMostPngPixels / (area.width * area.height))});
    write_png_picture(picture, area, scale, encoded, progress);
  } else {
    write_svg_picture(picture, area, encoded, progress);
  }
  progress.check();
  output.write(std::string_view(encoded.data().constData(), encoded.data().size()));
  output.commit();
  return scale;
}

}  // namespace litelens::ui
