// Fourier transforms, in double precision as the runtime computes them.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "core/kernels/families.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/operands.h"

namespace litelens::kernels {
namespace {

using Complex = std::complex<double>;

std::int64_t transform_length(std::int64_t length) {
  constexpr std::int64_t kLongest = 1 << 22;
  require(
      length > 0 && length <= kLongest && std::has_single_bit(static_cast<std::uint64_t>(length)),
      "the transform's length is {}, but must be a power of two up to {}", length, kLongest);
  return length;
}

// A radix-2 transform of many lines, which run side by side in the lanes of vectors.
class Fourier {
 public:
  explicit Fourier(std::int64_t length) : length_(transform_length(length)) {
    points_.resize(length);
    reversed_.resize(length);
    for (std::int64_t i = 1; i < length; ++i) {
      reversed_[i] = reversed_[i / 2] / 2 + i % 2 * (length / 2);
    }
    const double step = -2 * std::numbers::pi / static_cast<double>(length);
    for (std::int64_t i = 0; i < length / 2; ++i) {
      turns_.push_back(std::polar(1.0, step * static_cast<double>(i)));
    }
  }

  std::int64_t length() const { return length_; }

  // Each line is read(line, 0..given), cut or padded with zeros. write(line, k, value) gets the
  // first `wanted` values of its transform.
  template <typename Read, typename Write>
  void transform(const Node& node, std::int64_t lines, std::int64_t given, Read read,
                 std::int64_t wanted, Write write) {
    for (std::int64_t first = 0; first < lines; first += kLanes) {
      node.host->check_stop();
      const std::int64_t lanes = std::min(kLanes, lines - first);
      std::ranges::fill(points_, Point{});
      for (std::int64_t lane = 0; lane < lanes; ++lane) {
        for (std::int64_t i = 0; i < std::min(given, length_); ++i) {
          const Complex value(read(first + lane, i));
          points_[reversed_[i]].real[lane] = value.real();
          points_[reversed_[i]].imag[lane] = value.imag();
        }
      }
      combine();
      for (std::int64_t lane = 0; lane < lanes; ++lane) {
        for (std::int64_t k = 0; k < wanted; ++k) {
          write(first + lane, k, Complex(points_[k].real[lane], points_[k].imag[lane]));
        }
      }
    }
  }

 private:
  static constexpr std::int64_t kLanes = 4;
  struct Point {
    std::array<double, kLanes> real;
    std::array<double, kLanes> imag;
  };

  static void butterfly(Point& __restrict even, Point& __restrict odd, Complex turn) {
    for (std::int64_t lane = 0; lane < kLanes; ++lane) {
      const double real = odd.real[lane] * turn.real() - odd.imag[lane] * turn.imag();
      const double imag = odd.real[lane] * turn.imag() + odd.imag[lane] * turn.real();
      odd.real[lane] = even.real[lane] - real;
      odd.imag[lane] = even.imag[lane] - imag;
      even.real[lane] += real;
      even.imag[lane] += imag;
    }
  }

  void combine() {
    for (std::int64_t half = 1, step = length_ / 2; half < length_; half *= 2, step /= 2) {
      for (Point* even = points_.data(); even < points_.data() + length_; even += 2 * half) {
        for (std::int64_t k = 0; k < half; ++k)
          butterfly(even[k], even[half + k], turns_[k * step]);
      }
    }
  }

  std::int64_t length_;
  std::vector<Point> points_;
  std::vector<Complex> turns_;
  std::vector<std::int64_t> reversed_;
};

void run_rfft2d(Node& node) {
  const Array& in = node.input(0);
  const auto lengths = integers_of(node.input(1), 2, "the transform's lengths");
  const std::int64_t height = in.dim(-2);
  const std::int64_t width = in.dim(-1);
  const std::int64_t bins = transform_length(lengths[1]) / 2 + 1;
  const Shape batch(in.shape().begin(), in.shape().end() - 2);
  const auto out = node.output().allocate<std::complex<float>>(
      joined(batch, {transform_length(lengths[0]), bins}));
  Fourier down(lengths[0]);
  Fourier across(lengths[1]);
  const float* from = in.values<float>().data();
  const auto read_row = [&](auto row, auto x) { return from[row * width + x]; };
  const std::int64_t planes = product(batch);
  // The usual case: a sound's frames, with no second dimension to transform.
  if (height == 1 && down.length() == 1) {
    return across.transform(node, planes, width, read_row, bins,
                            [&](auto row, auto k, Complex value) { out[row * bins + k] = value; });
  }
  Array scratch = node.output().scratch(Type::Complex128);
  const std::span<Complex> rows = scratch.allocate<Complex>({planes, height, bins});
  across.transform(node, planes * height, width, read_row, bins,
                   [&](auto row, auto k, Complex value) { rows[row * bins + k] = value; });
  for (std::int64_t plane = 0; plane < planes; ++plane) {
    down.transform(
        node, bins, height, [&](auto x, auto y) { return rows[(plane * height + y) * bins + x]; },
        down.length(),
        [&](auto x, auto y, Complex value) {
          out[(plane * down.length() + y) * bins + x] = value;
        });
  }
}

// The inverse is the forward transform of the conjugate, divided by the length.
void run_inverse_rfft(Node& node) {
  const Array& in = node.input(0);
  Fourier fourier(node.input(1).integer());
  const std::int64_t length = fourier.length();
  const std::int64_t bins = in.dim(-1);
  require(bins > length / 2, "{} bins are too few for a length of {}", bins, length);
  const std::complex<float>* from = in.values<std::complex<float>>().data();
  const auto out =
      node.output().allocate<float>(joined(without_axis(in.shape(), in.rank() - 1), {length}));
  fourier.transform(
      node, in.size() / bins, length,
      [&](auto row, auto k) {
        return k <= length / 2 ? std::conj(from[row * bins + k]) : from[row * bins + length - k];
      },
      length,
      [&](auto row, auto i, Complex value) {
        out[row * length + i] = static_cast<float>(value.real() / static_cast<double>(length));
      });
}

void run_audio_spectrogram(Node& node) {
  const Array& in = node.input(0);
  require_rank(in, 2, "the sound");
  const std::int64_t window = node.option("window_size").integer();
  const std::int64_t stride = node.option("stride").integer();
  const bool squared = node.option("magnitude_squared").flag();
  require(window >= 2 && stride >= 1, "it has windows of {} at a stride of {}", window, stride);
  const std::int64_t length = transform_length(
      static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(window))));
  const std::int64_t channels = in.dim(1);
  const std::int64_t frames = in.dim(0) < window ? 0 : (in.dim(0) - window) / stride + 1;
  const std::int64_t bins = length / 2 + 1;
  const std::span<float> out = node.output().allocate<float>({channels, frames, bins});
  Fourier fourier(length);
  const double step = 2 * std::numbers::pi / static_cast<double>(window);
  std::vector<double> hann(window);
  for (std::int64_t i = 0; i < window; ++i)
    hann[i] = 0.5 - 0.5 * std::cos(step * static_cast<double>(i));
  const float* sound = in.values<float>().data();
  fourier.transform(
      node, channels * frames, window,
      [=, &hann](auto row, auto i) {
        return sound[(row % frames * stride + i) * channels + row / frames] * hann[i];
      },
      bins,
      [&](auto row, auto k, Complex value) {
        const auto power = static_cast<float>(std::norm(value));
        out[row * bins + k] = squared ? power : std::sqrt(power);
      });
}

}  // namespace

void add_spectrum_kernels(Registry& registry) {
  registry.add(Op::RFFT2D, floating(stateless(run_rfft2d)));
  registry.add_custom("FlexIRFFT",
                      {stateless(run_inverse_rfft), Domain::Plain, input_types({Type::Complex64})});
  registry.add_custom("AudioSpectrogram", floating(stateless(run_audio_spectrogram)));
}

}  // namespace litelens::kernels
