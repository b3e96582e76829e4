#include "ui/dialogs/dataset_check.h"

#include <QObject>
#include <QStringList>
#include <algorithm>

#include "core/base/text.h"
#include "core/dataset/either_inputs.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

QStringList unapplied_choices(const Dataset& dataset, const DatasetRequest& request) {
  QStringList lines;
  const auto check = [&](DatasetOption option, const QString& what, const auto& is_chosen) {
    const Applied applied = dataset.applied(option);
    if (applied == Applied::ToAll ||
        std::ranges::none_of(request.sources, is_chosen, &InputSource::image))
      return;
    lines << (applied == Applied::ToNone
                  ? QObject::tr(
                        "%1 is not applied: these samples are not taken for pixels of 0 to 255.")
                  : QObject::tr("%1 is applied to only some of these samples."))
                 .arg(what);
  };
  check(DatasetOption::Scaling, QObject::tr("The scaling"),
        [](const ImageOptions& image) { return image.range != PixelRange::FromModel; });
  check(DatasetOption::Bgr, QObject::tr("BGR order"),
        [](const ImageOptions& image) { return image.bgr; });
  return lines;
}

}  // namespace

CheckedDataset check_dataset(const std::vector<InputSpec>& specs,
                             const std::vector<InputSpec>& twin_specs,
                             const DatasetRequest& request, bool asks_about_pixels,
                             const Progress& progress) {
  const auto unchosen = std::ranges::count_if(
      request.sources, [](const InputSource& source) { return source.path.empty(); });
  if (!request.random && unchosen > 0) {
    return {nullptr,
            specs.size() == 1 ? QObject::tr("Choose a folder of samples.")
                              : QObject::tr("Choose a folder for each input; %1 of %2 have none. "
                                            "Their files are paired in sorted order.")
                                    .arg(unchosen)
                                    .arg(specs.size()),
            "muted"};
  }
  try {
    const auto open = [&](const std::vector<InputSpec>& inputs) {
      return std::make_shared<const Dataset>(inputs, request, progress);
    };
    bool is_for_twin = false;
    const DatasetPtr dataset =
        twin_specs.empty() ? open(specs) : open_for_either(specs, twin_specs, is_for_twin, open);
    constexpr std::size_t kDescribed = 3;
    constexpr std::size_t kWarnings = 20;
    QStringList lines = asks_about_pixels ? unapplied_choices(*dataset, request) : QStringList();
    const std::vector<std::string>& warnings = dataset->warnings();
    for (const std::string& warning :
         std::span(warnings).first(std::min(warnings.size(), kWarnings))) {
      lines << QObject::tr("Warning: %1").arg(qlines(warning));
    }
    const char* role = lines.empty() ? "success" : "warning";
    if (specs.size() != 1) lines << qtext(counted(dataset->size(), "sample"));
    for (std::size_t input = 0; input < std::min(specs.size(), kDescribed); ++input)
      lines << qtext(dataset->description(input));
    return {dataset, lines.join('\n'), role, is_for_twin};
  } catch (const NormalizationNeeded&) {
    return {nullptr,
            QObject::tr("The model does not say how its pixels are scaled. Under Pixels, choose "
                        "what it was trained with: a wrong choice gives wrong ranges."),
            "warning"};
  }
}

}  // namespace litelens::ui
