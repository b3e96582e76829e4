#include <algorithm>
#include <cmath>

#include "analysis_generated.h"
#include "core/base/checked.h"
#include "core/base/file_name.h"
#include "core/base/text.h"
#include "core/saved/encoding.h"

namespace litelens {
namespace {

namespace schema = analysis_schema;

// Beyond any float32 times any stored integer, and far from where a range's width overflows.
constexpr double kLargestSavedValue = 1e80;

void require_sound(bool condition, std::string_view part) {
  require(condition, "its {} cannot be right", part);
}

template <typename Ours, typename Stored>
Ours enum_of(Stored value) {
  require_sound(value <= Stored::MAX, "choice among options");
  return static_cast<Ours>(value);
}

StateLink value_of(const schema::StateLink& link) { return {link.output(), link.input()}; }
Place value_of(const schema::Place& place) {
  return {place.subgraph(), place.op(), place.tensor()};
}

ClassScore value_of(const schema::ClassScore& score) {
  require_sound(score.index() >= 0, "class");
  return {score.index(), score.score()};
}

DetectedBox value_of(const schema::Box& box) {
  return {box.left(), box.top(), box.right(), box.bottom(), value_of(box.found())};
}

Stretch value_of(const schema::Stretch& stretch) {
  return {stretch.sample(), stretch.factor(), stretch.tensor()};
}

ErrorSums value_of(const schema::ErrorSums& sums) {
  return {sums.signal(),    sums.candidate(), sums.product(),   sums.noise(),
          sums.max_error(), sums.count(),     sums.non_finite()};
}

template <typename Items, typename Key>
bool strictly_ascending(const Items& items, Key key) {
  return std::ranges::adjacent_find(items, std::greater_equal(), key) == items.end();
}

// A nested list names its type. Otherwise GCC destroys its members twice if a later item throws.
class AnalysisDecoder {
 public:
  AnalysisDecoder(std::size_t bytes, const Progress& progress)
      : left_(bytes), progress_(progress) {}

  SavedAnalysis decode(const schema::Analysis& stored) {
    SavedAnalysis analysis{.model = read(*stored.model()), .datasets = tables(*stored.datasets())};
    for (const SavedDataset& dataset : analysis.datasets) sizes_.push_back(dataset.size());
    if (const schema::Profile* profile = stored.profile()) {
      analysis.profile = std::make_shared<const Profile>(read(*profile));
      analysis.profile_dataset = profile->dataset();
    }
    if (stored.predictions() != nullptr) analysis.predictions = read(*stored.predictions());
    if (stored.comparison() != nullptr) analysis.comparison = read(*stored.comparison());
    return analysis;
  }

 private:
  // Tables may share a list, so a small file could otherwise ask for endless copies.
  void spend(std::size_t bytes) {
    progress_.check();
    require_sound(bytes <= left_, "size");
    left_ -= bytes;
  }

  template <typename Number>
  std::vector<Number> numbers(const flatbuffers::Vector<Number>& stored) {
    spend(stored.size() * sizeof(Number));
    return {stored.begin(), stored.end()};
  }

  template <typename Stored>
  auto structs(const flatbuffers::Vector<const Stored*>& stored) {
    spend(stored.size() * sizeof(Stored));
    std::vector<decltype(value_of(*stored.Get(0)))> items;
    items.reserve(stored.size());
    for (const Stored* item : stored) items.push_back(value_of(*item));
    return items;
  }

  std::string text(const flatbuffers::String& stored) {
    spend(stored.size());
    return stored.str();
  }

  std::size_t samples_in(int dataset) const {
    require_sound(dataset >= 0 && dataset < std::ssize(sizes_), "choice of dataset");
    return sizes_[dataset];
  }

  std::vector<std::string> read(const schema::Texts& stored) {
    const std::string joined = text(*stored.joined());
    std::vector<std::string> texts;
    std::size_t begin = 0;
    for (const std::size_t end : numbers(*stored.ends())) {
      require_sound(begin <= end && end <= joined.size(), "list of texts");
      texts.push_back(joined.substr(begin, end - begin));
      begin = end;
    }
    return texts;
  }

  std::filesystem::path path(const flatbuffers::String& stored) {
    constexpr std::size_t kLongestPath = 32'768;
    require_sound(stored.size() <= kLongestPath, "path");
    const std::string name = text(stored);
    // It may have been saved on a system that allows any bytes.
    return valid_utf8_bytes(name) == name.size() ? std::filesystem::path(name) : path_of_name(name);
  }

  SavedPath read(const schema::Location& stored) {
    return {path(*stored.absolute()), path(*stored.relative())};
  }

  SavedModel read(const schema::ModelFile& stored) {
    return {read(*stored.location()),
            text(*stored.entry()),
            {stored.size(), stored.content_crc(), stored.graph_crc()}};
  }

  InputSource read(const schema::Input& stored) {
    InputSource source{
        .image = ImageOptions{.range = enum_of<PixelRange>(stored.pixels()),
                              .custom = PixelNormalization{numbers(*stored.mean()),
                                                           numbers(*stored.deviation())},
                              .bgr = stored.bgr(),
                              .layout = enum_of<ChannelLayout>(stored.layout()),
                              .fit = enum_of<ImageFit>(stored.fit()),
                              .filter = enum_of<ResizeFilter>(stored.filter())},
        .sample_rate = stored.sample_rate()};
    require_sound(source.sample_rate >= 0, "sample rate");
    if (stored.shape() == nullptr) return source;
    const std::vector<std::int64_t> shape = numbers(*stored.shape());
    require_sound(std::ssize(shape) <= limits::kTensorRank &&
                      std::ranges::all_of(shape, [](std::int64_t size) { return size >= -1; }),
                  "shape of an input");
    source.shape = Shape(shape.begin(), shape.end());
    return source;
  }

  SavedDataset read(const schema::Dataset& stored) {
    SavedDataset dataset{.request = DatasetRequest{.sources = tables(*stored.inputs()),
                                                   .skip_bad = stored.skip_bad(),
                                                   .state_links = structs(*stored.state_links())},
                         .descriptions = read(*stored.descriptions()),
                         .names = read(*stored.names())};
    for (const schema::Input* input : *stored.inputs()) {
      dataset.paths.push_back(read(*input->location()));
    }
    if (const schema::RandomData* random = stored.random()) {
      require_sound(random->samples() > 0, "number of samples");
      dataset.request.random = {random->samples(), random->low(), random->high()};
    } else {
      require_sound(!dataset.names.empty() && !dataset.paths.empty(), "dataset");
    }
    return dataset;
  }

  TensorStatistics read(const schema::Statistics& stored) {
    TensorStatistics statistics{.mean = stored.mean(),
                                .deviation = stored.deviation(),
                                .zeros = stored.zeros(),
                                .nans = stored.nans(),
                                .infinities = stored.infinities(),
                                .min_sample = stored.min_sample(),
                                .max_sample = stored.max_sample(),
                                .min_samples = stored.min_samples(),
                                .max_samples = stored.max_samples()};
    require_sound(stored.percentiles()->size() == kPercentiles.size(), "percentiles");
    std::ranges::copy(numbers(*stored.percentiles()), statistics.percentiles.begin());
    if (const schema::StepUse* steps = stored.steps()) {
      statistics.steps = {steps->at_lowest(), steps->at_highest(), steps->used(),
                          steps->available()};
    }
    return statistics;
  }

  template <typename Count>
  Counts counts(const flatbuffers::Vector<Count>& stored) {
    require_sound(stored.size() <= static_cast<unsigned>(limits::kHistogramBins), "number of bins");
    spend(stored.size() * sizeof(Count));
    const std::vector<std::uint64_t> values(stored.begin(), stored.end());
    std::uint64_t total = 0;
    for (const std::uint64_t count : values) {
      require_sound(checked_add(total, count).has_value(), "histogram");
      total += count;
    }
    return Counts(values);
  }

  TensorProfile read(const schema::TensorProfile& stored) {
    TensorProfile row{stored.tensor(), stored.low(), stored.high(), stored.total()};
    if (stored.counts16() != nullptr) row.counts = counts(*stored.counts16());
    if (stored.counts32() != nullptr) row.counts = counts(*stored.counts32());
    if (stored.counts64() != nullptr) row.counts = counts(*stored.counts64());
    if (stored.statistics() != nullptr) row.statistics = read(*stored.statistics());
    return row;
  }

  Profile read(const schema::Profile& stored) {
    if (stored.dataset() != kNone) {
      require_sound(stored.samples() <= samples_in(stored.dataset()), "number of samples");
    }
    Profile profile{stored.subgraph(),
                    stored.samples(),
                    tables(*stored.tensors()),
                    tables(*stored.without_values()),
                    numbers(*stored.operator_seconds()),
                    read(*stored.warnings()),
                    read(*stored.misfits())};
    require_sound(strictly_ascending(profile.tensors, &TensorProfile::tensor), "order of tensors");
    for (const TensorProfile& row : profile.tensors) {
      require_sound(
          row.min >= -kLargestSavedValue && row.min <= row.max && row.max <= kLargestSavedValue,
          "range of a tensor");
      require_sound(!row.counts.empty(), "histogram");
    }
    for (const TensorProfile& row : profile.without_values) {
      require_sound(row.total == 0, "histogram");
    }
    return profile;
  }

  OutputAnswer read(const schema::OutputAnswer& stored) {
    require_sound(stored.size() >= 0, "size of an output");
    return {enum_of<OutputKind>(stored.kind()),
            stored.size(),
            structs(*stored.top()),
            numbers(*stored.first_values()),
            structs(*stored.boxes()),
            text(*stored.text())};
  }

  std::shared_ptr<const Answer> read(const schema::Answer& stored) {
    return std::make_shared<const Answer>(Answer{stored.sample(), tables(*stored.outputs())});
  }

  SavedPredictions read(const schema::Predictions& stored) {
    const std::size_t samples = samples_in(stored.dataset());
    SavedPredictions saved{Predictions{.subgraph = stored.subgraph(),
                                       .truth = std::make_shared<const GroundTruth>(GroundTruth{
                                           numbers(*stored.truth()), text(*stored.truth_source())}),
                                       .answers = tables(*stored.answers()),
                                       .stretches = structs(*stored.stretches()),
                                       .warnings = read(*stored.warnings())},
                           tables(*stored.labels()), stored.main_output(), stored.dataset(),
                           stored.keep_state()};
    Predictions& all = saved.predictions;
    require_sound(saved.main_output < saved.labels.size(), "main output");
    require_sound(strictly_ascending(all.answers, &Answer::sample), "order of answers");
    for (const std::int32_t truth : all.truth->classes) require_sound(truth >= kNoClass, "class");
    for (const Stretch& stretch : all.stretches) require_sound(stretch.sample < samples, "stretch");
    for (const auto& answer : all.answers) {
      const std::size_t outputs = answer->outputs.size();
      require_sound(
          answer->sample < samples && outputs > saved.main_output && outputs <= saved.labels.size(),
          "answer to a sample");
      all.accuracy.add(all.truth->of(answer->sample), answer->outputs[saved.main_output]);
    }
    return saved;
  }

  TwinHistogram histogram(const schema::ActivationError& stored) {
    constexpr int kLargestExponent = 200;
    constexpr std::int64_t kFarthestBin = std::int64_t{1} << 40;
    const std::int64_t bins = stored.reference_counts()->size();
    require_sound(bins <= TwinHistogram::kMostBins && bins == stored.candidate_counts()->size() &&
                      std::abs(std::int64_t{stored.bin_exponent()}) <= kLargestExponent &&
                      stored.first_bin() >= -kFarthestBin && stored.first_bin() <= kFarthestBin,
                  "histogram");
    return {stored.bin_exponent(),
            stored.first_bin(),
            {numbers(*stored.reference_counts()), numbers(*stored.candidate_counts())}};
  }

  ActivationError read(const schema::ActivationError& stored) {
    require_sound(stored.parts()->size() <= stored.part_ends()->size(), "parts of an output");
    ActivationError row{
        value_of(*stored.reference()),
        value_of(*stored.candidate()),
        stored.is_output(),
        stored.step(),
        ActivationSums{
            value_of(*stored.accumulated()), value_of(*stored.own()), value_of(*stored.rounding()),
            value_of(*stored.inherited()), stored.clipped_low(), stored.clipped_high(),
            OutputSums{stored.top1_cases(), stored.top1_agreeing(), structs(*stored.parts())},
            stored.skipped_samples(), histogram(stored)},
        {stored.holds_classes(), stored.part_axis(), numbers(*stored.part_ends())},
        stored.cause()};
    for (const std::int64_t end : row.meaning.part_ends) {
      require_sound(end >= -limits::kTensorValues, "parts of an output");
    }
    return row;
  }

  std::shared_ptr<const AnswerPair> read(const schema::AnswerPair& stored) {
    return std::make_shared<const AnswerPair>(
        AnswerPair{stored.sample(), read(*stored.reference()), read(*stored.candidate())});
  }

  Measurement read(const schema::Measurement& stored) {
    const std::size_t samples = samples_in(stored.dataset());
    Measurement all{
        stored.samples(),
        tables(*stored.rows()),
        numbers(*stored.ranking()),
        read(*stored.warnings()),
        {std::make_shared<const Labels>(read(*stored.labels())), tables(*stored.answers())}};
    const auto is_row = [&](int row) { return row >= 0 && row < std::ssize(all.rows); };
    require_sound(all.samples <= samples, "number of samples");
    require_sound(all.ranking.size() == all.rows.size() && std::ranges::all_of(all.ranking, is_row),
                  "ranking");
    for (const ActivationError& row : all.rows) {
      require_sound(row.cause == kNone || is_row(row.cause), "cause of an error");
    }
    for (const auto& pair : all.answers.pairs) {
      require_sound(pair->sample < samples, "answer to a sample");
    }
    return all;
  }

  SavedComparison read(const schema::Comparison& stored) {
    SavedComparison saved{read(*stored.other()), stored.other_is_reference(),
                          stored.reference_subgraph(), stored.candidate_subgraph()};
    if (const schema::Measurement* measurement = stored.measurement()) {
      saved.measurement = std::make_shared<const Measurement>(read(*measurement));
      saved.dataset = measurement->dataset();
      saved.dataset_is_for_candidate = measurement->dataset_is_for_candidate();
    }
    return saved;
  }

  template <typename Stored>
  auto tables(const flatbuffers::Vector<flatbuffers::Offset<Stored>>& stored)
      -> std::vector<decltype(read(*stored.Get(0)))> {
    std::vector<decltype(read(*stored.Get(0)))> items;
    items.reserve(stored.size());
    for (const Stored* item : stored) items.push_back(read(*item));
    return items;
  }

  std::size_t left_;
  const Progress& progress_;
  std::vector<std::size_t> sizes_;  // Of the datasets.
};

}  // namespace

SavedAnalysis decode_analysis(Bytes content, const Progress& progress) {
  constexpr std::size_t kSmallestTable = 16;
  constexpr flatbuffers::uoffset_t kDeepest = 16;
  require_sound(content.size() >= kSmallestTable && content.size() <= kLargestAnalysis, "size");
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(content.data());
  flatbuffers::Verifier verifier(
      bytes, content.size(), kDeepest,
      static_cast<flatbuffers::uoffset_t>(content.size() / kSmallestTable));
  require_sound(schema::VerifyAnalysisBuffer(verifier), "structure");
  return AnalysisDecoder(content.size(), progress).decode(*schema::GetAnalysis(bytes));
}

}  // namespace litelens
