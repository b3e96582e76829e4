#include "tests/core/formats/archive_builder.h"

#include <fmt/format.h>
#include <zlib.h>

#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

std::string deflated(std::string content, int window) {
  z_stream stream{};
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, window, 8, Z_DEFAULT_STRATEGY);
  std::string out(deflateBound(&stream, content.size()) + 32, '\0');
  stream.next_in = reinterpret_cast<Bytef*>(content.data());
  stream.avail_in = content.size();
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = out.size();
  deflate(&stream, Z_FINISH);
  out.resize(stream.total_out);
  deflateEnd(&stream);
  return out;
}

std::string u16(std::size_t value) { return little_endian(static_cast<std::uint16_t>(value)); }
std::string u32(std::size_t value) { return little_endian(static_cast<std::uint32_t>(value)); }

}  // namespace

std::string zip_of(const std::vector<ZipEntry>& entries, const std::string& prefix, bool absolute) {
  std::string file = prefix;
  std::string directory;
  const std::size_t origin = absolute ? 0 : prefix.size();
  for (const ZipEntry& entry : entries) {
    const std::string data = entry.deflated ? deflated(entry.content, -MAX_WBITS) : entry.content;
    const auto crc =
        crc32_z(0, reinterpret_cast<const Bytef*>(entry.content.data()), entry.content.size());
    const std::string common = u16(20) + u16(0) + u16(entry.deflated ? 8 : 0) + u32(0) + u32(crc) +
                               u32(data.size()) + u32(entry.content.size()) +
                               u16(entry.name.size());
    directory += fmt::format("PK\1\2{}{}{}{}{}", u16(20), common, std::string(12, '\0'),
                             u32(file.size() - origin), entry.name);
    const std::size_t padding =
        (4 + entry.misalignment - (file.size() + 30 + entry.name.size()) % 4) % 4;
    file += fmt::format("PK\3\4{}{}{}{}{}", common, u16(padding), entry.name,
                        std::string(padding, '\0'), data);
  }
  return file + directory + "PK\5\6" + u32(0) + u16(entries.size()) + u16(entries.size()) +
         u32(directory.size()) + u32(file.size() - origin) + u16(0);
}

std::string zip64_of(const std::string& content) {
  const auto u64 = little_endian<std::uint64_t>;
  const std::string small = zip_of({{"m", content}});
  const std::size_t offset = small.rfind("PK\1\2");
  std::string entry = small.substr(offset, 47) + u16(1) + u16(24) + u64(content.size()) +
                      u64(content.size()) + u64(0);
  entry.replace(20, 8, 8, '\xff').replace(30, 2, u16(28)).replace(42, 4, 4, '\xff');
  return small.substr(0, offset) + entry + "PK\6\6" + u64(44) + u32(0) + u64(0) + u64(1) + u64(1) +
         u64(entry.size()) + u64(offset) + "PK\6\7" + u32(0) + u64(offset + entry.size()) + u32(1) +
         "PK\5\6" + u32(0) + std::string(12, '\xff') + u16(0);
}

std::string gzip_of(const std::string& content) { return deflated(content, MAX_WBITS + 16); }

std::string tar_of(const std::string& name, const std::string& content) {
  const auto member = [](const std::string& short_name, char type, const std::string& data) {
    std::string header(512, '\0');
    short_name.copy(header.data(), 100);
    fmt::format_to(&header[124], "{:011o}", data.size());
    header[156] = type;
    fmt::format_to(&header[257], "ustar  ");
    return header + data + std::string((512 - data.size() % 512) % 512, '\0');
  };
  return (name.size() > 100 ? member("././@LongLink", 'L', name) : "") +
         member(name, '0', content) + std::string(1024, '\0');
}

std::string c_array_of(const std::string& name, const std::string& content) {
  std::string text = fmt::format("unsigned char {}[] = {{", name);
  for (std::size_t i = 0; i < content.size(); ++i) {
    text += fmt::format("{}{}0x{:02x}", i == 0 ? "" : ",", i % 12 == 0 ? "\n  " : " ",
                        static_cast<unsigned char>(content[i]));
  }
  return text + fmt::format("\n}};\nunsigned int {}_len = {};\n", name, content.size());
}

std::string litertlm_of(const std::vector<std::pair<std::string, std::string>>& sections) {
  constexpr std::size_t kFirstSection = 1024;
  std::string objects;
  std::string body;
  for (const auto& [fields, content] : sections) {
    const std::size_t begin = kFirstSection + body.size();
    objects += fmt::format("{{{}, begin_offset: {}, end_offset: {}}},", fields, begin,
                           begin + content.size());
    body += content;
  }
  const std::string header =
      flatbuffer_from_json("litertlm_header", "{section_metadata: {objects: [" + objects + "]}}");
  std::string file = "LITERTLM" + u32(1) + u32(5) + u32(0) + u32(0) +
                     little_endian<std::uint64_t>(32 + header.size()) + header;
  file.resize(kFirstSection);
  return file + body;
}

std::string marked_model(float marker) {
  ModelBuilder builder;
  builder.output(builder.constant<float>("marker", Type::Float32, {1}, {marker}));
  return builder.bytes();
}

std::vector<std::string> every_packaging(const std::string& model) {
  return {model,
          gzip_of(model),
          zip64_of(model),
          gzip_of(model.substr(0, 40)) + gzip_of(model.substr(40)),
          zip_of({{"readme", "text"}, {"weights.bin", model}}),
          zip_of({{"m", model, true}}),
          zip_of({{"m", model}}, std::string(2, '\0')),
          zip_of({{"inner.task", zip_of({{"m", model}}), true}}),
          gzip_of(tar_of("./" + std::string(150, 'n'), model)),
          c_array_of("model_tflite", model),
          zip_of({{"src/model.cc", c_array_of("g_model", model), true}}),
          litertlm_of({{"data_type: SP_Tokenizer", "abcd"}, {"data_type: TFLiteModel", model}})};
}

std::string ports_metadata() {
  return flatbuffer_from_json("metadata", R"({name: "demo", subgraph_metadata: [{
    input_tensor_metadata: [
      {content: {content_properties_type: AudioProperties,
                 content_properties: {sample_rate: 16000, channels: 1}}},
      {content: {content_properties_type: ImageProperties, content_properties: {color_space: RGB}},
       process_units: [{options_type: NormalizationOptions, options: {mean: [1, 2, 3], std: [4]}}]}],
    output_tensor_metadata: [{associated_files: [{name: "l.txt", type: TENSOR_AXIS_LABELS}]}]}]})");
}

std::string debug_locations() {
  return flatbuffer_from_json("debug_metadata", R"({
    debug_metadata_type: [ConversionDebugMetadata], debug_metadata: [{
      subgraphs_debug_metadata: [{operators_debug_metadata: [{attribute_metadata_indexes: [1]},
                                                             {attribute_metadata_indexes: [2, 9]}]}],
      attributes_type: [Location, Location, Location],
      attributes: [{location_type: FileLineColLoc, location: {filename: "net.py", line: 3, column: 4}},
                   {location_type: NameLoc, location: {name: "conv", child_index: 0}},
                   {location_type: FusedLoc, location: {location_indexes: [2, 2]}}]}]})");
}

}  // namespace litelens::test
