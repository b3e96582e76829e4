#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/mapped_file.h"
#include "core/base/text.h"
#include "core/dataset/decoders/wav.h"
#include "core/dataset/sources/file_reader.h"
#include "core/dataset/sources/source.h"

namespace litelens {
namespace {

// How a sound is cut into samples. Frames are counted at the model's rate.
struct SoundPlan {
  WavFormat format;
  Shape shape;
  int rate = 0;
  int channels = 1;
  bool planar = false;  // All of one channel, then all of the next.
  std::int64_t window = 0;
  std::int64_t frames = 0;
};

void fit_waveform(const InputSpec& input, SoundPlan& plan) {
  Shape shape = input.shape;
  if (std::ranges::count(shape, -1) > 1 || (shape.size() > 1 && std::ranges::max(shape) > 2)) {
    if (shape[0] == -1) shape[0] = 1;
  }
  std::vector<std::size_t> axes;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] != 1) axes.push_back(axis);
  }
  const auto holds_channels = [&](std::size_t axis) {
    return shape[axis] == 2 || (shape[axis] > 0 && shape[axis] == input.audio_channels);
  };
  if (axes.size() == 2 && (holds_channels(axes[1]) || holds_channels(axes[0]))) {
    plan.planar = !holds_channels(axes[1]);
    plan.channels = static_cast<int>(shape[axes[plan.planar ? 0 : 1]]);
    axes.erase(axes.begin() + (plan.planar ? 0 : 1));
  }
  require(axes.size() == 1 && shape[axes[0]] != 0,
          "{} is {}, which is not a waveform. If the model takes features such as a spectrogram, "
          "compute them as in training and save them as .npy",
          input_label(input), shape_text(input.shape));
  std::int64_t& length = shape[axes[0]];
  const bool interleaved = plan.channels == 1 && input.audio_channels > 1 &&
                           input.audio_channels <= 64 &&
                           (length == -1 || length % input.audio_channels == 0);
  const int per_frame = interleaved ? input.audio_channels : 1;
  if (length == -1) length = plan.frames * per_frame;
  plan.window = length / per_frame;
  plan.channels *= per_frame;
  plan.shape = shape;
  checked_sample_values(shape);
}

// Frames [first, last) of the file, with the model's number of channels.
std::vector<double> read_sound_frames(const std::filesystem::path& path, const SoundPlan& plan,
                                      std::int64_t first, std::int64_t last) {
  const WavFormat& format = plan.format;
  std::vector<std::byte> bytes((last - first) * format.frame_bytes());
  read_file_part(path, format.data_offset + first * format.frame_bytes(), bytes);
  std::vector<double> values = decode_wav_frames(format, bytes);
  if (format.channels == plan.channels) return values;
  std::vector<double> mixed;
  for (std::size_t at = 0; at < values.size(); at += format.channels) {
    double sum = 0;
    for (int channel = 0; channel < format.channels; ++channel) sum += values[at + channel];
    mixed.insert(mixed.end(), plan.channels, sum / format.channels);
  }
  return mixed;
}

// A sinc under a Hann window, which ends at its 16th zero crossing.
constexpr double kSincReach = 16;
double windowed_sinc(double x) {
  if (x == 0) return 1;
  if (std::abs(x) >= kSincReach) return 0;
  const double angle = std::numbers::pi * x;
  return std::sin(angle) / angle * (0.5 + 0.5 * std::cos(angle / kSincReach));
}

void read_sound_window(const std::filesystem::path& path, const SoundPlan& plan,
                       const InputSpec& input, std::int64_t index, Sample& out) {
  const double step = static_cast<double>(plan.format.rate) / plan.rate;
  const double cutoff = std::min(1.0, 1 / step);
  const double reach = plan.format.rate == plan.rate ? 0 : kSincReach / cutoff;
  const std::int64_t start = index * plan.window;
  const std::int64_t count = std::min(plan.window, plan.frames - start);
  const auto file_frame = [&](std::int64_t frame, double offset) {
    const auto position = static_cast<std::int64_t>(static_cast<double>(frame) * step + offset);
    return std::clamp<std::int64_t>(position, 0, plan.format.frames);
  };
  const std::int64_t first = file_frame(start, -reach);
  const auto heard = read_sound_frames(path, plan, first, file_frame(start + count - 1, reach + 1));

  // An integer input without a scale takes PCM of its own width, or 16-bit PCM if it is wider.
  const bool pcm = is_integer(input.type) && !input.is_quantized();
  const double gain = pcm ? std::ldexp(1, std::min(type_bits(input.type), 16) - 1) : 1;
  const double silence = pcm && integer_range(input.type).min == 0 ? gain : 0;
  std::vector<double> values(plan.window * plan.channels, silence);
  for (std::int64_t frame = 0; frame < count; ++frame) {
    const double centre = static_cast<double>(start + frame) * step;
    const std::int64_t end = file_frame(start + frame, reach + 1);
    for (std::int64_t near = file_frame(start + frame, -reach); near < end; ++near) {
      const double weight =
          gain * cutoff * windowed_sinc((static_cast<double>(near) - centre) * cutoff);
      for (int channel = 0; channel < plan.channels; ++channel) {
        values[plan.planar ? channel * plan.window + frame : frame * plan.channels + channel] +=
            weight * heard[(near - first) * plan.channels + channel];
      }
    }
  }
  store_real_values(values, plan.shape, input, out);
}

}  // namespace

SampleRuns open_sound(const std::filesystem::path& path, SourceContext& context) {
  const InputSpec& input = context.input;
  SoundPlan plan{.format = parse_wav(MappedFile(path).bytes())};
  const int own_rate = plan.format.rate;
  plan.rate = context.source.sample_rate > 0 ? context.source.sample_rate : input.sample_rate;
  require(plan.rate <= kHighestSampleRate, "a sample rate of {} Hz is too high", plan.rate);
  if (plan.rate <= 0) {
    if (context.first_sound_rate == 0) context.first_sound_rate = own_rate;
    require(own_rate == context.first_sound_rate,
            "this sound is at {} Hz and those before it are at {} Hz. The model does not say which "
            "it takes, so set the sample rate",
            own_rate, context.first_sound_rate);
    plan.rate = own_rate;
  }
  plan.frames = std::max<std::int64_t>(plan.format.frames * plan.rate / own_rate, 1);
  fit_waveform(input, plan);

  context.notes.insert(fmt::format("{} {} Hz", plan.rate == own_rate ? "at" : "resampled to",
                                   with_commas(plan.rate)));
  if (plan.shape != input.shape) context.inferred_shapes.insert(plan.shape);
  if (plan.format.channels > plan.channels) context.notes.insert("channels mixed down");
  if (plan.frames < plan.window) context.notes.insert("short ones padded with silence");
  if (plan.frames > plan.window) {
    context.notes.insert("long ones cut into whole windows of " + counted(plan.window, "frame"));
  }
  return {
      {.count = static_cast<std::size_t>(std::max<std::int64_t>(plan.frames / plan.window, 1)),
       .read = [&input, plan](const std::filesystem::path& file, std::size_t index, Sample& out) {
         read_sound_window(file, plan, input, static_cast<std::int64_t>(index), out);
       }}};
}

}  // namespace litelens
