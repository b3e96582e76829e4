#pragma once

#include <cstdint>
#include <map>
#include <protozero/pbf_writer.hpp>
#include <string>
#include <utility>
#include <vector>

// Writes TensorFlow's messages field by field. Joined strings are one message.
namespace litelens::test::pb {

// TensorFlow's codes.
inline constexpr int kFloat = 1;
inline constexpr int kInt32 = 3;
inline constexpr int kString = 7;
inline constexpr int kQInt8 = 11;
inline constexpr int kQUInt8 = 12;

inline std::string bytes(std::uint32_t field, const std::string& payload) {
  std::string message;
  protozero::pbf_writer(message).add_bytes(field, payload);
  return message;
}

inline std::string number(std::uint32_t field, std::int64_t value) {
  std::string message;
  protozero::pbf_writer(message).add_int64(field, value);
  return message;
}

inline std::string real(std::uint32_t field, float value) {
  std::string message;
  protozero::pbf_writer(message).add_float(field, value);
  return message;
}

inline std::string packed(std::uint32_t field, const std::vector<std::int64_t>& values) {
  std::string message;
  protozero::pbf_writer(message).add_packed_int64(field, values.begin(), values.end());
  return message;
}

template <typename T>
std::string raw(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

inline std::string shape(const std::vector<std::int64_t>& sizes) {
  std::string message;
  for (const std::int64_t size : sizes) message += bytes(2, number(1, size));
  return message;
}

// AttrValues, by name.
using Attributes = std::map<std::string, std::string>;
inline std::string type(int code) { return number(6, code); }
inline std::string text(const std::string& value) { return bytes(2, value); }
inline std::string calls(const std::string& function) { return bytes(10, bytes(1, function)); }

// As a field of a GraphDef, unless another is given.
inline std::string node(const std::string& name, const std::string& op,
                        const std::vector<std::string>& inputs = {},
                        const Attributes& attributes = {}, std::uint32_t field = 1) {
  std::string message = bytes(1, name) + bytes(2, op);
  for (const std::string& input : inputs) message += bytes(3, input);
  for (const auto& [key, value] : attributes) message += bytes(5, bytes(1, key) + bytes(2, value));
  return bytes(field, message);
}

inline std::string function_node(const std::string& name, const std::string& op,
                                 const std::vector<std::string>& inputs = {},
                                 const Attributes& attributes = {}) {
  return node(name, op, inputs, attributes, 3);
}

inline std::string placeholder(const std::string& name, const std::vector<std::int64_t>& sizes) {
  return node(name, "Placeholder", {},
              {{"dtype", type(kFloat)}, {"shape", bytes(7, shape(sizes))}});
}

// `values` are fields of a TensorProto.
inline std::string constant(const std::string& name, int code,
                            const std::vector<std::int64_t>& sizes, const std::string& values,
                            const std::vector<std::string>& inputs = {}) {
  return node(name, "Const", inputs,
              {{"value", bytes(8, number(1, code) + bytes(2, shape(sizes)) + values)}});
}

inline std::string scalar(const std::string& name, float value) {
  return constant(name, kFloat, {}, real(5, value));
}

// Of one float argument, "x", and one result.
inline std::string function(const std::string& name, const std::string& nodes,
                            const std::string& result) {
  const std::string signature = bytes(1, name) + bytes(2, bytes(1, "x") + number(3, kFloat)) +
                                bytes(3, bytes(1, "out") + number(3, kFloat));
  return bytes(
      2, bytes(1, bytes(1, signature) + nodes + bytes(4, bytes(1, "out") + bytes(2, result))));
}

inline std::string mapped_constant(const std::string& name, std::int64_t size,
                                   const std::string& region) {
  return node(name, "ImmutableConst", {},
              {{"dtype", type(kFloat)},
               {"shape", bytes(7, shape({size}))},
               {"memory_region_name", text("memmapped_package://" + region)}});
}

// Regions by name; the graph's is ".".
inline std::string package(const std::vector<std::pair<std::string, std::string>>& regions,
                           bool with_lengths = true) {
  std::string file;
  std::string directory;
  for (const auto& [name, content] : regions) {
    if (name != ".") file.resize((file.size() + 63) / 64 * 64);
    directory += bytes(1, number(1, std::ssize(file)) + bytes(2, "memmapped_package://" + name) +
                              (with_lengths ? number(3, std::ssize(content)) : ""));
    file += content;
  }
  return file + directory + raw<std::uint64_t>({file.size()});
}

// y = relu(x · w), with w behind the Identity that freezing leaves.
inline std::string dense_graph() {
  return placeholder("x", {-1, 2}) +
         constant("w", kFloat, {2, 2}, bytes(4, raw<float>({1, 2, 3, 4}))) +
         node("w/read", "Identity", {"w"}, {{"T", type(kFloat)}}) +
         node("dense/MatMul", "MatMul", {"x", "w/read"}, {{"T", type(kFloat)}}) +
         node("dense/Relu", "Relu", {"dense/MatMul"}, {{"T", type(kFloat)}});
}

// A loop as TensorFlow 1 builds it, with its end written first. `step` reaches its body past its
// head, and `done` waits for it.
inline std::string loop_graph() {
  return placeholder("step", {2}) + placeholder("x", {2}) +
         node("loop/next", "NextIteration", {"loop/body/scaled"}) +
         node("loop/step", "Enter", {"step"}) + node("loop/enter", "Enter", {"x"}) +
         node("loop/merge", "Merge", {"loop/enter", "loop/next"}) +
         node("loop/cond", "LoopCond", {"loop/merge"}) +
         node("loop/switch", "Switch", {"loop/merge", "loop/cond"}) +
         node("loop/body/add", "Add", {"loop/switch:1", "loop/step"}) +
         constant("loop/body/two", kFloat, {}, real(5, 2), {"^loop/cond"}) +
         node("loop/body/scaled", "Mul", {"loop/body/add", "loop/body/two"}) +
         node("loop/exit", "Exit", {"loop/switch"}) + node("done", "NoOp", {"^loop/exit"}) +
         node("y", "Neg", {"loop/exit", "^done"});
}

}  // namespace litelens::test::pb
