#pragma once

#include <tflite_generated.h>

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
Tensor read_tensor(ReadContext& context, const tflite::Tensor& stored);
void read_sparsity(ReadContext& context, const tflite::SparsityParameters& stored, Tensor& tensor);
void read_quantization(ReadContext& context, const tflite::QuantizationParameters& stored,
                       Tensor& tensor);

// Once all tensors are read: checks those that keep their scales in other tensors.
void check_scale_tensors(Subgraph& graph);

Operator read_operator(ReadContext& context, const tflite::Operator& stored, int tensor_count);

}  // namespace litelens
