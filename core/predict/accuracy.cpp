#include "core/predict/accuracy.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"

namespace litelens {

void Accuracy::add(std::int32_t truth, const OutputAnswer& answer) {
  if (truth == kNoClass) return;
  const auto place = std::ranges::find(answer.top, truth, &ClassScore::index);
  const auto rank = place == answer.top.end() ? INT32_MAX : place - answer.top.begin();
  ++samples;
  right_in_top1 += rank < 1 ? 1 : 0;
  right_in_top5 += rank < 5 ? 1 : 0;
  ++confusion[{truth, best_class(answer)}];
}

std::string accuracy_text(const Accuracy& accuracy, std::size_t classes) {
  const std::string top1 =
      fmt::format("Top-1 accuracy {:.1f}% ({} of {})", 100 * accuracy.top1(),
                  with_commas(accuracy.right_in_top1), with_commas(accuracy.samples));
  return classes <= 5 ? top1 : fmt::format("{}, top-5 {:.1f}%", top1, 100 * accuracy.top5());
}

}  // namespace litelens
