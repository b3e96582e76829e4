#include "tests/core/kernel_oracle/cases.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/model/tensor_values.h"
#include "tests/support/files.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

std::filesystem::path pack_folder() { return source_path("tests/fixtures/kernels/packs"); }

class PackReader {
 public:
  explicit PackReader(const std::filesystem::path& path) {
    gzFile file = gzopen(path.string().c_str(), "rb");
    require(file != nullptr, "cannot open {}", path.string());
    std::array<char, 65536> block{};
    for (int size = 0; (size = gzread(file, block.data(), block.size())) > 0;) {
      content_.append(block.data(), size);
    }
    gzclose(file);
  }

  bool at_end() const { return position_ == content_.size(); }

  KernelCase next_case() {
    KernelCase result{.name = blob(), .model = blob()};
    result.tolerance = load<double>(take(sizeof(double)), 0);
    result.steps = word();
    result.runs.resize(word());
    for (RecordedRun& run : result.runs) run = {arrays(), arrays()};
    return result;
  }

  RecordedVerdict next_verdict() { return {blob(), blob(), blob(), blob()}; }

 private:
  Bytes take(std::size_t size) {
    const auto part = slice(bytes_of(content_), position_, size);
    require(part.has_value(), "the pack is cut short");
    position_ += size;
    return *part;
  }

  std::uint32_t word() { return load<std::uint32_t>(take(4), 0); }
  std::string blob() { return std::string(as_text(take(word()))); }

  std::vector<RecordedArray> arrays() {
    std::vector<RecordedArray> result(word());
    for (RecordedArray& array : result) {
      array.type = static_cast<Type>(word());
      array.shape.resize(word());
      for (std::int64_t& size : array.shape) size = word();
      if (array.type == Type::String) {
        array.strings.resize(element_count(array.shape).value());
        for (std::string& text : array.strings) text = blob();
      } else {
        array.bytes = blob();
      }
    }
    return result;
  }

  std::string content_;
  std::size_t position_ = 0;
};

void feed_one(Executor& executor, std::size_t position, const RecordedArray& recorded) {
  Array& input = executor.input(position);
  if (recorded.type == Type::String) {
    std::ranges::transform(recorded.strings, input.allocate<StringHandle>(recorded.shape).begin(),
                           [&](const std::string& text) { return executor.intern(text); });
  } else {
    std::ranges::copy(bytes_of(recorded.bytes), input.allocate_bytes(recorded.shape).begin());
  }
}

// A complex number is compared as its two parts.
TensorValues numbers_of(Type type, std::int64_t count, Bytes bytes) {
  if (!is_complex(type)) return {type, {count}, bytes};
  return {type == Type::Complex64 ? Type::Float32 : Type::Float64, {2 * count}, bytes};
}

void require_same_numbers(const KernelCase& recorded, const RecordedArray& expected,
                          const Array& actual) {
  const TensorValues wanted = numbers_of(actual.type(), actual.size(), bytes_of(expected.bytes));
  const TensorValues ours = numbers_of(actual.type(), actual.size(), actual.bytes());
  const bool rounded = is_float(wanted.type());
  for (std::int64_t i = 0; i < wanted.size(); ++i) {
    const double a = wanted.at(i, Reading::Stored);
    const double b = ours.at(i, Reading::Stored);
    const double bound = rounded ? recorded.tolerance * std::max(1.0, std::abs(a)) : recorded.steps;
    const bool close =
        std::isfinite(a) ? std::abs(a - b) <= bound : a == b || (std::isnan(a) && std::isnan(b));
    require(close, "value {} is {}, not {}", i, b, a);
  }
  // A double cannot tell large 64-bit integers apart.
  require(rounded || recorded.steps > 0 || as_text(actual.bytes()) == expected.bytes,
          "the integers differ in their last bits");
}

void require_same(const KernelCase& recorded, const RecordedArray& expected, const Array& actual) {
  require(actual.type() == expected.type && actual.shape() == expected.shape, "is {} {}, not {} {}",
          type_name(actual.type()), shape_text(actual.shape()), type_name(expected.type),
          shape_text(expected.shape));
  if (actual.size() == 0) return;
  if (expected.type != Type::String) return require_same_numbers(recorded, expected, actual);
  for (std::size_t i = 0; i < expected.strings.size(); ++i) {
    const StringHandle text = actual.values<StringHandle>()[i];
    require((text != nullptr ? *text : "") == expected.strings[i], "string {} differs", i);
  }
}

}  // namespace

std::vector<RecordedVerdict> read_verdicts() {
  PackReader reader(source_path("tests/fixtures/kernels/verdicts.gz"));
  std::vector<RecordedVerdict> verdicts;
  while (!reader.at_end()) verdicts.push_back(reader.next_verdict());
  return verdicts;
}

std::vector<std::string> pack_names() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(pack_folder())) {
    if (entry.path().extension() == ".gz") names.push_back(entry.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

std::vector<KernelCase> read_pack(const std::string& name) {
  std::vector<KernelCase> cases;
  for (PackReader reader(pack_folder() / (name + ".gz")); !reader.at_end();) {
    cases.push_back(reader.next_case());
  }
  return cases;
}

void feed(Executor& executor, const RecordedRun& run) {
  for (std::size_t i = 0; i < run.inputs.size(); ++i) feed_one(executor, i, run.inputs[i]);
}

std::string first_difference(const KernelCase& recorded) {
  std::string place;
  try {
    Executor executor(compile(model_from_bytes(recorded.model), 0));
    for (std::size_t r = 0; r < recorded.runs.size(); ++r) {
      const RecordedRun& run = recorded.runs[r];
      place = fmt::format("run {}: ", r);
      feed(executor, run);
      executor.run();
      for (std::size_t i = 0; i < run.outputs.size(); ++i) {
        place = fmt::format("run {}, output {}: ", r, i);
        require_same(recorded, run.outputs[i], executor.output(i));
      }
    }
  } catch (const Error& error) {
    return place + error.what();
  }
  return {};
}

}  // namespace litelens::test
