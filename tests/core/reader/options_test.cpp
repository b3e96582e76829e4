#include <flatbuffers/flexbuffers.h>
#include <gmock/gmock.h>

#include <array>

#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

std::string options_text(const ModelBuilder& builder, int op) {
  return value_text(builder.build()->subgraphs[0].operators[op].options);
}

Bytes finished(flexbuffers::Builder& flex) {
  flex.Finish();
  return std::as_bytes(std::span(flex.GetBuffer()));
}

TEST(Options, BothUnionsDecodeWithTheirDefaults) {
  ModelBuilder b;
  EXPECT_EQ(options_text(b, b.op(Op::ADD, {}, {}, "AddOptions {fused_activation_function: RELU6}")),
            "{fused_activation_function: RELU6, pot_scale_int16: true}");
  EXPECT_EQ(options_text(b, b.op(Op::LEAKY_RELU, {}, {}, "LeakyReluOptions {alpha: 0.1}")),
            "{alpha: 0.1}");
  EXPECT_EQ(options_text(b, b.op(Op::STABLEHLO_TRANSPOSE, {}, {},
                                 "StablehloTransposeOptions {permutation: [1, 0]}")),
            "{permutation: [1, 0]}");
  EXPECT_EQ(options_text(b, b.op(Op::ADD, {}, {})), "null");
}

TEST(Options, FlexBufferMapDecodesWhole) {
  flexbuffers::Builder flex;
  flex.Map([&] {
    flex.Int("count", -300);
    flex.Bool("fast", true);
    flex.Float("iou", 0.6F);
    flex.String("mode", "max");
    flex.Vector("mixed", [&] {
      flex.UInt(70'000);
      flex.Null();
    });
    flex.TypedVector("sizes", [&] {
      flex.Int(1);
      flex.Int(2);
    });
  });
  ModelBuilder b;
  EXPECT_EQ(options_text(b, b.custom_op("Detect", {}, {}, finished(flex))),
            "{count: -300, fast: true, iou: 0.6, mixed: [70000, null], mode: max, sizes: [1, 2]}");
}

TEST(Options, FlexNodeShowsItsAttributes) {
  flexbuffers::Builder flex;
  flex.Vector([&] {
    flex.String("Erf");
    flex.String(
        "\x12\x03"
        "Erf\x2a\x07\x0a\x01T\x12\x02\x30\x01");
  });
  ModelBuilder b;
  EXPECT_EQ(options_text(b, b.custom_op("FlexErf", {}, {}, finished(flex))), "{T: float32}");
}

TEST(Options, RawStructsAreNamedWhereKnownAndHexOtherwise) {
  const std::array<std::int32_t, 3> words{1, 2, 3};
  ModelBuilder b;
  EXPECT_EQ(options_text(b, b.custom_op("Convolution2DTransposeBias", {}, {},
                                        std::as_bytes(std::span(words)))),
            "{padding: SAME, stride_w: 2, stride_h: 3}");
  EXPECT_EQ(options_text(b, b.custom_op("Vendor", {}, {}, bytes_of("\x01\xff"))),
            "{custom_options: 01 ff (2 bytes)}");
}

}  // namespace
}  // namespace litelens::test
