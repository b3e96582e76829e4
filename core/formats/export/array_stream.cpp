#include "core/formats/export/array_stream.h"

#include <algorithm>
#include <array>

#include "core/base/limits.h"
#include "core/base/text.h"

namespace litelens {
namespace {

constexpr std::size_t kExportPieceBytes = 1 << 20;
constexpr std::size_t kNpyAlignment = 64;

bool numpy_lacks(Type type) {
  return type == Type::BFloat16 || type == Type::Float8E4M3FN || type == Type::Float8E5M2;
}

Type widened_to_bytes(Type type) {
  if (type == Type::Int4 || type == Type::Int2) return Type::Int8;
  return type == Type::UInt4 ? Type::UInt8 : type;
}

char numpy_kind(Type type) {
  if (type == Type::String) return 'S';
  if (type == Type::Bool) return 'b';
  if (is_complex(type)) return 'c';
  if (is_float(type)) return 'f';
  return integer_range(type).min < 0 ? 'i' : 'u';
}

// A few bytes of a file can stand for terabytes.
void require_few_repeats(const TensorValues& values, std::size_t item_bytes) {
  const auto repeats = static_cast<std::uint64_t>(values.size() - values.size_before_repeats());
  if (repeats <= limits::kRepeatedBytes / item_bytes) return;
  fail(
      "a {} constant repeats its last value {}, past the limit of {} for an export. "
      "\"litelens-cli values --count N\" prints its first values.",
      shape_text(values.shape()), counted(repeats, "time"), human_bytes(limits::kRepeatedBytes));
}

}  // namespace

void ExportMeter::advance(const TensorValues& values, std::int64_t start, std::int64_t count) {
  model.release(values.backing(start, count));
  progress.step(done += count, total);
}

ArrayStream::ArrayStream(TensorValues values, Reading reading)
    : values_(std::move(values)), reading_(reading), type_(values_.type()) {
  if (type_ == Type::String) {
    for (std::int64_t i = 0; i < values_.size_before_repeats(); ++i) {
      item_bytes_ = std::max(item_bytes_, values_.string_at(i).size());
    }
    require_few_repeats(values_, item_bytes_);
    require(total_bytes() <= limits::kUnpackedBytes,
            "padded to their longest, its strings would take {}. Export them as .csv.",
            human_bytes(total_bytes()));
    return;
  }
  require(type_bits(type_) > 0, "values of type {} have no stored form.", type_name(type_));
  converts_ = numpy_lacks(type_) || (reading == Reading::Real && values_.is_quantized());
  type_ = converts_ ? Type::Float32 : widened_to_bytes(type_);
  item_bytes_ = type_bits(type_) / 8;
  require_few_repeats(values_, item_bytes_);
}

std::int64_t ArrayStream::piece_values() const {
  return static_cast<std::int64_t>(std::max<std::size_t>(1, kExportPieceBytes / item_bytes_));
}

Bytes ArrayStream::piece(std::int64_t start, std::int64_t count) {
  piece_.resize(count * item_bytes_);
  if (type_ == Type::String) {
    std::ranges::fill(piece_, std::byte{0});
    for (std::int64_t i = 0; i < count; ++i) {
      const std::string_view text = values_.string_at(start + i).substr(0, item_bytes_);
      std::ranges::copy(bytes_of(text), piece_.data() + i * item_bytes_);
    }
  } else if (converts_) {
    std::array<double, 2048> block;
    for (std::int64_t done = 0; done < count;) {
      const auto part =
          std::span(block).first(std::min<std::int64_t>(count - done, std::ssize(block)));
      values_.read(start + done, part, reading_);
      for (const double value : part) {
        const auto narrow = static_cast<float>(value);
        std::memcpy(piece_.data() + sizeof narrow * done++, &narrow, sizeof narrow);
      }
    }
  } else {
    values_.copy_stored(start, piece_);
  }
  return piece_;
}

std::string ArrayStream::npy_header(const Shape& shape) const {
  const bool has_byte_order = item_bytes_ > 1 && type_ != Type::String;
  std::string fields =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                  has_byte_order ? '<' : '|', numpy_kind(type_), item_bytes_,
                  fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  std::string header("\x93NUMPY\x01\x00", 8);
  const std::size_t unpadded = header.size() + 2 + fields.size() + 1;
  fields.append((kNpyAlignment - unpadded % kNpyAlignment) % kNpyAlignment, ' ') += '\n';
  header += static_cast<char>(fields.size() & 0xFF);
  header += static_cast<char>(fields.size() >> 8);
  return header + fields;
}

void ArrayStream::write_npy(const std::function<void(Bytes)>& write, ExportMeter& meter) {
  write(bytes_of(npy_header()));
  for (std::int64_t start = 0; start < values_.size(); start += piece_values()) {
    const std::int64_t count = std::min(piece_values(), values_.size() - start);
    write(piece(start, count));
    meter.advance(values_, start, count);
  }
}

}  // namespace litelens
