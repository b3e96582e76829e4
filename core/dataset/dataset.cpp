#include "core/dataset/dataset.h"

#include <algorithm>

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

std::string error_lines(const std::vector<std::string>& errors) {
  constexpr std::size_t kListed = 1000;
  std::string lines;
  for (const std::string& error : std::span(errors).first(std::min(errors.size(), kListed)))
    lines += "\n  " + error;
  if (errors.size() > kListed)
    lines += fmt::format("\n  and {} more", with_commas(errors.size() - kListed));
  return lines;
}

}  // namespace

std::string skipped_samples_warning(const std::vector<std::string>& errors) {
  return fmt::format(
      "{} skipped:{}",
      counted(errors.size(), "unreadable sample") + (errors.size() == 1 ? " was" : " were"),
      error_lines(errors));
}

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
    : inputs_(std::move(inputs)), request_(request) {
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
    if (request.random) sources_.push_back(open_random_source(input, *request.random, position));
  }
  if (!request.random) {
    sources_ = open_file_sources(inputs_, request, progress);
    size_ = sources_[0]->report().size;
  }
  for (const auto& source : sources_) {
    const std::vector<std::string>& own = source->report().warnings;
    std::ranges::copy_if(own, std::back_inserter(warnings_), [&](const std::string& warning) {
      return std::ranges::find(warnings_, warning) == warnings_.end();
    });
  }
  deal_with_bad_samples();
  require_equal_counts();
}

Dataset Dataset::of_names(std::vector<InputSpec> inputs, DatasetRequest request,
                          std::vector<std::string> names,
                          const std::vector<std::string>& descriptions) {
  require(request.sources.size() == inputs.size() && descriptions.size() == inputs.size(),
          "the graph has {}, but the dataset has {}", counted(inputs.size(), "input"),
          counted(request.sources.size(), "folder"));
  Dataset dataset;
  dataset.size_ = names.size();
  const auto shared = std::make_shared<const std::vector<std::string>>(std::move(names));
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    dataset.sources_.push_back(
        open_absent_source(request.sources[input].path, shared, descriptions[input]));
  }
  dataset.inputs_ = std::move(inputs);
  dataset.request_ = std::move(request);
  return dataset;
}

// A sample is left out of every input, so that the others stay paired.
void Dataset::deal_with_bad_samples() {
  std::map<std::size_t, std::string> bad;
  for (const auto& source : sources_) {
    const SourceReport& report = source->report();
    // Where nothing can be read, the cause is seldom the files' own, and one message tells it.
    if (report.bad.size() == report.size) {
      fail("{}{}", report.bad.begin()->second,
           report.size == 1
               ? ""
               : fmt::format("\nNone of the {} can be read.", counted(report.size, "sample")));
    }
    bad.insert(report.bad.begin(), report.bad.end());
  }
  if (bad.empty()) return;
  std::vector<std::string> errors;
  for (auto& [position, error] : bad) {
    kept_before_skipped_.push_back(position - errors.size());
    errors.push_back(std::move(error));
  }
  if (!request_.skip_bad || errors.size() >= size_) {
    const bool skippable = errors.size() < size_ && !request_.how_to_skip.empty();
    fail("{} of {} cannot be read:{}{}", with_commas(errors.size()), counted(size_, "sample"),
         error_lines(errors), skippable ? "\n" + request_.how_to_skip : "");
  }
  size_ -= errors.size();
  warnings_.push_back(skipped_samples_warning(errors));
}

void Dataset::require_equal_counts() const {
  for (std::size_t input = 1; input < sources_.size(); ++input) {
    const std::size_t first = sources_[0]->report().size;
    const std::size_t own = sources_[input]->report().size;
    if (own == first) continue;
    fail(
        "samples are paired in sorted order, so every input needs as many: {} has {} in {}, but {} "
        "has {} in {}",
        input_label(inputs_[0]), counted(first, "sample"),
        printable(request_.sources[0].path.string()), input_label(inputs_[input]),
        counted(own, "sample"), printable(request_.sources[input].path.string()));
  }
}

std::size_t Dataset::position_of(std::size_t sample) const {
  require(sample < size_, "there is no sample {}; the dataset has {}", sample, size_);
  return sample +
         (std::ranges::upper_bound(kept_before_skipped_, sample) - kept_before_skipped_.begin());
}

void Dataset::read(std::size_t sample, std::size_t input, Sample& out) const {
  try {
    sources_.at(input)->read(position_of(sample), out);
  } catch (const UnreadableSample& error) {
    if (request_.skip_bad || size_ == 1 || request_.how_to_skip.empty()) throw;
    throw UnreadableSample(fmt::format("{}\n{}", error.what(), request_.how_to_skip));
  }
}

std::string Dataset::sample_name(std::size_t sample, std::size_t input) const {
  if (input >= sources_.size() || sample >= size_) return fmt::format("sample {}", sample);
  const SampleOrigin from = origin(sample, input);
  const std::string name = from.array.empty() ? from.name : from.name + ":" + from.array;
  return from.rows > 1 ? fmt::format("{}[{}]", name, from.row) : name;
}

SampleOrigin Dataset::origin(std::size_t sample, std::size_t input) const {
  return sources_.at(input)->origin(position_of(sample));
}

const std::vector<LabelArray>& Dataset::label_arrays(std::size_t input) const {
  return sources_.at(input)->report().labels;
}

const std::string& Dataset::description(std::size_t input) const {
  return sources_.at(input)->report().description;
}

Applied Dataset::applied(DatasetOption option) const {
  Applied best = Applied::ToNone;
  for (const auto& source : sources_) {
    const SourceReport& report = source->report();
    const auto count = report.applied.find(option);
    if (count == report.applied.end()) continue;
    best = std::max(
        best, count->second + report.bad.size() >= report.size ? Applied::ToAll : Applied::ToSome);
  }
  return best;
}

void Dataset::refuse_to_overwrite(const std::filesystem::path& output) const {
  for (const auto& source : sources_) source->refuse_to_overwrite(output);
}

}  // namespace litelens
