#include "core/predict/detections.h"

#include <algorithm>
#include <cmath>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/predict/value_source.h"

namespace litelens {
namespace {

std::optional<DetectorOutputs> detector_by_operator(const Subgraph& graph) {
  std::array<std::optional<std::size_t>, 4> found;
  for (std::size_t position = 0; position < graph.outputs.size(); ++position) {
    const int tensor = unconverted_source(graph, graph.outputs[position]);
    if (graph.tensors[tensor].producer == kNone) continue;
    const Operator& op = graph.operators[graph.tensors[tensor].producer];
    if (op.name != "TFLite_Detection_PostProcess" || op.outputs.size() != found.size()) continue;
    found[std::ranges::find(op.outputs, tensor) - op.outputs.begin()] = position;
  }
  if (!found[0] || !found[1] || !found[2]) return std::nullopt;
  return DetectorOutputs{*found[0], *found[1], *found[2], found[3], {.order = {1, 0, 3, 2}}};
}

// TensorFlow's metadata writers call the others "category", "score" and "number of detections".
std::optional<DetectorOutputs> detector_by_metadata(const std::vector<PortMetadata>& ports) {
  const auto position_where = [&](const auto& fits) -> std::optional<std::size_t> {
    const auto port = std::ranges::find_if(ports, fits);
    return port == ports.end() ? std::nullopt : std::optional<std::size_t>(port - ports.begin());
  };
  const auto named = [&](std::string_view word, std::string_view other) {
    return position_where([&](const PortMetadata& port) {
      const std::string name = ascii_lower(port.name);
      return name.find(word) != std::string::npos || name.find(other) != std::string::npos;
    });
  };
  const auto boxes = position_where([](const PortMetadata& port) { return port.box.has_value(); });
  const auto classes = named("categor", "class");
  const auto scores = named("score", "confidence");
  if (!boxes || !classes || !scores || classes == scores) return std::nullopt;
  return DetectorOutputs{*boxes, *classes, *scores, named("num", "count"), *ports[*boxes].box};
}

DetectedBox box_at(const float* numbers, const PortMetadata::Box& layout, PictureSize input) {
  const auto across = static_cast<float>(layout.in_pixels ? input.width : 1);
  const auto down = static_cast<float>(layout.in_pixels ? input.height : 1);
  const float x = numbers[layout.order[0]] / across;
  const float y = numbers[layout.order[1]] / down;
  const float u = numbers[layout.order[2]] / across;
  const float v = numbers[layout.order[3]] / down;
  using enum PortMetadata::Box::Form;
  if (layout.form == CornerAndSize) return {x, y, x + u, y + v};
  if (layout.form == CentreAndSize) return {x - u / 2, y - v / 2, x + u / 2, y + v / 2};
  return {x, y, u, v};
}

}  // namespace

std::optional<DetectorOutputs> find_detector(const Subgraph& graph, const SubgraphMetadata& ports) {
  const auto found = detector_by_operator(graph);
  return found ? found : detector_by_metadata(ports.outputs);
}

std::vector<DetectedBox> read_boxes(const DetectorOutputs& detector,
                                    std::span<const std::vector<float>> outputs, PictureSize input,
                                    std::size_t most) {
  const std::vector<float>& classes = outputs[detector.classes];
  const std::vector<float>& scores = outputs[detector.scores];
  if (classes.size() != scores.size() || outputs[detector.boxes].size() != 4 * scores.size()) {
    return {};
  }
  const bool counted = detector.count && outputs[*detector.count].size() == 1;
  std::vector<DetectedBox> boxes;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (counted && !(static_cast<float>(i) < outputs[*detector.count][0])) break;
    DetectedBox box = box_at(&outputs[detector.boxes][4 * i], detector.layout, input);
    if (!(classes[i] >= 0 && classes[i] < limits::kLabels) ||
        !std::isfinite(scores[i] + box.left + box.top + box.right + box.bottom)) {
      continue;
    }
    box.found = {static_cast<std::int32_t>(std::lround(classes[i])), scores[i]};
    boxes.push_back(box);
  }
  std::ranges::stable_sort(boxes, std::greater(),
                           [](const DetectedBox& box) { return box.found.score; });
  return {boxes.begin(), boxes.begin() + std::min<std::ptrdiff_t>(std::ssize(boxes), most)};
}

}  // namespace litelens
