// Damages the recorded cases in ways that a reader cannot notice, so that they reach the kernels.
#include <gtest/gtest.h>

#include <cstring>
#include <deque>
#include <random>

#include "core/base/error.h"
#include "core/runtime/loading/obstacles.h"
#include "tests/core/kernel_oracle/cases.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

class DamagedCase {
 public:
  DamagedCase(const Model& model, RecordedRun run, std::mt19937& random)
      : model_(std::make_shared<Model>(model)), run_(std::move(run)), random_(random) {}

  void damage() {
    Operator& op = pick(graph().operators);
    const unsigned kind = random_() % 8;
    if (kind == 0) return damage_option(op.options.edit());
    if (kind == 1 && !op.outputs.empty()) return retype(graph().tensors[pick(op.outputs)]);
    if (op.inputs.empty()) return;
    int& input = pick(op.inputs);
    if (kind == 2) return std::swap(input, pick(op.inputs));
    if (kind == 3) input = kNone;
    if (input != kNone) damage_values(input, kind);
  }

  // Anything but an Error, such as a crash or another exception, fails the test.
  bool runs() {
    find_obstacles(*model_);
    try {
      Executor executor(compile(model_, 0));
      feed(executor, run_);
      executor.run();
      return true;
    } catch (const Error&) {
      return false;
    }
  }

 private:
  Subgraph& graph() { return model_->subgraphs[0]; }

  template <typename Items>
  typename Items::reference pick(Items& items) {
    return items[random_() % items.size()];
  }

  // Large values either fit no limit or no int32, so that no case asks for gigabytes.
  std::int64_t odd_number() {
    std::array<std::int64_t, 12> numbers{0, 1, 2, 3, 4, 7, 33, -1, -2, -5, INT32_MIN, INT64_MIN};
    return pick(numbers);
  }

  void damage_option(Value& options) {
    auto* fields = std::get_if<Value::Map>(&options.data);
    if (fields == nullptr || fields->empty()) return;
    Value* value = &pick(*fields).value;
    if (auto* items = std::get_if<Value::List>(&value->data); items != nullptr && !items->empty()) {
      value = &pick(*items);
    }
    *value = {std::max<std::int64_t>(odd_number(), INT32_MIN)};
  }

  void retype(Tensor& tensor) {
    std::array types{Type::Float32, Type::Int32, Type::Int64,   Type::Int8,     Type::UInt8,
                     Type::Int16,   Type::Bool,  Type::Float16, Type::Complex64};
    tensor.type = pick(types);
  }

  void reshape(Shape& shape) {
    const auto size = static_cast<std::int64_t>(random_() % 5);
    const unsigned how = shape.empty() ? 0 : random_() % 4;
    if (how == 0) shape.insert(shape.begin() + random_() % (shape.size() + 1), size);
    if (how == 1) shape.erase(shape.begin() + random_() % shape.size());
    if (how > 1) pick(shape) = size;
  }

  void damage_values(int index, unsigned kind) {
    Tensor& tensor = graph().tensors[index];
    if (tensor.producer != kNone || type_bits(tensor.type) < 8 || tensor.sparsity ||
        tensor.quantization->kind > Quantization::Kind::PerTensor) {
      return;
    }
    const auto position = std::ranges::find(graph().inputs, index) - graph().inputs.begin();
    RecordedArray* fed = position < std::ssize(run_.inputs) ? &run_.inputs[position] : nullptr;
    std::string& bytes =
        fed != nullptr ? fed->bytes : constants_.emplace_back(as_text(tensor.data));
    const std::size_t width = type_bits(tensor.type) / 8;
    if (kind == 4) {
      retype(tensor);
    } else if (kind == 5 || !is_integer(tensor.type) || bytes.empty()) {
      reshape(tensor.shape);
    } else {
      const std::int64_t number = odd_number();
      std::memcpy(&bytes[random_() % (bytes.size() / width) * width], &number, width);
    }
    // Reinterpreted bytes would be huge integers.
    if (kind == 4) bytes.clear();
    bytes.resize(byte_size(tensor.type, tensor.shape).value());
    if (fed != nullptr) {
      fed->type = tensor.type;
      fed->shape = tensor.shape;
    } else if (!tensor.is_variable) {
      tensor.data = bytes_of(bytes);
    }
  }

  std::shared_ptr<Model> model_;
  RecordedRun run_;
  std::deque<std::string> constants_;
  std::mt19937& random_;
};

class DamagedKernels : public testing::TestWithParam<std::string> {};

// --gtest_shuffle --gtest_repeat=N tries other damage each time.
TEST_P(DamagedKernels, RunOrFailWithAnError) {
  constexpr int kTriesPerCase = 24;
  std::mt19937 random(GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed()
                                              : 1);
  int ran = 0;
  int refused = 0;
  for (const KernelCase& recorded : read_pack(GetParam())) {
    SCOPED_TRACE(recorded.name);
    const ModelPtr model = model_from_bytes(recorded.model);
    // A damaged loop may well run to the limit of iterations, which takes too long here.
    if (model->subgraphs[0].operators[0].code == Op::WHILE) continue;
    for (int i = 0; i < kTriesPerCase; ++i) {
      DamagedCase damaged(*model, recorded.runs[0], random);
      for (int count = 0; count <= i % 3; ++count) damaged.damage();
      EXPECT_NO_THROW(++(damaged.runs() ? ran : refused));
    }
  }
  EXPECT_GT(ran, 0);
  EXPECT_GT(refused, 0);
}

INSTANTIATE_TEST_SUITE_P(Packs, DamagedKernels, testing::ValuesIn(pack_names()),
                         [](const auto& pack) { return pack.param; });

}  // namespace
}  // namespace litelens::test
