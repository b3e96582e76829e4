#include <algorithm>
#include <cmath>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/base/text_file.h"
#include "core/dataset/sources/file_reader.h"
#include "core/dataset/sources/source.h"

namespace litelens {
namespace {

// The input's shape with one unknown dimension worked out from the number of values. Beside
// another unknown dimension, an unknown batch is 1.
std::optional<Shape> shape_holding(const InputSpec& input, std::uint64_t bytes, std::size_t each) {
  if (bytes % each != 0) return std::nullopt;
  const auto values = static_cast<std::int64_t>(bytes / each);
  if (Shape usual = placeholder_shape(input); element_count(usual) == values) return usual;
  Shape shape = input.shape;
  if (std::ranges::count(shape, -1) == 2 && shape[0] == -1) shape[0] = 1;
  if (std::ranges::count(shape, -1) != 1) return std::nullopt;
  std::int64_t& unknown = *std::ranges::find(shape, -1);
  unknown = 1;
  const std::int64_t others = element_count(shape).value_or(0);
  if (others == 0 || values == 0 || values % others != 0) return std::nullopt;
  unknown = values / others;
  return shape;
}

std::string what_the_size_fits(const InputSpec& input, std::uint64_t bytes) {
  const Shape shape = placeholder_shape(input);
  const auto values = static_cast<std::uint64_t>(element_count(shape).value_or(0));
  if (bytes == 0 || values == 0) return "";
  if (bytes == values) return ", which fits uint8";
  if (bytes == 2 * values) return ", which fits float16 or int16";
  if (bytes == 4 * values) return ", which fits float32 or int32";
  if (bytes == 8 * values) return ", which fits float64 or int64";
  const std::uint64_t expected = values * sample_value_bytes(input.type);
  if (!shape.empty() && shape.back() > 0 && shape.back() <= 4) {
    const std::uint64_t per_channel = expected / shape.back();
    if (bytes % per_channel == 0 && bytes / per_channel <= 4 && shape.size() >= 3) {
      return ", which fits " + counted(bytes / per_channel, "channel");
    }
  }
  if (bytes % expected == 0) return fmt::format(", which fits {} samples", bytes / expected);
  return "";
}

void require_no_known_format(Bytes start) {
  const FileFormat* format = format_by_signature(start);
  if (format == nullptr) return;
  fail("this is {}, not raw values. {}", format->phrase,
       sample_kind_of(*format) ? fmt::format("Give it the extension {}", format->usual_extension())
                               : std::string(conversion_advice(*format)));
}

std::string advice_on_size(const std::filesystem::path& path, std::uint64_t bytes,
                           const InputSpec& input) {
  const auto start = read_file_start(path, std::min<std::uint64_t>(bytes, 64));
  require_no_known_format(start);
  if (as_text(start).starts_with("version https://git-lfs")) {
    return "It is a Git LFS pointer; run `git lfs pull`";
  }
  if (starts_as_text(start) && as_text(start).find_first_of(",;\t") != std::string_view::npos &&
      valid_utf8_bytes(as_text(start)) == start.size()) {
    return "It starts like a table; if it is one, give it the extension .csv";
  }
  if (std::ranges::count(input.shape, -1) > 1) {
    return "Only one dimension can be worked out from a size: set the input shape, or use .npy "
           "files";
  }
  return fmt::format("Save each sample as raw little-endian {}{}, or as .npy",
                     type_name(input.type), input.is_quantized() ? " or float32" : "");
}

// With an unknown batch, many a wrong size divides evenly.
std::string raw_batch_warning(const std::filesystem::path& path, std::uint64_t bytes,
                              const InputSpec& input, const Shape& shape) {
  const std::int64_t batch = shape[0];
  Shape one = shape;
  one[0] = 1;
  std::vector<std::string> others;
  const auto values = static_cast<std::uint64_t>(element_count(one).value_or(0));
  if (bytes == 2 * values) others.emplace_back("float16 or int16");
  if (bytes == 4 * values) others.emplace_back("float32 or int32");
  if (bytes == 8 * values) others.emplace_back("float64 or int64");
  if (const auto axes = image_axes(one, ChannelLayout::FromShape)) {
    if (axes->channels * batch <= 4) others.push_back(counted(axes->channels * batch, "channel"));
    if (const auto side = std::llround(std::sqrt(batch)); side * side == batch) {
      others.push_back(
          fmt::format("{}×{} pixels", one[axes->height] * side, one[axes->height + 1] * side));
    }
  }
  if (others.empty()) others.emplace_back("another shape");
  return fmt::format(
      "{} has {} and is read as a batch of {} for {}, but that size also fits one sample of {}. If "
      "it is a "
      "batch, say so with --input-shape {}",
      printable(path.filename().string()), counted(bytes, "byte"), batch, input_label(input),
      fmt::join(others, ", or of "), fmt::join(shape, ","));
}

void read_raw_sample(const std::filesystem::path& path, Type type, const Shape& shape,
                     const InputSpec& input, Sample& out) {
  out.type = type;
  out.shape = shape;
  out.bytes.resize(checked_sample_values(shape) * sample_value_bytes(type));
  read_file_part(path, 0, out.bytes);
  require_no_known_format(out.bytes);
  if (type == Type::Bool) {
    for (std::byte& flag : out.bytes) flag = std::byte{flag != std::byte{0}};
  }
  if (type != input.type) store_real_values(real_values(out, {}), shape, input, out);
}

std::vector<std::string> strings_in(std::string_view text, bool one_a_line) {
  std::vector<std::string> strings;
  while (one_a_line && !text.empty()) strings.emplace_back(take_line(text));
  if (text.ends_with('\n')) text.remove_suffix(text.ends_with("\r\n") ? 2 : 1);
  if (strings.empty()) strings.emplace_back(text);
  return strings;
}

}  // namespace

bool is_size_of_one_sample(std::uint64_t bytes, const InputSpec& input) {
  const auto values =
      static_cast<std::uint64_t>(element_count(placeholder_shape(input)).value_or(0));
  return bytes > 0 && (bytes == values * sample_value_bytes(input.type) ||
                       (input.is_quantized() && bytes == values * sizeof(float)));
}

FileRun open_raw(const std::filesystem::path& path, std::uint64_t bytes, SourceContext& context) {
  const InputSpec& input = context.input;
  Type type = input.type;
  auto shape = shape_holding(input, bytes, sample_value_bytes(type));
  if (input.is_quantized() && sample_value_bytes(type) != sizeof(float)) {
    // With an unknown batch, one float32 sample is likelier than four of int8.
    const auto as_floats = shape_holding(input, bytes, sizeof(float));
    const bool one_batch = as_floats == placeholder_shape(input);
    if (as_floats && (!shape || one_batch)) {
      shape = as_floats;
      type = Type::Float32;
      context.notes.insert("float32 quantized for the input");
    }
  }
  if (!shape) {
    fail("{} expects {}; this file has {}{}. {}", input_label(input), sample_size_text(input),
         counted(bytes, "byte"), what_the_size_fits(input, bytes),
         advice_on_size(path, bytes, input));
  }
  checked_sample_values(*shape);
  if (*shape != input.shape) context.inferred_shapes.insert(*shape);
  const bool as_batch =
      shape->size() > 1 && shape->front() > 1 && shape->front() != placeholder_shape(input)[0];
  if (as_batch && context.batch_warning.empty()) {
    context.batch_warning = raw_batch_warning(path, bytes, input, *shape);
  }
  return {.read = [&input, type, shape = *shape](
                      const std::filesystem::path& file, std::size_t,
                      Sample& out) { read_raw_sample(file, type, shape, input, out); },
          .may_clip = type != input.type};
}

// A file is one string, or one a line where the input takes several.
FileRun open_text(SourceContext& context) {
  context.notes.insert("read as text");
  return {.read = [&input = context.input](const std::filesystem::path& path, std::size_t,
                                           Sample& out) {
    std::error_code error;
    const std::uint64_t bytes = std::filesystem::file_size(path, error);
    require(!error && bytes <= limits::kUnpackedBytes, "the file is too large for a string");
    const auto content = read_file_start(path, bytes);
    out = {.type = Type::String, .shape = placeholder_shape(input)};
    const std::size_t wanted = checked_sample_values(out.shape);
    if (wanted <= 1 && ascii_lower(path.extension().string()) != ".txt") {
      out.strings.emplace_back(as_text(content));  // Such as an encoded image.
    } else {
      out.strings = strings_in(DecodedText(content).view(), wanted > 1);
    }
    require(out.strings.size() == wanted, "{} expects {}, one a line; this file has {}",
            input_label(input), counted(wanted, "string"), out.strings.size());
  }};
}

}  // namespace litelens
