#include "core/model/operators/rows.h"

namespace litelens::operator_rows {
namespace {

void convolution_layout(const Value& options, OperatorFacts& facts) {
  facts.channel_axis = options["kernel_output_feature_dimension"].integer();
}

// clang-format off
constexpr OperatorFacts kStablehloRows[] = {
    {.code = Op::STABLEHLO_ABS, .category = Arithmetic},
    {.code = Op::STABLEHLO_ADD, .category = Arithmetic, .inputs = "a b", .data = {0, 1},
     .traits = {Broadcasts, Commutes}, .releases = "2.16.0"},
    {.code = Op::STABLEHLO_AND, .category = Arithmetic, .inputs = "a b", .data = {0, 1},
     .traits = {Broadcasts}, .releases = "2.17.0"},
    {.code = Op::STABLEHLO_BROADCAST_IN_DIM, .category = Shape, .traits = {MovesValues}},
    {.code = Op::STABLEHLO_CASE, .category = Control, .data = Ports::from(1),
     .traits = {YieldsState}, .calls = Calls::OneOf, .releases = "2.17.0"},
    {.code = Op::STABLEHLO_CBRT, .category = Arithmetic, .releases = "2.17.0"},
    {.code = Op::STABLEHLO_CLAMP, .category = Activation, .inputs = "min input max",
     .data = {0, 1, 2}},
    {.code = Op::STABLEHLO_COMPARE, .category = Arithmetic, .inputs = "a b", .data = {0, 1},
     .traits = {Broadcasts, Compares}},
    {.code = Op::STABLEHLO_COMPOSITE, .category = Control, .data = Ports::from(0),
     .releases = "2.17.0"},
    {.code = Op::STABLEHLO_CONCATENATE, .category = Movement, .data = Ports::from(0),
     .traits = {MovesValues}},
    {.code = Op::STABLEHLO_CONVERT, .category = Quantization},
    {.code = Op::STABLEHLO_CONVOLUTION, .category = Layer, .inputs = "input filter bias",
     .weights = {1}, .bias = {2}, .products = Products::PerResult,
     .by_options = convolution_layout},
    {.code = Op::STABLEHLO_COSINE, .category = Arithmetic},
    {.code = Op::STABLEHLO_CUSTOM_CALL, .category = Custom},
    {.code = Op::STABLEHLO_DIVIDE, .category = Arithmetic, .inputs = "a b", .data = {0, 1},
     .traits = {Broadcasts}},
    {.code = Op::STABLEHLO_DOT_GENERAL, .category = Layer, .inputs = "a b", .weights = {1},
     .products = Products::Contraction},
    {.code = Op::STABLEHLO_DYNAMIC_SLICE, .category = Movement, .traits = {MovesValues}},
    {.code = Op::STABLEHLO_DYNAMIC_UPDATE_SLICE, .category = Movement, .data = {0, 1},
     .traits = {MovesValues}},
    {.code = Op::STABLEHLO_EXPONENTIAL, .category = Arithmetic},
    {.code = Op::STABLEHLO_FLOOR, .category = Arithmetic},
    {.code = Op::STABLEHLO_GATHER, .category = Movement, .traits = {MovesValues},
     .releases = "2.16.0"},
    {.code = Op::STABLEHLO_IOTA, .category = Shape, .data = {}},
    {.code = Op::STABLEHLO_LOG, .category = Arithmetic},
    {.code = Op::STABLEHLO_LOGISTIC, .category = Activation, .traits = {GivesProbabilities},
     .bounds = ValueRange{0, 1}},
    {.code = Op::STABLEHLO_MAXIMUM, .category = Arithmetic, .inputs = "a b", .data = {0, 1},
     .traits = {Broadcasts, Commutes}, .releases = "2.16.0"},
    {.code = Op::STABLEHLO_MINIMUM, .category = Arithmetic, .inputs = "a b", .data = {0, 1},
     .traits = {Broadcasts, Commutes}, .releases = "2.16.0"},
    {.code = Op::STABLEHLO_MULTIPLY, .category = Arithmetic, .inputs = "a b", .data = {0, 1},
     .traits = {Broadcasts, Commutes, Multiplies}, .releases = "2.16.0"},
    {.code = Op::STABLEHLO_NEGATE, .category = Arithmetic},
    {.code = Op::STABLEHLO_OR, .category = Arithmetic, .inputs = "a b", .data = {0, 1},
     .traits = {Broadcasts}},
    {.code = Op::STABLEHLO_PAD, .category = Movement, .data = {0, 1}, .traits = {MovesValues},
     .releases = "2.16.0"},
    {.code = Op::STABLEHLO_POWER, .category = Arithmetic, .inputs = "a b", .data = {0, 1},
     .traits = {Broadcasts}},
    {.code = Op::STABLEHLO_REDUCE, .category = Arithmetic, .data = Ports::from(0)},
    {.code = Op::STABLEHLO_REDUCE_WINDOW, .category = Pooling, .data = Ports::from(0),
     .releases = "2.16.0"},
    {.code = Op::STABLEHLO_REMAINDER, .category = Arithmetic, .inputs = "a b", .data = {0, 1},
     .traits = {Broadcasts}},
    {.code = Op::STABLEHLO_RESHAPE, .category = Shape, .traits = {MovesValues, Reshapes}},
    {.code = Op::STABLEHLO_RNG_BIT_GENERATOR, .category = Arithmetic, .releases = "2.15.0"},
    {.code = Op::STABLEHLO_RSQRT, .category = Arithmetic},
    {.code = Op::STABLEHLO_SCATTER, .category = Movement, .data = {0, 2}, .releases = "2.15.0"},
    {.code = Op::STABLEHLO_SELECT, .category = Arithmetic, .inputs = "condition then else",
     .data = {1, 2}, .traits = {MovesValues}},
    {.code = Op::STABLEHLO_SHIFT_LEFT, .category = Arithmetic, .inputs = "a b", .data = {0, 1},
     .traits = {Broadcasts}, .releases = "2.17.0"},
    {.code = Op::STABLEHLO_SLICE, .category = Movement, .traits = {MovesValues}},
    {.code = Op::STABLEHLO_SORT, .category = Movement, .data = Ports::from(0)},
    {.code = Op::STABLEHLO_SUBTRACT, .category = Arithmetic, .inputs = "a b", .data = {0, 1},
     .traits = {Broadcasts}},
    {.code = Op::STABLEHLO_TANH, .category = Activation, .bounds = ValueRange{-1, 1}},
    {.code = Op::STABLEHLO_TRANSPOSE, .category = Movement, .traits = {MovesValues, Permutes}},
    {.code = Op::STABLEHLO_WHILE, .category = Control, .data = Ports::from(0),
     .traits = {YieldsState}, .calls = Calls::Loop, .subgraphs = "condition body"},
};
// clang-format on

}  // namespace

Rows stablehlo() { return kStablehloRows; }

}  // namespace litelens::operator_rows
