#include "core/predict/stacked_outputs.h"

#include <cerrno>

#include "core/base/text.h"
#include "core/dataset/sample.h"
#include "core/formats/export/array_stream.h"
#include "core/formats/zip/zip_writer.h"

namespace litelens {
namespace {

ArrayStream real_stream(const Array& array) {
  return {
      TensorValues(widened_type(array.type()), array.shape(), array.bytes(), &array.quantization()),
      Reading::Real};
}

}  // namespace

StackedOutputs::Stack::Stack(std::string name, const std::filesystem::path& beside)
    : name(std::move(name)),
      draft(std::filesystem::path(beside) += "." + this->name),
      values(draft.temporary_path(), std::ios::in | std::ios::out | std::ios::binary) {}

StackedOutputs::StackedOutputs(const std::filesystem::path& path,
                               const std::vector<std::string>& names)
    : path_(path), file_(path) {
  for (const std::string& name : names) stacks_.emplace_back(name, path);
}

void StackedOutputs::add(std::span<const Array> values, const std::string& sample_name) {
  for (std::size_t i = 0; i < stacks_.size(); ++i) {
    Stack& stack = stacks_[i];
    const Array& value = values[i];
    require(type_bits(value.type()) > 0, "{} is of type {}, which cannot be stacked; use JSON",
            stack.name, type_name(value.type()));
    if (samples_ == 0) stack.first = value;
    require(value.shape() == stack.first.shape(),
            "{} is {} for {}, but {} for the first sample, so they cannot be stacked. Give the "
            "samples one shape, or run them apart.",
            stack.name, shape_text(value.shape()), printable(sample_name),
            shape_text(stack.first.shape()));
    ArrayStream stream = real_stream(value);
    const std::string_view bytes = as_text(stream.piece(0, value.size()));
    if (!stack.values.write(bytes.data(), static_cast<std::streamsize>(bytes.size()))) {
      fail_to_write(path_, {errno, std::generic_category()});
    }
  }
  ++samples_;
}

void StackedOutputs::commit(const std::stop_token& stop) {
  ZipWriter zip(file_.temporary_path(), path_);
  std::string piece(std::size_t{1} << 20, '\0');
  for (; !stacks_.empty(); stacks_.pop_front()) {
    Stack& stack = stacks_.front();
    const ArrayStream stream = real_stream(stack.first);
    Shape shape = stack.first.shape();
    shape.insert(shape.begin(), samples_);
    const std::string header = stream.npy_header(shape);
    std::uint64_t left = stream.total_bytes() * samples_;
    zip.begin_entry(stack.name + ".npy", header.size() + left);
    zip.write(bytes_of(header));
    for (stack.values.flush().seekp(0); left > 0; left -= stack.values.gcount()) {
      Progress{stop}.check();
      const auto wanted = static_cast<std::streamsize>(std::min<std::uint64_t>(left, piece.size()));
      if (!stack.values.read(piece.data(), wanted)) {
        fail_to_write(path_, {errno, std::generic_category()});
      }
      zip.write(bytes_of(piece).first(wanted));
    }
  }
  zip.finish();
  file_.commit();
}

}  // namespace litelens
