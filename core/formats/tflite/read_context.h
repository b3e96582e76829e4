#pragma once

#include <tflite_generated.h>

#include <deque>
#include <map>
#include <optional>

#include "core/formats/tflite/reader.h"
#include "core/formats/tflite/reflection.h"

// What the parts of the reader share. Internal to this folder.
namespace litelens {

struct ReadContext {
  const tflite::Model& file;
  Model& model;
  CopyBudget budget;
  std::map<std::uint32_t, std::string> buffer_faults;

  struct External {
    std::string file;
    Bytes data;
    std::string fault;
  };
  std::map<std::uint32_t, External> externals;

  struct ValueTable {
    std::uint32_t buffer = 0;
    int index_bits = 0;
  };
  // Of compressed tensors, by subgraph and tensor.
  std::map<std::pair<std::size_t, std::int64_t>, ValueTable> value_tables;
  std::shared_ptr<std::deque<std::string>> unpacked;  // Their values, which the model keeps.

  // Options that hold only numbers, by their table's type and those numbers.
  std::map<std::vector<std::int64_t>, Shared<Value>> plain_options;

  std::string copy(const flatbuffers::String* text) {
    if (text == nullptr) return {};
    budget.spend(text->size());
    return text->str();
  }

  template <typename Out, typename In>
  std::vector<Out> copy(const flatbuffers::Vector<In>* values) {
    if (values == nullptr) return {};
    budget.spend(values->size() * sizeof(Out));
    return std::vector<Out>(values->begin(), values->end());
  }
};

// Null if the bytes do not verify.
const tflite::Model* verify_tflite(Bytes bytes);

const void* empty_vector();

// Lets a range-for run over a vector of tables that may be absent.
template <typename T>
const flatbuffers::Vector<T>& or_empty(const flatbuffers::Vector<T>* values) {
  return values != nullptr ? *values : *static_cast<const flatbuffers::Vector<T>*>(empty_vector());
}

inline Bytes blob_of(const flatbuffers::Vector<std::uint8_t>* data) {
  return data == nullptr ? Bytes() : std::as_bytes(std::span(data->data(), data->size()));
}

void read_buffers(ReadContext& context, const ExternalFileFinder& find_external);
void read_compression(ReadContext& context);

// `index` is its place in the subgraph that is being read.
Tensor read_tensor(ReadContext& context, const tflite::Tensor& stored, std::int64_t index);

// Points the tensor at its plain values. Returns what is wrong, if anything.
std::string unpack_compressed(ReadContext& context, const ReadContext::ValueTable& table,
                              Tensor& tensor);

void read_sparsity(ReadContext& context, const tflite::SparsityParameters& stored, Tensor& tensor);
void read_quantization(ReadContext& context, const tflite::QuantizationParameters& stored,
                       Tensor& tensor);

// Once all tensors are read: checks those that keep their scales in other tensors.
void check_scale_tensors(Subgraph& graph);

Operator read_operator(ReadContext& context, const tflite::Operator& stored, int tensor_count);

}  // namespace litelens
