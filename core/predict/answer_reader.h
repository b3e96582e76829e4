#pragma once

#include <filesystem>
#include <span>

#include "core/kernels/array.h"
#include "core/predict/labels.h"
#include "core/predict/masks.h"

namespace litelens {

struct AnswerOptions {
  std::filesystem::path labels;  // In place of those that are packed with the model.
  std::size_t top = 5;           // Classes to keep. Accuracy needs five.
  std::size_t boxes = 25;
  std::size_t outputs = SIZE_MAX;  // Later ones are left out, unless the main one is among them.
};

// Knows what each output of a graph means. Safe to read from many threads.
class AnswerReader {
 public:
  // Fails if a label file cannot be read, or fits no output.
  AnswerReader(ModelPtr model, int subgraph, const AnswerOptions& options = {});

  // As an earlier reader of the same graph was set up, with labels for each output.
  static AnswerReader with_labels(ModelPtr model, int subgraph, std::vector<Labels> labels,
                                  std::size_t main_output);

  const Subgraph& graph() const { return *graph_; }

  // The output to lead with: a detector's boxes, or else the likeliest to hold classes.
  std::size_t main_output() const { return main_; }

  // How many classes that has, by the shapes in the file; 0 if it is no classifier's.
  std::size_t classes() const;

  // Whether its values score classes, of the whole sample or of each pixel, or are such classes.
  bool holds_classes(std::size_t output) const;

  const Labels& labels(std::size_t output) const { return outputs_[output].labels; }

  // There is ground truth, so a single probability stands for two classes. `labels` are for a main
  // output that has none.
  void expect_classes(const Labels& labels);

  // What the user should know of how the labels were applied.
  const std::vector<std::string>& warnings() const { return warnings_; }

  // `input` is the shape in which the graph's first input ran.
  Answer read(std::size_t sample, const Shape& input, std::span<const Array> outputs) const;

  // The main output's, if its kind is Mask.
  std::optional<ClassMask> mask(const Shape& input, std::span<const Array> outputs) const;

  // For an activation that is no output.
  OutputAnswer read_values(const Array& value) const;

 private:
  struct Output {
    Labels labels;
    bool probabilities = false;
    bool may_be_classes = false;
  };

  void apply_label_file(const std::filesystem::path& path);
  std::size_t classes_by_file(std::size_t output) const;
  std::optional<MaskLayout> layout_of(std::size_t output, bool class_numbers, const Shape& shape,
                                      const Shape& input) const;
  OutputAnswer read_output(std::size_t output, const Shape& input, const Array& value,
                           std::span<const float> real) const;

  ModelPtr model_;
  const Subgraph* graph_;
  AnswerOptions options_;
  std::vector<Output> outputs_;
  std::optional<DetectorOutputs> detector_;
  std::size_t main_ = 0;
  std::vector<std::string> warnings_;
};

}  // namespace litelens
