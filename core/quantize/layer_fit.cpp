#include "core/quantize/layer_fit.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

#include "core/base/checked.h"
#include "core/base/progress.h"
#include "core/run/worker_pool.h"

// The error of a row of weights is a quadratic form in the covariance of the layer's inputs. So
// each row first moves, by least squares, to make up for the noise in its inputs, and then its
// weights are rounded one at a time, each aiming off by what the earlier ones have left over. That
// is Babai's nearest plane on the covariance's Cholesky factor.
namespace litelens {
namespace {

using Matrix = Eigen::MatrixXf;
using Vector = Eigen::VectorXf;
using Eigen::Index;

// The work grows with the cube of this. Later blocks make up for earlier ones.
constexpr std::size_t kMostBlockColumns = 640;

// The covariance's diagonal grows by this share, and by the columns per patch, against overfitting.
constexpr float kLeastDamping = 0.01F;

// An input that was quiet in the samples is damped as if it had this share of the mean variance.
constexpr float kQuietInputShare = 0.1F;

// The scale stays near that of the float weights, for which the result's scale was chosen.
constexpr float kMostGrowth = 2;

class GroupFit {
 public:
  GroupFit(const Layer& layer, const LayerEvidence& evidence, std::size_t group, std::size_t rows,
           const FloatWeights& weights, IntegerWeights& result)
      : layer_(layer),
        evidence_(evidence),
        group_(group),
        first_row_(group * rows),
        result_(result),
        weights_(Eigen::Map<const Matrix>(&weights.matrix[first_row_ * layer.columns()],
                                          static_cast<Index>(layer.columns()),
                                          static_cast<Index>(rows))),
        missing_(Matrix::Zero(static_cast<Index>(evidence.patches.count), weights_.cols())) {}

  void run(const ScaleFloor& floor, bool bias_only, const Progress& progress) {
    for_each_block([&](Index first, Index count) {
      progress.check();
      const Matrix noise =
          gather(evidence_.exact, first, count) - gather(evidence_.rounded, first, count);
      missing_.noalias() += noise.transpose() * weights_.middleRows(first, count);
    });
    for_each_block([&](Index first, Index count) {
      progress.check();
      const Matrix inputs = gather(evidence_.rounded, first, count);
      if (!bias_only) fit_block(inputs, first, floor);
      missing_.noalias() +=
          inputs.transpose() * (weights_.middleRows(first, count) - stored(first, count));
    });
    // As if one more patch had shown no error, since a few tell little.
    const Vector shift = missing_.colwise().sum() / static_cast<float>(missing_.rows() + 1);
    if (!shift.allFinite()) return;
    Eigen::Map<Vector>(&result_.bias[first_row_], shift.size()) += shift;
  }

 private:
  template <typename Visit>
  void for_each_block(const Visit& visit) const {
    const std::size_t columns = layer_.columns();
    const std::size_t size = ceil_div(columns, ceil_div(columns, kMostBlockColumns));
    for (std::size_t first = 0; first < columns; first += size) {
      visit(static_cast<Index>(first), static_cast<Index>(std::min(size, columns - first)));
    }
  }

  // A column for each patch.
  Matrix gather(std::span<const Array> inputs, Index first, Index count) const {
    Matrix values(count, missing_.rows());
    gather_patches(evidence_.patches, layer_, inputs, group_, first, count, values.data());
    return values;
  }

  std::int8_t& step_at(Index column, Index row) const {
    return result_.matrix[(first_row_ + row) * layer_.columns() + column];
  }

  Matrix stored(Index first, Index count) const {
    return Matrix::NullaryExpr(count, weights_.cols(), [&](Index column, Index row) {
      return static_cast<float>(step_at(first + column, row)) * result_.scales[first_row_ + row];
    });
  }

  // Where the numbers do not allow a fit, the block stays rounded to the nearest.
  void fit_block(const Matrix& inputs, Index first, const ScaleFloor& floor) {
    const Index count = inputs.rows();
    const auto patches = static_cast<float>(inputs.cols());
    const auto step = static_cast<float>(evidence_.input_step);

    // The bias takes the mean. In steps, so that squares cannot overflow.
    Matrix centred = (inputs.colwise() - inputs.rowwise().mean()) / step;
    const Vector spread = centred.rowwise().squaredNorm();
    std::vector<Index> order(count);  // The strongest input last, to be rounded first.
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](Index column) { return spread[column]; });
    centred = centred(order, Eigen::all).eval();

    Matrix covariance = Matrix::Zero(count, count);
    covariance.selfadjointView<Eigen::Lower>().rankUpdate(centred);
    const float damping = kLeastDamping + static_cast<float>(count) / patches;
    covariance.diagonal().array() +=
        damping * (covariance.diagonal().array() + kQuietInputShare * spread.mean()) + patches / 12;
    const Eigen::LLT<Matrix> factor(covariance);
    const Matrix aim = Matrix(weights_.middleRows(first, count))(order, Eigen::all) +
                       factor.solve(centred * missing_) / step;
    if (factor.info() != Eigen::Success || !aim.allFinite()) return;

    const Matrix& lower = factor.matrixLLT();
    Vector left_over(count);
    for (Index row = 0; row < aim.cols(); ++row) {
      float& scale = result_.scales[first_row_ + row];
      if (count == weights_.rows()) {
        scale = std::min(kMostGrowth * scale, floor.scale_for(aim.col(row).cwiseAbs().maxCoeff(),
                                                              result_.bias[first_row_ + row]));
      }
      for (Index at = count - 1, done = 0; at >= 0; --at, ++done) {
        const float wanted =
            aim(at, row) + lower.col(at).tail(done).dot(left_over.tail(done)) / lower(at, at);
        const auto steps = static_cast<float>(
            Affine{scale}.quantize(wanted, {-kLargestWeightStep, kLargestWeightStep}));
        step_at(first + order[at], row) = static_cast<std::int8_t>(steps);
        left_over[at] = aim(at, row) - steps * scale;
      }
    }
  }

  const Layer& layer_;
  const LayerEvidence& evidence_;
  std::size_t group_;
  std::size_t first_row_;
  IntegerWeights& result_;
  Matrix weights_;  // A column for each row of the layer's matrix.
  Matrix missing_;  // By patch and row: what the results still lack of the float layer's.
};

}  // namespace

std::size_t patches_wanted(const Layer& layer) {
  constexpr std::size_t kPerColumn = 24;
  constexpr std::size_t kFewest = 4096;
  constexpr std::size_t kMostValues = 32 << 20;
  const std::size_t by_columns =
      std::max(kFewest, kPerColumn * std::min(layer.columns(), kMostBlockColumns));
  return std::min(by_columns,
                  ceil_div(kMostValues, std::max(layer.outputs, 4 * layer.height * layer.width)));
}

IntegerWeights fit_layer(const Layer& layer, const FloatWeights& weights, const ScaleFloor& floor,
                         const LayerEvidence& evidence, bool bias_only, int threads,
                         const std::stop_token& stop) {
  IntegerWeights result = round_weights(weights, layer.outputs, floor);
  const std::size_t groups = evidence.patches.channels / layer.group_inputs;
  if (evidence.patches.count == 0 || groups == 0) return result;
  run_pool(
      {.samples = groups,
       .threads = choose_threads(threads, groups, 0),
       .stop = stop,
       .work =
           [&](int /*thread*/, std::size_t first, std::size_t count, const std::stop_token& halt) {
             for (std::size_t group = first; group < first + count; ++group) {
               GroupFit(layer, evidence, group, layer.outputs / groups, weights, result)
                   .run(floor, bias_only, {halt});
             }
             return PoolJob::Commit();
           },
       // Neighbouring channels of a depthwise layer lie in the same cache lines.
       .most_at_once = 16});
  return result;
}

}  // namespace litelens
