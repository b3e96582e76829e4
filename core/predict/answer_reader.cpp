#include "core/predict/answer_reader.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/predict/value_source.h"
#include "core/run/real_values.h"

namespace litelens {
namespace {

constexpr std::size_t kFirstValues = 8;
constexpr std::size_t kLongestAnswerText = 200;

// Equal scores keep the order of their classes.
std::vector<ClassScore> highest(std::span<const float> scores, std::size_t count) {
  std::vector<ClassScore> top;
  count = std::min(count, scores.size());
  top.reserve(count + 1);
  for (std::size_t i = 0; i < std::min<std::size_t>(scores.size(), INT32_MAX) && count > 0; ++i) {
    if (top.size() == count ? !(scores[i] > top.back().score) : std::isnan(scores[i])) continue;
    top.insert(std::ranges::upper_bound(top, scores[i], std::greater(), &ClassScore::score),
               {static_cast<std::int32_t>(i), scores[i]});
    if (top.size() > count) top.pop_back();
  }
  return top;
}

// Nothing unless the shape is that of one picture, with its channels first or last.
PictureSize picture_size(const Shape& shape) {
  if (shape.size() != 4 || shape[0] != 1) return {};
  if (shape[3] <= 4) return {shape[2], shape[1]};
  return shape[1] <= 4 ? PictureSize{shape[3], shape[2]} : PictureSize{};
}

bool is_one_row(const Shape& shape) {
  return std::ranges::count(shape, 1) + 1 >= std::ssize(shape);
}

bool is_class_number(Type type, const Quantization& quantization) {
  return is_integer(type) && quantization.scales.empty();
}

Shape first_input_shape(const Subgraph& graph) {
  return graph.inputs.empty() ? Shape() : graph.tensors[graph.inputs[0]].shape;
}

std::vector<float> mean_row(std::span<const float> values, std::size_t length) {
  std::vector<float> mean(length);
  const auto rows = static_cast<float>(values.size()) / static_cast<float>(length);
  for (std::size_t i = 0; i < values.size(); ++i) mean[i % length] += values[i] / rows;
  return mean;
}

}  // namespace

AnswerReader::AnswerReader(ModelPtr model, int subgraph, const AnswerOptions& options)
    : model_(std::move(model)), graph_(&model_->subgraphs.at(subgraph)), options_(options) {
  require(!graph_->outputs.empty(), "{} has no outputs", model_->source.label());
  const SubgraphMetadata ports = read_port_metadata(*model_, subgraph);
  detector_ = find_detector(*graph_, ports);
  for (std::size_t position = 0; position < graph_->outputs.size(); ++position) {
    const Tensor& tensor = graph_->tensors[graph_->outputs[position]];
    Output& output = outputs_.emplace_back(read_labels(*model_, ports.outputs[position]));
    output.probabilities = holds_probabilities(*graph_, graph_->outputs[position]);
    // Logits are a plain vector. One of several outputs may be anything, and one as large as the
    // input is a reconstruction of it, or a filter's gains.
    const int signs =
        (output.probabilities ? 1 : 0) +
        (graph_->outputs.size() == 1 && tensor.shape.size() <= 2 ? 1 : 0) +
        (element_count(tensor.shape) != element_count(first_input_shape(*graph_)) ? 1 : 0);
    output.may_be_classes = signs >= 2;
  }
  if (detector_) outputs_[detector_->boxes].labels = outputs_[detector_->classes].labels;
  if (!options.labels.empty()) apply_label_file(options.labels);
  const auto promise = [&](const Output& output) {
    return std::tuple(!output.labels.empty(),
                      classes_by_file(&output - outputs_.data()) > 1 && output.may_be_classes,
                      output.probabilities);
  };
  main_ = detector_ ? detector_->boxes
                    : std::ranges::max_element(outputs_, {}, promise) - outputs_.begin();
}

AnswerReader AnswerReader::with_labels(ModelPtr model, int subgraph, std::vector<Labels> labels,
                                       std::size_t main_output) {
  AnswerReader reader(std::move(model), subgraph);
  require(labels.size() == reader.outputs_.size() && main_output < labels.size(),
          "the labels are for {}, but the graph has {}", counted(labels.size(), "output"),
          reader.outputs_.size());
  for (std::size_t output = 0; output < labels.size(); ++output) {
    reader.outputs_[output].labels = std::move(labels[output]);
  }
  reader.main_ = main_output;
  return reader;
}

std::size_t AnswerReader::classes_by_file(std::size_t output) const {
  const Shape& shape = graph_->tensors[graph_->outputs[output]].shape;
  if (const auto layout = mask_layout(shape, picture_size(first_input_shape(*graph_)))) {
    return layout->channels;
  }
  return is_one_row(shape) ? element_count(shape).value_or(0) : shape.back();
}

void AnswerReader::apply_label_file(const std::filesystem::path& path) {
  const Labels labels = read_label_file(path);
  if (detector_) {
    outputs_[detector_->boxes].labels = labels;
    return;
  }
  const auto give = [&](const Labels& given) {
    bool fitted = false;
    for (std::size_t output = 0; output < outputs_.size(); ++output) {
      // A single channel holds one probability for two classes, or the number of any.
      const std::size_t classes = classes_by_file(output);
      const Tensor& tensor = graph_->tensors[graph_->outputs[output]];
      const bool single = classes == 1 && (is_class_number(tensor.type, tensor.quantization) ||
                                           (outputs_[output].probabilities && given.size() == 2));
      if (classes != given.size() && !single) continue;
      outputs_[output].labels = given;
      fitted = true;
    }
    return fitted;
  };
  if (give(labels)) return;
  const std::string first = ascii_lower(labels[0]);
  const bool has_background =
      first.empty() || first == "dummy" || first.find("background") != std::string::npos;
  Labels shifted(labels.begin() + (has_background ? 1 : 0), labels.end());
  if (!has_background) shifted.insert(shifted.begin(), "background");
  // Only ImageNet's models come both with and without a first class for the background.
  require(
      std::max(labels.size(), shifted.size()) == 1001 && give(shifted),
      "{} has {}, but the model's first output has {}. Give the labels that it was trained with.",
      printable(path.string()), counted(labels.size(), "label"),
      with_commas(classes_by_file(0)) + " classes");
  warnings_.push_back(
      printable(path.string()) +
      (has_background
           ? " starts with a background label that the model lacks; it was left out"
           : " lacks one of the model's classes; class 0 was taken to be the background"));
}

std::size_t AnswerReader::classes() const {
  const Tensor& tensor = graph_->tensors[graph_->outputs[main_]];
  if (detector_ || layout_of(main_, is_class_number(tensor.type, tensor.quantization), tensor.shape,
                             first_input_shape(*graph_)))
    return 0;
  const Output& output = outputs_[main_];
  const std::size_t count = classes_by_file(main_);
  if (count == 1) return output.probabilities ? 2 : output.labels.size();
  const bool by_shape = is_one_row(tensor.shape) && output.may_be_classes;
  return by_shape || output.labels.size() == count ? count : 0;
}

bool AnswerReader::holds_classes(std::size_t output) const {
  if (detector_ && detector_->has(output)) return false;
  const Tensor& tensor = graph_->tensors[graph_->outputs[output]];
  const Output& known = outputs_[output];
  const auto made_by = [&](Op code) {
    return tensor.producer != kNone && graph_->operators[tensor.producer].code == code;
  };
  if (made_by(Op::ARG_MAX) || layout_of(output, is_class_number(tensor.type, tensor.quantization),
                                        tensor.shape, first_input_shape(*graph_))) {
    return true;
  }
  const std::size_t count = classes_by_file(output);
  const bool by_shape =
      known.may_be_classes && (is_one_row(tensor.shape) || tensor.shape.size() == 2);
  return count > 1 && (by_shape || known.labels.size() == count);
}

void AnswerReader::expect_classes(const Labels& labels) {
  Labels& own = outputs_[main_].labels;
  if (own.empty()) own = labels.empty() && classes_by_file(main_) == 1 ? Labels(2) : labels;
}

std::optional<MaskLayout> AnswerReader::layout_of(std::size_t output, bool class_numbers,
                                                  const Shape& shape, const Shape& input) const {
  const auto layout = mask_layout(shape, picture_size(input));
  if (!layout) return std::nullopt;
  const Output& known = outputs_[output];
  // Otherwise one channel is a depth map, three are a picture, and more may be features.
  const bool is_mask =
      known.probabilities || !known.labels.empty() ||
      (layout->channels == 1 ? class_numbers : layout->channels != 3 && outputs_.size() == 1);
  return is_mask ? layout : std::nullopt;
}

OutputAnswer AnswerReader::read_output(std::size_t output, const Shape& input, const Array& value,
                                       std::span<const float> real) const {
  const Output& known = outputs_[output];
  const auto as = [&](OutputKind kind, std::span<const float> scores) {
    return OutputAnswer{kind, value.size(), highest(scores, options_.top)};
  };
  if (real.empty() || (detector_ && detector_->has(output))) return read_values(value);
  if (const auto layout = layout_of(output, is_class_number(value.type(), value.quantization()),
                                    value.shape(), input)) {
    OutputAnswer answer = as(OutputKind::Mask, class_shares(read_mask(*layout, real)));
    std::erase_if(answer.top, [](const ClassScore& share) { return share.score == 0; });
    return answer;
  }
  const std::size_t labels = known.labels.size();
  if (real.size() == 1 && labels == 2 && known.probabilities) {
    return as(OutputKind::Classes, std::array{1 - real[0], real[0]});
  }
  if (real.size() == 1 && is_class_number(value.type(), value.quantization()) && real[0] >= 0 &&
      real[0] < static_cast<float>(labels)) {
    return {OutputKind::Classes, 1, {{static_cast<std::int32_t>(real[0]), 1}}};
  }
  if (real.size() > 1 && is_one_row(value.shape()) &&
      (known.may_be_classes || labels == real.size())) {
    return as(OutputKind::Classes, real);
  }
  // Rows are the frames of one recording, unless they are a batch.
  const bool is_batch = input.size() > 1 && input[0] > 1;
  if (labels > 1 && !is_batch && value.rank() > 1 && value.dim(-1) == std::ssize(known.labels)) {
    return as(OutputKind::Classes, mean_row(real, labels));
  }
  return read_values(value);
}

OutputAnswer AnswerReader::read_values(const Array& value) const {
  OutputAnswer answer{.size = value.size()};
  if (value.type() == Type::String) {
    answer.kind = OutputKind::Text;
    if (const StringHandle text = value.size() > 0 ? value.values<StringHandle>()[0] : nullptr) {
      answer.text = first_characters(*text, kLongestAnswerText);
    }
  } else if (holds_numbers(value.type())) {
    std::vector<float> real;
    read_real_values(value, real);
    answer.top = highest(real, options_.top);
    answer.first_values.assign(real.begin(), real.begin() + std::min(real.size(), kFirstValues));
  }
  return answer;
}

Answer AnswerReader::read(std::size_t sample, const Shape& input,
                          std::span<const Array> outputs) const {
  std::vector<std::vector<float>> real(outputs.size());
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (holds_numbers(outputs[i].type())) read_real_values(outputs[i], real[i]);
  }
  Answer answer{sample};
  answer.outputs.resize(std::min(outputs.size(), std::max(options_.outputs, main_ + 1)));
  for (std::size_t i = 0; i < answer.outputs.size(); ++i) {
    answer.outputs[i] = read_output(i, input, outputs[i], real[i]);
  }
  if (detector_) {
    OutputAnswer& found = answer.outputs[detector_->boxes];
    found = {.kind = OutputKind::Detections,
             .size = found.size,
             .boxes = read_boxes(*detector_, real, picture_size(input), options_.boxes)};
    for (std::size_t i = 0; i < std::min(found.boxes.size(), options_.top); ++i) {
      found.top.push_back(found.boxes[i].found);
    }
  }
  return answer;
}

std::optional<ClassMask> AnswerReader::mask(const Shape& input,
                                            std::span<const Array> outputs) const {
  const Array& value = outputs[main_];
  const auto layout =
      layout_of(main_, is_class_number(value.type(), value.quantization()), value.shape(), input);
  if (!layout || !holds_numbers(value.type())) return std::nullopt;
  std::vector<float> real;
  read_real_values(value, real);
  return read_mask(*layout, real);
}

}  // namespace litelens
