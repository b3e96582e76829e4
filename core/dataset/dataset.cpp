#include "core/dataset/dataset.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/dataset/sources/source.h"

namespace litelens {
namespace {

void override_input_shape(InputSpec& input, const Shape& shape) {
  require(input.shape.empty() || input.shape.size() == shape.size(),
          "the shape {} has {}, but {} is {}", shape_text(shape),
          counted(shape.size(), "dimension"), input_label(input), shape_text(input.shape));
  input.shape = shape;
}

void require_feedable(const InputSpec& input) {
  require(input.type == Type::String || sample_value_bytes(input.type) > 0,
          "{} is of type {}, which no sample can supply; choose another graph", input_label(input),
          type_name(input.type));
  require(element_count(placeholder_shape(input)).has_value(), "{} has the unusable shape {}",
          input_label(input), shape_text(input.shape));
}

}  // namespace

Shape placeholder_shape(const InputSpec& input) {
  Shape shape = input.shape;
  const bool stored = input.stored_shape.size() == shape.size();
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] != -1) continue;
    shape[axis] = stored ? std::max<std::int64_t>(input.stored_shape[axis], 1) : 1;
  }
  return shape;
}

std::size_t checked_sample_values(const Shape& shape) {
  const auto values = element_count(shape);
  // Conversions go through doubles.
  if (!values || static_cast<std::uint64_t>(*values) > limits::kActivationBytes / sizeof(double)) {
    fail("a sample of {} values is past the limit of {} for activations", shape_text(shape),
         human_bytes(limits::kActivationBytes));
  }
  return static_cast<std::size_t>(*values);
}

Dataset::Dataset(std::vector<InputSpec> inputs, const DatasetRequest& request,
                 const Progress& progress)
    : inputs_(std::move(inputs)) {
  require(request.random || !inputs_.empty(),
          "the graph has no inputs to feed; use random data to run it a number of times");
  require(request.sources.size() == inputs_.size() || (request.random && request.sources.empty()),
          "the graph has {}, but the dataset has {}", counted(inputs_.size(), "input"),
          counted(request.sources.size(), "folder"));
  if (request.random) {
    require(request.random->samples > 0, "the number of random samples must be 1 or more");
    size_ = static_cast<std::size_t>(request.random->samples);
  }
  for (std::size_t position = 0; position < inputs_.size(); ++position) {
    InputSpec& input = inputs_[position];
    if (!request.sources.empty() && request.sources[position].shape) {
      override_input_shape(input, *request.sources[position].shape);
    }
    require_feedable(input);
    sources_.push_back(
        request.random ? open_random_source(input, *request.random, position)
                       : open_file_source(inputs_, position, request.sources[position], progress));
    size_ = sources_[0]->size();
    if (sources_.back()->size() != size_) {
      fail(
          "samples are paired in sorted order, so every input needs as many: {} has {} in {}, but "
          "{} has {} in {}",
          input_label(inputs_[0]), counted(size_, "sample"),
          printable(request.sources[0].path.string()), input_label(input),
          counted(sources_.back()->size(), "sample"),
          printable(request.sources[position].path.string()));
    }
  }
}

void Dataset::read(std::size_t sample, std::size_t input, Sample& out) const {
  require(sample < size_, "there is no sample {}; the dataset has {}", sample, size_);
  sources_.at(input)->read(sample, out);
}

std::string Dataset::sample_name(std::size_t sample, std::size_t input) const {
  if (input >= sources_.size() || sample >= size_) return fmt::format("sample {}", sample);
  return sources_[input]->name(sample);
}

std::string Dataset::description(std::size_t input) const {
  return sources_.at(input)->description();
}

void Dataset::refuse_to_overwrite(const std::filesystem::path& output) const {
  for (const auto& source : sources_) source->refuse_to_overwrite(output);
}

}  // namespace litelens
