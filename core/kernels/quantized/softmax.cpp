#include <bit>
#include <cmath>

#include "core/kernels/quantized/families.h"
#include "core/kernels/quantized/step_map.h"
#include "core/kernels/quantized/steps.h"

namespace litelens::quantized {
namespace {

// The exponentials of a row's distances from its largest value are weights, which one multiplier
// turns into shares.
class IntegerSoftmax : public Kernel {
 public:
  void run(Node& node) override {
    const Array& input = node.input(0);
    const std::int64_t length = input.dim(-1);
    const Destination out =
        allocate_output(node.output(), input.shape(), output_limits(node.output()));
    if (input.size() == 0) return;
    const Steps steps = steps_of(input, 0);
    weights_.resize(length + kSlack);
    for (std::int64_t first = 0; first < input.size(); first += length) {
      const std::span row(steps.data + first, length);
      write_row(row, std::ranges::max(row), weights_.data(), out.from(first));
    }
  }

 private:
  virtual void write_row(std::span<const std::int16_t> row, std::int32_t largest,
                         std::int32_t* weights, const Destination& out) const = 0;

  std::vector<std::int32_t> weights_;
};

class ByteSoftmax : public IntegerSoftmax {
 public:
  explicit ByteSoftmax(double scale) {
    // Distances are taken to Q5.26; those that it cannot hold weigh nothing.
    const Multiplier by = to_multiplier(scale * 0x1p26);
    const double reach = std::ldexp(31, 26 - by.shift);
    for (int distance = 0; distance < 256 && distance <= reach; ++distance) {
      exponentials_[distance] = exp_of_negative(rescale(-distance, by));
    }
  }

 private:
  void write_row(std::span<const std::int16_t> row, std::int32_t largest, std::int32_t* weights,
                 const Destination& out) const override {
    std::uint64_t sum = 0;  // With 19 fractional bits.
    for (std::size_t i = 0; i < row.size(); ++i) {
      weights[i] = exponentials_[largest - row[i]];
      sum += (static_cast<std::uint32_t>(weights[i]) + (1U << 11)) >> 12;
    }
    const int sum_bits = static_cast<int>(std::bit_width(sum));
    const auto fraction = static_cast<std::int32_t>((sum << (64 - sum_bits) >> 32) & 0x7FFF'FFFF);
    const int shift = 8 * static_cast<int>(out.value_bytes) - 11 - sum_bits;
    const Multiplier by =
        shift < -31 ? Multiplier{} : Multiplier{reciprocal_of_one_plus(fraction), shift};
    rescale_sums(weights, std::ssize(row), by, out);
  }

  std::array<std::int32_t, 256> exponentials_{};
};

class WideSoftmax : public IntegerSoftmax {
 public:
  explicit WideSoftmax(float scale) : to_exponent_(to_multiplier(scale / (10.0 / 65535))) {}

 private:
  void write_row(std::span<const std::int16_t> row, std::int32_t largest, std::int32_t* weights,
                 const Destination& out) const override {
    using Function = std::function<double(double)>;
    static const Polyline exp_from_minus_ten(10.0 / 65535, 32767, 2.0 / 65535,
                                             Function([](double x) { return std::exp(x); }));
    static const Polyline reciprocal_from_one(1.0 / 65535, -32768, 2.0 / 65535,
                                              Function([](double x) { return 1 / (1 + x); }));
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::int32_t exponent = rescale(row[i] - largest, to_exponent_);
      weights[i] = exp_from_minus_ten(saturate<std::int16_t>(exponent + 32767LL));
      sum += weights[i];
    }
    // The sum is a power of two times a number from 1 to 2, here with 16 fractional bits.
    const int power = static_cast<int>(std::bit_width(sum)) - 1;
    const auto normal = static_cast<std::int64_t>(((sum << (62 - power) >> 45) + 1) >> 1);
    const std::int64_t reciprocal =
        reciprocal_from_one(saturate<std::int16_t>(normal - 3 * 32768LL));
    for (std::int32_t& weight : std::span(weights, row.size())) {
      weight = static_cast<std::int32_t>((weight * reciprocal + (1LL << (power - 1))) >> power);
    }
    store_steps(weights, std::ssize(row), out);
  }

  Multiplier to_exponent_;
};

// The integer kernels write fixed units: 0 to 1 is the output type's whole range, or for 16-bit
// inputs its upper half.
std::unique_ptr<Kernel> make_softmax(Node& node) {
  const float scale = input_affine(node.input(0)).scale;
  const auto beta = static_cast<float>(node.option("beta").real());
  const Destination limits = output_limits(node.output());
  const bool is_wide = node.input(0).type() == Type::Int16;
  const int zero_point = is_wide ? 0 : limits.min;
  const double range = (limits.max + 1.0 - zero_point) * output_affine(node.output()).scale;
  if (!(beta >= 0) || limits.zero_point != zero_point || std::abs(range - 1) > 1e-3 ||
      (is_wide && node.output().type() != Type::Int16)) {
    return make_in_float(node);
  }
  if (is_wide) return std::make_unique<WideSoftmax>(scale * beta);
  return std::make_unique<ByteSoftmax>(double{scale} * beta);
}

}  // namespace

void add_softmax(Registry& registry) { registry.add(Op::SOFTMAX, for_integers(make_softmax)); }

}  // namespace litelens::quantized
