#pragma once

#include <cstdint>
#include <vector>

#include "core/base/bytes.h"
#include "core/model/shape.h"

namespace litelens {

// No header that NumPy writes for an array of numbers is longer.
inline constexpr std::size_t kNpyHeaderLimit = 4096;

struct NpyHeader {
  Type type = Type::Unknown;  // Unknown for text, objects, records and dates.
  std::string descriptor;     // "<f4"
  Shape shape;
  bool big_endian = false;
  bool fortran_order = false;
  std::uint64_t data_offset = 0;
  std::uint64_t data_bytes = 0;
};

// `start` is the beginning of a file of `file_bytes`. Fails if that cannot hold the values.
NpyHeader parse_npy_header(Bytes start, std::uint64_t file_bytes);

// Brings values into little-endian byte order, and bools to 0 or 1.
void normalize_npy_values(const NpyHeader& header, std::vector<std::byte>& values);

// The whole array, from column-major into row-major order.
std::vector<std::byte> npy_to_row_major(const NpyHeader& header, Bytes values);

}  // namespace litelens
