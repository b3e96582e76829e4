#include "tests/core/targets/rule_cases.h"

namespace litelens::test {

RuleCase either(const std::string& rule, const std::string& pattern, const std::string& good,
                const std::string& bad, const std::string& reason) {
  const auto filled = [&](const std::string& part) {
    std::string text;
    for (const char letter : pattern) text += letter == '$' ? part : std::string(1, letter);
    return text;
  };
  return {rule, filled(good), filled(bad), reason};
}

namespace {

std::string lstm_inputs(int count) {
  std::string text = "f[1,4]";
  for (int i = 1; i < count; ++i) text += " -";
  return text;
}

std::vector<RuleCase> make_rule_cases() {
  const std::string x = " f[1,4,4,2] ";
  const std::string to = " >" + x;
  const std::string strides = "stride_w: 1, stride_h: 1";
  const std::string conv = " Conv2DOptions {" + strides + "}";
  const std::string pool = " Pool2DOptions {" + strides + ", filter_width: 1, filter_height: 1";
  const std::string depthwise = " DepthwiseConv2DOptions {" + strides + ", depth_multiplier: ";
  const std::string slice = "STRIDED_SLICE" + x + "#i[4] #i[4] ";
  const std::string compared = "LESS" + x + x + "> m:b[1,4,4,2]; ";
  const std::string basic_lstm = "LSTM f[1,4] f[1,4] #f[16,8] #f[16] ";
  const std::string lstm_outputs = " > f[1,4] f[1,4] f[1,8] f[1,16] ";
  const std::string basic = "LSTMOptions {kernel_type: BASIC, fused_activation_function: TANH";
  const std::string tanh = " LSTMOptions {fused_activation_function: TANH}";
  return {
      either("unsupported", "$" + x + to, "COS", "FlexCosh", "FlexCosh is a TensorFlow (Flex)"),
      either("unsupported", "$" + x + "#i[4]" + to, "RESHAPE", "EXPAND_DIMS", "EXPAND_DIMS is not"),
      either("unsupported", "$" + x + "#i[1]" + to, "REDUCE_MAX", "ARG_MAX", "ARG_MAX is not"),
      either("unsupported", "$" + x + to, "UNPACK", "UNIDIRECTIONAL_SEQUENCE_LSTM", "LSTM is not"),
      either("unsupported", "$" + x + to, "RELU", "READ_VARIABLE", "READ_VARIABLE is not"),
      either("unsupported", "$" + x + "#i[2] #i[2]" + to, "SLICE", "SPACE_TO_BATCH_ND", "is not"),
      either("unsupported", "$ f[9,2] i[4] > f[4,2]", "GATHER", "GATHER_ND", "GATHER_ND is not"),
      either("unsupported", "$" + x + to, "RELU6", "STABLEHLO_COMPOSITE", "COMPOSITE is not"),
      either("unsupported", "$" + x + x + to, "Resampler", "ethos-u", "ethos-u is a custom"),
      either("unsupported", "$" + x + to, "FLOOR", "CEIL", "no implementation"),
      either("unsupported", "$" + x + to, "RELU_N1_TO_1", "RELU_0_TO_1", "no implementation"),

      either("operands", "ABS $" + to, x, "#f[2]", "needs 0 constant inputs on the GPU, but has 1"),
      either("operands", "MEAN" + x + "$" + to, "#i[1]", "#i[1] #i[1]", "1 constant input"),
      either("operands", "ABS" + x + "$" + to, "-", x, "1 runtime input on the GPU, but has 2"),
      either("operands", "PADV2" + x + "#i[4,2] $" + to, "#f[1]", "f[1]", "1 runtime input"),
      either("operands", "MaxPoolingWithArgmax2D" + x + "$" + to + x + "1 2 2 2 2 0", "", x,
             "has 2"),
      either("operands", "MaxUnpooling2D" + x + "$" + to + "1 2 2 2 2 0", x, "",
             "2 runtime inputs"),
      either("operands", "DENSIFY $ > f[2]", "#f[1,1,1,2]", "f[2]", "0 runtime inputs"),
      either("operands", "CONV_2D" + x + "f[2,1,1,2] $" + to + conv, "#f[2]", "f[2]", "at most 2"),
      either("operands", "FULLY_CONNECTED f[1,2] f[2,2] $ > f[1,2]", "-", "f[2]", "but has 3"),
      either("operands", "SUB $ #f[2]" + to, x, "#f[2]", "0 runtime inputs and 2 constants"),
      either("operands", "GATHER $f[9,2] #i[4] > f[4,2]", "", "#", "two operands"),
      either("operands", "ADD_N" + x + x + "$" + to, "", x, "needs 2 inputs on the GPU, but has 3"),
      either("operands", "MUL" + x + "$" + to, x, "", "needs 2 inputs"),
      either("operands", "DEQUANTIZE q[2] $ > f[2]", "", "q[2]", "needs 1 input"),
      either("operands", "SELECT b[2] f[2] $ > f[2]", "f[2]", "", "needs 3 inputs"),
      either("operands", "CONV_2D" + x + "$" + to + conv, "#f[2,1,1,2]", "", "at least 2 inputs"),
      either("operands", "SLICE" + x + "#i[4] $" + to, "#i[4]", "", "at least 3 inputs"),
      either("operands", slice + "$" + to, "#i[4]", "", "at least 4 inputs"),
      either("operands", "ABS" + x + to + "$", "", x, "needs 1 output on the GPU, but has 2"),
      either("operands", "POW" + x + x + to + "$", "", x, "needs 1 output"),
      either("operands", "HARD_SWISH" + x + to + "$", "", x, "needs 1 output"),
      either("operands", "BATCH_MATMUL" + x + x + to + "$", "", x, "needs 1 output"),
      either("operands", "MaxPoolingWithArgmax2D" + x + to + "$ 1 2 2 2 2 0", x, "", "2 outputs"),

      either("window",
             "MAX_POOL_2D" + x + to + "Pool2DOptions {" + strides +
                 ", filter_width: 3, filter_height: $}",
             "1", "0", "filter size, but has 0×3"),
      either("window", "TRANSPOSE_CONV #i[4] #f[2,1,1,2]" + x + to + "$",
             "TransposeConvOptions {" + strides + "}", "", "stride, but has 0×0"),
      either("window", "Convolution2DTransposeBias" + x + "#f[2,2,2,2] #f[2]" + to + "1 $ 2", "2",
             "0", "stride, but has 2×0"),
      either("window",
             "CONV_2D" + x + "#f[2,1,1,2]" + to + "Conv2DOptions {" + strides +
                 ", dilation_w_factor: $}",
             "2", "0", "dilation, but has 1×0"),
      either("broadcast", "ADD f[$,4,4,2] f[4,4,2]" + to, "1", "3", "3×4×4×2 with 4×4×2"),
      either("broadcast", "MUL #f[1,1] f[$,4,4,2]" + to, "1", "3", "1×1 with 3×4×4×2"),
      either("broadcast", "MUL f[3,4,4,2] f[$,2]" + to, "3", "4", "cannot broadcast"),
      either("broadcast", "ADD f[1,4,2] #f[$] > f[1,4,2]", "2", "4,2", "cannot broadcast"),
      either("activation", "AVERAGE_POOL_2D" + x + to + pool + ", fused_activation_function: $}",
             "TANH", "SIGN_BIT", "SIGN_BIT"),
      {"activation", "ADD" + x + x + to + "AddOptions {fused_activation_function: SIGN_BIT}",
       "MUL" + x + x + to + "MulOptions {fused_activation_function: SIGN_BIT}", "SIGN_BIT"},
      either("axes", "SUM" + x + "$" + to, "#i[1]", "#l[1]", "int32 axes, but these are int64"),
      either("axes", "SUM" + x + "$" + to, "#i[1]", "", "as a constant"),
      either("block-size", "SPACE_TO_DEPTH" + x + to + "SpaceToDepthOptions {block_size: $}", "2",
             "1", "but has 1"),
      {"bool-cast", compared + "!CAST m > y:f[1,4,4,2]; ABS y" + to,
       "!CAST b[1,4,4,2] > y:f[1,4,4,2]; ABS y" + to, "none does"},
      either("bool-cast", compared + "!CAST m > y:f[1,4,4,2]; ABS y" + to + "$", "",
             "; CAST m" + to, "2 readers"),
      either("bool-cast", compared + "!CAST m > y:f[1,4,4,2]$", "; ABS y" + to, "",
             "result, but has 0"),
      either("cast", "CAST $[2] > f[2]", "i", "u", "from uint8 to float32"),
      either("cast", "CAST $[2] > b[2]", "h", "i", "from int32 to bool"),
      either("comparison", compared + "$", "CAST m" + to, "CAST m > i[1,4,4,2]",
             "feeds CAST giving int32"),
      either("comparison", compared + "SELECT m" + x + x + to + "$", "", "; CAST m" + to,
             "but has 2"),
      either("comparison", compared + "$ m" + x + x + to, "SELECT_V2", "LOGICAL_OR",
             "feeds LOGICAL_OR"),
      either("cumsum", "CUMSUM $[1,4] #i[] > $[1,4]", "f", "q", "turns int8 into int8"),
      either("cumsum", "CUMSUM f[1,4] #i[] > $[1,4]", "f", "h", "into float16"),
      either("cumsum", "CUMSUM f[1,4] $ > f[1,4]", "#i[]", "i[1]", "as a constant"),
      either("depthwise-shapes", "DEPTHWISE_CONV_2D f[$] #f[1,1,1,2]" + to + depthwise + "1}",
             "1,4,4,2", "4,4,2", "input 4×4×2"),
      either("depthwise-shapes", "DEPTHWISE_CONV_2D f[$,4,4,2] #f[1,1,1,2]" + to + depthwise + "1}",
             "1", "2", "do not fit"),
      either("depthwise-shapes", "DEPTHWISE_CONV_2D" + x + "#f[1,1,1,$]" + to + depthwise + "1}",
             "2", "3", "filter 1×1×1×3"),
      either("depthwise-shapes", "DEPTHWISE_CONV_2D" + x + "#f[1,1,1,2]" + to + depthwise + "$}",
             "1", "0", "depth_multiplier 0"),
      either("depthwise-shapes", "DEPTHWISE_CONV_2D" + x + "#f[1,1,1,2] $" + to + depthwise + "1}",
             "#f[2]", "-", "2 channels, but has 0"),
      {"depth-multiplier", "DEPTHWISE_CONV_2D f[1,4,4,1] #f[1,1,1,2]" + to + depthwise + "2}",
       "DEPTHWISE_CONV_2D" + x + "#f[1,1,1,4] > f[1,4,4,4]" + depthwise + "2}",
       "depth_multiplier 2"},
      either("dequantize", "DEQUANTIZE $[2] > f[2]", "q", "s", "int16"),
      either("fully-connected",
             "FULLY_CONNECTED f[1,2] #f[2,2] > f[1,2] FullyConnectedOptions {weights_format: $}",
             "DEFAULT", "SHUFFLED4x16INT8", "SHUFFLED4x16INT8"),
      either("fully-connected", "FULLY_CONNECTED $f[1,2] f[2,2] > f[1,2]", "", "#",
             "has a constant"),
      either("fully-connected",
             "FULLY_CONNECTED f[1,1,2] #f[2,2] > f[1,2] FullyConnectedOptions {keep_num_dims: $}",
             "false", "true", "1×1×2 into 1×2"),
      either("gather", "GATHER f[9,2] $ > f[4,2]", "i[4]", "i[1,4]", "rank 2 (1×4)"),
      either("gather", "GATHER f[9,2] $ > f[4,2]", "i[4]", "l[4]", "int64 indices"),
      either("lstm", "LSTM " + lstm_inputs(20) + " > f[1,4] $", tanh, "", "no options"),
      either("lstm", "LSTM $ > f[1,4]" + tanh, lstm_inputs(24), lstm_inputs(18), "has 18 and 1"),
      either("lstm", "LSTM " + lstm_inputs(20) + " > f[1,4] $" + tanh, "", "f[1,4]",
             "has 20 and 2"),
      either("lstm",
             "LSTM " + lstm_inputs(20) + " > f[1,4] LSTMOptions {fused_activation_function: $}",
             "TANH", "RELU", "but has RELU"),
      either("lstm", basic_lstm + "$" + lstm_outputs + basic + "}", "f[1,4]", "", "has 2, 2 and 4"),
      either("lstm", basic_lstm + "f[1,4]" + lstm_outputs + basic + ", cell_clip: $}", "0", "10",
             "cell_clip is 10"),
      either("lstm", basic_lstm + "f[1,4]" + lstm_outputs + basic + ", proj_clip: $}", "0", "3",
             "proj_clip is 3"),
      either("mirror-mode", "MIRROR_PAD" + x + "#i[4,2]" + to + "$",
             "MirrorPadOptions {mode: REFLECT}", "MirrorPadOptions {mode: SYMMETRIC}", "SYMMETRIC"),
      either("mirror-mode", "MIRROR_PAD" + x + "#i[4,2]" + to + "$", "MirrorPadOptions {}", "",
             "no options"),
      either("one-hot", "ONE_HOT $[4] #i[] #f[] #f[] > f[4,3] OneHotOptions {axis: -1}", "i", "l",
             "int64"),
      either("one-hot", "ONE_HOT i[4] #i[] #f[] #f[] > f[4,3] OneHotOptions {axis: $}", "4", "1",
             "but has 1"),
      either("one-hot", "ONE_HOT i[$] #i[] #f[] #f[] > f[4,3] OneHotOptions {axis: -1}", "2,1,1,4",
             "2,1,4", "dimension 0"),
      either("one-hot", "ONE_HOT i[4] #i[] $ #f[] > f[4,3] OneHotOptions {axis: -1}", "#f[1]",
             "f[1]", "on value"),
      either("one-hot", "ONE_HOT i[4] #i[] #f[] $ > f[4,3] OneHotOptions {axis: -1}", "#f[]",
             "#i[]", "off value"),
      either("paddings", "PAD" + x + "#i[$]" + to, "3,2", "2,2", "but has 2×2"),
      either("paddings", "PADV2" + x + "#i[$] #f[]" + to, "4,2", "8", "but has 8"),
      either("resize",
             "RESIZE_BILINEAR" + x + "#i[2]" + to +
                 "ResizeBilinearOptions {align_corners: true, half_pixel_centers: $}",
             "false", "true", "both"),
      either("select", "SELECT $[2] f[2] f[2] > f[2]", "f", "q", "but has int8"),
      either("select", "SELECT_V2 b[3,2] f[$] f[3,2] > f[3,2]", "1", "2", "input 1 from 2 to 3×2"),
      either("select", "SELECT_V2 b[3,2] f[3,2] $f[3,2] > f[3,2]", "", "#",
             "input 2 is a constant"),
      either("slice-mask", slice + "#i[4]" + to + "StridedSliceOptions {$: 2}", "begin_mask",
             "ellipsis_mask", "ellipsis_mask 0"),
      either("slice-mask", slice + "#i[4]" + to + "StridedSliceOptions {$: 2}", "end_mask",
             "new_axis_mask", "new_axis_mask 0"),
      either("slice-mask", slice + "#i[4]" + to + "StridedSliceOptions {shrink_axis_mask: $}", "0",
             "4", "but has 4"),
      either("slice-rank", "SLICE f[$] #i[3] #i[3] > f[$]", "1,4,4", "4,4", "2 dimensions (4×4)"),
      either("slice-rank", "STRIDED_SLICE f[$] #i[4] #i[4] #i[4] > f[1]", "1,1,4,4", "1,1,1,4,4",
             "5 dimensions"),
      either("softmax-beta", "SOFTMAX f[1,4] > f[1,4] SoftmaxOptions {beta: $}", "1", "0.5",
             "has 0.5"),

      either("rank", "RELU f[$] > f[$]", "1,1,2,2", "1,1,1,2,2", "rank 5 (1×1×1×2×2) on input 0"),
      either("rank", "MUL f[2] #f[$] > f[2]", "1,1,1,2", "1,1,1,1,2", "on input 1"),
      either("type", "RELU $[2] > $[2]", "u", "s", "int16 on input 0"),
      either("type", "MUL f[2] $i[2] > f[2]", "#", "", "int32 on input 1"),
      either("type", "$ x:f[1,4]? > n:i[2]; !MUL n #i[2] > i[2]", "SHAPE", "CAST",
             "int32 on input 0"),
      either("type", "$ b[2] b[2] > b[2]", "LOGICAL_AND", "CONCATENATION", "bool on input 0"),
      either("type", "GATHER i[9] i[4] > $[4]", "f", "i", "int32 on output 0"),

      either("scalar", "MUL f[2] $ > f[2]", "#f[]", "k:f[]", "rank 0, \"k\", on input 1"),
      either("scalar", "SUM f[2] #i[1] > f[$]", "1", "", "on output 0"),
      either("per-axis-activation", "RELU q[2,4]$ > q[2,4]", "", "*", "2 per-axis scales"),
      either("per-axis-activation", "MUL q[2,4] $q[2,4]* > q[2,4]", "#", "", "on input 1"),
      either("constant-matmul", "BATCH_MATMUL $f[1,2,2] f[1,2,2] > f[1,2,2]", "", "#",
             "first input"),
      either("constant-matmul", "BATCH_MATMUL f[1,2,2] #f[$] > f[1,2,2]", "2,2", "1,2,2", "rank 3"),
      either("grouped-weights", "CONV_2D" + x + "$f[2,1,1,1]" + to + conv, "#", "",
             "2 input channels, 1 per"),
      either("grouped-weights", "CONV_2D" + x + "f[2,1,1,$]" + to + conv, "2", "1", "is grouped"),
      either("fully-connected-channels", "FULLY_CONNECTED f[$] #f[3,32] > f[1,3]", "1,32",
             "1,4,4,2", "32 channels, but its input of 1×4×4×2 has 2"),
      either("prelu-alpha", "PRELU" + x + "#f[$]" + to, "1,1,2", "1", "alpha of 1,"),
      either("prelu-alpha", "PRELU" + x + "#f[$]" + to, "4,4,2", "4,1,2", "alpha of 4×1×2"),
      either("slice-stride", slice + "#i[4]=$" + to, "2", "-1", "stride -1 on axis 0"),
      either("slice-stride", slice + "#i[4]=$" + to, "1", "0", "stride 0"),
      either("slice-bounds", "STRIDED_SLICE" + x + "#i[4]=0 #i[4]=1,$,4,2 #i[4]" + to, "4", "9",
             "0:9 of axis 1"),
      either("slice-bounds", "STRIDED_SLICE" + x + "#i[4]=0,0,$,0 #i[4]=1,4,4,2 #i[4]" + to, "-4",
             "-9", "-9:4 of axis 2"),
      either("slice-bounds",
             "STRIDED_SLICE" + x + "#i[4]=0 #i[4]=1,9,4,2 #i[4]" + to +
                 "StridedSliceOptions {end_mask: $}",
             "2", "1", "past its size of 4"),
      either("slice-first-axis",
             "STRIDED_SLICE f[2,4,2] #i[3]=0 #i[3]=1,4,2 #i[3] > f[1,4,2] StridedSliceOptions "
             "{end_mask: $}",
             "1", "0", "0:1 of axis 0"),
      either("slice-first-axis", "STRIDED_SLICE f[$,4,2] #i[3]=0 #i[3]=$,2,2 #i[3] > f[$,2,2]", "1",
             "2", "left open"),
      either("unscaled-activation", "RELU u[2]$ > u[2]", "", "^", "uint8 tensor without a scale"),
      either("variable", "MUL f[2] $f[2] > f[2]", "", "~", "only LSTM"),
      either("constant-table", "GATHER $f[9,2] i[4] > f[4,2]", "", "#", "(9×2)"),
      either("constant-condition", "SELECT $b[2] f[2] f[2] > f[2]", "", "#", "as input 0"),
      either("constant-input", "RELU $f[2] > f[2]", "", "#", "as input 0"),
      either("constant-input", "SPLIT #i[] $f[2,2] > f[2,1] f[2,1]", "", "#", "as input 1"),
      either("constant-input",
             "TRANSPOSE_CONV #i[4] f[2,1,1,2] $f[1,4,4,2]" + to + "TransposeConvOptions {" +
                 strides + "}",
             "", "#", "as input 2"),
      either("constant-input", "ADD $f[2] #f[2] > f[2]", "", "#", "only constant inputs"),
      either("runtime-bias", "FULLY_CONNECTED f[1,2] #f[2,2] $f[2] > f[1,2]", "#", "",
             "second runtime"),
      either("constant-type", "FULLY_CONNECTED f[1,2] #$[2,2] > f[1,2]", "q", "n",
             "constant of int4"),
      either("constant-rank", "DEQUANTIZE #q[$] > f[$]", "2,1,1,2", "2,2", "rank 2 (2×2)"),
      either("constant-rank", "CONCATENATION f[$] #f[$] > f[2,1,2]", "1,1,1,2", "1,1,2", "rank 3"),
      either("constant-rank", "SELECT b[1,4,3] $ > f[1,4,3]", "f[1,4,3] #f[1,4,3]",
             "#f[1,4,3] f[1,4,3]", "as input 1"),
      either("constant-rank", "SELECT b[3] f[3] #f[$] > f[3]", "1", "3", "rank 3 or 4"),
      either("constant-batch", "ADD f[3,4,4,2] #f[$,1,4,2] > f[3,4,4,2]", "1", "3", "must be 1"),
      either("constant-batch", "SUB #f[$,1,4,2] f[3,4,4,2] > f[3,4,4,2]", "1", "3", "as input 0"),
      either("lstm-batch", "LSTM " + lstm_inputs(19) + " ~f[$,4] > f[1,4]" + tanh, "1", "2",
             "but has 2"),
      either("prelu-alpha", "PRELU" + x + "$f[2]" + to, "#", "", "as a constant"),
      either("transpose-rank", "TRANSPOSE f[2,2] #i[$] > f[2,2]", "2", "1", "at least 2 axes"),

      either("ignored-option", "BATCH_MATMUL" + x + x + to + "BatchMatMulOptions {adj_x: $}",
             "false", "true", "adj_x set to true"),
      either("ignored-option", "BATCH_MATMUL" + x + x + to + "BatchMatMulOptions {adj_y: $}",
             "false", "true", "adj_y"),
      either("ignored-option", "CUMSUM" + x + "#i[]" + to + "CumsumOptions {exclusive: $}", "false",
             "true", "exclusive"),
      either("ignored-option", "CUMSUM" + x + "#i[]" + to + "CumsumOptions {reverse: $}", "false",
             "true", "reverse"),
      either("ignored-option",
             "TRANSPOSE_CONV #i[4] #f[2,1,1,2]" + x + to + "TransposeConvOptions {" + strides +
                 ", fused_activation_function: $}",
             "NONE", "RELU", "set to RELU"),
      either("ignored-option", "MEAN f[1,4,2] #i[1]=$ > f[1,4]", "1", "2", "1×4×1 into a 1×4"),
      either("cumsum-axis", "CUMSUM f[3,4] #i[]=$ > f[3,4]", "1", "-1", "axis -1 of 3×4"),
      either("cumsum-axis", "CUMSUM f[$] #i[]=0 > f[$]", "3,1,1,4", "3,4", "axis 0 of 3×4"),
      either("pad-value", "PADV2 q[1,4,4,2] #i[4,2] #q[]=$ > q[1,6,6,4]", "0", "4", "pads with 2"),

      either("identical-inputs", "$ x:f[2] x > f[2]", "MUL", "SUB", "\"x\", as both"),
      either("identical-inputs", "MAXIMUM x:f[2] $ > f[2]", "f[2]", "x", "as both"),

      either("dynamic-tensor", "RESHAPE" + x + "$i[4]" + to, "#", "n:", "values of input 1, \"n\""),
      either("dynamic-tensor", "$ f[1,4,4,2]? #i[4] #i[4] #i[4] > f[1,4,4,2]?", "STRIDED_SLICE",
             "SLICE", "?×4×4×2"),
      either("dynamic-tensor", "SLICE f[1,4,4,2]? #i[4] #i[4] > f[1,4,4,2]$", "", "?", "unknown"),
      either("dynamic-tensor", "RELU f[2] > $[2]", "f", "r", "known only while running"),
      either("dynamic-tensor", "$" + x + to, "RELU", "UNIQUE", "known only while running"),
  };
}

}  // namespace

const std::vector<RuleCase>& rule_cases() {
  static const std::vector<RuleCase> cases = make_rule_cases();
  return cases;
}

}  // namespace litelens::test
