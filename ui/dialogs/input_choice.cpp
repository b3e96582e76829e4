#include "ui/dialogs/input_choice.h"

#include <QDir>
#include <QObject>
#include <algorithm>

#include "core/base/error.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

template <typename Enum>
Enum chosen_item(const QList<ChoiceItem>& items, const QVariant& id) {
  const auto found = std::ranges::find(items, id.toString(), &ChoiceItem::id);
  return static_cast<Enum>(found == items.end() ? 0 : found - items.begin());
}

}  // namespace

QList<ChoiceItem> pixel_range_items() {
  return {{"model", QObject::tr("Choose…")},
          {"0..1", QObject::tr("0 to 1")},
          {"-1..1", QObject::tr("−1 to 1")},
          {"imagenet", QObject::tr("ImageNet mean and std")},
          {"0..255", QObject::tr("0 to 255")},
          {"stored", QObject::tr("As the input's stored integers")},
          {"0..65535", QObject::tr("0 to 65,535, for 16-bit images")},
          {"custom", QObject::tr("(pixel − mean) / std")}};
}

QList<ChoiceItem> image_fit_items() {
  return {{"stretch", QObject::tr("Stretch")},
          {"crop", QObject::tr("Crop the edges")},
          {"pad", QObject::tr("Pad with black")}};
}

QList<ChoiceItem> resize_filter_items() {
  return {{"pillow", QObject::tr("Bilinear, as Pillow and torchvision")},
          {"tensorflow", QObject::tr("Bilinear, as TensorFlow")},
          {"opencv", QObject::tr("Bilinear, as OpenCV")},
          {"nearest", QObject::tr("Nearest")},
          {"bicubic", QObject::tr("Bicubic, as Pillow")},
          {"area", QObject::tr("Area")}};
}

QList<ChoiceItem> channel_layout_items() {
  return {{"shape", QObject::tr("Channels as the shape says")},
          {"last", QObject::tr("Channels last")},
          {"first", QObject::tr("Channels first")}};
}

InputSource source_of_choice(const QVariantMap& choice) {
  static const auto ranges = pixel_range_items();
  static const auto layouts = channel_layout_items();
  static const auto fits = image_fit_items();
  static const auto filters = resize_filter_items();
  QString path = choice["path"].toString();
  if (path.startsWith("~/")) path = QDir::homePath() + path.mid(1);
  InputSource source{.path = to_path(path),
                     .image = {.range = chosen_item<PixelRange>(ranges, choice["pixels"]),
                               .bgr = choice["bgr"].toBool(),
                               .layout = chosen_item<ChannelLayout>(layouts, choice["channels"]),
                               .fit = chosen_item<ImageFit>(fits, choice["fit"]),
                               .filter = chosen_item<ResizeFilter>(filters, choice["filter"])},
                     .sample_rate = choice["sample_rate"].toInt()};
  const std::string shape = choice["shape"].toString().trimmed().toStdString();
  if (!shape.empty()) source.shape = parse_shape(shape);
  if (source.image.range != PixelRange::Custom) return source;
  const std::string mean = choice["mean"].toString().toStdString();
  const std::string deviation = choice["std"].toString().toStdString();
  if (mean.empty() || deviation.empty()) {
    source.image.range = PixelRange::FromModel;
  } else {
    source.image.custom = {parse_channel_values(mean), parse_channel_values(deviation)};
  }
  return source;
}

QVariantMap choice_of_source(const InputSource& source) {
  const auto id_of = [](const QList<ChoiceItem>& items, auto value) {
    return items[static_cast<int>(value)].id;
  };
  const auto listed = [](const auto& values) {
    return qtext(fmt::to_string(fmt::join(values, ", ")));
  };
  const ImageOptions& image = source.image;
  return {{"path", from_path(source.path)},
          {"shape", source.shape ? listed(*source.shape) : QString()},
          {"pixels", id_of(pixel_range_items(), image.range)},
          {"mean", listed(image.custom.mean)},
          {"std", listed(image.custom.deviation)},
          {"bgr", image.bgr},
          {"channels", id_of(channel_layout_items(), image.layout)},
          {"fit", id_of(image_fit_items(), image.fit)},
          {"filter", id_of(resize_filter_items(), image.filter)},
          {"sample_rate", source.sample_rate}};
}

}  // namespace litelens::ui
