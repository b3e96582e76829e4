#include "ui/window/screenshot.h"

#include <png.h>

#include <QBackingStore>
#include <QGuiApplication>
#include <QWidget>
#include <memory>

#include "core/base/atomic_file.h"
#include "core/base/error.h"

namespace litelens::ui {
namespace {

// Where the frame is known to be kept in memory, it need not be painted a second time.
QImage frame_of(QWidget& window) {
  const QString platform = QGuiApplication::platformName();
  QPaintDevice* frame =
      platform == "offscreen" || platform == "xcb" ? window.backingStore()->paintDevice() : nullptr;
  const bool usable =
      frame != nullptr && frame->devType() == QInternal::Image &&
      static_cast<QImage*>(frame)->size() == window.size() * window.devicePixelRatio();
  return (usable ? *static_cast<QImage*>(frame) : window.grab().toImage())
      .convertToFormat(QImage::Format_RGB888);
}

}  // namespace

// Qt's writer tries every filter on every row, which takes longer than drawing the window.
void save_screenshot(QWidget& window, const std::filesystem::path& path) {
  const QImage frame = frame_of(window);
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = static_cast<png_uint_32>(frame.width()),
                .height = static_cast<png_uint_32>(frame.height()),
                .format = PNG_FORMAT_RGB,
                .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  const auto bytes = std::make_unique_for_overwrite<char[]>(size);
  require(png_image_write_to_memory(&png, bytes.get(), &size, 0, frame.constBits(),
                                    static_cast<png_int_32>(frame.bytesPerLine()), nullptr) != 0,
          "{}: the picture could not be made; try a smaller --size", path.string());
  write_file(path, {bytes.get(), size});
}

}  // namespace litelens::ui
