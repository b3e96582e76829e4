#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "core/dataset/dataset.h"

// Sample files, written byte by byte.
namespace litelens::test {

template <typename T>
std::string raw_of(const std::vector<T>& values) {
  return std::string(as_text(std::as_bytes(std::span(values))));
}

// `shape` as Python writes it: "(3, 2)".
inline std::string npy_of(const std::string& descriptor, const std::string& shape,
                          const std::string& data, bool fortran = false) {
  const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n",
                                         descriptor, fortran ? "True" : "False", shape);
  return "\x93NUMPY" + raw_of<std::uint16_t>({1, static_cast<std::uint16_t>(header.size())}) +
         header + data;
}

inline std::string wav_of(std::uint32_t rate, std::uint16_t channels, std::uint16_t bits,
                          const std::string& data, std::uint16_t encoding = 1) {
  const auto frame = static_cast<std::uint16_t>(channels * bits / 8);
  const auto size = static_cast<std::uint32_t>(data.size());
  return "RIFF" + raw_of<std::uint32_t>({size + 48}) + "WAVEfmt " + raw_of<std::uint32_t>({16}) +
         raw_of<std::uint16_t>({encoding, channels}) + raw_of<std::uint32_t>({rate, rate * frame}) +
         raw_of<std::uint16_t>({frame, bits}) + "LIST" + raw_of<std::uint32_t>({3}) + "odd " +
         "data" + raw_of<std::uint32_t>({size}) + data;
}

inline Dataset dataset_at(const InputSpec& input, const InputSource& source) {
  return Dataset({input}, {.sources = {source}});
}

// The description and the warnings, as the user gets them.
inline std::string told_of(const Dataset& dataset) {
  std::string text = dataset.description(0);
  for (const std::string& warning : dataset.warnings()) text += "\nwarning: " + warning;
  return text;
}

inline Sample sample_of(const Dataset& dataset, std::size_t index = 0) {
  Sample sample;
  dataset.read(index, 0, sample);
  return sample;
}

// The numbers as stored, not dequantized.
inline std::vector<double> stored_values(const Dataset& dataset, std::size_t index = 0) {
  return real_values(sample_of(dataset, index), {});
}

}  // namespace litelens::test
