#include <algorithm>
#include <cmath>
#include <mutex>

#include "core/base/mapped_file.h"
#include "core/base/text.h"
#include "core/dataset/dataset.h"
#include "core/dataset/decoders/sound.h"
#include "core/dataset/sources/file_reader.h"
#include "core/dataset/sources/source.h"

namespace litelens {
namespace {

constexpr std::int64_t kSoundBlockFrames = 1 << 18;

// How a sound is cut into samples. Frames are counted at the model's rate.
struct SoundPlan {
  SoundFormat stored;
  SoundFormat wanted;
  Shape shape;
  bool planar = false;  // All of one channel, then all of the next.
  std::int64_t window = 0;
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
    plan.wanted.channels = static_cast<int>(shape[axes[plan.planar ? 0 : 1]]);
    axes.erase(axes.begin() + (plan.planar ? 0 : 1));
  }
  require(axes.size() == 1 && shape[axes[0]] != 0,
          "{} is {}, which is not a waveform. If the model takes features such as a spectrogram, "
          "compute them as in training and save them as .npy",
          input_label(input), shape_text(input.shape));
  std::int64_t& length = shape[axes[0]];
  const bool interleaved = plan.wanted.channels == 1 && input.audio_channels > 1 &&
                           input.audio_channels <= 64 &&
                           (length == -1 || length % input.audio_channels == 0);
  const int per_frame = interleaved ? input.audio_channels : 1;
  if (length == -1) length = plan.wanted.frames * per_frame;
  plan.window = length / per_frame;
  plan.wanted.channels *= per_frame;
  plan.shape = shape;
  checked_sample_values(shape);
}

// A long sound is decoded in blocks that its windows share.
class SoundWindows {
 public:
  SoundWindows(SoundPlan plan, const InputSpec& input, BlockCache& cache)
      : plan_(std::move(plan)), input_(input), cache_(cache) {}

  std::size_t count() const {
    return static_cast<std::size_t>(std::max<std::int64_t>(plan_.wanted.frames / plan_.window, 1));
  }

  void read(const std::filesystem::path& path, std::int64_t index, Sample& out) {
    const int channels = plan_.wanted.channels;
    const std::int64_t start = index * plan_.window;
    const std::int64_t end = std::min(start + plan_.window, plan_.wanted.frames);

    // An integer input without a scale takes PCM of its own width, or 16-bit PCM if it is wider.
    const bool pcm = is_integer(input_.type) && !input_.is_quantized();
    const double gain = pcm ? std::ldexp(1, std::min(type_bits(input_.type), 16) - 1) : 1;
    const double silence = pcm && integer_range(input_.type).min == 0 ? gain : 0;
    std::vector<double> values(plan_.window * channels, silence);
    for (std::int64_t frame = start; frame < end;) {
      const std::int64_t first = frame / kSoundBlockFrames * kSoundBlockFrames;
      const BlockCache::Block block = block_from(path, first);
      for (; frame < std::min(end, first + kSoundBlockFrames); ++frame) {
        for (int channel = 0; channel < channels; ++channel) {
          const std::int64_t at = frame - start;
          values[plan_.planar ? channel * plan_.window + at : at * channels + channel] +=
              gain * load<float>(*block, ((frame - first) * channels + channel) * sizeof(float));
        }
      }
    }
    store_real_values(values, plan_.shape, input_, out);
  }

 private:
  BlockCache::Block block_from(const std::filesystem::path& path, std::int64_t first) {
    const std::scoped_lock lock(mutex_);
    if (auto kept = cache_.find({owner_, first})) return kept;
    const std::int64_t used =
        std::min(plan_.wanted.frames, static_cast<std::int64_t>(count()) * plan_.window);
    const std::vector<float> values =
        decode_sound(MappedFile(path).bytes(), plan_.stored, plan_.wanted, first,
                     std::min(kSoundBlockFrames, used - first));
    const Bytes bytes = std::as_bytes(std::span(values));
    auto block = std::make_shared<const std::vector<std::byte>>(bytes.begin(), bytes.end());
    if (count() > 1) cache_.keep({owner_, first}, block);
    return block;
  }

  SoundPlan plan_;
  const InputSpec& input_;
  BlockCache& cache_;
  std::uint64_t owner_ = BlockCache::new_owner();
  std::mutex mutex_;
};

}  // namespace

FileRun open_sound(const std::filesystem::path& path, SourceContext& context) {
  const InputSpec& input = context.input;
  SoundPlan plan{.stored = check_sound(MappedFile(path).bytes()), .wanted = {.channels = 1}};
  const int own_rate = plan.stored.rate;
  int& rate = plan.wanted.rate;
  rate = context.source.sample_rate > 0 ? context.source.sample_rate : input.sample_rate;
  require(rate <= kHighestSampleRate, "a sample rate of {} Hz is too high", rate);
  if (rate <= 0) {
    if (context.first_sound_rate == 0) context.first_sound_rate = own_rate;
    if (own_rate != context.first_sound_rate) {
      throw ChoiceNeeded(fmt::format(
          "this sound is at {} Hz and those before it are at {} Hz. The model does not say which "
          "it takes, so set the sample rate",
          own_rate, context.first_sound_rate));
    }
    rate = own_rate;
  }
  const std::int64_t frames = plan.wanted.frames =
      std::max<std::int64_t>(plan.stored.frames * rate / own_rate, 1);
  fit_waveform(input, plan);

  context.notes.insert(
      fmt::format("{} {} Hz", rate == own_rate ? "at" : "resampled to", with_commas(rate)));
  if (plan.shape != input.shape) context.inferred_shapes.insert(plan.shape);
  if (plan.stored.channels > plan.wanted.channels) context.notes.insert("channels mixed down");
  if (frames < plan.window) context.notes.insert("short ones padded with silence");
  if (frames > plan.window) {
    context.notes.insert("long ones cut into whole windows of " + counted(plan.window, "frame"));
  }
  const auto windows =
      std::make_shared<SoundWindows>(std::move(plan), input, context.dataset->cache);
  return {.count = windows->count(),
          .read = [windows](
                      const std::filesystem::path& file, std::size_t index,
                      Sample& out) { windows->read(file, static_cast<std::int64_t>(index), out); },
          .may_clip = true,
          .applied = {DatasetOption::SampleRate}};
}

}  // namespace litelens
