#include <algorithm>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/dataset/decoders/npy.h"
#include "core/dataset/file_names.h"
#include "core/dataset/sources/array_values.h"
#include "core/dataset/sources/source.h"
#include "core/formats/zip/zip_directory.h"

namespace litelens {
namespace {

// A column-major stack has no contiguous samples, so it is held in memory. So are labels.
constexpr std::uint64_t kFortranStackLimit = std::uint64_t{64} << 20;
constexpr std::uint64_t kLabelArrayLimit = (std::uint64_t{1} << 30) / limits::kWorkDivisor;

struct NamedArray {
  std::string name;
  std::shared_ptr<ArrayBytes> bytes;
  NpyHeader header;

  NamedArray(const std::filesystem::path& path, std::string key, const ArrayBytes::Place& place)
      : name(std::move(key)),
        bytes(std::make_shared<ArrayBytes>(place)),
        header(parse_npy_header(bytes->peek(path, 0, kNpyHeaderLimit), place.bytes)) {}

  std::string text() const {
    return fmt::format("{} {}", shape_text(header.shape),
                       header.type == Type::Unknown ? header.descriptor : type_name(header.type));
  }

  std::vector<std::byte> all_in_row_major(const std::filesystem::path& path) const {
    auto values = bytes->peek(path, header.data_offset, header.data_bytes);
    return header.fortran_order ? npy_to_row_major(header, values) : values;
  }

  std::vector<double> numbers_in(std::vector<std::byte> stored) const {
    normalize_npy_values(header, stored);
    return real_values({.type = header.type, .bytes = std::move(stored)}, {});
  }

  std::optional<ArrayFit> fit(const SourceContext& context) const {
    if (header.type == Type::Unknown || header.data_bytes == 0) return std::nullopt;
    return fit_array(header.shape, context.input, context.source);
  }

  SpareArray as_spare() const {
    return {.array = name,
            .shape = header.shape,
            .whole_numbers = is_integer(header.type) || header.type == Type::Bool,
            .read = [array = *this](const std::filesystem::path& path) {
              require(array.header.type != Type::Unknown,
                      "labels of type {} are not read; save them as class numbers",
                      array.header.descriptor);
              require(array.header.data_bytes <= kLabelArrayLimit, "labels of over {} are not read",
                      human_bytes(kLabelArrayLimit));
              return LabelValues{array.numbers_in(array.all_in_row_major(path))};
            }};
  }
};

FileRun array_samples(const std::filesystem::path& path, const NamedArray& array,
                      const ArrayFit& fit, SourceContext& context) {
  const NpyHeader& header = array.header;
  const std::size_t value_bytes = sample_value_bytes(header.type);
  const ArrayConversion conversion(header.type, fit, context, [&] {
    return array.numbers_in(array.bytes->peek(
        path, header.data_offset,
        std::min<std::uint64_t>(header.data_bytes, kValuesThatShowPixels * value_bytes)));
  });
  const std::size_t each = checked_sample_values(fit.shape) * value_bytes;
  std::shared_ptr<const std::vector<std::byte>> held;
  if (header.fortran_order && fit.count > 1) {
    require(header.data_bytes <= kFortranStackLimit,
            "a stack this large cannot be read in Fortran order; save numpy.ascontiguousarray(x)");
    held = std::make_shared<std::vector<std::byte>>(array.all_in_row_major(path));
  }
  FileRun run = conversion.empty_run();
  run.array = array.name;
  run.read = [array, conversion, each, held, alone = fit.count == 1,
              &cache = context.dataset->cache](const std::filesystem::path& file, std::size_t index,
                                               Sample& out) {
    if (alone) {
      out.bytes = array.all_in_row_major(file);
    } else if (held) {
      out.bytes.assign(held->data() + index * each, held->data() + (index + 1) * each);
    } else {
      out.bytes.resize(each);
      array.bytes->read(file, array.header.data_offset + index * each, out.bytes, cache);
    }
    normalize_npy_values(array.header, out.bytes);
    conversion.apply(out);
  };
  return run;
}

const std::vector<ArchivedArray>& arrays_in_npz(const std::filesystem::path& path,
                                                DatasetContext& dataset) {
  if (dataset.archive == path) return dataset.archived_arrays;
  const SharedBytes file = SharedBytes::map(path);
  const auto archive = read_zip(file);
  require(archive.has_value(), "this is not an .npz archive, or it is cut short");
  std::vector<ArchivedArray> arrays;
  for (const PackedFile& entry : archive->files) {
    if (!entry.name.ends_with(".npy")) continue;
    const bool deflated = entry.packing == PackedFile::Packing::Deflate;
    require(deflated || entry.packing == PackedFile::Packing::Stored,
            "'{}' is packed in a way that NumPy does not write", printable(entry.name));
    const Bytes packed = entry.packed.view;
    arrays.push_back({entry.name.substr(0, entry.name.size() - 4),
                      {static_cast<std::uint64_t>(packed.data() - file.view.data()), packed.size(),
                       deflated ? entry.size : packed.size(), deflated, entry.crc}});
    arrays.back().named_after_an_input = dataset.input_names.contains(arrays.back().name);
  }
  require(!arrays.empty(), "the archive holds no arrays");
  dataset.archive = path;
  return dataset.archived_arrays = std::move(arrays);
}

bool is_number_after(std::string_view prefix, std::string_view name) {
  const std::string_view number =
      name.substr(0, name.find('_', prefix.size())).substr(std::min(prefix.size(), name.size()));
  return name.starts_with(prefix) && !number.empty() &&
         number.find_first_not_of("0123456789") == std::string_view::npos;
}

// A run's outputs and activations.
bool is_result_key(const ArchivedArray& array) {
  return is_number_after("output_", array.name) || is_number_after("tensor_", array.name);
}

// Exported weights, such as "12_conv_kernel".
bool is_weight_key(const ArchivedArray& array) { return is_number_after("", array.name); }

}  // namespace

SpareArray open_spare_npy(const std::filesystem::path& path, std::uint64_t bytes) {
  return NamedArray(path, "", {.packed_bytes = bytes, .bytes = bytes}).as_spare();
}

OpenedFile open_npy(const std::filesystem::path& path, std::uint64_t bytes,
                    SourceContext& context) {
  const NamedArray array(path, "", {.packed_bytes = bytes, .bytes = bytes});
  if (const auto fit = array.fit(context)) return {{array_samples(path, array, *fit, context)}};
  return {.spare = {array.as_spare()},
          .misfit = misfit_text(context.input, "this array is " + array.text())};
}

// Takes the array that is named after the input, or else all that fit and are named neither after
// another input nor as labels.
OpenedFile open_npz(const std::filesystem::path& path, SourceContext& context) {
  const InputSpec& input = context.input;
  const auto& arrays = arrays_in_npz(path, *context.dataset);
  const auto is_named = [&](const ArchivedArray& array) {
    return array.name == input.name || array.name == input.signature_name;
  };
  const bool named = std::ranges::any_of(arrays, is_named);
  const bool may_be_export = !named && !context.single_file;
  if (may_be_export && arrays[0].name == "output_0" && std::ranges::all_of(arrays, is_result_key))
    return {.is_aside = true};
  const bool only_labels = std::ranges::all_of(
      arrays, [](const ArchivedArray& array) { return is_label_name(array.name); });

  // Among several inputs, "y" may well be one.
  const bool labels_are_samples =
      context.dataset->inputs > 1 || (only_labels && context.single_file);

  OpenedFile opened;
  std::vector<std::pair<NamedArray, ArrayFit>> fitting;
  std::vector<std::string> misfits;
  std::optional<std::string> of_another;
  for (const ArchivedArray& archived : arrays) {
    const std::string& name = archived.name;
    if (archived.named_after_an_input && !is_named(archived)) {
      if (!named) of_another = name;
      continue;
    }
    const NamedArray array(path, name, archived.place);
    const bool wanted = named ? is_named(archived) : labels_are_samples || !is_label_name(name);
    if (const auto fit = wanted ? array.fit(context) : std::nullopt) {
      fitting.emplace_back(array, *fit);
      continue;
    }
    opened.spare.push_back(array.as_spare());
    if (misfits.size() < 8 && (!named || wanted))
      misfits.push_back(fmt::format("'{}' ({})", printable(name), array.text()));
  }
  if (may_be_export && !opened.spare.empty() && std::ranges::all_of(arrays, is_weight_key))
    return {.is_aside = true};
  if (fitting.empty() && of_another) {
    fail("there is no array for {}: '{}' is named after another input. Add one named '{}'",
         input_label(input), printable(*of_another), printable(input.name));
  }
  require(fitting.size() <= 1 || context.dataset->inputs == 1,
          "{} arrays fit {}; name each array after its input", fitting.size(), input_label(input));
  for (const auto& [array, fit] : fitting) {
    opened.runs.push_back(array_samples(path, array, fit, context));
    context.arrays.insert(array.name);
  }
  if (fitting.empty()) {
    opened.misfit = misfit_text(input, fmt::format("it holds {}", fmt::join(misfits, ", ")));
  } else if (!misfits.empty()) {
    context.notes.insert(context.single_file
                             ? fmt::format("leaving out {}", fmt::join(misfits, ", "))
                             : "leaving out arrays of other shapes");
  }
  return opened;
}

}  // namespace litelens
