#include "core/quantize/quantize.h"

#include <algorithm>
#include <numeric>

#include "core/analysis/health/health.h"
#include "core/base/text.h"
#include "core/edit/end_types.h"
#include "core/edit/rewritten.h"
#include "core/quantize/equalize.h"
#include "core/quantize/float_graph.h"
#include "core/quantize/layer_walk.h"
#include "core/quantize/lowering.h"
#include "core/quantize/weight_schemes.h"

namespace litelens {
namespace {

// Evening out the channels is trusted if it beats plain ranges by this much.
constexpr double kClearGainDb = 3;

struct Attempt {
  Method method = Method::WeightsOnly;
  Draft draft;
  std::map<FloatCause, std::set<int>> float_nodes;
  std::optional<Agreement> agreement;

  double score_db() const { return agreement ? agreement->score_db() : 0; }
};

void note_float_nodes(const GraphDraft& draft, const FloatCauses& causes, Attempt& attempt) {
  const auto is_float32 = [&](int tensor) { return draft.tensor(tensor).type == Type::Float32; };
  for (int op = 0; op < std::ssize(causes); ++op) {
    if (causes[op] && std::ranges::any_of(draft.op(op).outputs, is_float32)) {
      attempt.float_nodes[*causes[op]].insert(draft.origin(op));
    }
  }
}

// Gives the fitted bias a place.
void add_missing_biases(GraphDraft& draft, const FloatCauses& causes) {
  for (int index = 0; index < draft.operator_count(); ++index) {
    const auto layer = float_layer(draft.graph(), draft.op(index));
    if (causes[index] || !layer || draft.op(index).input(layer->ports.bias) != kNone) continue;
    const int bias = draft.add_constant(draft.tensor(draft.op(index).outputs[0]).name + "_bias",
                                        Type::Float32, {static_cast<std::int64_t>(layer->outputs)},
                                        std::vector<float>(layer->outputs));
    std::vector<int>& inputs = draft.change_operator(index).inputs;
    inputs.resize(std::max<std::size_t>(inputs.size(), layer->ports.bias + 1), kNone);
    inputs[layer->ports.bias] = bias;
  }
  draft.settle();
}

class Quantizer {
 public:
  Quantizer(const ModelPtr& source, const Dataset* dataset, const QuantizeOptions& options,
            const QuantizeListener& listener)
      : source_(source),
        options_(options),
        listener_(listener),
        progress_{listener.stop},
        result_{.source = source, .options = options} {
    if (dataset == nullptr) return;
    SampleSplit split{.held_back = std::vector<std::size_t>(dataset->size())};
    std::iota(split.held_back.begin(), split.held_back.end(), 0);
    if (needs_ranges(options.scheme) && options.profile.empty()) {
      split = split_samples(dataset->size(), options.keep_state || !dataset->state_links().empty());
      calibration_set_.emplace(SampleSet{*dataset, split.calibration, options, listener});
    }
    result_.was_held_back = !split.held_back.empty();
    scoring_set_.emplace(SampleSet{
        *dataset, result_.was_held_back ? split.held_back : split.calibration, options, listener});
  }

  QuantizeResult run(const std::filesystem::path& output) {
    Draft floats(source_.model());
    refuse_errors(*source_.model(), "Its result could not run either");
    Attempt best = needs_ranges(options_.scheme) ? quantize_activations(std::move(floats))
                                                 : quantize_weights(std::move(floats));
    try {
      if (options_.io != Type::Float32) set_end_types(graph_of(best.draft), options_.io);
    } catch (const Error& error) {
      refuse(fmt::format("Its ends must stay float: {}.", error.what()));
    }
    Rewritten written = rewrite(best.draft, output, progress_);
    refuse_errors(*written.model, "That is in the quantized model, so keep that node in float");

    result_.model = std::move(written.model);
    result_.method = best.method;
    result_.float_nodes = std::move(best.float_nodes);
    result_.agreement = std::move(best.agreement);
    if (result_.agreement && result_.agreement->skipped) {
      result_.warnings.push_back(*result_.agreement->skipped);
    }
    std::ranges::move(written.losses, std::back_inserter(result_.warnings));
    return std::move(result_);
  }

 private:
  GraphDraft& graph_of(Draft& draft) const { return draft.graphs[options_.subgraph]; }

  [[noreturn]] void refuse(std::string_view why) const {
    fail("{} cannot be quantized to {}. {}", printable(source_.model()->source.label()),
         scheme_name(options_.scheme), why);
  }

  void refuse_errors(const Model& model, std::string_view way_out) const {
    Findings errors = structure_errors(model, progress_);
    merge_findings(errors, check_weights(model, progress_));
    if (errors.empty() || errors[0].severity != Severity::Error) return;
    refuse(fmt::format("{} {}.", error_sentence(model, errors[0]), way_out));
  }

  void score(Attempt& attempt) const {
    if (!scoring_set_) return;
    attempt.agreement = measure_agreement(source_, attempt.draft.snapshot(), *scoring_set_);
  }

  Attempt quantize_weights(Draft draft) {
    const Progress progress{listener_.stop, [&](std::uint64_t done, std::uint64_t total) {
                              if (listener_.on_progress)
                                listener_.on_progress("Rounding weights", done, total);
                            }};
    Attempt attempt{Method::WeightsOnly, std::move(draft)};
    bool has_converted = false;
    for (GraphDraft& graph : attempt.draft.graphs) {
      const bool is_chosen = &graph == &graph_of(attempt.draft);
      unpack_weights(*source_.model(), graph, progress_);
      use_builtin_layers(graph);
      const std::size_t tensors = graph.graph().tensors.size();
      const auto convert =
          options_.scheme == Scheme::Dynamic ? quantize_dynamic_range : halve_weights;
      const FloatCauses causes =
          convert(graph, is_chosen ? options_.keep_float : std::set<int>(), progress);
      has_converted = has_converted || graph.graph().tensors.size() > tensors;
      if (is_chosen) note_float_nodes(graph, causes, attempt);
      graph.settle();
    }
    if (!has_converted)
      refuse("It has no weights that are large enough and that the scheme applies to.");
    score(attempt);
    return attempt;
  }

  Attempt quantize_activations(Draft floats) {
    GraphDraft& graph = graph_of(floats);
    unpack_weights(*source_.model(), graph, progress_);
    use_builtin_layers(graph);
    fuse_for_integers(graph, options_.keep_float);
    result_.float_subgraphs = floats.graphs.size() - 1;

    const Calibration calibration =
        calibration_set_ ? calibrate(floats.snapshot(), *calibration_set_, !options_.minmax)
                         : calibration_from_profile(*source_.model(), options_);
    result_.calibration_samples = calibration.profile.samples;
    result_.warnings = calibration.profile.warnings;
    Attempt best = attempt(Method::MinMax, floats, calibration);
    if (options_.minmax) return best;
    if (best.agreement) result_.minmax_score_db = best.score_db();
    const double plain_db = best.score_db();
    const auto keep_better = [&](Attempt other) {
      if (other.score_db() >= best.score_db()) best = std::move(other);
    };
    if (!calibration_set_) {
      keep_better(attempt(Method::Clipped, floats, calibration));
      return best;
    }
    const FloatCauses causes = plan_integers(graph, calibration, options_, true, progress_).causes;
    add_missing_biases(graph, causes);
    Draft even = floats;
    Calibration extended = calibration;
    extended.extremes.resize(graph.graph().tensors.size());
    equalize_channels(*source_.model(), graph_of(even), causes, extended, progress_);
    if (!graph_of(even).gains.empty()) {
      keep_better(
          attempt(Method::Equalized, even, calibrate(even.snapshot(), *calibration_set_, true)));
    }
    if (best.score_db() < plain_db + kClearGainDb) {
      keep_better(attempt(Method::Fitted, floats, extended));
    }
    return best;
  }

  Attempt attempt(Method method, const Draft& floats, const Calibration& calibration) const {
    Attempt attempt{method, floats};
    GraphDraft& graph = graph_of(attempt.draft);
    IntegerPlan plan =
        plan_integers(graph, calibration, options_, method == Method::MinMax, progress_);
    if (std::ranges::count(plan.causes, std::optional<FloatCause>()) == 0) {
      refuse("None of its operators would compute in integers. Try the dynamic or float16 scheme.");
    }
    if (calibration_set_ && method != Method::MinMax) {
      fit_layers_in_order(floats.snapshot(), calibration, *calibration_set_, plan);
    }
    note_float_nodes(graph, plan.causes, attempt);
    lower_to_integers(graph, plan, options_.io != Type::Float32, progress_);
    score(attempt);
    return attempt;
  }

  CompiledModel source_;
  const QuantizeOptions& options_;
  const QuantizeListener& listener_;
  Progress progress_;
  std::optional<SampleSet> calibration_set_;
  std::optional<SampleSet> scoring_set_;
  QuantizeResult result_;
};

}  // namespace

QuantizeResult quantize_model(const ModelPtr& source, const Dataset* dataset,
                              const QuantizeOptions& options, const std::filesystem::path& output,
                              const QuantizeListener& listener) {
  require_quantizable(*source, options, dataset != nullptr);
  if (dataset != nullptr) dataset->refuse_to_overwrite(output);
  if (!options.profile.empty()) refuse_to_overwrite(output, options.profile, "the profile");
  ModelOutput file(*source, output);
  QuantizeResult result = Quantizer(source, dataset, options, listener).run(output);
  file.commit(*result.model);
  return result;
}

}  // namespace litelens
