#include "core/edit/verify.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/edit/trial_run.h"
#include "core/model/affine.h"
#include "core/run/real_values.h"

namespace litelens {
namespace {

// Of an output's largest value. Sums in another order differ by far less.
constexpr double kFloatTolerance = 1e-3;

struct EndKeeper : Observer {
  void on_tensor(int tensor, Array& value) override {
    if (wanted.contains(tensor)) kept[tensor] = value;
  }

  std::set<int> wanted;
  std::map<int, Array> kept;
};

void feed_end(const Array& value, Array& input) {
  if (value.type() == input.type()) return input.share(value);
  std::vector<float> real;
  read_real_values(value, real);
  input.allocate_bytes(value.shape());
  replace_real_values(real, input);
}

void compare_end(const Array& wanted, const Array& got, bool is_reshaped, EditCheck& check) {
  if (!holds_numbers(wanted.type())) return;
  std::vector<float> a;
  std::vector<float> b;
  read_real_values(wanted, a);
  read_real_values(got, b);
  const bool fits = is_reshaped ? a.size() == b.size() : wanted.shape() == got.shape();
  double difference = fits ? 0 : INFINITY;
  double size = 0;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    if (std::isfinite(a[i])) size = std::max<double>(size, std::abs(a[i]));
    if (a[i] == b[i] || (std::isnan(a[i]) && std::isnan(b[i]))) continue;
    const double gap = std::abs(double{a[i]} - b[i]);
    difference = std::isnan(gap) ? INFINITY : std::max(difference, gap);
  }
  const double step =
      has_one_scale(got.type(), got.quantization()) ? affine_of(got.quantization()).scale : 0;
  check.largest_difference = std::max(check.largest_difference, difference);
  check.agrees = check.agrees && difference <= step + kFloatTolerance * size;
}

}  // namespace

EditCheck verify_edit(const ModelPtr& before, const ModelPtr& after, int subgraph,
                      const std::vector<int>& inputs, const std::vector<int>& outputs,
                      const Progress& progress) {
  EditCheck check;
  EndKeeper ends;
  ends.wanted.insert(inputs.begin(), inputs.end());
  ends.wanted.insert(outputs.begin(), outputs.end());
  std::optional<TrialRun> trial;
  std::optional<Executor> executor;
  for (; check.samples < TrialRun::kSamples; ++check.samples) {
    progress.step(check.samples, TrialRun::kSamples);
    try {
      if (!trial) trial.emplace(before, subgraph, progress);
      trial->run(check.samples, ends);
    } catch (const Error& error) {
      if (check.samples == 0) check.obstacle = error.what();
      break;
    }
    if (!executor) executor.emplace(compile(after, subgraph, progress.stop));
    executor->reset_state();
    for (std::size_t position = 0; position < inputs.size(); ++position) {
      feed_end(ends.kept.at(inputs[position]), executor->input(position));
    }
    executor->run(nullptr, progress.stop, check.samples);
    for (std::size_t position = 0; position < outputs.size(); ++position) {
      // An output that follows from constants alone is not reported.
      const auto wanted = ends.kept.find(outputs[position]);
      if (wanted == ends.kept.end()) continue;
      const Subgraph& edited = after->subgraphs[subgraph];
      const bool is_reshaped = edited.tensors[edited.outputs[position]].shape !=
                               before->subgraphs[subgraph].tensors[outputs[position]].shape;
      compare_end(wanted->second, executor->output(position), is_reshaped, check);
    }
  }
  ends.kept.clear();
  return check;
}

}  // namespace litelens
