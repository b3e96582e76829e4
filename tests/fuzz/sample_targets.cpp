#include "core/base/csv_reader.h"
#include "core/base/text_file.h"
#include "core/dataset/dataset.h"
#include "core/dataset/decoders/image.h"
#include "core/dataset/decoders/npy.h"
#include "core/dataset/decoders/sound.h"
#include "core/dataset/image_resize.h"
#include "core/formats/zip/zip_directory.h"
#include "core/profile/profile_csv.h"
#include "tests/fuzz/targets.h"
#include "tests/support/files.h"

namespace litelens::test {
namespace {

// As the profiler does: through a dataset, into inputs of fixed, dynamic and quantized kinds.
void read_as_samples(const std::string& name, Bytes content) {
  static const TempDir folder;
  const DatasetRequest request{.sources = {{folder.write(name, as_text(content))}},
                               .skip_bad = true};
  const std::vector<InputSpec> inputs{
      {.type = Type::Float32, .shape = {1, 2, 3}, .sample_rate = 16'000},
      {.type = Type::Float16, .shape = {1, -1}},
      {.type = Type::Int8, .shape = {-1, 3}, .scale = 0.5F, .zero_point = 3},
      {.type = Type::Int32, .shape = {6}}};
  for (const InputSpec& input : inputs) {
    error_of([&] {
      const Dataset dataset({input}, request);
      Sample sample;
      for (const LabelArray& labels : dataset.label_arrays()) labels.read();
      dataset.read(0, 0, sample);
      dataset.read(dataset.size() - 1, 0, sample);
    });
  }
}

}  // namespace

void feed_npy(Bytes input) {
  const NpyHeader header = parse_npy_header(input, input.size());
  if (header.type != Type::Unknown) {
    std::vector<std::byte> values =
        npy_to_row_major(header, slice(input, header.data_offset, header.data_bytes).value());
    normalize_npy_values(header, values);
  }
  read_as_samples("sample.npy", input);
}

void feed_npz(Bytes input) {
  require(read_zip({input}).has_value(), "no archive");
  read_as_samples("sample.npz", input);
}

void feed_sound(Bytes input) {
  const SoundFormat stored = check_sound(input);
  decode_sound(input, stored, {.rate = 16'000, .channels = 1}, 0, 64);
  read_as_samples("sample.wav", input);
}

void feed_image(Bytes input) {
  error_of([&] { check_image(input); });
  constexpr std::array kChannels{1, 3, 4};
  resize_image(decode_image(input, kChannels[input.size() % 3]), 5, 4,
               static_cast<ImageFit>(input.size() / 3 % 3),
               static_cast<ResizeFilter>(input.size() / 9 % 6));
}

void feed_table(Bytes input) {
  const DecodedText text(input);
  CsvRow row;
  require(CsvReader(text.view()).next(row), "no rows");
  read_as_samples("sample.csv", input);
}

void feed_profile_csv(Bytes input) {
  const std::string written = profile_csv(parse_profile_csv(as_text(input), "fuzzed"));
  std::string again;
  error_of([&] { again = profile_csv(parse_profile_csv(written, "written")); });
  if (again != written) throw std::logic_error("a profile that was read does not round-trip");
}

}  // namespace litelens::test
