#include <algorithm>
#include <cmath>
#include <random>

#include "core/base/text.h"
#include "core/dataset/sources/source.h"
#include "core/dataset/warnings.h"

namespace litelens {
namespace {

class RandomSource : public SampleSource {
 public:
  RandomSource(InputSpec input, const RandomData& random, std::size_t position)
      : input_(std::move(input)),
        shape_(placeholder_shape(input_)),
        values_(checked_sample_values(shape_)),
        random_(random),
        position_(position),
        whole_((is_integer(input_.type) && !input_.is_quantized()) || input_.type == Type::Bool) {
    require(input_.type != Type::String, "{} takes text, which random data cannot supply",
            input_label(input_));
    require(std::isfinite(random_.max - random_.min) && random_.min <= random_.max,
            "random data needs a finite minimum that is not above its maximum, not {} and {}",
            random_.min, random_.max);
    if (whole_) {
      random_.min = std::ceil(random.min);
      random_.max = std::floor(random.max);
      require(random_.min <= random_.max, "{} takes whole numbers, and none lies from {} to {}",
              input_label(input_), random.min, random.max);
    }
    report_.size = static_cast<std::size_t>(random_.samples);
    report_.description =
        fmt::format("{} of {}, uniform from {} to {}", counted(report_.size, "random sample"),
                    shape_text(shape_), random_.min, random_.max);
    std::string clipping = clipping_warning(input_, clipped_share(), "the random values",
                                            "Choose their range to match");
    if (!clipping.empty()) report_.warnings.push_back(std::move(clipping));
  }

  void read(std::size_t sample, Sample& out) const override {
    // The standard fixes this engine's output, but not that of its distributions.
    std::mt19937_64 engine((std::uint64_t{position_} << 48) + sample);
    const double width = random_.max - random_.min + (whole_ ? 1 : 0);
    std::vector<double> values(values_);
    for (double& value : values) {
      const double offset = static_cast<double>(engine() >> 11) * 0x1p-53 * width;
      value = random_.min + (whole_ ? std::floor(offset) : offset);
    }
    store_real_values(values, shape_, input_, out);
  }

  SampleOrigin origin(std::size_t sample) const override {
    return {.name = fmt::format("random sample {}", sample + 1), .position = sample};
  }

 private:
  double clipped_share() const {
    if (!input_.is_quantized()) return 0;
    const InputRange range(input_);
    if (random_.min == random_.max) return range.clips(random_.min) ? 1 : 0;
    const double held = std::min(random_.max, range.highest_tolerated) -
                        std::max(random_.min, range.lowest_tolerated);
    return 1 - std::max(held, 0.0) / (random_.max - random_.min);
  }

  InputSpec input_;
  Shape shape_;
  std::size_t values_;
  RandomData random_;
  std::size_t position_;
  bool whole_;
};

}  // namespace

std::shared_ptr<const SampleSource> open_random_source(const InputSpec& input,
                                                       const RandomData& random,
                                                       std::size_t position) {
  return std::make_shared<RandomSource>(input, random, position);
}

}  // namespace litelens
