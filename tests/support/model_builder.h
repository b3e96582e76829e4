#pragma once

#include <string>
#include <vector>

#include "core/model/model.h"

namespace litelens::test {

// A .tflite file from FlatBuffers JSON in the terms of schema/tflite.fbs.
std::string tflite_from_json(const std::string& json);

// The same for another schema, such as "metadata".
std::string flatbuffer_from_json(const std::string& schema, const std::string& json);

ModelPtr model_from_bytes(std::string bytes);

// Writes real .tflite bytes. Each `extra` is JSON for further fields of that table, such as
// "quantization: {scale: [0.5], zero_point: [0]}".
class ModelBuilder {
 public:
  ModelBuilder() { begin_subgraph("main"); }

  // Later calls add to the new subgraph. Returns its index.
  int begin_subgraph(const std::string& name);

  int tensor(const std::string& name, Type type, const Shape& shape, const std::string& extra = "");
  int input(const std::string& name, Type type, const Shape& shape, const std::string& extra = "");
  int constant_bytes(const std::string& name, Type type, const Shape& shape, Bytes data,
                     const std::string& extra = "");

  template <typename T>
  int constant(const std::string& name, Type type, const Shape& shape, const std::vector<T>& values,
               const std::string& extra = "") {
    return constant_bytes(name, type, shape, std::as_bytes(std::span(values)), extra);
  }

  // `options` is a table's name and its JSON: "AddOptions {fused_activation_function: RELU}".
  int op(Op code, const std::vector<int>& inputs, const std::vector<int>& outputs,
         const std::string& options = "", int version = 1, const std::string& extra = "");
  int custom_op(const std::string& name, const std::vector<int>& inputs,
                const std::vector<int>& outputs, Bytes options = {}, int version = 1);

  void output(int tensor) { graphs_.back().outputs.push_back(tensor); }
  void metadata(const std::string& name, Bytes data);

  // JSON for further fields of the Model table, such as signature_defs.
  void model_fields(const std::string& extra) { extra_ = extra; }

  std::string bytes() const;
  ModelPtr build() const { return model_from_bytes(bytes()); }

 private:
  struct Graph {
    std::string name;
    std::vector<std::string> tensors;
    std::vector<std::string> operators;
    std::vector<int> inputs;
    std::vector<int> outputs;
  };

  std::size_t add_buffer(Bytes data);
  int add_operator(const std::string& code, const std::vector<int>& inputs,
                   const std::vector<int>& outputs, const std::string& fields);

  std::vector<Graph> graphs_;
  std::vector<std::string> codes_;
  std::vector<std::string> buffers_{"{}"};
  std::vector<std::string> metadata_;
  std::string extra_;
};

}  // namespace litelens::test
