#include <sndfile.h>

#include <array>

#include "tests/core/dataset/media_builder.h"
#include "tests/core/formats/archive_builder.h"
#include "tests/core/kernel_oracle/cases.h"
#include "tests/fuzz/targets.h"
#include "tests/support/files.h"
#include "tests/support/graph_def_builder.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

// Small seeds mutate in the places that matter.
constexpr std::size_t kLargestSeed = 6000;

// What the kernel fixtures lack: scopes, signatures, offsets, external and oddly stored weights.
std::string storage_seed() {
  return tflite_from_json(R"({version: 3, description: "d",
    operator_codes: [{builtin_code: FULLY_CONNECTED}, {builtin_code: DENSIFY}],
    subgraphs: [{name: "main", inputs: [0], outputs: [9], tensors: [
      {name: "x", shape: [1, 4], shape_signature: [-1, 4]},
      {shape: [2, 4], type: INT4, buffer: 1, quantization: {details_type: BlockwiseQuantization,
        details: {scales: 2, zero_points: -1, block_size: 4}}},
      {shape: [2, 1], type: FLOAT16, buffer: 1},
      {shape: [2, 4], type: INT8, buffer: 1, sparsity: {traversal_order: [0, 1, 2], block_map: [1],
        dim_metadata: [{dense_size: 2}, {format: SPARSE_CSR,
          array_segments_type: Uint8Vector, array_segments: {values: [0, 1, 2]},
          array_indices_type: Uint16Vector, array_indices: {values: [1, 0]}}, {dense_size: 2}]}},
      {shape: [2, 2], type: INT8, buffer: 1, quantization: {details_type: MultiAxisQuantization,
        details: {scales: 2, zero_points: -1, quantized_dimensions: [0]}}},
      {shape: [1], type: STRING, buffer: 2}, {shape: [2], external_buffer: 1},
      {name: "a/b/c", shape: [1, 2]}, {name: "a/b/d", shape: [2, 4], type: INT8},
      {name: "a/e", shape: [1, 2]}, {name: "f", shape: [1, 2]},
      {shape: [4], type: FLOAT8_E4M3FN, buffer: 3}],
      operators: [{inputs: [0, 1, -1], outputs: [7]}, {opcode_index: 1, inputs: [3], outputs: [8]},
                  {inputs: [7, 4], outputs: [9]}, {inputs: [9, 4], outputs: [10]}]}],
    buffers: [{}, {data: [1, 2, 3, 60]}, {data: [1, 0, 0, 0, 12, 0, 0, 0, 13, 0, 0, 0, 65]},
              {offset: 8, size: 4}],
    metadata: [{name: "min_runtime_version", buffer: 2}],
    signature_defs: [{signature_key: "s", inputs: [{name: "i"}], outputs: [{tensor_index: 9}]}],
    external_buffer_groups: [{name: "w"}], external_buffers: [{id: 1, offset: 4, length: 8}]})");
}

std::string npy_seed(const std::string& descriptor, const char* order, const char* shape,
                     int bytes) {
  const std::string fields = fmt::format(
      "{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", descriptor, order, shape);
  return std::string("\x93NUMPY\1\0", 8) + little_endian<std::uint16_t>(fields.size()) + fields +
         std::string(bytes, '\1');
}

std::string wav_seed(std::uint16_t format, std::uint16_t channels, std::uint16_t bits,
                     std::uint32_t rate) {
  const auto chunk = [](const char* id, const std::string& content) {
    return id + little_endian<std::uint32_t>(content.size()) + content;
  };
  const std::uint16_t frame = channels * bits / 8;
  const std::string description = little_endian(std::array{format, channels}) +
                                  little_endian(std::array{rate, rate * frame}) +
                                  little_endian(std::array{frame, bits});
  return chunk("RIFF", "WAVE" + chunk("fmt ", description) + chunk("LIST", "note") +
                           chunk("data", std::string(24 * frame, '\x3c')));
}

}  // namespace

std::vector<std::string> run_seeds() {
  std::vector<std::string> seeds;
  for (const std::string& pack : pack_names()) {
    for (const KernelCase& recorded : read_pack(pack)) {
      std::string seed = recorded.model;
      for (const RecordedArray& input : recorded.runs[0].inputs) seed += input.bytes;
      if (seed.size() <= kLargestSeed) seeds.push_back(std::move(seed));
    }
  }
  return seeds;
}

std::vector<std::string> model_seeds() {
  std::vector<std::string> seeds = run_seeds();
  seeds.push_back(storage_seed());
  seeds.push_back(read_file(source_path("resources/sample/shapes_int8.tflite")));
  return seeds;
}

std::vector<std::string> graphdef_seeds() {
  const std::string constants =
      pb::constant("f", pb::kFloat, {2, 3}, pb::bytes(5, pb::raw<float>({1, 2})) + pb::real(5, 3)) +
      pb::constant("s", pb::kString, {2}, pb::bytes(4, "\1\2xyz")) +
      pb::constant("t", pb::kString, {3}, pb::bytes(8, "x")) +
      pb::constant("n", 29, {5}, pb::packed(7, {1, -2, 3})) +
      pb::constant("q", pb::kQUInt8, {2}, pb::bytes(4, "ab")) + pb::scalar("l", -1) +
      pb::scalar("h", 2) +
      pb::node("d", "Dequantize", {"q", "l", "h"}, {{"axis", pb::number(3, -1)}});
  const std::string functions =
      pb::placeholder("x", {4}) +
      pb::node("w", "While", {"x"},
               {{"T", pb::bytes(1, pb::packed(6, {1}))},
                {"body", pb::calls("f")},
                {"cond", pb::calls("f")}}) +
      pb::node("g", "f", {"w"},
               {{"_output_shapes", pb::bytes(1, pb::bytes(7, pb::shape({-1, 2})))}}) +
      pb::function("f",
                   pb::function_node("s", "Split", {"x", "x"}, {{"num_split", pb::number(3, 2)}}) +
                       pb::function_node("o", "Own", {"s:output:1", "^x"}),
                   "o:y:1");
  const std::string mapped = pb::mapped_constant("w", 2, "w") + pb::node("y", "Neg", {"w"});
  return {pb::dense_graph(), pb::loop_graph(), constants, functions,
          pb::package({{"w", "12345678"}, {".", mapped}})};
}

std::vector<std::string> metadata_seeds() {
  return {zip_of({{"l.txt", "cat\ndog\n"}}, ports_metadata()),
          debug_locations(),
          flatbuffer_from_json("conversion_metadata", R"({environment: {tensorflow_version: "2"},
            options: {model_optimization_modes: [PTQ_INT16], sparsity_block_sizes: [{values: [1]}]}})"),
          "\1\1\1\2\6",
          little_endian(std::array{0, 1, 2, 64, -1}),
          std::string(250, 'x')};
}

std::vector<std::string> container_seeds() {
  const std::string model = marked_model(1);
  std::vector<std::string> seeds = every_packaging(zip_of({{"labels", "a\nb", true}}, model));
  seeds.push_back(
      zip_of({{"AndroidManifest.xml", ""}, {"assets/a", model}, {"assets/b", model, true}}));
  seeds.push_back(litertlm_of(
      {{R"(data_type: TFLiteModel, items: [{key: "model_type", value_type: StringValue, value: {value: "m"}}])",
        model},
       {"data_type: HF_Tokenizer_Zlib", std::string(12, '\1')}}));
  seeds.push_back(tar_of("m", model));
  seeds.push_back(zip_of({{"m.pbmm", pb::package({{".", pb::dense_graph()}}), true}}));
  seeds.push_back(pb::dense_graph());
  return seeds;
}

std::vector<std::string> c_array_seeds() {
  return {c_array_of("model", marked_model(1)),
          "/* a */ const char m[9] = {28, 0, 00, -1, 84, 70U, 0X4c, 063, // b\n 1};",
          R"(char m[] = "\x1c\0\000\0" "TFL3\n\"", c = '\'';)"};
}

std::vector<std::string> npy_seeds() {
  return {npy_seed("<f4", "False", "1, 2, 3", 24), npy_seed(">i2", "True", "4, 2, 3", 48),
          npy_seed("|b1", "False", "6,", 6),       npy_seed("<f8", "False", "", 8),
          npy_seed("<c8", "False", "2, 3", 48),    npy_seed("<U2", "False", "1,", 8)};
}

std::vector<std::string> npz_seeds() {
  const std::string samples = npy_seed("<f4", "False", "4, 2, 3", 96);
  const std::string labels = npy_seed("<i2", "False", "4,", 8);
  return {zip_of({{"x.npy", samples}, {"y.npy", labels}}),
          zip_of({{"x_test.npy", samples, true}, {"labels.npy", labels, true}})};
}

std::vector<std::string> image_seeds() {
  std::vector<std::string> seeds;
  for (const auto format : {ImageFormat::Jpeg, ImageFormat::Png, ImageFormat::Bmp,
                            ImageFormat::Webp, ImageFormat::Tiff, ImageFormat::Gif}) {
    seeds.push_back(encoded(four_colours(), format));
  }
  for (const auto format : {ImageFormat::Png, ImageFormat::Tiff})
    seeds.push_back(encoded_wide(2, 2, {1, 2, 3, 400}, format));
  return seeds;
}

std::vector<std::string> table_seeds() {
  return {"1,2,3\n4,5.5,6e1\n", "sep=;\nid;a;b;c;label\r\n0;\"1,5\";2.000;3;cat\r\n1;4;5;6;dog",
          "# t\n1 2 3 4 5 6\n"};
}

std::vector<std::string> sound_seeds() {
  const auto packed = [](int format) {
    return encoded_sound(std::vector<float>(400, 0.25F), 16'000, format);
  };
  return {wav_seed(1, 1, 16, 16'000),
          wav_seed(1, 2, 24, 44'100),
          wav_seed(1, 1, 8, 8000),
          wav_seed(3, 3, 32, 48'000),
          wav_seed(3, 1, 64, 16'000),
          packed(SF_FORMAT_FLAC | SF_FORMAT_PCM_16),
          packed(SF_FORMAT_OGG | SF_FORMAT_VORBIS),
          packed(SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III)};
}

std::vector<std::string> profile_csv_seeds() {
  return {"0,-1.5,2e3,1,0,18446744073709,\n7,0,0,5,0,0,\n",
          "\xef\xbb\xbf"
          "3,-3.4028235e+38,1,2,2\r\n",
          "sep=;\n\"a\nb\"\n0;-1.234,5;6;2.000;'1 024\n"};
}

}  // namespace litelens::test
