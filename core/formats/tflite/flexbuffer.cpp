#include "core/formats/tflite/flexbuffer.h"

#include <flatbuffers/flexbuffers.h>

#include "core/base/limits.h"

namespace litelens {
namespace {

// Checks every read as it decodes. The library's reader wants a verified buffer, but its verifier
// asserts on the raw structs and vendor blobs that share this field, and insists on alignment that
// old converters did not keep.
class FlexDecoder {
 public:
  struct Malformed {};

  FlexDecoder(Bytes bytes, CopyBudget& budget)
      : bytes_(bytes), budget_(budget), values_left_(16 * bytes.size()) {}

  Value root() {
    const std::size_t size = bytes_.size();
    const std::size_t width = unsigned_at(size - 1, 1);
    return packed_value(size - 2 - width, width, unsigned_at(size - 2, 1), 0);
  }

 private:
  static constexpr std::size_t kLongestText = 4096;

  Bytes part(std::size_t at, std::size_t size) const {
    const auto inside = slice(bytes_, at, size);
    if (!inside) throw Malformed();
    return *inside;
  }

  std::uint64_t unsigned_at(std::size_t at, std::size_t width) const {
    if (width > 8 || !std::has_single_bit(width)) throw Malformed();
    std::uint64_t value = 0;
    std::memcpy(&value, part(at, width).data(), width);
    return value;
  }

  std::size_t target_of(std::size_t at, std::size_t width) const {
    const std::uint64_t back = unsigned_at(at, width);
    if (back > at) throw Malformed();
    return at - back;
  }

  Value scalar(flexbuffers::Type type, std::size_t at, std::size_t width) const {
    const std::uint64_t bits = unsigned_at(at, width);
    if (type == flexbuffers::FBT_BOOL) return {bits != 0};
    if (type == flexbuffers::FBT_FLOAT) {
      if (width < 4) throw Malformed();
      return {width == 4 ? load<float>(bytes_, at) : load<double>(bytes_, at)};
    }
    const std::size_t unused = type == flexbuffers::FBT_INT ? 64 - 8 * width : 0;
    return {static_cast<std::int64_t>(bits << unused) >> unused};
  }

  std::string key(std::size_t at) const {
    const std::string_view text = as_text(bytes_).substr(at, kLongestText);
    const std::size_t end = text.find('\0');
    if (end == std::string_view::npos) throw Malformed();
    budget_.spend(end);
    return std::string(text.substr(0, end));
  }

  Value text_or_blob(Bytes content) const {
    const auto is_control = [](unsigned char c) { return c < 0x20 && c != '\n' && c != '\t'; };
    if (content.size() > kLongestText || std::ranges::any_of(as_text(content), is_control)) {
      return {content};
    }
    budget_.spend(content.size());
    return {std::string(as_text(content))};
  }

  Value packed_value(std::size_t at, std::size_t width, std::uint64_t packed_type, int depth) {
    return value(at, width, static_cast<flexbuffers::Type>(packed_type >> 2),
                 std::size_t{1} << (packed_type & 3), depth);
  }

  // `width` is that of the slot at `at`; `inner` that of whatever it points to.
  Value value(std::size_t at, std::size_t width, flexbuffers::Type type, std::size_t inner,
              int depth) {
    namespace flex = flexbuffers;
    // Shared children could otherwise make a few bytes decode without end.
    if (depth > limits::kFlexBufferDepth || values_left_-- == 0) throw Malformed();
    budget_.spend(sizeof(Field));
    if (type == flex::FBT_NULL) return {};
    if (flex::IsInline(type)) return scalar(type, at, width);
    const std::size_t start = target_of(at, width);
    const auto length = [&] { return unsigned_at(start - inner, inner); };
    switch (type) {
      case flex::FBT_KEY:
        return {key(start)};
      case flex::FBT_STRING:
        return text_or_blob(part(start, length()));
      case flex::FBT_BLOB:
        return {part(start, length())};
      case flex::FBT_INDIRECT_INT:
        return scalar(flex::FBT_INT, start, inner);
      case flex::FBT_INDIRECT_UINT:
        return scalar(flex::FBT_UINT, start, inner);
      case flex::FBT_INDIRECT_FLOAT:
        return scalar(flex::FBT_FLOAT, start, inner);
      case flex::FBT_VECTOR:
        return {items(start, inner, length(), std::nullopt, depth)};
      case flex::FBT_MAP:
        return map(start, inner, length(), depth);
      default:
        break;
    }
    if (flex::IsFixedTypedVector(type)) {
      std::uint8_t count = 0;
      const flex::Type element = flex::ToFixedTypedVectorElementType(type, &count);
      return {items(start, inner, count, element, depth)};
    }
    if (!flex::IsTypedVector(type)) throw Malformed();
    const flex::Type element = flex::ToTypedVectorElementType(type);
    // A typed vector does not say how wide its strings' lengths are, so they end at their NUL.
    return {items(start, inner, length(), element == flex::FBT_STRING ? flex::FBT_KEY : element,
                  depth)};
  }

  Value::List items(std::size_t start, std::size_t width, std::size_t count,
                    std::optional<flexbuffers::Type> type, int depth) {
    if (count > bytes_.size()) throw Malformed();
    Value::List list;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t at = start + i * width;
      list.push_back(
          type ? value(at, width, *type, 1, depth + 1)
               : packed_value(at, width, unsigned_at(start + count * width + i, 1), depth + 1));
    }
    return list;
  }

  Value map(std::size_t start, std::size_t width, std::size_t count, int depth) {
    Value::List keys =
        items(target_of(start - 3 * width, width), unsigned_at(start - 2 * width, width), count,
              flexbuffers::FBT_KEY, depth);
    Value::List values = items(start, width, count, std::nullopt, depth);
    Value::Map fields;
    for (std::size_t i = 0; i < count; ++i) {
      fields.push_back({std::string(keys[i].text()), std::move(values[i])});
    }
    return {std::move(fields)};
  }

  Bytes bytes_;
  CopyBudget& budget_;
  std::size_t values_left_;
};

}  // namespace

std::optional<Value> decode_flexbuffer(Bytes bytes, CopyBudget& budget) {
  try {
    return FlexDecoder(bytes, budget).root();
  } catch (const FlexDecoder::Malformed&) {
    return std::nullopt;
  }
}

}  // namespace litelens
