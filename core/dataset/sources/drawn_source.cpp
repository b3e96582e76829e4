// Pictures for the bundled sample, drawn as resources/sample/train.py draws them. They are made
// when they are read, so that ten thousand of them take one line on disk.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numbers>
#include <random>

#include "core/base/atomic_file.h"
#include "core/base/mapped_file.h"
#include "core/base/text.h"
#include "core/base/text_file.h"
#include "core/dataset/sources/source.h"

namespace litelens {
namespace {

constexpr int kDrawnSide = 48;
constexpr std::size_t kMostDrawn = 1'000'000;
constexpr std::string_view kDrawnPrefix = "format 1, shapes: ";

// In the order of the sample's classes.
constexpr std::array<std::string_view, 4> kDrawnShapes{"circle", "square", "triangle", "cross"};

// Negative inside. The shape is upright, and fits into the unit circle.
double distance_to_shape(std::size_t shape, double across, double up) {
  const double x = std::abs(across);
  const double y = std::abs(up);
  if (shape == 0) return std::sqrt(x * x + y * y) - 0.85;
  if (shape == 1) return std::max(x, y) - 0.7;
  if (shape == 2) return std::max(0.866 * x + 0.5 * up, -up) - 0.5;
  return std::max(std::max(x, y) - 0.95, std::min(x, y) - 0.3);
}

// One shape at a random place, size and angle, on a noisy slope, in 64 grey levels.
std::vector<double> draw_picture(std::size_t number) {
  // The standard fixes this engine's output, but not that of its distributions.
  std::mt19937_64 engine(number);
  const auto uniform = [&](double low, double high) {
    return low + static_cast<double>(engine() >> 11) * 0x1p-53 * (high - low);
  };
  // The sum of four uniform numbers is close to normal.
  const auto noise = [&] {
    const std::uint64_t bits = engine();
    const auto sum = (bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48);
    return (static_cast<double>(sum) * 0x1p-16 - 2) * std::numbers::sqrt3 * 0.03;
  };
  const double radius = uniform(9, 16);
  const double angle = uniform(0, 2 * std::numbers::pi);
  const double middle_row = uniform(radius, kDrawnSide - radius);
  const double middle_column = uniform(radius, kDrawnSide - radius);
  const double ink = uniform(0.3, 0.6);
  const double row_slope = uniform(-1, 1) / 240;
  const double column_slope = uniform(-1, 1) / 240;
  const double ground = uniform(0.2, 0.35);
  const double cosine = std::cos(angle) / radius;
  const double sine = std::sin(angle) / radius;

  std::vector<double> picture;
  picture.reserve(kDrawnSide * kDrawnSide);
  for (int row = 0; row < kDrawnSide; ++row) {
    for (int column = 0; column < kDrawnSide; ++column) {
      const double x = column - middle_column;
      const double y = row - middle_row;
      const double distance = distance_to_shape(number % kDrawnShapes.size(), x * cosine - y * sine,
                                                x * sine + y * cosine);
      const double level = std::clamp(0.5 - distance * radius, 0.0, 1.0) * ink + ground + noise() +
                           row_slope * (row - 24) + column_slope * (column - 24);
      picture.push_back(std::round(std::clamp(level, 0.0, 1.0) * 63) / 63);
    }
  }
  return picture;
}

std::size_t read_drawn_count(const std::filesystem::path& path) {
  const MappedFile file(path);
  std::string_view text = as_text(file.bytes()).substr(0, 100);
  const std::string_view line = take_line(text);
  const char* end = line.data() + line.size();
  std::size_t count = 0;
  const bool whole = line.starts_with(kDrawnPrefix) &&
                     std::from_chars(line.data() + kDrawnPrefix.size(), end, count).ptr == end;
  require(whole && count >= 1 && count <= kMostDrawn,
          "{} must begin with the line \"{}N\", where N is from 1 to {}", printable(path.string()),
          kDrawnPrefix, with_commas(kMostDrawn));
  return count;
}

class DrawnSource : public SampleSource {
 public:
  DrawnSource(InputSpec input, std::filesystem::path path)
      : input_(std::move(input)), shape_(placeholder_shape(input_)), path_(std::move(path)) {
    const std::size_t count = report_.size = read_drawn_count(path_);
    require(shape_ == Shape{1, kDrawnSide, kDrawnSide, 1} &&
                (is_float(input_.type) || input_.is_quantized()),
            "{} draws pictures of 1×48×48×1 for the sample model, but {} takes {}. Choose samples "
            "of this model's own.",
            printable(path_.string()), input_label(input_), sample_size_text(input_));
    const std::string name = path_.filename().string();
    report_.description = fmt::format("{}: {} of four shapes, drawn as they are needed",
                                      printable(name), counted(count, "picture"));
    report_.labels.push_back({path_, name, {static_cast<std::int64_t>(count)}, 0, [count] {
                                LabelValues classes;
                                classes.numbers.reserve(count);
                                for (std::size_t number = 0; number < count; ++number) {
                                  classes.numbers.push_back(
                                      static_cast<double>(number % kDrawnShapes.size()));
                                }
                                return classes;
                              }});
  }

  void read(std::size_t position, Sample& out) const override {
    store_real_values(draw_picture(position), shape_, input_, out);
  }

  SampleOrigin origin(std::size_t position) const override {
    return {.file = path_,
            .name = fmt::format("{:04}_{}", position, kDrawnShapes[position % kDrawnShapes.size()]),
            .position = position};
  }

  void refuse_to_overwrite(const std::filesystem::path& output) const override {
    litelens::refuse_to_overwrite(output, path_, "the dataset");
  }

 private:
  InputSpec input_;
  Shape shape_;
  std::filesystem::path path_;
};

}  // namespace

std::shared_ptr<const SampleSource> open_drawn_source(const InputSpec& input,
                                                      const std::filesystem::path& path) {
  return std::make_shared<DrawnSource>(input, path);
}

}  // namespace litelens
