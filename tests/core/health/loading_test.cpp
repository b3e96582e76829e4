// The verdicts themselves are held to TensorFlow Lite in tests/core/kernel_oracle.
#include "core/analysis/inspect/overview.h"
#include "core/runtime/loading/obstacles.h"
#include "tests/core/health/health_fixture.h"

namespace litelens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> told_of(const ModelBuilder& builder) {
  return told(check_structure(*builder.build()));
}

int integers(ModelBuilder& builder, const std::vector<std::int32_t>& values) {
  return builder.constant("integers", Type::Int32, {std::ssize(values)}, values);
}

ModelBuilder unary(Op code, Type type, const std::string& from, const std::string& to) {
  ModelBuilder builder;
  builder.op(code, {builder.input("x", type, {1, 4}, from)},
             {builder.tensor("y", type, {1, 4}, to)});
  return builder;
}

TEST(Loading, NamesTheTypesThatAKernelTakes) {
  EXPECT_THAT(told_of(unary(Op::NEG, Type::Int8, scaled({0.5}), scaled({0.5}))),
              only("error kernel-types",
                   "Its input is int8, but the kernel takes float32, int32 or int64."));
  EXPECT_THAT(told_of(unary(Op::RELU, Type::Int8, "", scaled({0.5}))),
              only("error kernel-types", "int8 without a scale"));
}

TEST(Loading, NamesTheScaleThatAResultNeeds) {
  EXPECT_THAT(told_of(unary(Op::SOFTMAX, Type::Int8, scaled({0.5}), scaled({0.5}))),
              only("error fixed-scale", "needs scale 0.00390625 and zero point -128."));
}

TEST(Loading, SharedScalesAreJudgedByHowFarValuesAreOff) {
  const auto squeezed = [](double scale) {
    ModelBuilder builder;
    builder.op(Op::SQUEEZE, {builder.input("x", Type::Int8, {4}, scaled({1}))},
               {builder.tensor("y", Type::Int8, {4}, scaled({scale}))});
    return told_of(builder);
  };
  EXPECT_THAT(squeezed(1.001), IsEmpty());
  EXPECT_THAT(squeezed(1.02), only("note shared-scale", "off by up to 3 steps"));
  EXPECT_THAT(squeezed(2), only("error shared-scale", "off by up to 64 steps"));
}

// What one node was found to do is reused for its like.
TEST(Loading, ANodeAmongItsLikeIsJudgedByItsOwnShapesAndConstants) {
  const auto last_of_three = [](const Shape& shape, std::int32_t index) {
    ModelBuilder builder;
    const int usual = integers(builder, {3});
    const auto gather = [&](const Shape& from, int indices) {
      builder.op(Op::GATHER, {builder.input("x", Type::Float32, from), indices},
                 {builder.tensor("y", Type::Float32, {1})});
    };
    gather({4}, usual);
    gather({4}, usual);
    gather(shape, index == 3 ? usual : integers(builder, {index}));
    return told_of(builder);
  };
  EXPECT_THAT(last_of_three({4}, 3), IsEmpty());
  EXPECT_THAT(last_of_three({3}, 3), ElementsAre(HasSubstr("error")));
  EXPECT_THAT(last_of_three({4}, 4), ElementsAre(HasSubstr("error")));
}

TEST(Loading, FollowsArithmeticOnShapesWithoutMemoryForTheValues) {
  const auto gathered = [](std::int32_t index) {
    const Shape vast{1 << 18, 1 << 18};
    ModelBuilder builder;
    const int x = builder.input("x", Type::Float32, vast);
    const int shape = builder.tensor("shape", Type::Int32, {2});
    const int halved = builder.tensor("halved", Type::Int32, {2});
    const int filled = builder.tensor("filled", Type::Float32, {});
    builder.op(Op::SHAPE, {x}, {shape}, "ShapeOptions {out_type: INT32}");
    builder.op(Op::FLOOR_DIV, {shape, integers(builder, {2})}, {halved});
    builder.op(Op::FILL, {halved, builder.constant("one", Type::Float32, {}, std::vector{1.0F})},
               {filled});
    builder.op(Op::GATHER, {filled, integers(builder, {0, index})},
               {builder.tensor("y", Type::Float32, {})});
    return told_of(builder);
  };
  EXPECT_THAT(gathered(131'071), IsEmpty());
  EXPECT_THAT(gathered(131'072),
              only("error kernel-refuses", "Index 131072 lies outside an axis of length 131072"));
}

TEST(Loading, AFailureAtTheStandInForAnOpenSizeIsOnlyANote) {
  const auto joined = [](const Shape& other, const std::string& signature) {
    ModelBuilder builder;
    builder.op(Op::CONCATENATION,
               {builder.input("x", Type::Float32, {1, 1, 2}, "shape_signature: " + signature),
                builder.input("z", Type::Float32, other)},
               {builder.tensor("y", Type::Float32, {})}, "ConcatenationOptions {axis: 2}");
    return told_of(builder);
  };
  EXPECT_THAT(joined({1, 5, 2}, "[1, -1, 2]"),
              only("note needs-resize", "cannot be joined to 1×1×2"));
  EXPECT_THAT(joined({1, 5, 2}, "[-1, 1, 2]"),
              only("error kernel-refuses", "cannot be joined to 1×1×2"));
  EXPECT_THAT(joined({1, 1, 2}, "[-1, 1, 2]"), IsEmpty());
}

TEST(Loading, AWindowMustFitItsInput) {
  const auto pooled = [](std::int64_t size, const std::string& extra) {
    ModelBuilder builder;
    builder.op(Op::MAX_POOL_2D, {builder.input("x", Type::Float32, {1, size, size, 2}, extra)},
               {builder.tensor("y", Type::Float32, {})},
               "Pool2DOptions {padding: VALID, stride_w: 1, stride_h: 1, filter_width: 3, "
               "filter_height: 3}");
    return told_of(builder);
  };
  EXPECT_THAT(pooled(3, ""), IsEmpty());
  EXPECT_THAT(pooled(1, ""), only("error kernel-refuses", "larger than its input of 1×1×1×2"));
  EXPECT_THAT(pooled(1, "shape_signature: [1, -1, -1, 2]"), only("note needs-resize", "larger"));
}

TEST(Loading, StatedShapesAndTypesThatTheKernelOverridesAreTold) {
  const auto negated = [](Type type, const Shape& shape) {
    ModelBuilder builder;
    builder.op(Op::NEG, {builder.input("x", Type::Float32, {2, 3})},
               {builder.tensor("y", type, shape)});
    return told_of(builder);
  };
  EXPECT_THAT(negated(Type::Float32, {1, 3}),
              only("note stated-shape", "is 2×3, but the file says 1×3"));
  EXPECT_THAT(negated(Type::Int32, {2, 3}),
              only("warning stated-type", "the kernel gives float32"));
}

TEST(Loading, SaysWhereItsLimitOnWorkIsReached) {
  ModelBuilder builder;
  const int rows = builder.input("rows", Type::Int8, {1 << 30, 1}, scaled({1}));
  builder.op(Op::FULLY_CONNECTED, {builder.input("x", Type::Int8, {1, 1}, scaled({1})), rows},
             {builder.tensor("y", Type::Int8, {}, scaled({1}))});
  EXPECT_THAT(told_of(builder), only("note not-rehearsed", "at this node"));
}

TEST(Loading, ARunIsWarnedOfWhatTensorFlowLiteRefuses) {
  EXPECT_THAT(obstacle_warning(*unary(Op::SQRT, Type::Int8, scaled({1}), scaled({1})).build(), 0),
              testing::Optional(HasSubstr("node 0 (SQRT): its input is int8")));
  EXPECT_EQ(obstacle_warning(*unary(Op::SQRT, Type::Float32, "", "").build(), 0), std::nullopt);
}

TEST(OutputShapes, AreWorkedOutWhereTheFileHasNone) {
  ModelBuilder builder;
  const int x = builder.input("x", Type::Float32, {1, 7}, "shape_signature: [-1, 7]");
  const int best = builder.tensor("best", Type::Float32, {});
  const int found = builder.tensor("found", Type::Int64, {});
  builder.op(Op::TOPK_V2, {x, integers(builder, {3})},
             {best, builder.tensor("at", Type::Int32, {})});
  builder.op(Op::WHERE, {x}, {found});
  builder.output(best);
  builder.output(found);
  const ModelPtr model = builder.build();
  const Overview overview = make_overview(*model, 0);
  EXPECT_EQ(overview.outputs[0].tensor->shape, (Shape{1, 3}));
  EXPECT_EQ(overview.outputs[0].tensor->display_shape(), (Shape{-1, 3}));
  EXPECT_FALSE(overview.outputs[1].shape_is_worked_out);
}

TEST(Advice, ASoftmaxOfOneIsAWarningOnlyAsAnAnswer) {
  ModelBuilder builder;
  const int y = builder.tensor("y", Type::Float32, {4, 1});
  builder.op(Op::SOFTMAX, {builder.input("x", Type::Float32, {4, 1})}, {y});
  EXPECT_THAT(told_of(builder), only("note softmax-of-one", "every result is 1"));
  builder.output(y);
  EXPECT_THAT(told_of(builder), only("warning softmax-of-one", "4×1"));
}

TEST(Advice, FloatsAtTheEndsOfAnIntegerModelAreNotes) {
  ModelBuilder builder;
  const auto floats = [&] { return builder.tensor("f", Type::Float32, {4}); };
  const int steps = builder.tensor("q", Type::Int8, {4}, scaled({1}));
  const int head = floats();
  const int tail = floats();
  builder.op(Op::SIN, {builder.input("x", Type::Float32, {4})}, {head});
  builder.op(Op::QUANTIZE, {head}, {steps});
  builder.op(Op::DEQUANTIZE, {steps}, {tail});
  builder.op(Op::COS, {tail}, {floats()});
  EXPECT_THAT(told_of(builder),
              ElementsAre(HasSubstr("note float-end: 1 operator in float before QUANTIZE: SIN"),
                          HasSubstr("note float-end: 1 operator in float after DEQUANTIZE: COS")));
}

TEST(Advice, HybridLayersAndWeightsByOffsetAreNotes) {
  ModelBuilder builder;
  builder.op(
      Op::FULLY_CONNECTED,
      {builder.input("x", Type::Float32, {1, 2}),
       builder.constant("w", Type::Int8, {1, 2}, std::vector<std::int8_t>{1, 2}, scaled({1}))},
      {builder.tensor("y", Type::Float32, {1, 1})});
  EXPECT_THAT(told_of(builder), only("note hybrid-layer", "int8"));
  const ModelPtr by_offset = model_from_bytes(
      tflite_from_json("{version: 3, subgraphs: [{}], buffers: [{}, {offset: 8, size: 4}]}"));
  EXPECT_THAT(told(check_structure(*by_offset)), only("note offset-buffers", "1 of 2 buffers"));
}

TEST(Advice, ProbabilitiesStayExemptFromOutliersWhileTheyAreOnlyMoved) {
  const auto after = [](Op first) {
    ModelBuilder builder;
    const int x = builder.input("x", Type::Float32, {4});
    const int made = builder.tensor("made", Type::Float32, {4});
    const int joined = builder.tensor("joined", Type::Float32, {8});
    builder.op(first, {x}, {made});
    builder.op(Op::CONCATENATION, {made, made}, {joined});
    std::vector<std::uint64_t> counts(256);
    counts.front() = 100'000;
    counts.back() = 1;
    Profile profile;
    profile.tensors.push_back({.tensor = joined, .min = 0, .max = 1, .counts = Counts(counts)});
    return told(check_profile(*builder.build(), profile));
  };
  EXPECT_THAT(after(Op::LOGISTIC), IsEmpty());
  EXPECT_THAT(after(Op::RELU), only("warning outlier-range", ""));
}

TEST(Advice, TheLargestFloatIsANoteOnlyAsAFactor) {
  const auto combined = [](Op code) {
    ModelBuilder builder;
    builder.op(code,
               {builder.input("x", Type::Float32, {2}),
                builder.constant("c", Type::Float32, {2}, std::vector{1.0F, 3.4028235e38F})},
               {builder.tensor("y", Type::Float32, {2})});
    return told(check_weights(*builder.build()));
  };
  EXPECT_THAT(combined(Op::MUL), only("note largest-float", "1 of 2 values"));
  EXPECT_THAT(combined(Op::MINIMUM), IsEmpty());
}

}  // namespace
}  // namespace litelens::test
