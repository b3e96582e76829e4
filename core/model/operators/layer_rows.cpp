#include "core/model/operators/rows.h"

namespace litelens::operator_rows {
namespace {

constexpr std::string_view kLstmInputs =
    "input input_to_input input_to_forget input_to_cell input_to_output recurrent_to_input "
    "recurrent_to_forget recurrent_to_cell recurrent_to_output cell_to_input cell_to_forget "
    "cell_to_output input_bias forget_bias cell_bias output_bias projection projection_bias "
    "output_state cell_state input_norm forget_norm cell_norm output_norm";
constexpr std::string_view kBidirectionalLstmInputs =
    "input fw_input_to_input fw_input_to_forget fw_input_to_cell fw_input_to_output "
    "fw_recurrent_to_input fw_recurrent_to_forget fw_recurrent_to_cell fw_recurrent_to_output "
    "fw_cell_to_input fw_cell_to_forget fw_cell_to_output fw_input_bias fw_forget_bias "
    "fw_cell_bias fw_output_bias fw_projection fw_projection_bias bw_input_to_input "
    "bw_input_to_forget bw_input_to_cell bw_input_to_output bw_recurrent_to_input "
    "bw_recurrent_to_forget bw_recurrent_to_cell bw_recurrent_to_output bw_cell_to_input "
    "bw_cell_to_forget bw_cell_to_output bw_input_bias bw_forget_bias bw_cell_bias bw_output_bias "
    "bw_projection bw_projection_bias fw_output_state fw_cell_state bw_output_state bw_cell_state "
    "aux_input fw_aux_to_input fw_aux_to_forget fw_aux_to_cell fw_aux_to_output bw_aux_to_input "
    "bw_aux_to_forget bw_aux_to_cell bw_aux_to_output";

constexpr std::string_view kLstmForms =
    "f32 T? T T T T? T T T T? T? T? f32? f32 f32 f32 T? f32? f32 f32 f32?+ > f32 | "
    "q8 q8? q8 q8 q8 q8? q8 q8 q8 q16? q16? q16? i32? i32 i32 i32 q8? i32? q8 q16 q16?+ > q8";
constexpr std::string_view kBidirectionalLstmForms =
    "f32 T? T T T T? T T T T? T? T? f32? f32 f32 f32 T? f32? T? T T T T? T T T T? T? T? f32? f32 "
    "f32 f32 T? f32? f32 f32 f32 f32 f32? T?+ > f32 f32?";

constexpr Ports kLstmMatrices = {1, 2, 3, 4, 5, 6, 7, 8, 16};
constexpr Ports kLstmBiases = {12, 13, 14, 15, 17};
constexpr Ports kBidirectionalLstmMatrices = {1,  2,  3,  4,  5,  6,  7,  8,  16, 18, 19, 20, 21,
                                              22, 23, 24, 25, 33, 40, 41, 42, 43, 44, 45, 46, 47};

void adjoint_weights(const Value& options, OperatorFacts& facts) {
  if (options["adj_y"].flag()) facts.channel_axis = -2;
}

void basic_lstm(const Value& options, OperatorFacts& facts) {
  if (!options["kernel_type"].flag()) return;
  facts.inputs = "input previous_output weights bias previous_state";
  facts.outputs = "output state concatenated gates";
  facts.weights = {2};
  facts.bias = {3};
  facts.takes = {"f32 f32 f32 f32 f32 > f32 f32 f32 f32 | qu8 qu8 qu8 i32 q16 > u8 q16 u8 i16"};
}

// clang-format off
constexpr OperatorFacts kLayerRows[] = {
    {.code = Op::BATCH_MATMUL, .category = Layer, .inputs = "a b", .weights = {1},
     .channel_axis = -1, .products = Products::Matrices, .traits = {MatrixProduct},
     .scale_rule = ScaleRule::Free, .releases = "2.3.0 2.3.0 2.4.0 2.5.0",
     .takes = {.forms = "f32 f32/q8 > f32 | q8 q8 > q8/i32 | q16 q16 > q16", .most_axes = 5,
               .xnnpack_axes = 6}, .by_options = adjoint_weights},
    {.code = Op::BIDIRECTIONAL_SEQUENCE_LSTM, .category = Layer, .inputs = kBidirectionalLstmInputs,
     .outputs = "fw_output bw_output", .data = {0, 39}, .weights = kBidirectionalLstmMatrices,
     .bias = {12, 13, 14, 15, 17, 29, 30, 31, 32, 34}, .products = Products::PerRow,
     .releases = "1.14.0 1.14.0 1.14.0",
     .takes = {.forms = kBidirectionalLstmForms, .types = "f32 q8 qu8", .ranks = "3"}},
    {.code = Op::BIDIRECTIONAL_SEQUENCE_RNN, .category = Layer,
     .inputs = "input fw_weights fw_recurrent_weights fw_bias fw_state bw_weights "
               "bw_recurrent_weights bw_bias bw_state aux_input fw_aux_weights bw_aux_weights",
     .outputs = "fw_output bw_output", .data = {0, 9}, .weights = {1, 2, 5, 6, 10, 11},
     .bias = {3, 7}, .products = Products::PerRow, .releases = "1.14.0 1.14.0 2.3.0",
     .takes = {.forms = "f32 T T f32 f32 T T f32 f32 f32? T? T? > f32 f32?",
               .types = "f32 q8 qu8", .ranks = "3"}},
    {.code = Op::CONV_2D, .category = Layer, .inputs = "input filter bias", .weights = {1},
     .bias = {2}, .channel_axis = 0, .products = Products::PerResult, .scale_rule = ScaleRule::Free,
     .releases = "1.5.0 1.14.0 1.14.0 2.3.0 2.4.0 2.9.0 2.11.0 2.15.0",
     .takes = {"f32 f32/q8/qu8/q4 f32 > f32 | q8 q8/q4 i32 > q8 | "
               "qu8 qu8 i32 > qu8 | q16 q8/q4 i32/i64 > q16"}},
    {.code = Op::CONV_3D, .category = Layer, .inputs = "input filter bias", .weights = {1},
     .bias = {2}, .channel_axis = -1, .products = Products::PerResult, .releases = "2.5.0",
     .takes = {"f32 f32 f32? > f32"}},
    {.code = Op::CONV_3D_TRANSPOSE, .category = Layer, .inputs = "output_shape filter input bias",
     .data = {2}, .weights = {1}, .bias = {3}, .sizes = {0}, .channel_axis = -2,
     .products = Products::PerInput, .releases = "2.6.0",
     .takes = {.forms = "i32 f32 f32 f32? > f32", .ranks = "1"}},
    {.code = Op::DEPTHWISE_CONV_2D, .category = Layer, .inputs = "input filter bias",
     .weights = {1}, .bias = {2}, .channel_axis = -1, .products = Products::PerResult,
     .scale_rule = ScaleRule::Free, .releases = "1.5.0 1.12.0 1.14.0 2.2.0 2.3.0 2.3.0 2.11.0",
     .takes = {.forms = "f32 f32/q8/q4 f32 > f32 | q8 q8/q4 i32 > q8 | "
                        "qu8 qu8 i32 > qu8 | q16 q8/q4 i64 > q16", .ranks = "- - 1"}},
    {.code = Op::EMBEDDING_LOOKUP, .category = Layer, .inputs = "ids table", .data = {},
     .weights = {1}, .releases = "1.13.0 1.14.0 1.14.0 2.18.0",
     .takes = {.forms = "i32 T > T | i32 q8/qu8/q4 > f32", .types = "*", .ranks = "1"}},
    {.code = Op::EMBEDDING_LOOKUP_SPARSE, .category = Layer,
     .inputs = "ids indices dense_shape weights table", .data = {3}, .weights = {4},
     .releases = "1.5.0",
     .takes = {.forms = "i32 i32 i32 f32 f32 > f32", .ranks = "1 2 1 1"}},
    {.code = Op::FULLY_CONNECTED, .category = Layer, .inputs = "input weights bias", .weights = {1},
     .bias = {2}, .channel_axis = 0, .products = Products::PerResult, .traits = {MatrixProduct},
     .scale_rule = ScaleRule::Free,
     .releases = "1.5.0 1.10.0 1.14.0 1.14.0 2.0.0 2.1.0 2.3.0 2.3.0 2.3.0 2.11.0 2.15.0 "
                 "2.17.0 2.18.0",
     .takes = {"f32 f32/q8/qu8/q4 f32? > f32 | q8 q8/q4 i32? > q8 | "
               "qu8 qu8 i32? > qu8/q16 u8? | q16 q8/q4 i32/i64? > q16"}},
    {.code = Op::LSH_PROJECTION, .category = Layer, .inputs = "hash input weights", .data = {1},
     .weights = {0, 2}, .releases = "1.5.0",
     .takes = {"f32 * f32~ > i32"}},
    {.code = Op::LSTM, .category = Layer, .inputs = kLstmInputs, .weights = kLstmMatrices,
     .bias = kLstmBiases, .products = Products::PerRow, .releases = "1.7.0 1.10.0 1.14.0 2.3.0",
     .takes = {.forms = kLstmForms, .types = "f32 q8 qu8", .ranks = "2"},
     .by_options = basic_lstm},
    {.code = Op::RNN, .category = Layer,
     .inputs = "input weights recurrent_weights bias hidden_state", .weights = {1, 2}, .bias = {3},
     .products = Products::PerRow, .releases = "1.5.0 1.14.0 2.3.0",
     .takes = {.forms = "f32 T T f32 f32 > f32", .types = "f32 q8 qu8", .ranks = "2"}},
    {.code = Op::SVDF, .category = Layer, .inputs = "input feature_weights time_weights bias state",
     .weights = {1, 2}, .bias = {3}, .products = Products::PerRow,
     .releases = "1.5.0 1.14.0 2.2.0 2.3.0",
     .takes = {.forms = "f32 T T f32? f32 > f32 | q8 q8 q16 i32? q16 > q8", .types = "f32 q8 qu8",
               .micro_form = "q8 q8 q8 i32? q8 > q8"}},
    {.code = Op::TRANSPOSE_CONV, .category = Layer, .inputs = "output_shape filter input bias",
     .data = {2}, .weights = {1}, .bias = {3}, .sizes = {0}, .channel_axis = 0,
     .products = Products::PerInput, .scale_rule = ScaleRule::Free,
     .releases = "1.9.0 2.2.0 2.3.0 2.13.0 2.15.0",
     .takes = {.forms = "i32 f32/q8 f32 f32? > f32 | i32 q8 q8 i32? > q8 | "
                        "i32 qu8 qu8 i32? > qu8 | i32 q8 q16 i32/i64? > q16", .ranks = "1"}},
    {.code = Op::UNIDIRECTIONAL_SEQUENCE_LSTM, .category = Layer, .inputs = kLstmInputs,
     .weights = kLstmMatrices, .bias = kLstmBiases, .products = Products::PerRow,
     .releases = "1.13.1 1.14.0 2.3.0 2.12.0",
     .takes = {.forms = kLstmForms, .types = "f32 q8 qu8", .ranks = "3"}},
    {.code = Op::UNIDIRECTIONAL_SEQUENCE_RNN, .category = Layer,
     .inputs = "input weights recurrent_weights bias hidden_state", .weights = {1, 2}, .bias = {3},
     .products = Products::PerRow, .releases = "1.14.0 1.14.0 2.3.0",
     .takes = {.forms = "f32 T T f32 f32 > f32", .types = "f32 q8 qu8", .ranks = "3"}},

    {.code = Op::ELU, .category = Activation, .scale_rule = ScaleRule::Free, .releases = "1.14.0",
     .takes = {"T > T", "f32 q8"}},
    {.code = Op::GELU, .category = Activation, .scale_rule = ScaleRule::Free,
     .releases = "2.9.0 2.9.0",
     .takes = {"T > T", "f32 q8 qu8"}},
    {.code = Op::HARD_SWISH, .category = Activation, .scale_rule = ScaleRule::Free,
     .releases = "1.15.0",
     .takes = {"T > T", "f32 q8 qu8"}},
    {.code = Op::LEAKY_RELU, .category = Activation, .scale_rule = ScaleRule::Free,
     .releases = "1.13.1 2.3.0",
     .takes = {"T > T", "f32 q8 qu8 q16"}},
    {.code = Op::LOGISTIC, .category = Activation, .traits = {GivesProbabilities},
     .scale_rule = ScaleRule::Fixed, .int8_result = {1.0 / 256, -128}, .bounds = ValueRange{0, 1},
     .releases = "1.14.0 1.14.0 2.3.0",
     .takes = {"T > T", "f32 q8 qu8 q16"}},
    {.code = Op::LOG_SOFTMAX, .category = Activation, .scale_rule = ScaleRule::Fixed,
     .int8_result = {1.0 / 16, 127}, .releases = "1.14.0 1.14.0",
     .takes = {"T > T", "f32 q8 qu8"}},
    {.code = Op::PRELU, .category = Activation, .inputs = "input alpha", .data = {0, 1},
     .traits = {Broadcasts, Multiplies}, .scale_rule = ScaleRule::Free, .releases = "1.8.0",
     .takes = {.forms = "T T => T", .types = "f32 q8 qu8", .most_broadcast_axes = 4,
               .merges_axes = true}},
    {.code = Op::RELU, .category = Activation, .scale_rule = ScaleRule::Free,
     .releases = "1.5.0 2.1.0 2.5.0",
     .takes = {"T > T", "f32 q8 qu8 q16"}},
    {.code = Op::RELU6, .category = Activation, .scale_rule = ScaleRule::Free,
     .bounds = ValueRange{0, 6}, .releases = "1.5.0 1.14.0 2.5.0",
     .takes = {"T > T", "f32 q8 qu8 q16"}},
    {.code = Op::RELU_0_TO_1, .category = Activation, .bounds = ValueRange{0, 1},
     .releases = "2.10.0",
     .takes = {"T > T", "f32 q8 qu8"}},
    {.code = Op::RELU_N1_TO_1, .category = Activation, .scale_rule = ScaleRule::Free,
     .bounds = ValueRange{-1, 1}, .releases = "1.5.0",
     .takes = {"T > T", "f32 q8 qu8"}},
    {.code = Op::SOFTMAX, .category = Activation, .traits = {GivesProbabilities},
     .scale_rule = ScaleRule::Fixed, .int8_result = {1.0 / 256, -128}, .bounds = ValueRange{0, 1},
     .releases = "1.5.0 1.14.0 2.3.0",
     .takes = {"T > T | q8/qu8 > q16", "f32 q8 qu8 q16"}},
    {.code = Op::TANH, .category = Activation, .scale_rule = ScaleRule::Fixed,
     .int8_result = {1.0 / 128, 0}, .bounds = ValueRange{-1, 1}, .releases = "1.14.0 1.14.0 2.3.0",
     .takes = {"T > T", "f32 q8 qu8 q16"}},

    {.code = Op::AVERAGE_POOL_2D, .category = Pooling, .scale_rule = ScaleRule::Same,
     .releases = "1.5.0 1.14.0 2.3.0",
     .takes = {"T > T", "f32 i8 u8 i16"}},
    {.code = Op::L2_POOL_2D, .category = Pooling, .releases = "1.5.0",
     .takes = {"f32 > f32"}},
    {.code = Op::MAX_POOL_2D, .category = Pooling, .scale_rule = ScaleRule::Same,
     .releases = "1.5.0 1.14.0 2.3.0",
     .takes = {"T > T", "f32 i8 u8 i16"}},
    {.code = Op::REDUCE_WINDOW, .category = Pooling,
     .inputs = "input initial window strides dilations", .data = {0, 1}, .releases = "2.15.0",
     .takes = {.forms = "T T i64 i64 i64 > T", .types = "f32 i8 u8 i16 i32 i64 f64 bool",
               .most_axes = 6}},

    {.code = Op::L2_NORMALIZATION, .category = Normalization, .scale_rule = ScaleRule::Fixed,
     .int8_result = {1.0 / 128, 0}, .releases = "1.5.0 1.14.0",
     .takes = {.forms = "T > T", .types = "f32 q8 qu8", .most_axes = 4}},
    {.code = Op::LOCAL_RESPONSE_NORMALIZATION, .category = Normalization, .releases = "1.5.0",
     .takes = {.forms = "f32 > f32", .ranks = "4"}},
};
// clang-format on

}  // namespace

Rows layer() { return kLayerRows; }

}  // namespace litelens::operator_rows
