#include "tests/core/targets/sketch.h"

#include <map>
#include <sstream>

#include "core/analysis/targets/words.h"
#include "core/model/operator_table.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

class Sketcher {
 public:
  void add(const std::string& line) {
    if (line == "--") {
      builder_.begin_subgraph("other");
      named_.clear();
      return;
    }
    std::istringstream words(line);
    std::string name;
    std::string word;
    words >> name;
    std::vector<int> inputs;
    std::vector<int> outputs;
    while (words >> word && word != ">") inputs.push_back(operand(word, true));
    int version = 1;
    std::string options;
    while (words >> word) {
      if (word[0] == '@') {
        version = std::stoi(word.substr(1));
      } else if (options.empty() && word.find('[') != std::string::npos) {
        outputs.push_back(operand(word, false));
        if (word.back() == '%') builder_.output(outputs.back());
      } else {
        options += word + " ";
      }
    }
    add_operator(name, inputs, outputs, options, version);
  }

  ModelPtr build() const { return builder_.build(); }

 private:
  void add_operator(const std::string& name, const std::vector<int>& inputs,
                    const std::vector<int>& outputs, const std::string& options, int version) {
    for (int code = 0; code < kBuiltinOpCount; ++code) {
      if (builtin_name(static_cast<Op>(code)) != name) continue;
      builder_.op(static_cast<Op>(code), inputs, outputs, options, version);
      return;
    }
    std::vector<std::int32_t> words;
    for (const auto word : words_of(options)) words.push_back(std::stoi(std::string(word)));
    builder_.custom_op(name, inputs, outputs, std::as_bytes(std::span(words)), version);
  }

  int operand(const std::string& word, bool is_input) {
    if (word == "-") return kNone;
    const std::size_t open = word.find('[');
    if (open == std::string::npos) return named_.at(word);
    const std::size_t close = word.find(']');
    const std::string name =
        word.substr(0, word.find(':') == std::string::npos ? 0 : word.find(':'));
    static const std::map<char, Type> types = {
        {'f', Type::Float32},  {'h', Type::Float16}, {'i', Type::Int32}, {'l', Type::Int64},
        {'s', Type::Int16},    {'q', Type::Int8},    {'u', Type::UInt8}, {'b', Type::Bool},
        {'r', Type::Resource}, {'n', Type::Int4}};
    const Type type = types.at(word[open - 1]);
    const std::string dimensions = word.substr(open + 1, close - open - 1);
    Shape shape;
    for (const auto size : words_of(dimensions, ',')) shape.push_back(std::stoi(std::string(size)));
    const auto has = [&](char mark) { return word.find(mark) != std::string::npos; };

    std::string extra = has('~') ? "is_variable: true," : "";
    if (has('*')) {
      extra += "quantization: {scale: [0.5, 0.25], zero_point: [0, 0]},";
    } else if (is_integer(type) && type_bits(type) <= 8 && !has('^')) {
      extra += "quantization: {scale: [0.5], zero_point: [0]},";
    }
    if (has('?')) {
      Shape signature = shape;
      signature[0] = -1;
      extra += fmt::format("shape_signature: [{}],", fmt::join(signature, ","));
    }
    if (has('#')) {
      const std::size_t bytes = *byte_size(type, shape);
      const std::string listed = has('=') ? word.substr(word.find('=') + 1) : "1";
      const auto values = words_of(listed, ',');
      std::vector<std::int32_t> fill(bytes / 4 + 1);
      for (std::size_t i = 0; i < fill.size(); ++i) {
        fill[i] = std::stoi(std::string(values[i % values.size()]));
      }
      return named_[name] = builder_.constant_bytes(
                 name, type, shape, std::as_bytes(std::span(fill)).first(bytes), extra);
    }
    return named_[name] = is_input && !has('~') ? builder_.input(name, type, shape, extra)
                                                : builder_.tensor(name, type, shape, extra);
  }

  ModelBuilder builder_;
  std::map<std::string, int> named_;
};

}  // namespace

ModelPtr sketch(const std::vector<std::string>& lines) {
  Sketcher sketcher;
  for (const std::string& line : lines) sketcher.add(line);
  return sketcher.build();
}

}  // namespace litelens::test
