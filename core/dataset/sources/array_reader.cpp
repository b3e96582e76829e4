#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/dataset/decoders/npy.h"
#include "core/dataset/sources/array_bytes.h"
#include "core/dataset/sources/array_fit.h"
#include "core/dataset/sources/file_reader.h"
#include "core/dataset/sources/source.h"
#include "core/formats/zip/zip_directory.h"

namespace litelens {
namespace {

// A column-major stack has no contiguous samples, so it is held in memory.
constexpr std::uint64_t kFortranStackLimit = std::uint64_t{64} << 20;

struct NamedArray {
  std::string name;
  std::shared_ptr<ArrayBytes> bytes;
  NpyHeader header;

  std::string text() const {
    return fmt::format("{} {}", shape_text(header.shape),
                       header.type == Type::Unknown ? header.descriptor : type_name(header.type));
  }

  std::vector<std::byte> all_in_row_major(const std::filesystem::path& path) const {
    std::vector<std::byte> values(header.data_bytes);
    bytes->read(path, header.data_offset, values);
    return npy_to_row_major(header, values);
  }
};

NamedArray open_named_array(const std::filesystem::path& path, std::string name,
                            const ArrayBytes::Place& place) {
  auto bytes = std::make_shared<ArrayBytes>(place);
  NpyHeader header = parse_npy_header(bytes->peek(path, kNpyHeaderLimit), bytes->size());
  return {std::move(name), std::move(bytes), std::move(header)};
}

std::optional<ArrayFit> fit_named_array(const NamedArray& array, const InputSpec& input,
                                        bool alone) {
  if (array.header.type == Type::Unknown || array.header.data_bytes == 0) return std::nullopt;
  return fit_array(array.header.shape, input, alone);
}

// Token ids that were rounded or clamped would still run, and give a believable profile.
void require_exact_integers(const std::vector<double>& values, const InputSpec& input) {
  if (input.is_quantized() || (!is_integer(input.type) && input.type != Type::Bool)) return;
  const IntegerRange range =
      input.type == Type::Bool ? IntegerRange{0, 1} : integer_range(input.type);
  for (const double value : values) {
    if (value != std::floor(value) || value < range.min || value > range.max) {
      fail("the array holds {}, but {} is {}", value, input_label(input), type_name(input.type));
    }
  }
}

// Null unless the array holds pixels that need scaling.
const PixelScaler* plan_array_conversion(Type type, SourceContext& context) {
  const InputSpec& input = context.input;
  if (type == input.type) return nullptr;
  const auto axes = image_axes(input.shape, context.source.image.layout);
  if (type == Type::UInt8 && axes) return &context.pixel_scaler(*axes);
  require(!is_complex(type) && (is_float(type) || !input.is_quantized()),
          "the array is {}, but {} is {}; save it as {}{}", type_name(type), input_label(input),
          type_name(input.type), type_name(input.type),
          input.is_quantized() ? ", or its real values as float32" : "");
  context.notes.insert(fmt::format("{} {} for the input", type_name(type),
                                   input.is_quantized() ? "quantized" : "converted"));
  return nullptr;
}

SampleRun array_samples(const std::filesystem::path& path, const NamedArray& array,
                        const ArrayFit& fit, SourceContext& context) {
  const NpyHeader& header = array.header;
  const std::size_t each = checked_sample_values(fit.shape) * sample_value_bytes(header.type);
  const PixelScaler* scaler = plan_array_conversion(header.type, context);
  const bool planar =
      scaler && image_axes(context.input.shape, context.source.image.layout)->planar;
  if (fit.shape != context.input.shape) context.inferred_shapes.insert(fit.shape);
  std::shared_ptr<const std::vector<std::byte>> held;
  if (header.fortran_order && fit.count > 1) {
    require(header.data_bytes <= kFortranStackLimit,
            "a stack this large cannot be read in Fortran order; save numpy.ascontiguousarray(x)");
    held = std::make_shared<std::vector<std::byte>>(array.all_in_row_major(path));
  }
  auto read = [=, &input = context.input, shape = fit.shape](const std::filesystem::path& file,
                                                             std::size_t index, Sample& out) {
    out.type = array.header.type;
    out.shape = shape;
    out.bytes.resize(each);
    if (held) {
      std::copy_n(held->data() + index * each, each, out.bytes.data());
    } else if (array.header.fortran_order) {
      out.bytes = array.all_in_row_major(file);
    } else {
      array.bytes->read(file, array.header.data_offset + index * each, out.bytes);
    }
    normalize_npy_values(array.header, out.bytes);
    if (scaler) {
      const auto pixels = std::move(out.bytes);
      scaler->store({reinterpret_cast<const std::uint8_t*>(pixels.data()), each}, planar, shape,
                    out);
    } else if (out.type != input.type) {
      const auto values = real_values(out, {});
      require_exact_integers(values, input);
      store_real_values(values, shape, input, out);
    }
  };
  return {fit.count, array.name, std::move(read),
          scaler ? scaler->may_clip() : header.type != context.input.type};
}

[[noreturn]] void fail_on_misfit(const InputSpec& input, std::string_view found) {
  fail("{} expects {} {}, or a stack of such samples along a first axis; {}", input_label(input),
       shape_text(input.shape), type_name(input.type), found);
}

std::vector<NamedArray> arrays_in_npz(const std::filesystem::path& path) {
  const SharedBytes file = SharedBytes::map(path);
  const auto archive = read_zip(file);
  require(archive.has_value(), "this is not an .npz archive, or it is cut short");
  std::vector<NamedArray> arrays;
  for (const PackedFile& entry : archive->files) {
    if (!entry.name.ends_with(".npy")) continue;
    const bool deflated = entry.packing == PackedFile::Packing::Deflate;
    require(deflated || entry.packing == PackedFile::Packing::Stored,
            "'{}' is packed in a way that NumPy does not write", printable(entry.name));
    const Bytes packed = entry.packed.view;
    arrays.push_back(open_named_array(
        path, entry.name.substr(0, entry.name.size() - 4),
        {static_cast<std::uint64_t>(packed.data() - file.view.data()), packed.size(),
         deflated ? entry.size : packed.size(), deflated, entry.crc}));
  }
  require(!arrays.empty(), "the archive holds no arrays");
  return arrays;
}

}  // namespace

SampleRuns open_npy(const std::filesystem::path& path, std::uint64_t bytes,
                    SourceContext& context) {
  const NamedArray array = open_named_array(path, "", {.packed_bytes = bytes, .bytes = bytes});
  const auto fit = fit_named_array(array, context.input, context.single_file);
  if (!fit) fail_on_misfit(context.input, "this array is " + array.text());
  return {array_samples(path, array, *fit, context)};
}

// Takes the array that is named after the input, or else all that fit and are not named after
// another: the rest are labels.
SampleRuns open_npz(const std::filesystem::path& path, SourceContext& context) {
  const InputSpec& input = context.input;
  auto arrays = arrays_in_npz(path);
  const auto is_named = [&](const NamedArray& array) {
    return array.name == input.name || array.name == input.signature_name;
  };
  if (const auto named = std::ranges::find_if(arrays, is_named); named != arrays.end()) {
    arrays = {NamedArray(*named)};
  }
  SampleRuns runs;
  std::vector<std::string> misfits;
  std::optional<std::string> of_another;
  for (const NamedArray& array : arrays) {
    if (!is_named(array) && std::ranges::count(context.other_inputs, array.name) > 0) {
      of_another = array.name;
    } else if (const auto fit = fit_named_array(array, input, context.single_file)) {
      runs.push_back(array_samples(path, array, *fit, context));
      context.arrays.insert(array.name);
    } else if (misfits.size() < 8) {
      misfits.push_back(fmt::format("'{}' ({})", printable(array.name), array.text()));
    }
  }
  if (runs.empty() && of_another) {
    fail("there is no array for {}: '{}' is named after another input. Add one named '{}'",
         input_label(input), printable(*of_another), printable(input.name));
  }
  if (runs.empty()) fail_on_misfit(input, fmt::format("it holds {}", fmt::join(misfits, ", ")));
  require(runs.size() == 1 || context.other_inputs.empty(),
          "{} arrays fit {}; name each array after its input", runs.size(), input_label(input));
  if (!misfits.empty()) {
    context.notes.insert(context.single_file
                             ? fmt::format("leaving out {}", fmt::join(misfits, ", "))
                             : "leaving out arrays of other shapes");
  }
  return runs;
}

}  // namespace litelens
