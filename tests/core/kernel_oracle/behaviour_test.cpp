// What the runtime cannot be asked: refusals, randomness by sample, and MediaPipe's own encoding.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/runtime/executor.h"
#include "tests/support/files.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<float> floats_from(const Executor& executor, std::size_t output) {
  const auto values = executor.output(output).values<float>();
  return {values.begin(), values.end()};
}

TEST(Gather, IndexPastTheTableIsNamed) {
  ModelBuilder model;
  const int table = model.constant<float>("table", Type::Float32, {3}, {1, 2, 3});
  const int ids = model.input("ids", Type::Int32, {1});
  const int out = model.tensor("out", Type::Float32, {1});
  model.op(Op::GATHER, {table, ids}, {out});
  model.output(out);
  Executor executor(compile(model.build(), 0));
  executor.input(0).allocate<std::int32_t>({1})[0] = 3;
  EXPECT_THAT(error_of([&] { executor.run(); }),
              AllOf(HasSubstr("GATHER"), HasSubstr("index 3"), HasSubstr("length 3")));
}

TEST(RandomOperators, DependOnTheSampleAndTheNodeAlone) {
  ModelBuilder model;
  const int shape = model.constant<std::int32_t>("shape", Type::Int32, {1}, {4});
  for (const char* name : {"a", "b"}) {
    const int out = model.tensor(name, Type::Float32, {4});
    model.op(Op::RANDOM_UNIFORM, {shape}, {out});
    model.output(out);
  }
  Executor executor(compile(model.build(), 0));
  const auto draw = [&](std::uint64_t sample) {
    executor.reset_state();
    executor.run(nullptr, {}, sample);
    return floats_from(executor, 0);
  };
  const std::vector<float> first = draw(5);
  EXPECT_NE(floats_from(executor, 1), first);
  EXPECT_NE(draw(6), first);
  EXPECT_EQ(draw(5), first);
}

TEST(MaxPoolingWithArgmax, GivesTheFirstMaximumsPlaceInItsWindow) {
  ModelBuilder model;
  const int image = model.constant<float>("image", Type::Float32, {1, 2, 3, 1}, {1, 7, 2, 7, 0, 9});
  const int values = model.tensor("values", Type::Float32, {1, 1, 2, 1});
  const int places = model.tensor("places", Type::Float32, {1, 1, 2, 1});
  const std::array<std::int32_t, 10> same_2x2{1, 2, 2, 2, 2};
  model.custom_op("MaxPoolingWithArgmax2D", {image}, {values, places},
                  std::as_bytes(std::span(same_2x2)));
  model.output(values);
  model.output(places);
  Executor executor(compile(model.build(), 0));
  executor.run();
  EXPECT_THAT(floats_from(executor, 0), ElementsAre(7, 9));
  EXPECT_THAT(floats_from(executor, 1), ElementsAre(1.1F, 2.1F));
}

}  // namespace
}  // namespace litelens::test
