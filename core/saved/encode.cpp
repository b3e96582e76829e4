#include <algorithm>
#include <limits>

#include "analysis_generated.h"
#include "core/base/text.h"
#include "core/saved/encoding.h"

namespace litelens {
namespace {

namespace schema = analysis_schema;
using flatbuffers::Offset;

template <auto kOurs, auto kStored>
constexpr bool kNumberedAlike = static_cast<int>(kOurs) == static_cast<int>(kStored);

// These are stored by their numbers, so a new value goes last, here and in the schema.
static_assert(kNumberedAlike<PixelRange::Custom, schema::PixelRange::Custom>);
static_assert(kNumberedAlike<ChannelLayout::First, schema::ChannelLayout::First>);
static_assert(kNumberedAlike<ImageFit::Pad, schema::ImageFit::Pad>);
static_assert(kNumberedAlike<ResizeFilter::Area, schema::ResizeFilter::Area>);
static_assert(kNumberedAlike<OutputKind::Text, schema::OutputKind::Text>);

schema::StateLink struct_of(const StateLink& link) { return {link.output, link.input}; }
schema::ClassScore struct_of(const ClassScore& score) { return {score.index, score.score}; }
schema::Place struct_of(const Place& place) { return {place.subgraph, place.op, place.tensor}; }

schema::Box struct_of(const DetectedBox& box) {
  return {box.left, box.top, box.right, box.bottom, struct_of(box.found)};
}

schema::Stretch struct_of(const Stretch& stretch) {
  return {stretch.sample, stretch.factor, stretch.tensor};
}

schema::ErrorSums struct_of(const ErrorSums& sums) {
  return {sums.signal,    sums.candidate, sums.product,   sums.noise,
          sums.max_error, sums.count,     sums.non_finite};
}

// A table's parts are written in statements of their own. As arguments they would come in an order
// that differs between compilers, and so would the file.
class AnalysisEncoder {
 public:
  explicit AnalysisEncoder(const Progress& progress) : progress_(progress) {
    out_.ForceDefaults(true);  // Or else −0 would come back as 0.
  }

  Bytes encode(const SavedAnalysis& analysis) {
    const auto model = table(analysis.model);
    const auto datasets = tables(analysis.datasets);
    Offset<schema::Profile> profile;
    if (analysis.profile) profile = table(*analysis.profile, analysis.profile_dataset);
    Offset<schema::Predictions> predictions;
    if (analysis.predictions) predictions = table(*analysis.predictions);
    Offset<schema::Comparison> comparison;
    if (analysis.comparison) comparison = table(*analysis.comparison);
    schema::FinishAnalysisBuffer(
        out_, schema::CreateAnalysis(out_, model, datasets, profile, predictions, comparison));
    require_room(0);
    return std::as_bytes(std::span(out_.GetBufferPointer(), out_.GetSize()));
  }

 private:
  void require_room(std::uint64_t bytes) const {
    progress_.check();
    if (out_.GetSize() + bytes <= kLargestAnalysis) return;
    fail("the results are past the limit of {} for an analysis. Use fewer samples or bins.",
         human_bytes(kLargestAnalysis));
  }

  template <typename Number>
  Offset<flatbuffers::Vector<Number>> numbers(const std::vector<Number>& values) {
    require_room(values.size() * sizeof(Number));
    return out_.CreateVector(values);
  }

  template <typename Item>
  auto structs(const std::vector<Item>& items) {
    std::vector<decltype(struct_of(items[0]))> stored;
    stored.reserve(items.size());
    for (const Item& item : items) stored.push_back(struct_of(item));
    require_room(stored.size() * sizeof(stored[0]));
    return out_.CreateVectorOfStructs(stored);
  }

  Offset<flatbuffers::String> text(const std::string& content) {
    require_room(content.size());
    return out_.CreateString(content);
  }

  Offset<schema::Texts> table(const std::vector<std::string>& texts) {
    std::string joined;
    std::vector<std::uint32_t> ends;
    ends.reserve(texts.size());
    for (const std::string& one : texts) {
      ends.push_back(static_cast<std::uint32_t>(joined.append(one).size()));
    }
    const auto stored = text(joined);
    return schema::CreateTexts(out_, stored, numbers(ends));
  }

  Offset<schema::Location> table(const SavedPath& path) {
    const auto absolute = text(path.absolute.generic_string());
    return schema::CreateLocation(out_, absolute, text(path.relative.generic_string()));
  }

  Offset<schema::ModelFile> table(const SavedModel& model) {
    const auto location = table(model.path);
    const auto [size, content, graph] = model.fingerprint;
    return schema::CreateModelFile(out_, location, text(model.entry), size, content, graph);
  }

  Offset<schema::Input> table(const InputSource& source, const SavedPath& path) {
    const ImageOptions& image = source.image;
    const auto location = table(path);
    Offset<flatbuffers::Vector<std::int64_t>> shape;
    if (source.shape) shape = numbers(std::vector(source.shape->begin(), source.shape->end()));
    const auto mean = numbers(image.custom.mean);
    return schema::CreateInput(out_, location, shape, static_cast<schema::PixelRange>(image.range),
                               mean, numbers(image.custom.deviation), image.bgr,
                               static_cast<schema::ChannelLayout>(image.layout),
                               static_cast<schema::ImageFit>(image.fit),
                               static_cast<schema::ResizeFilter>(image.filter), source.sample_rate);
  }

  Offset<schema::Dataset> table(const SavedDataset& dataset) {
    const DatasetRequest& request = dataset.request;
    std::vector<Offset<schema::Input>> each;
    each.reserve(request.sources.size());
    for (std::size_t input = 0; input < request.sources.size(); ++input) {
      each.push_back(table(request.sources[input], dataset.paths[input]));
    }
    const auto inputs = numbers(each);
    const RandomData range = request.random.value_or(RandomData());
    const schema::RandomData random(range.samples, range.min, range.max);
    const auto links = structs(request.state_links);
    const auto descriptions = table(dataset.descriptions);
    return schema::CreateDataset(out_, inputs, request.random ? &random : nullptr, request.skip_bad,
                                 links, descriptions, table(dataset.names));
  }

  Offset<schema::Statistics> table(const TensorStatistics& of) {
    const StepUse use = of.steps.value_or(StepUse());
    const schema::StepUse steps(use.at_lowest, use.at_highest, use.used, use.available);
    return schema::CreateStatistics(out_, of.mean, of.deviation,
                                    out_.CreateVector(of.percentiles.data(), kPercentiles.size()),
                                    of.zeros, of.nans, of.infinities, of.min_sample, of.max_sample,
                                    of.min_samples, of.max_samples, of.steps ? &steps : nullptr);
  }

  Offset<schema::TensorProfile> table(const TensorProfile& row) {
    const std::vector<std::uint64_t> counts = row.counts.values();
    const std::uint64_t most = counts.empty() ? 0 : std::ranges::max(counts);
    Offset<flatbuffers::Vector<std::uint16_t>> narrow;
    Offset<flatbuffers::Vector<std::uint32_t>> medium;
    Offset<flatbuffers::Vector<std::uint64_t>> wide;
    if (most <= std::numeric_limits<std::uint16_t>::max()) {
      narrow = numbers(std::vector<std::uint16_t>(counts.begin(), counts.end()));
    } else if (most <= std::numeric_limits<std::uint32_t>::max()) {
      medium = numbers(std::vector<std::uint32_t>(counts.begin(), counts.end()));
    } else {
      wide = numbers(counts);
    }
    Offset<schema::Statistics> statistics;
    if (row.statistics) statistics = table(*row.statistics);
    return schema::CreateTensorProfile(out_, row.tensor, row.min, row.max, row.total, narrow,
                                       medium, wide, statistics);
  }

  Offset<schema::Profile> table(const Profile& profile, int dataset) {
    const auto rows = tables(profile.tensors);
    const auto without_values = tables(profile.without_values);
    const auto seconds = numbers(profile.operator_seconds);
    const auto warnings = table(profile.warnings);
    return schema::CreateProfile(out_, profile.subgraph, dataset, profile.samples, rows,
                                 without_values, seconds, warnings, table(profile.misfits));
  }

  Offset<schema::OutputAnswer> table(const OutputAnswer& answer) {
    const auto top = structs(answer.top);
    const auto values = numbers(answer.first_values);
    const auto boxes = structs(answer.boxes);
    return schema::CreateOutputAnswer(out_, static_cast<schema::OutputKind>(answer.kind),
                                      answer.size, top, values, boxes, text(answer.text));
  }

  Offset<schema::Answer> table(const std::shared_ptr<const Answer>& answer) {
    return schema::CreateAnswer(out_, answer->sample, tables(answer->outputs));
  }

  Offset<schema::Predictions> table(const SavedPredictions& saved) {
    const Predictions& all = saved.predictions;
    const auto labels = tables(saved.labels);
    const auto answers = tables(all.answers);
    const auto truth = numbers(all.truth->classes);
    const auto source = text(all.truth->source);
    const auto stretches = structs(all.stretches);
    return schema::CreatePredictions(out_, all.subgraph, saved.dataset, saved.keep_state,
                                     saved.main_output, labels, answers, truth, source, stretches,
                                     table(all.warnings));
  }

  Offset<schema::ActivationError> table(const ActivationError& row) {
    const ActivationSums& sums = row.sums;
    const schema::Place reference = struct_of(row.reference);
    const schema::Place candidate = struct_of(row.candidate);
    const schema::ErrorSums accumulated = struct_of(sums.accumulated);
    const schema::ErrorSums own = struct_of(sums.own);
    const schema::ErrorSums rounding = struct_of(sums.rounding);
    const schema::ErrorSums inherited = struct_of(sums.inherited);
    const auto parts = structs(sums.output.parts);
    const auto part_ends = numbers(row.meaning.part_ends);
    const auto reference_counts = numbers(sums.histogram.reference());
    return schema::CreateActivationError(
        out_, &reference, &candidate, row.is_output, row.step, row.cause, &accumulated, &own,
        &rounding, &inherited, sums.clipped_low, sums.clipped_high, sums.skipped_samples,
        sums.output.top1_cases, sums.output.top1_agreeing, parts, row.meaning.holds_classes,
        row.meaning.axis, part_ends, sums.histogram.exponent(), sums.histogram.first(),
        reference_counts, numbers(sums.histogram.candidate()));
  }

  Offset<schema::AnswerPair> table(const std::shared_ptr<const AnswerPair>& pair) {
    const auto reference = table(pair->reference);
    return schema::CreateAnswerPair(out_, pair->sample, reference, table(pair->candidate));
  }

  Offset<schema::Comparison> table(const SavedComparison& saved) {
    Offset<schema::Measurement> measurement;
    if (const MeasurementPtr& of = saved.measurement) {
      const auto rows = tables(of->rows);
      const auto ranking = numbers(of->ranking);
      const auto labels = table(of->answers.labels ? *of->answers.labels : Labels());
      const auto answers = tables(of->answers.pairs);
      measurement = schema::CreateMeasurement(out_, saved.dataset, saved.dataset_is_for_candidate,
                                              of->samples, rows, ranking, labels, answers,
                                              table(of->warnings));
    }
    return schema::CreateComparison(out_, table(saved.other), saved.other_is_reference,
                                    saved.reference_subgraph, saved.candidate_subgraph,
                                    measurement);
  }

  template <typename Item>
  auto tables(const std::vector<Item>& items)
      -> Offset<flatbuffers::Vector<decltype(table(items[0]))>> {
    std::vector<decltype(table(items[0]))> each;
    each.reserve(items.size());
    for (const Item& item : items) each.push_back(table(item));
    return numbers(each);
  }

  const Progress& progress_;
  flatbuffers::FlatBufferBuilder out_;
};

}  // namespace

void encode_analysis(const SavedAnalysis& analysis, const std::function<void(Bytes)>& take,
                     const Progress& progress) {
  take(AnalysisEncoder(progress).encode(analysis));
}

}  // namespace litelens
