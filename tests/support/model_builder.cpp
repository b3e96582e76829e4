#include "tests/support/model_builder.h"

#include <flatbuffers/idl.h>

#include "core/formats/tflite/reader.h"
#include "tests/support/files.h"

namespace litelens::test {
namespace {

std::string json_string(const std::string& text) {
  std::string quoted;
  flatbuffers::EscapeString(text.data(), text.size(), &quoted, true, false);
  return quoted;
}

template <typename Range>
std::string json_list(const Range& items) {
  return fmt::format("[{}]", fmt::join(items, ","));
}

std::string json_bytes(Bytes data) {
  return json_list(std::span(reinterpret_cast<const std::uint8_t*>(data.data()), data.size()));
}

flatbuffers::Parser& parser_for(const std::string& schema) {
  static std::map<std::string, flatbuffers::Parser> parsers;
  const auto [entry, added] = parsers.try_emplace(schema);
  flatbuffers::Parser& parser = entry->second;
  if (added) {
    parser.opts.allow_non_utf8 = true;
    const bool parsed = parser.Parse(read_file(source_path("schema/" + schema + ".fbs")).c_str());
    require(parsed, "{}", parser.error_);
  }
  return parser;
}

std::string options_fields(const std::string& options) {
  if (options.empty()) return {};
  const std::string table = options.substr(0, options.find_first_of(" {"));
  const bool first_union =
      parser_for("tflite").enums_.Lookup("tflite.BuiltinOptions")->Lookup(table) != nullptr;
  return fmt::format("builtin_options{0}_type: {1}, builtin_options{0}: {2}, ",
                     first_union ? "" : "_2", table, options.substr(table.size()));
}

}  // namespace

std::string flatbuffer_from_json(const std::string& schema, const std::string& json) {
  flatbuffers::Parser& parser = parser_for(schema);
  const bool parsed = parser.ParseJson(json.c_str());
  require(parsed, "bad test JSON: {}", parser.error_);
  return {reinterpret_cast<const char*>(parser.builder_.GetBufferPointer()),
          parser.builder_.GetSize()};
}

std::string tflite_from_json(const std::string& json) {
  return flatbuffer_from_json("tflite", json);
}

ModelPtr model_from_bytes(std::string bytes) {
  return read_tflite({"test.tflite", "", SharedBytes::own(std::move(bytes))});
}

int ModelBuilder::begin_subgraph(const std::string& name) {
  graphs_.push_back({.name = name});
  return static_cast<int>(graphs_.size()) - 1;
}

int ModelBuilder::tensor(const std::string& name, Type type, const Shape& shape,
                         const std::string& extra) {
  auto& tensors = graphs_.back().tensors;
  tensors.push_back(fmt::format("{{name: {}, type: {}, shape: {}, {}}}", json_string(name),
                                static_cast<int>(type), json_list(shape), extra));
  return static_cast<int>(tensors.size()) - 1;
}

int ModelBuilder::input(const std::string& name, Type type, const Shape& shape,
                        const std::string& extra) {
  return graphs_.back().inputs.emplace_back(tensor(name, type, shape, extra));
}

int ModelBuilder::constant_bytes(const std::string& name, Type type, const Shape& shape, Bytes data,
                                 const std::string& extra) {
  return tensor(name, type, shape, fmt::format("buffer: {}, {}", add_buffer(data), extra));
}

int ModelBuilder::op(Op code, const std::vector<int>& inputs, const std::vector<int>& outputs,
                     const std::string& options, int version, const std::string& extra) {
  const int number = static_cast<int>(code);
  return add_operator(fmt::format("{{deprecated_builtin_code: {}, builtin_code: {}, version: {}}}",
                                  std::min(number, 127), number, version),
                      inputs, outputs, options_fields(options) + extra);
}

int ModelBuilder::custom_op(const std::string& name, const std::vector<int>& inputs,
                            const std::vector<int>& outputs, Bytes options, int version) {
  return add_operator(
      fmt::format(
          "{{deprecated_builtin_code: 32, builtin_code: CUSTOM, custom_code: {}, version: {}}}",
          json_string(name), version),
      inputs, outputs, options.empty() ? "" : "custom_options: " + json_bytes(options));
}

void ModelBuilder::metadata(const std::string& name, Bytes data) {
  metadata_.push_back(fmt::format("{{name: {}, buffer: {}}}", json_string(name), add_buffer(data)));
}

std::size_t ModelBuilder::add_buffer(Bytes data) {
  buffers_.push_back(fmt::format("{{data: {}}}", json_bytes(data)));
  return buffers_.size() - 1;
}

int ModelBuilder::add_operator(const std::string& code, const std::vector<int>& inputs,
                               const std::vector<int>& outputs, const std::string& fields) {
  const auto index = std::ranges::find(codes_, code) - codes_.begin();
  if (index == std::ssize(codes_)) codes_.push_back(code);
  auto& operators = graphs_.back().operators;
  operators.push_back(fmt::format("{{opcode_index: {}, inputs: {}, outputs: {}, {}}}", index,
                                  json_list(inputs), json_list(outputs), fields));
  return static_cast<int>(operators.size()) - 1;
}

std::string ModelBuilder::bytes() const {
  std::vector<std::string> graphs;
  graphs.reserve(graphs_.size());
  for (const Graph& graph : graphs_) {
    graphs.push_back(
        fmt::format("{{name: {}, tensors: {}, operators: {}, inputs: {}, outputs: {}}}",
                    json_string(graph.name), json_list(graph.tensors), json_list(graph.operators),
                    json_list(graph.inputs), json_list(graph.outputs)));
  }
  return tflite_from_json(fmt::format(
      "{{version: 3, operator_codes: {}, subgraphs: {}, buffers: {}, metadata: {}, {}}}",
      json_list(codes_), json_list(graphs), json_list(buffers_), json_list(metadata_), extra_));
}

}  // namespace litelens::test
