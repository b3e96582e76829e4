#include "core/analysis/targets/conditions.h"
#include "core/analysis/targets/gpu/gpu_conditions.h"
#include "core/analysis/targets/gpu/gpu_rules.h"
#include "core/analysis/targets/mldrift/mldrift.h"
#include "core/analysis/targets/mldrift/mldrift_conditions.h"

namespace litelens {
namespace {

constexpr std::string_view kDriftBinary =
    "ADD ADD_N ATAN2 BITWISE_XOR DIV EQUAL FLOOR_DIV FLOOR_MOD GREATER GREATER_EQUAL LESS "
    "LESS_EQUAL "
    "LOGICAL_AND LOGICAL_OR MAXIMUM MINIMUM MUL NOT_EQUAL POW RIGHT_SHIFT SQUARED_DIFFERENCE "
    "STABLEHLO_SHIFT_LEFT SUB";
constexpr std::string_view kDriftFixVersion =
    "Newer versions usually stand for another type: convert with float or plain 8-bit "
    "quantization.";
constexpr std::string_view kDriftFixOperands =
    "Make its parameters constants and its data a runtime tensor, and let the converter fold "
    "whatever has only constant inputs.";

// A row without a condition stands for the classic delegate's rows whose id has the same ending.
Rule as_classic(std::string_view id, Effect effect = Effect::Node) {
  return {.id = id, .effect = effect};
}

std::vector<Rule> mldrift_rows() {
  using namespace conditions;
  using namespace mldrift;
  return {
      // Implementation. The named rows only give better advice than the last.
      {"mldrift-unsupported", "Flex", no_implementation,
       "Express it in builtin operators; for Erf, use GELU."},
      {"mldrift-unsupported", "BROADCAST_ARGS BROADCAST_TO EXPAND_DIMS FILL RANGE SHAPE SQUEEZE",
       no_implementation,
       "Fix every input dimension, and use a reshape or tile with constant arguments."},
      {"mldrift-unsupported",
       "BIDIRECTIONAL_SEQUENCE_LSTM BIDIRECTIONAL_SEQUENCE_RNN RNN SVDF "
       "UNIDIRECTIONAL_SEQUENCE_LSTM UNIDIRECTIONAL_SEQUENCE_RNN WHILE",
       no_implementation,
       "Unroll it over a fixed length, or export one step with its state as inputs and outputs."},
      {"mldrift-unsupported", "DENSIFY", no_implementation, "Convert without sparse weights."},
      {"mldrift-unsupported", "*", no_implementation,
       "Express it in supported operators, or move it to either end of the graph or into the app."},
      {"mldrift-composite", "STABLEHLO_COMPOSITE", unknown_composite,
       "Convert without the composite, so that its decomposition is inlined."},

      // Versions. An operator is implemented if it is listed here.
      {"mldrift-version", "CUMSUM ONE_HOT PRELU RESHAPE SELECT SELECT_V2 TOPK_V2", version_up_to(1),
       kDriftFixVersion},
      {"mldrift-version",
       "ATAN2 AVERAGE_POOL_2D BITWISE_XOR CEIL COS DIV ELU EQUAL EXP FLOOR FLOOR_MOD GREATER "
       "GREATER_EQUAL LEAKY_RELU LESS LESS_EQUAL LOG LOGICAL_AND LOGICAL_NOT LOGICAL_OR LOGISTIC "
       "MAX_POOL_2D NEG NOT_EQUAL POW QUANTIZE RELU RELU6 RELU_0_TO_1 RELU_N1_TO_1 RIGHT_SHIFT "
       "ROUND "
       "RSQRT SIGN SIN SPACE_TO_DEPTH SQRT SQUARE SQUARED_DIFFERENCE STABLEHLO_SHIFT_LEFT "
       "STRIDED_SLICE SUB TANH custom:MaxPoolingWithArgmax2D",
       version_up_to(2), kDriftFixVersion},
      {"mldrift-version",
       "DEQUANTIZE FLOOR_DIV GELU RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR TRANSPOSE_CONV",
       version_up_to(3), kDriftFixVersion},
      {"mldrift-version", "LSTM MAXIMUM MINIMUM SOFTMAX", version_up_to(4), kDriftFixVersion},
      {"mldrift-version", "ABS MIRROR_PAD PAD PADV2", version_up_to(5), kDriftFixVersion},
      {"mldrift-version", "ADD ADD_N CONCATENATION CONV_2D DEPTHWISE_CONV_2D", version_up_to(6),
       kDriftFixVersion},
      {"mldrift-version", "MUL SLICE", version_up_to(8), kDriftFixVersion},
      {"mldrift-version", "TRANSPOSE", version_up_to(9), kDriftFixVersion},
      {"mldrift-version", "FULLY_CONNECTED", version_up_to(14), kDriftFixVersion},
      {"mldrift-version",
       "ARG_MAX BATCH_MATMUL BITCAST CAST DEPTH_TO_SPACE DYNAMIC_UPDATE_SLICE EMBEDDING_LOOKUP "
       "GATHER HARD_SWISH MEAN PACK REDUCE_ALL REDUCE_ANY REDUCE_MAX REDUCE_MIN REDUCE_PROD "
       "REVERSE_V2 SPLIT SPLIT_V STABLEHLO_BROADCAST_IN_DIM STABLEHLO_CBRT STABLEHLO_CLAMP "
       "STABLEHLO_COMPOSITE STABLEHLO_REMAINDER SUM TILE UNPACK custom:Convolution2DTransposeBias "
       "custom:MaxUnpooling2D custom:Resampler custom:custom_call.GroupNorm "
       "custom:custom_call.LayerNorm custom:custom_call.PixelShuffle custom:custom_call.RmsNorm "
       "custom:custom_call.absolute_positional_embedding "
       "custom:custom_call.rotary_positional_embedding custom:moe custom:odml.cache_update "
       "custom:odml.rope custom:odml.runtime_bmm custom:odml.sdpa_transposed",
       version_up_to(kUnlimited), kDriftFixVersion},

      // Which operands are present, and which are constant.
      as_classic("mldrift-operands"),
      {"mldrift-operands",
       "ARG_MAX BITCAST CEIL LEAKY_RELU LOGICAL_NOT REDUCE_ALL REDUCE_ANY RELU RELU6 RELU_0_TO_1 "
       "RELU_N1_TO_1 REVERSE_V2 ROUND SOFTMAX SPLIT_V STABLEHLO_BROADCAST_IN_DIM STABLEHLO_CBRT "
       "TOPK_V2",
       runtime_inputs_between(1, 1), kDriftFixOperands},
      {"mldrift-operands", "STABLEHLO_CLAMP", runtime_inputs_between(3, 3),
       "Use MAXIMUM and MINIMUM for constant bounds."},
      {"mldrift-operands", "CONV_2D SLICE", gpu::runtime_input_at(0), kDriftFixOperands},
      {"mldrift-operands", "DYNAMIC_UPDATE_SLICE", gpu::runtime_input_at(2),
       "For a fixed position, join slices with CONCATENATION."},
      {"mldrift-constant-operand", kDriftBinary, constant_operand,
       "Store the constant dense, as float or int32."},
      {"mldrift-constant-matmul", "BATCH_MATMUL", constant_matmul,
       "Put the constant second; transpose the product if need be."},
      as_classic("mldrift-identical-inputs"),

      // Options and shapes.
      as_classic("mldrift-window"),
      as_classic("mldrift-activation"),
      as_classic("mldrift-axes"),
      {"mldrift-axes", "REDUCE_ALL REDUCE_ANY REVERSE_V2", gpu::constant_axes,
       "Give the axes as an int32 constant."},
      as_classic("mldrift-block-size"),
      {"mldrift-broadcast", kDriftBinary, if_ranks_are_known(scalar_broadcast),
       "Give the scalar the shape [1]: declare the input so, or reduce with keepdims."},
      {"mldrift-attention", "STABLEHLO_COMPOSITE", attention_shapes,
       "Lay queries, keys and values out as batch × positions × heads × depth."},
      as_classic("mldrift-cumsum"),
      as_classic("mldrift-depthwise-shapes"),
      as_classic("mldrift-dequantize"),
      {"mldrift-dequantize", "DEQUANTIZE", dequantize_form,
       "Keep biases float, and convert without sparse weights."},
      {"mldrift-embedding", "EMBEDDING_LOOKUP", if_ranks_are_known(embedding_form),
       "Flatten the indices, and store the table as float32 or as int8 with scales."},
      as_classic("mldrift-fully-connected"),
      {"mldrift-gather", "GATHER", if_ranks_are_known(gpu::gather_indices),
       "Flatten the indices to an int32 vector, and reshape the result."},
      {"mldrift-gather", "GATHER", per_axis_table,
       "Use EMBEDDING_LOOKUP, or quantize the table with one scale."},
      as_classic("mldrift-lstm"),
      as_classic("mldrift-mirror-mode"),
      {"mldrift-one-hot", "ONE_HOT", one_hot_form,
       "Flatten the indices to a vector, and encode along axis -1."},
      as_classic("mldrift-paddings"),
      as_classic("mldrift-prelu-alpha"),
      as_classic("mldrift-resize"),
      {"mldrift-select", "SELECT SELECT_V2", if_ranks_are_known(gpu::select_shapes),
       "Give each choice a single value or the result's full shape."},
      as_classic("mldrift-slice-mask"),
      as_classic("mldrift-slice-stride"),
      as_classic("mldrift-slice-bounds"),
      as_classic("mldrift-softmax-beta"),
      as_classic("mldrift-transpose-rank"),
      {"mldrift-weights",
       "BATCH_MATMUL DEPTHWISE_CONV_2D DEQUANTIZE FULLY_CONNECTED TRANSPOSE_CONV", weights_type,
       "Convert with float or int8 weights."},

      // Tensors.
      as_classic("mldrift-per-axis-activation"),
      as_classic("mldrift-rank"),
      {"mldrift-type", "*", tensor_types,
       "Keep activations float or 8-bit, and indices and counters int32."},

      // What it takes, and computes wrongly.
      {"mldrift-ignored-option", "BATCH_MATMUL", transposed_weights,
       "Transpose the operand itself, and leave the option off.", Effect::Wrong},
      {"mldrift-ignored-option", "CUMSUM", gpu::ignores_options({"exclusive", "reverse"}),
       "Use a plain CUMSUM: subtract the input for exclusive, and reverse it with REVERSE_V2.",
       Effect::Wrong},
      {"mldrift-ignored-option", "GATHER", gpu::ignores_options({"batch_dims"}),
       "Flatten the batch into the indices.", Effect::Wrong},
      as_classic("mldrift-cumsum-axis", Effect::Wrong),

      {"mldrift-unlisted", "BITWISE_XOR RELU_0_TO_1", missing_from_shared_checks,
       "Read the accelerator's log on your device, or use other operators.", Effect::Note},
      {"mldrift-fully-connected-channels", "FULLY_CONNECTED", gpu::fully_connected_channels,
       "Reshape the input to batch × channels before it. The classic delegate fails on this, and "
       "ML Drift does not check it.",
       Effect::Note},
  };
}

// ML Drift calls the classic delegate's own checks for many operators.
std::vector<Rule> with_classic_rows(std::vector<Rule> rows) {
  const auto ending = [](std::string_view id) { return id.substr(id.find('-')); };
  std::vector<Rule> rules;
  for (Rule& row : rows) {
    if (row.condition) {
      rules.push_back(std::move(row));
      continue;
    }
    for (const Rule& classic : gpu_rules().rules()) {
      if (ending(classic.id) != ending(row.id)) continue;
      rules.push_back({row.id, classic.operators, classic.condition, classic.fix, row.effect});
    }
  }
  return rules;
}

}  // namespace

const RuleTable& mldrift_rules() {
  static const RuleTable rules(with_classic_rows(mldrift_rows()));
  return rules;
}

}  // namespace litelens
