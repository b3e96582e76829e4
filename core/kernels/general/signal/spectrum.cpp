// Fourier transforms, in double precision as the runtime computes them.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "core/kernels/general/families.h"
#include "core/kernels/general/support/operands.h"

namespace litelens::general {
namespace {

using Complex = std::complex<double>;

// A radix-2 transform with its own line of values.
class Fourier {
 public:
  explicit Fourier(std::int64_t length) {
    constexpr std::int64_t kLongest = 1 << 24;
    require(
        length > 0 && length <= kLongest && std::has_single_bit(static_cast<std::uint64_t>(length)),
        "the transform's length is {}, but must be a power of two up to {}", length, kLongest);
    line_.resize(length);
    reversed_.resize(length);
    for (std::int64_t i = 1; i < length; ++i) {
      reversed_[i] = reversed_[i / 2] / 2 + i % 2 * (length / 2);
    }
    const double step = -2 * std::numbers::pi / static_cast<double>(length);
    for (std::int64_t i = 0; i < length / 2; ++i) {
      turns_.push_back(std::polar(1.0, step * static_cast<double>(i)));
    }
  }

  std::int64_t length() const { return std::ssize(line_); }

  // Transforms value_at(0..count), cut or padded with zeros. The result lasts until the next call.
  template <typename ValueAt>
  std::span<const Complex> transform(std::int64_t count, ValueAt value_at) {
    for (std::int64_t i = 0; i < length(); ++i) {
      line_[reversed_[i]] = i < count ? Complex(value_at(i)) : Complex();
    }
    combine();
    return line_;
  }

 private:
  void combine() {
    const std::int64_t size = length();
    for (std::int64_t half = 1, step = size / 2; half < size; half *= 2, step /= 2) {
      for (Complex* even = line_.data(); even < line_.data() + size; even += 2 * half) {
        for (std::int64_t k = 0; k < half; ++k) {
          // Written out, since operator* checks every product for NaN.
          const Complex& w = turns_[k * step];
          const Complex& odd = even[half + k];
          const Complex turned(odd.real() * w.real() - odd.imag() * w.imag(),
                               odd.real() * w.imag() + odd.imag() * w.real());
          even[half + k] = even[k] - turned;
          even[k] += turned;
        }
      }
    }
  }

  std::vector<Complex> line_;
  std::vector<Complex> turns_;
  std::vector<std::int64_t> reversed_;
};

void run_rfft2d(Node& node) {
  const Array& in = node.input(0);
  const auto lengths = integers_of(node.input(1), 2, "the transform's lengths");
  Fourier down(lengths[0]);
  Fourier across(lengths[1]);
  const std::int64_t height = in.dim(-2);
  const std::int64_t width = in.dim(-1);
  const std::int64_t bins = across.length() / 2 + 1;
  const Shape plane{down.length(), bins};
  const auto out = node.output().allocate<std::complex<float>>(
      joined(Shape(in.shape().begin(), in.shape().end() - 2), plane));
  Array scratch = node.output().scratch(Type::Complex128);
  const std::span<Complex> rows = scratch.allocate<Complex>(plane);
  const std::int64_t used_rows = std::min(height, down.length());
  const float* from = in.values<float>().data();
  for (std::size_t start = 0; start < out.size(); start += rows.size(), from += height * width) {
    for (std::int64_t y = 0; y < used_rows; ++y) {
      node.host->check_stop();
      const auto line = across.transform(width, [&](auto x) { return from[y * width + x]; });
      std::copy_n(line.begin(), bins, rows.begin() + y * bins);
    }
    for (std::int64_t x = 0; x < bins; ++x) {
      const auto line = down.transform(used_rows, [&](auto y) { return rows[y * bins + x]; });
      for (std::size_t y = 0; y < line.size(); ++y) out[start + y * bins + x] = line[y];
    }
  }
}

// The inverse is the forward transform of the conjugate, divided by the length.
void run_inverse_rfft(Node& node) {
  const Array& in = node.input(0);
  Fourier fourier(node.input(1).integer());
  const std::int64_t length = fourier.length();
  const std::int64_t bins = in.dim(-1);
  require(bins > length / 2, "{} bins are too few for a length of {}", bins, length);
  const auto out =
      node.output().allocate<float>(joined(without_axis(in.shape(), in.rank() - 1), {length}));
  for (std::int64_t row = 0; row < std::ssize(out) / length; ++row) {
    node.host->check_stop();
    const std::complex<float>* half = in.values<std::complex<float>>().data() + row * bins;
    const auto line = fourier.transform(
        length, [&](auto k) { return k <= length / 2 ? std::conj(half[k]) : half[length - k]; });
    for (std::int64_t i = 0; i < length; ++i) {
      out[row * length + i] = static_cast<float>(line[i].real() / static_cast<double>(length));
    }
  }
}

void run_audio_spectrogram(Node& node) {
  const Array& in = node.input(0);
  require_rank(in, 2, "the sound");
  const std::int64_t window = node.option("window_size").integer();
  const std::int64_t stride = node.option("stride").integer();
  const bool squared = node.option("magnitude_squared").flag();
  require(window >= 2 && stride >= 1, "it has windows of {} at a stride of {}", window, stride);
  Fourier fourier(static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(window))));
  const std::int64_t channels = in.dim(1);
  const std::int64_t frames = in.dim(0) < window ? 0 : (in.dim(0) - window) / stride + 1;
  const std::int64_t bins = fourier.length() / 2 + 1;
  const std::span<float> out = node.output().allocate<float>({channels, frames, bins});
  std::vector<double> hann(window);
  for (std::int64_t i = 0; i < window; ++i) {
    hann[i] = 0.5 - 0.5 * std::cos(2 * std::numbers::pi * static_cast<double>(i) /
                                   static_cast<double>(window));
  }
  for (std::int64_t row = 0; row < std::ssize(out) / bins; ++row) {
    node.host->check_stop();
    const float* from = in.values<float>().data() + row % frames * stride * channels + row / frames;
    const auto line =
        fourier.transform(window, [&](auto i) { return from[i * channels] * hann[i]; });
    for (std::int64_t k = 0; k < bins; ++k) {
      const auto power = static_cast<float>(std::norm(line[k]));
      out[row * bins + k] = squared ? power : std::sqrt(power);
    }
  }
}

}  // namespace

void add_spectrum_kernels(Registry& registry) {
  registry.add(Op::RFFT2D, floating(stateless(run_rfft2d)));
  registry.add_custom("FlexIRFFT",
                      {stateless(run_inverse_rfft), Domain::Plain, input_types({Type::Complex64})});
  registry.add_custom("AudioSpectrogram", floating(stateless(run_audio_spectrogram)));
}

}  // namespace litelens::general
