// TFLite_Detection_PostProcess: decodes an SSD's boxes against their anchors and keeps the best.
#include <cmath>

#include "core/kernels/detection/box.h"
#include "core/kernels/families.h"
#include "core/kernels/support/operands.h"
#include "core/model/affine.h"

namespace litelens::kernels {
namespace {

struct Detection {
  std::int64_t anchor = 0;
  std::int64_t label = 0;
  float score = 0;
};

std::vector<float> detector_values(const Array& array) {
  if (array.type() != Type::UInt8) {
    return {array.values<float>().begin(), array.values<float>().end()};
  }
  const Quantization& quantization = array.quantization();
  require(quantization.kind == Quantization::Kind::PerTensor, "a uint8 input has no single scale");
  std::vector<float> values(array.size());
  dequantize_values(array.values<std::uint8_t>(), affine_of(quantization), values);
  return values;
}

// Equal scores keep their order.
void sort_detections(std::vector<Detection>& detections) {
  std::ranges::stable_sort(detections, std::greater<>(), &Detection::score);
}

void check_detector_operands(const Node& node) {
  const std::int64_t classes = node.option("num_classes").integer();
  const std::int64_t columns = node.input(1).dim(2);
  const auto overlap_limit = static_cast<float>(node.option("nms_iou_threshold").real());
  const std::int64_t count = node.input(0).dim(1);
  require_shape(node.input(0), {1, count, std::max<std::int64_t>(node.input(0).dim(2), 4)},
                "the box encodings");
  require_shape(node.input(1), {1, count, columns}, "the scores");
  require_shape(node.input(2), {count, 4}, "the anchors");
  require(classes > 0 && (columns == classes || columns - 1 == classes),
          "it has {} scores per box for {} classes", columns, classes);
  require(overlap_limit > 0 && overlap_limit <= 1, "nms_iou_threshold is {}", overlap_limit);
}

class DetectionPicker {
 public:
  explicit DetectionPicker(const Node& node)
      : node_(node),
        classes_(node.option("num_classes").integer()),
        columns_(node.input(1).dim(2)),
        score_limit_(real_option("nms_score_threshold")),
        overlap_limit_(real_option("nms_iou_threshold")),
        scores_(detector_values(node.input(1))) {
    decode_boxes();
  }

  const Box& box(std::int64_t anchor) const { return boxes_[anchor]; }

  // Suppresses within each class.
  std::vector<Detection> by_class(std::int64_t most) const {
    const std::int64_t per_class = node_.option("detections_per_class").integer(100);
    require(per_class > 0, "detections_per_class is {}", per_class);
    std::vector<Detection> best;
    for (std::int64_t label = 0; label < classes_ && !boxes_.empty(); ++label) {
      const auto kept = suppress(std::min(per_class, most), [&](std::int64_t anchor) {
        return Detection{anchor, label, scores_of(anchor)[label]};
      });
      best.insert(best.end(), kept.begin(), kept.end());
    }
    sort_detections(best);
    best.resize(std::min<std::int64_t>(std::ssize(best), most));
    return best;
  }

  // Suppresses across classes, by each anchor's best score.
  std::vector<Detection> by_anchor(std::int64_t most) const {
    return suppress(most, [&](std::int64_t anchor) {
      return Detection{anchor, 0, std::ranges::max(scores_of(anchor))};
    });
  }

  std::vector<Detection> best_labels(std::int64_t anchor, std::int64_t most) const {
    std::vector<Detection> labels;
    for (std::int64_t label = 0; label < classes_; ++label) {
      const float score = scores_of(anchor)[label];
      if (!std::isnan(score)) labels.push_back({anchor, label, score});
    }
    sort_detections(labels);
    labels.resize(std::min<std::int64_t>(std::ssize(labels), most));
    return labels;
  }

 private:
  float real_option(std::string_view name) const {
    return static_cast<float>(node_.option(name).real());
  }

  // Without the background, which comes first.
  std::span<const float> scores_of(std::int64_t anchor) const {
    return std::span(scores_).subspan(anchor * columns_, columns_).last(classes_);
  }

  void decode_boxes() {
    const std::vector<float> codes = detector_values(node_.input(0));
    const std::vector<float> anchors = detector_values(node_.input(2));
    const std::array<double, 4> scales{real_option("y_scale"), real_option("x_scale"),
                                       real_option("h_scale"), real_option("w_scale")};
    const std::int64_t code_size = node_.input(0).dim(2);
    for (std::int64_t i = 0; i < std::ssize(anchors) / 4; ++i) {
      const float* code = codes.data() + i * code_size;
      const float* anchor = anchors.data() + i * 4;
      const auto centre = [&](int k) {
        return static_cast<float>(code[k] / scales[k] * anchor[k + 2] + anchor[k]);
      };
      const auto half = [&](int k) {
        return static_cast<float>(0.5 * std::exp(code[k] / scales[k]) * anchor[k]);
      };
      const std::array parts{centre(0), centre(1), half(2), half(3)};
      const auto [y, x, down, across] = parts;
      boxes_.push_back({y - down, x - across, y + down, x + across});
    }
  }

  template <typename CandidateAt>
  std::vector<Detection> suppress(std::int64_t most, CandidateAt candidate_at) const {
    std::vector<Detection> candidates;
    for (std::int64_t anchor = 0; anchor < std::ssize(boxes_); ++anchor) {
      const Detection candidate = candidate_at(anchor);
      if (candidate.score >= score_limit_) candidates.push_back(candidate);
    }
    sort_detections(candidates);
    std::vector<Detection> kept;
    for (const Detection& candidate : candidates) {
      if (std::ssize(kept) == most) break;
      node_.host->check_stop();
      const auto hides = [&](const Detection& better) {
        return overlap(box(better.anchor), box(candidate.anchor)) > overlap_limit_;
      };
      if (std::ranges::none_of(kept, hides)) kept.push_back(candidate);
    }
    return kept;
  }

  const Node& node_;
  std::int64_t classes_;
  std::int64_t columns_;
  float score_limit_;
  float overlap_limit_;
  std::vector<float> scores_;
  std::vector<Box> boxes_;
};

// Slots that stay unused are zero here; the runtime leaves whatever was in memory.
void run_detection_post_process(Node& node) {
  const std::int64_t most = node.option("max_detections").integer();
  const std::int64_t labels = node.option("max_classes_per_detection").integer();
  require(most >= 0 && labels > 0, "it asks for {} detections of {} classes each", most, labels);
  const std::int64_t slots = times(most, labels);
  check_detector_operands(node);
  node.output(1).announce({1, slots});
  node.output(2).announce({1, slots});
  node.output(3).announce({1});
  const std::array outputs{node.output(0).allocate<float>({1, slots, 4}),
                           node.output(1).allocate<float>({1, slots}),
                           node.output(2).allocate<float>({1, slots})};
  for (const std::span<float> output : outputs) std::ranges::fill(output, 0.0F);
  const DetectionPicker picker(node);
  const auto store = [&](std::int64_t slot, const Detection& detection) {
    const Box& box = picker.box(detection.anchor);
    std::ranges::copy(std::array{box.top, box.left, box.bottom, box.right}, &outputs[0][4 * slot]);
    outputs[1][slot] = static_cast<float>(detection.label);
    outputs[2][slot] = detection.score;
  };
  const bool regular = node.option("use_regular_nms").flag();
  const std::vector<Detection> kept = regular ? picker.by_class(most) : picker.by_anchor(most);
  for (std::int64_t i = 0; i < std::ssize(kept); ++i) {
    if (regular) {
      store(i, kept[i]);
      continue;
    }
    std::int64_t slot = i * labels;
    for (const Detection& label : picker.best_labels(kept[i].anchor, labels)) store(slot++, label);
  }
  node.output(3).allocate<float>({1})[0] = static_cast<float>(kept.size());
}

}  // namespace

void add_detection_kernel(Registry& registry) {
  registry.add_custom("TFLite_Detection_PostProcess",
                      {stateless(run_detection_post_process), Domain::Any,
                       input_types({Type::Float32, Type::UInt8})});
}

}  // namespace litelens::kernels
