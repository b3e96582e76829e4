#include "core/runtime/executor.h"

#include <gmock/gmock.h>

#include "tests/support/files.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<float> run_on(Executor& executor, const std::vector<float>& input,
                          Observer* observer = nullptr, const std::stop_token& stop = {}) {
  std::ranges::copy(input, executor.input(0).allocate<float>({std::ssize(input)}).begin());
  executor.run(observer, stop);
  const auto output = executor.output(0).values<float>();
  return {output.begin(), output.end()};
}

// y = -(x + 1), with the 1 stored as float16.
ModelPtr negated_sum() {
  ModelBuilder b;
  const int x = b.input("x", Type::Float32, {2});
  const int half = b.constant<std::uint16_t>("half", Type::Float16, {1}, {0x3C00});
  const int one = b.tensor("one", Type::Float32, {1});
  const int sum = b.tensor("sum", Type::Float32, {2});
  const int y = b.tensor("y", Type::Float32, {2});
  b.op(Op::DEQUANTIZE, {half}, {one});
  b.op(Op::ADD, {x, one}, {sum});
  b.op(Op::NEG, {sum}, {y});
  b.output(y);
  return b.build();
}

ModelPtr endless_loop(int body) {
  ModelBuilder b;
  const int x = b.input("x", Type::Float32, {1});
  const int y = b.tensor("y", Type::Float32, {1});
  b.op(Op::WHILE, {x}, {y},
       fmt::format("WhileOptions {{cond_subgraph_index: 1, body_subgraph_index: {}}}", body));
  b.output(y);
  b.begin_subgraph("condition");
  b.input("x", Type::Float32, {1});
  b.output(b.constant<std::uint8_t>("always", Type::Bool, {}, {1}));
  b.begin_subgraph("body");
  b.output(b.input("x", Type::Float32, {1}));
  return b.build();
}

struct Recorder : Observer {
  void on_tensor(int tensor, Array& value) override {
    seen.push_back(tensor);
    if (tensor == replaced) value.allocate<float>({1})[0] = 7;
  }
  std::vector<int> seen;
  int replaced = kNone;
};

TEST(Executor, ShapesMayChangeBetweenRuns) {
  Executor executor(compile(negated_sum(), 0));
  EXPECT_THAT(run_on(executor, {1, 2}), ElementsAre(-2, -3));
  EXPECT_THAT(run_on(executor, {1, 2, 3}), ElementsAre(-2, -3, -4));
}

TEST(Executor, ObserverSeesActivationsOnlyAndMayReplaceThem) {
  Executor executor(compile(negated_sum(), 0));
  Recorder recorder;
  recorder.replaced = 3;
  EXPECT_THAT(run_on(executor, {1, 2}, &recorder), ElementsAre(-7));
  EXPECT_THAT(recorder.seen, ElementsAre(0, 3, 4));
}

TEST(Executor, FailureNamesTheOperator) {
  ModelBuilder b;
  const int x = b.input("x", Type::Float32, {2});
  b.op(Op::MUL, {x, b.constant<float>("w", Type::Float32, {3}, {1, 2, 3})},
       {b.tensor("y", Type::Float32, {2})});
  Executor executor(compile(b.build(), 0));
  EXPECT_THAT(error_of([&] { run_on(executor, {1, 2}); }),
              AllOf(HasSubstr("node 0 (MUL)"), HasSubstr("2 and 3")));
}

TEST(Executor, EndlessLoopEndsAtTheLimitOrOnCancel) {
  Executor executor(compile(endless_loop(2), 0));
  EXPECT_THAT(error_of([&] { run_on(executor, {1}); }), HasSubstr("1,000,000 iterations"));
  std::stop_source source;
  source.request_stop();
  EXPECT_THROW(run_on(executor, {1}, nullptr, source.get_token()), Cancelled);
}

TEST(Program, SubgraphThatCallsItselfIsRefused) {
  EXPECT_THAT(error_of([] { compile(endless_loop(0), 0); }), HasSubstr("call themselves"));
}

TEST(Program, ListsEveryOperatorThatCannotRun) {
  ModelBuilder b;
  const int x = b.input("x", Type::Float32, {1});
  const auto fresh = [&] { return b.tensor("", Type::Float32, {1}); };
  b.custom_op("edgetpu-custom-op", {x}, {fresh()});
  b.op(Op::STABLEHLO_SORT, {x}, {fresh()});
  b.op(Op::STABLEHLO_SORT, {x}, {fresh()});
  b.op(Op::NEG, {fresh()}, {fresh()});
  b.op(Op::NEG, {x}, {x});
  EXPECT_THAT(error_of([&] { compile(b.build(), 0); }),
              AllOf(HasSubstr("test.tflite: 5 operators"), HasSubstr("edgetpu_compiler"),
                    HasSubstr("STABLEHLO_SORT (nodes 1, 2)"),
                    HasSubstr("before anything writes it"), HasSubstr("already in use")));
}

}  // namespace
}  // namespace litelens::test
