#include "core/dataset/decoders/npy.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"

namespace litelens {
namespace {

constexpr std::string_view kDamagedNpy = "the .npy header is damaged; save the array again";

Type npy_type(std::string_view code) {
  static constexpr std::pair<std::string_view, Type> kTypes[] = {
      {"f2", Type::Float16},   {"f4", Type::Float32},    {"f8", Type::Float64}, {"i1", Type::Int8},
      {"i2", Type::Int16},     {"i4", Type::Int32},      {"i8", Type::Int64},   {"u1", Type::UInt8},
      {"u2", Type::UInt16},    {"u4", Type::UInt32},     {"u8", Type::UInt64},  {"b1", Type::Bool},
      {"c8", Type::Complex64}, {"c16", Type::Complex128}};
  for (const auto& [name, type] : kTypes) {
    if (name == code) return type;
  }
  return Type::Unknown;
}

// The header is a Python dictionary. Returns the text from a key's value on.
std::string_view npy_field(std::string_view dictionary, std::string_view key) {
  std::size_t at = dictionary.find(key);
  if (at != std::string_view::npos) at = dictionary.find(':', at);
  if (at != std::string_view::npos) at = dictionary.find_first_not_of(' ', at + 1);
  require(at != std::string_view::npos, kDamagedNpy);
  return dictionary.substr(at);
}

Shape npy_shape(std::string_view text) {
  const std::size_t end = text.find(')');
  require(text.starts_with('(') && end != std::string_view::npos, kDamagedNpy);
  Shape shape;
  // Python 2 wrote long integers with an L.
  for (std::size_t at = 1; (at = text.find_first_not_of(", L", at)) < end;) {
    std::int64_t size = 0;
    const auto [next, error] = std::from_chars(text.data() + at, text.data() + end, size);
    require(error == std::errc() && size >= 0 && shape.size() < limits::kTensorRank, kDamagedNpy);
    shape.push_back(size);
    at = next - text.data();
  }
  return shape;
}

}  // namespace

NpyHeader parse_npy_header(Bytes start, std::uint64_t file_bytes) {
  require(start.size() >= 12 && as_text(start).starts_with("\x93NUMPY"),
          "this is not a NumPy array. If it holds raw values, give it the extension .bin");
  const int version = load<std::uint8_t>(start, 6);
  require(version >= 1 && version <= 3, ".npy version {} is newer than this release", version);
  const std::size_t begin = version == 1 ? 10 : 12;
  const std::size_t length =
      version == 1 ? load<std::uint16_t>(start, 8) : load<std::uint32_t>(start, 8);
  const auto text = slice(start, begin, length);
  require(text.has_value(), kDamagedNpy);
  const std::string_view dictionary = as_text(*text);

  NpyHeader header{.shape = npy_shape(npy_field(dictionary, "shape")),
                   .fortran_order = npy_field(dictionary, "fortran_order").starts_with("True"),
                   .data_offset = begin + length};
  const std::string_view quoted = npy_field(dictionary, "descr");
  if (quoted[0] != '\'' && quoted[0] != '"') {
    header.descriptor = "records";
    return header;
  }
  std::string_view code = quoted.substr(1, quoted.find(quoted[0], 1) - 1);
  header.descriptor = printable(code.substr(0, 16));
  header.big_endian = code.starts_with('>');
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  header.type = npy_type(code);
  if (header.type == Type::Unknown) return header;

  const auto bytes = byte_size(header.type, header.shape);
  require(bytes.has_value(), kDamagedNpy);
  header.data_bytes = *bytes;
  require(header.data_offset + *bytes <= file_bytes,
          "the array is cut short: {} {} takes {}, and the file has {}", shape_text(header.shape),
          type_name(header.type), counted(header.data_offset + *bytes, "byte"),
          with_commas(file_bytes));
  return header;
}

void normalize_npy_values(const NpyHeader& header, std::vector<std::byte>& values) {
  if (header.type == Type::Bool) {
    for (std::byte& flag : values) flag = std::byte{flag != std::byte{0}};
  }
  if (!header.big_endian) return;
  const std::size_t word = type_bits(header.type) / (is_complex(header.type) ? 16 : 8);
  for (std::size_t at = 0; at + word <= values.size(); at += word) {
    std::reverse(values.data() + at, values.data() + at + word);
  }
}

std::vector<std::byte> npy_to_row_major(const NpyHeader& header, Bytes values) {
  const Shape& shape = header.shape;
  std::vector<std::byte> ordered(values.size());
  if (values.empty()) return ordered;
  const std::size_t each = type_bits(header.type) / 8;
  std::vector<std::size_t> strides(shape.size(), each);
  for (std::size_t axis = shape.size(); axis-- > 1;)
    strides[axis - 1] = strides[axis] * shape[axis];
  Shape index(shape.size());
  std::size_t target = 0;
  for (std::size_t source = 0; source < values.size(); source += each) {
    std::memcpy(ordered.data() + target, values.data() + source, each);
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      target += strides[axis];
      if (++index[axis] < shape[axis]) break;
      target -= strides[axis] * shape[axis];
      index[axis] = 0;
    }
  }
  return ordered;
}

}  // namespace litelens
