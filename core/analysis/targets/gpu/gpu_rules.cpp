#include "core/analysis/targets/gpu/gpu_rules.h"

#include "core/analysis/targets/conditions.h"
#include "core/analysis/targets/gpu/gpu_conditions.h"
#include "core/analysis/targets/gpu/gpu_remarks.h"

namespace litelens {
namespace {

constexpr std::string_view kFixVersion =
    "Newer versions usually stand for another type: convert with float or plain 8-bit "
    "quantization.";
constexpr std::string_view kFixMalformed =
    "No converter writes such an operator: convert the model again.";
constexpr std::string_view kFixOperands =
    "Make its weights and parameters constants, and let the converter fold whatever has only "
    "constant inputs.";
constexpr std::string_view kFixRank = "Reshape to rank 4 before it, and back after it.";
constexpr std::string_view kFixConstantData =
    "Store its result as a constant, or make its data an input of the model.";
constexpr std::string_view kFixConstantBatch =
    "Reshape so that the constant's first dimension is 1, or make the constant an input.";

constexpr std::string_view kGpuUnary =
    "ABS COS ELU EXP FLOOR GELU LOG LOGISTIC NEG RSQRT SIGN SIN SQRT SQUARE TANH";
constexpr std::string_view kGpuBinary =
    "DIV EQUAL FLOOR_DIV FLOOR_MOD GREATER GREATER_EQUAL LESS LESS_EQUAL LOGICAL_AND MAXIMUM "
    "MINIMUM NOT_EQUAL POW SQUARED_DIFFERENCE SUB";
constexpr std::string_view kGpuOneRuntimeInput =
    "AVERAGE_POOL_2D CAST DEPTH_TO_SPACE HARD_SWISH MAX_POOL_2D MEAN MIRROR_PAD PAD PADV2 QUANTIZE "
    "REDUCE_MAX REDUCE_MIN REDUCE_PROD RESHAPE RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR "
    "SPACE_TO_DEPTH SUM TILE TRANSPOSE";

std::vector<Rule> make_gpu_rules() {
  using namespace conditions;
  using namespace gpu;
  constexpr auto kWhole = Effect::Whole;
  constexpr auto kWrong = Effect::Wrong;
  return {
      // Implementation. The named rows only give better advice than the last.
      {"gpu-unsupported", "Flex", no_implementation,
       "Express it in builtin operators; for Erf, use the tanh form of GELU."},
      {"gpu-unsupported", "BROADCAST_ARGS BROADCAST_TO EXPAND_DIMS FILL RANGE SHAPE SQUEEZE",
       no_implementation,
       "Fix every input dimension, and use a reshape or tile with constant arguments."},
      {"gpu-unsupported",
       "ARG_MAX ARG_MIN NON_MAX_SUPPRESSION_V4 NON_MAX_SUPPRESSION_V5 TOPK_V2 "
       "custom:TFLite_Detection_PostProcess",
       no_implementation,
       "At the end of the graph such post-processing costs little: leave it, or move it into the "
       "app."},
      {"gpu-unsupported",
       "BIDIRECTIONAL_SEQUENCE_LSTM BIDIRECTIONAL_SEQUENCE_RNN RNN SVDF "
       "UNIDIRECTIONAL_SEQUENCE_LSTM UNIDIRECTIONAL_SEQUENCE_RNN WHILE",
       no_implementation,
       "Unroll it over a fixed length, or export one step with its state as inputs and outputs."},
      {"gpu-unsupported", "ASSIGN_VARIABLE CALL_ONCE READ_VARIABLE VAR_HANDLE", no_implementation,
       "Pass the state as inputs and outputs instead of keeping it in variables."},
      {"gpu-unsupported", "BATCH_TO_SPACE_ND SPACE_TO_BATCH_ND", no_implementation,
       "Fix the input size and convert again, so that the dilated convolution is fused."},
      {"gpu-unsupported", "EMBEDDING_LOOKUP GATHER_ND", no_implementation,
       "From a runtime tensor, use GATHER with a vector of int32 indices; or look the values up in "
       "the app."},
      {"gpu-unsupported", "STABLEHLO_COMPOSITE", no_implementation,
       "Convert without the composite, so that its decomposition is inlined."},
      {"gpu-unsupported", "custom:DISPATCH_OP custom:edgetpu-custom-op custom:ethos-u",
       no_implementation, "Use the model as it was before it was compiled for an accelerator."},
      {"gpu-unsupported", "*", no_implementation,
       "Express it in supported operators, or move it to either end of the graph or into the app."},

      // Versions.
      {"gpu-version", "CUMSUM DENSIFY GATHER ONE_HOT PRELU RESHAPE SELECT SELECT_V2",
       version_up_to(1), kFixVersion},
      {"gpu-version", kGpuUnary, version_up_to(2), kFixVersion},
      {"gpu-version", kGpuBinary, version_up_to(2), kFixVersion},
      {"gpu-version",
       "ADD ADD_N AVERAGE_POOL_2D CONCATENATION LEAKY_RELU MAX_POOL_2D MIRROR_PAD PAD PADV2 "
       "QUANTIZE "
       "RELU RELU6 RELU_N1_TO_1 SLICE SOFTMAX SPACE_TO_DEPTH custom:MaxPoolingWithArgmax2D",
       version_up_to(2), kFixVersion},
      {"gpu-version", "DEQUANTIZE MUL RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR TRANSPOSE_CONV",
       version_up_to(3), kFixVersion},
      {"gpu-version", "LSTM STRIDED_SLICE TRANSPOSE", version_up_to(4), kFixVersion},
      {"gpu-version", "CONV_2D DEPTHWISE_CONV_2D", version_up_to(6), kFixVersion},
      {"gpu-version", "FULLY_CONNECTED", version_up_to(9),
       "Convert with float weights, or with 8-bit weights that have one scale for the whole "
       "layer."},
      {"gpu-version",
       "BATCH_MATMUL CAST DEPTH_TO_SPACE HARD_SWISH MEAN PACK REDUCE_MAX REDUCE_MIN REDUCE_PROD "
       "SPLIT SPLIT_V SUM TILE UNPACK custom:Convolution2DTransposeBias custom:MaxUnpooling2D "
       "custom:Resampler",
       version_up_to(kUnlimited), kFixVersion},

      // Which operands are present, and which are constant.
      {"gpu-operands", kGpuUnary, constant_inputs_are(0), kFixOperands},
      {"gpu-operands", "MEAN", constant_inputs_are(1), kFixOperands},
      {"gpu-operands", kGpuUnary, runtime_inputs_between(1, 1), kFixOperands},
      {"gpu-operands", kGpuOneRuntimeInput, runtime_inputs_between(1, 1), kFixOperands},
      {"gpu-operands", "custom:MaxPoolingWithArgmax2D", runtime_inputs_between(1, 1), kFixOperands},
      {"gpu-operands", "custom:MaxUnpooling2D custom:Resampler", runtime_inputs_between(2, 2),
       kFixOperands},
      {"gpu-operands", "DENSIFY", runtime_inputs_between(0, 0), kFixMalformed},
      {"gpu-operands", "CONV_2D DEPTHWISE_CONV_2D FULLY_CONNECTED TRANSPOSE_CONV",
       runtime_inputs_between(0, 2), kFixOperands},
      {"gpu-operands", kGpuBinary, two_operands, kFixOperands},
      {"gpu-operands", "GATHER", two_operands, kFixOperands},
      {"gpu-operands", "ADD_N", inputs_between(2, 2), "Add the tensors two at a time."},
      {"gpu-operands", "ADD BATCH_MATMUL CUMSUM MUL", inputs_between(2, 2), kFixMalformed},
      {"gpu-operands", "DEQUANTIZE", inputs_between(1, 1), kFixMalformed},
      {"gpu-operands", "SELECT SELECT_V2", inputs_between(3, 3), kFixMalformed},
      {"gpu-operands",
       "CONV_2D DEPTHWISE_CONV_2D MIRROR_PAD PAD PADV2 TRANSPOSE_CONV "
       "custom:Convolution2DTransposeBias",
       inputs_between(2, kUnlimited), kFixMalformed},
      {"gpu-operands", "SLICE", inputs_between(3, kUnlimited), kFixMalformed},
      {"gpu-operands", "STRIDED_SLICE", inputs_between(4, kUnlimited), kFixMalformed},
      {"gpu-operands", kGpuUnary, outputs_are(1), kFixMalformed},
      {"gpu-operands", kGpuBinary, outputs_are(1), kFixMalformed},
      {"gpu-operands", kGpuOneRuntimeInput, outputs_are(1), kFixMalformed},
      {"gpu-operands",
       "BATCH_MATMUL CONV_2D DENSIFY DEPTHWISE_CONV_2D DEQUANTIZE GATHER SELECT SELECT_V2 "
       "TRANSPOSE_CONV custom:MaxUnpooling2D custom:Resampler",
       outputs_are(1), kFixMalformed},
      {"gpu-operands", "custom:MaxPoolingWithArgmax2D", outputs_are(2), kFixMalformed},

      // Options and shapes.
      {"gpu-window",
       "AVERAGE_POOL_2D MAX_POOL_2D custom:MaxPoolingWithArgmax2D custom:MaxUnpooling2D",
       positive_options("filter size", "filter_height", "filter_width"), kFixMalformed},
      {"gpu-window",
       "AVERAGE_POOL_2D CONV_2D DEPTHWISE_CONV_2D MAX_POOL_2D TRANSPOSE_CONV "
       "custom:Convolution2DTransposeBias custom:MaxPoolingWithArgmax2D custom:MaxUnpooling2D",
       positive_options("stride", "stride_h", "stride_w"), kFixMalformed},
      {"gpu-window", "CONV_2D DEPTHWISE_CONV_2D",
       positive_options("dilation", "dilation_h_factor", "dilation_w_factor"), kFixMalformed},
      {"gpu-broadcast", "ADD MUL", if_ranks_are_known(broadcast),
       "Give both operands the same rank where they are made, in the input's signature or the "
       "constant's shape. The converter removes a reshape that only adds a leading 1."},
      {"gpu-activation",
       "AVERAGE_POOL_2D CONV_2D DEPTHWISE_CONV_2D DIV MAX_POOL_2D MUL SUB "
       "custom:MaxPoolingWithArgmax2D",
       fused_activation, "Compute the sign in an operator of its own."},
      {"gpu-axes", "MEAN REDUCE_MAX REDUCE_MIN REDUCE_PROD SUM", constant_axes,
       "Give the axes as an int32 constant."},
      {"gpu-block-size", "DEPTH_TO_SPACE SPACE_TO_DEPTH", block_size,
       "Remove it: with block size 1 it changes nothing."},
      {"gpu-bool-cast", "CAST", bool_cast_neighbours,
       "Feed masks as float, or give this cast a comparison of its own and a single reader."},
      {"gpu-cast", "CAST", cast_types, "Feed float, or cast outside the model."},
      {"gpu-comparison", "EQUAL GREATER GREATER_EQUAL LESS LESS_EQUAL NOT_EQUAL",
       comparison_consumer,
       "Cast the result to float at once, and combine masks by multiplying them."},
      {"gpu-cumsum", "CUMSUM", cumsum_types, "Sum in float, along a constant int32 axis."},
      {"gpu-depthwise-shapes", "DEPTHWISE_CONV_2D", if_ranks_are_known(depthwise_shapes),
       "Convert again with every input dimension fixed, and give the layer a bias."},
      {"gpu-depth-multiplier", "DEPTHWISE_CONV_2D", depth_multiplier,
       "Use multiplier 1 and a 1×1 convolution, which needs retraining, or a newer runtime."},
      {"gpu-dequantize", "DEQUANTIZE", dequantize_type, "Keep activations float or 8-bit."},
      {"gpu-fully-connected", "FULLY_CONNECTED", if_ranks_are_known(fully_connected_form),
       "Use a plain dense layer: runtime input first, unshuffled weights second."},
      {"gpu-gather", "GATHER", if_ranks_are_known(gather_indices),
       "Flatten the indices to an int32 vector, and reshape the result."},
      {"gpu-lstm", "LSTM", lstm_form, "Use a standard cell with tanh and without clipping."},
      {"gpu-mirror-mode", "MIRROR_PAD", mirror_mode,
       "Use REFLECT or constant padding; the results change at the borders."},
      {"gpu-one-hot", "ONE_HOT", one_hot_form,
       "Flatten the indices to an int32 vector, and encode along axis -1 with float constants."},
      {"gpu-paddings", "MIRROR_PAD PAD PADV2", paddings_shape, kFixRank},
      {"gpu-resize", "RESIZE_BILINEAR", resize_corners, "Switch one of the two off."},
      {"gpu-select", "SELECT SELECT_V2", if_ranks_are_known(select_operands),
       "Give each choice a single value or the result's full shape, at a rank other than 2."},
      {"gpu-slice-mask", "STRIDED_SLICE", slice_masks,
       "Slice with a range on every axis instead of an integer, None or ..., then reshape."},
      {"gpu-slice-rank", "SLICE STRIDED_SLICE", if_ranks_are_known(slice_rank), kFixRank},
      {"gpu-softmax-beta", "SOFTMAX", softmax_beta, "Multiply the input by beta first."},

      // Tensors.
      {"gpu-rank", "*", ranks_up_to(4), "Merge dimensions until the rank is 4."},
      {"gpu-type", "*", tensor_types,
       "Keep activations float or 8-bit, and do integer and bool arithmetic in the app."},

      // What fails only while the delegate starts, and then takes all of it down.
      {"gpu-scalar", "*", runtime_scalar,
       "Give it the shape [1]: declare the input so, or reduce with keepdims.", kWhole},
      {"gpu-per-axis-activation", "*", per_axis_activation,
       "Quantize runtime tensors with one scale each.", kWhole},
      {"gpu-unscaled-activation", "*", unscaled_activation,
       "Feed float, or give the tensor a scale by quantizing the model.", kWhole},
      {"gpu-variable", "*", variable_input, "Pass the state as an input and an output.", kWhole},
      {"gpu-constant-table", "GATHER", runtime_input_at(0),
       "Keep the lookup on the CPU, where it is a harmless head: give it indices of rank 2, which "
       "the delegate refuses. Or look the values up in the app.",
       kWhole},
      {"gpu-constant-condition", "SELECT SELECT_V2", runtime_input_at(0),
       "Apply a constant mask by arithmetic: multiply by it, or add a large negative number.",
       kWhole},
      {"gpu-constant-input",
       "CONV_2D CUMSUM DEPTHWISE_CONV_2D LEAKY_RELU MIRROR_PAD ONE_HOT PAD PADV2 PRELU RELU RELU6 "
       "RELU_N1_TO_1 RESHAPE RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR SLICE SOFTMAX SPLIT_V "
       "STRIDED_SLICE TILE TRANSPOSE UNPACK",
       runtime_input_at(0), kFixConstantData, kWhole},
      {"gpu-constant-input", "SPLIT", runtime_input_at(1), kFixConstantData, kWhole},
      {"gpu-constant-input", "TRANSPOSE_CONV", runtime_input_at(2), kFixConstantData, kWhole},
      {"gpu-constant-input", "ADD ADD_N MUL PACK", constant_operands, kFixConstantData, kWhole},
      {"gpu-runtime-bias", "CONV_2D DEPTHWISE_CONV_2D FULLY_CONNECTED TRANSPOSE_CONV", runtime_bias,
       "Make the bias a constant, or add it in an ADD of its own.", kWhole},
      {"gpu-constant-type",
       "ADD BATCH_MATMUL CONCATENATION CONV_2D DENSIFY DEPTHWISE_CONV_2D DEQUANTIZE "
       "FULLY_CONNECTED "
       "MUL PACK PRELU SUB TRANSPOSE_CONV",
       constant_type, "Convert with float, float16 or 8-bit weights.", kWhole},
      {"gpu-constant-rank", "DENSIFY DEQUANTIZE", constants_of_rank_4,
       "Convert with float or float16 weights that are not sparse, or quantize the whole model.",
       kWhole},
      {"gpu-constant-rank", "CONCATENATION PACK", constants_of_rank_4,
       "Join them with a CONCATENATION at rank 4, and reshape the result.", kWhole},
      {"gpu-constant-rank", "SELECT SELECT_V2", constant_choices,
       "Give a constant choice a single value, or select at rank 4.", kWhole},
      {"gpu-constant-batch", "ADD ADD_N MUL", constant_batch, kFixConstantBatch, kWhole},
      {"gpu-constant-batch", kGpuBinary, constant_batch, kFixConstantBatch, kWhole},
      {"gpu-constant-matmul", "BATCH_MATMUL", constant_matmul,
       "Put the constant second, as a plain matrix; transpose the product if need be.", kWhole},
      {"gpu-grouped-weights", "CONV_2D", grouped_runtime_weights,
       "Make the weights a constant, or split the groups into convolutions of their own.", kWhole},
      {"gpu-fully-connected-channels", "FULLY_CONNECTED", fully_connected_channels,
       "Reshape the input to batch × channels before it.", kWhole},
      {"gpu-lstm-batch", "LSTM", lstm_batch, "Convert with a batch of 1.", kWhole},
      {"gpu-prelu-alpha", "PRELU", prelu_alpha,
       "Share alpha over height and width, keeping one value per channel.", kWhole},
      {"gpu-slice-stride", "STRIDED_SLICE", slice_strides,
       "Use positive strides; reverse the data in the app, or with GATHER.", kWhole},
      {"gpu-slice-bounds", "STRIDED_SLICE", slice_bounds,
       "Keep the bounds within the axis, or leave the end open.", kWhole},
      {"gpu-slice-first-axis", "STRIDED_SLICE", slice_first_axis, kFixRank, kWhole},
      {"gpu-transpose-rank", "TRANSPOSE", transpose_rank, "Remove it: it changes nothing.", kWhole},
      {"gpu-identical-inputs", kGpuBinary, identical_inputs,
       "Replace it by its result, which is a constant or a function of one input.", kWhole},

      // What it takes, and computes wrongly.
      {"gpu-ignored-option", "BATCH_MATMUL", ignores_options({"adj_x", "adj_y"}),
       "Transpose the operand in a TRANSPOSE of its own, and leave the option off.", kWrong},
      {"gpu-ignored-option", "CUMSUM", ignores_options({"exclusive", "reverse"}),
       "Use a plain CUMSUM: subtract the input for exclusive, and subtract from the total for "
       "reverse.",
       kWrong},
      {"gpu-ignored-option", "TRANSPOSE_CONV", ignores_options({"fused_activation_function"}),
       "Apply the activation in an operator of its own.", kWrong},
      {"gpu-ignored-option", "MEAN", if_ranks_are_known(mean_without_dimensions),
       "Take the mean with keepdims, and reshape the result.", kWrong},
      {"gpu-cumsum-axis", "CUMSUM", cumsum_axis,
       "Count the axis from the front, and sum along axis 0 only at rank 4.", kWrong},
      {"gpu-pad-value", "PADV2", pad_value, "Keep this operator float32, or pad with zero.",
       kWrong},

      // What only one of its back ends has.
      {"gpu-opengl-split", "SPLIT SPLIT_V UNPACK", needs_back_end("OpenCL"),
       "Use one SLICE for each part.", Effect::Note},
      {"gpu-opengl-operator",
       "BATCH_MATMUL CAST CUMSUM EQUAL GATHER GREATER GREATER_EQUAL LESS LESS_EQUAL LOGICAL_AND "
       "NOT_EQUAL ONE_HOT REDUCE_MAX REDUCE_MIN REDUCE_PROD SELECT SELECT_V2 SIGN SUM TRANSPOSE",
       needs_back_end("OpenCL"),
       "Fall back to the CPU in the app, for devices on which the delegate does not start.",
       Effect::Note},
      {kOpenClOperatorRule, "FLOOR FLOOR_DIV FLOOR_MOD", needs_back_end("OpenGL"),
       "Move it out of the model, or the delegate falls back to OpenGL, which has fewer operators.",
       Effect::Note},
  };
}

}  // namespace

const RuleTable& gpu_rules() {
  static const RuleTable rules(make_gpu_rules());
  return rules;
}

bool gpu_implements(const Operator& op) { return gpu_rules().lists("gpu-version", op); }

}  // namespace litelens
