#include "core/analysis/targets/micro/kernels.h"

#include <algorithm>
#include <array>

namespace litelens::micro {
namespace {

constexpr auto kMicroKernels = std::to_array<Kernel>({
    {"ABS", "Abs", 0, 28},
    {"ADD", "Add", 8, 60},
    {"ADD_N", "AddN"},
    {"ARG_MAX", "ArgMax", 4},
    {"ARG_MIN", "ArgMin", 4},
    {"ASSIGN_VARIABLE", "AssignVariable"},
    {"AVERAGE_POOL_2D", "AveragePool2D", 40, 32},
    {"BATCH_MATMUL", "BatchMatMul", 3, 16},
    {"BATCH_TO_SPACE_ND", "BatchToSpaceNd"},
    {"BROADCAST_ARGS", "BroadcastArgs"},
    {"BROADCAST_TO", "BroadcastTo"},
    {"CALL_ONCE", "CallOnce", 4, 8},
    {"CAST", "Cast", 8},
    {"CEIL", "Ceil"},
    {"CONCATENATION", "Concatenation", 8, 24},
    {"CONV_2D", "Conv2D", 28, 56},
    {"COS", "Cos"},
    {"CUMSUM", "CumSum", 2},
    {"DEPTHWISE_CONV_2D", "DepthwiseConv2D", 28, 56},
    {"DEPTH_TO_SPACE", "DepthToSpace", 4},
    {"DEQUANTIZE", "Dequantize", 0, 24},
    {"DIV", "Div", 4, 28},
    {"DYNAMIC_UPDATE_SLICE", "DynamicUpdateSlice"},
    {"ELU", "Elu", 0, 256},
    {"EMBEDDING_LOOKUP", "EmbeddingLookup"},
    {"EQUAL", "Equal", 0, 32},
    {"EXP", "Exp"},
    {"EXPAND_DIMS", "ExpandDims"},
    {"FILL", "Fill"},
    {"FLOOR", "Floor"},
    {"FLOOR_DIV", "FloorDiv"},
    {"FLOOR_MOD", "FloorMod"},
    {"FULLY_CONNECTED", "FullyConnected", 16, 48},
    {"GATHER", "Gather", 8},
    {"GATHER_ND", "GatherNd"},
    {"GREATER", "Greater", 0, 32},
    {"GREATER_EQUAL", "GreaterEqual", 0, 32},
    {"HARD_SWISH", "HardSwish", 0, 20},
    {"IF", "If", 8, 8},
    {"L2_NORMALIZATION", "L2Normalization", 4, 4},
    {"L2_POOL_2D", "L2Pool2D", 40},
    {"LEAKY_RELU", "LeakyRelu", 4, 24},
    {"LESS", "Less", 0, 32},
    {"LESS_EQUAL", "LessEqual", 0, 32},
    {"LOG", "Log"},
    {"LOGICAL_AND", "LogicalAnd"},
    {"LOGICAL_NOT", "LogicalNot"},
    {"LOGICAL_OR", "LogicalOr"},
    {"LOGISTIC", "Logistic", 0, 16},
    {"LOG_SOFTMAX", "LogSoftmax"},
    {"MAXIMUM", "Maximum"},
    {"MAX_POOL_2D", "MaxPool2D", 40, 32},
    {"MEAN", "Mean", 1, 44},
    {"MINIMUM", "Minimum"},
    {"MIRROR_PAD", "MirrorPad", 4, 20},
    {"MUL", "Mul", 4, 36},
    {"NEG", "Neg"},
    {"NOT_EQUAL", "NotEqual", 0, 32},
    {"PACK", "Pack", 8},
    {"PAD", "Pad", 0, 56},
    {"PADV2", "PadV2", 0, 56},
    {"PRELU", "Prelu", 0, 28},
    {"QUANTIZE", "Quantize", 0, 24},
    {"READ_VARIABLE", "ReadVariable"},
    {"REDUCE_ALL", "ReduceAll", 1, 44},
    {"REDUCE_MAX", "ReduceMax", 1, 44},
    {"REDUCE_MIN", "ReduceMin", 1, 44},
    {"RELU", "Relu", 0, 28},
    {"RELU6", "Relu6", 0, 8},
    {"RESHAPE", "Reshape", 36},
    {"RESIZE_BILINEAR", "ResizeBilinear", 2},
    {"RESIZE_NEAREST_NEIGHBOR", "ResizeNearestNeighbor", 2},
    {"REVERSE_V2", "ReverseV2"},
    {"ROUND", "Round"},
    {"RSQRT", "Rsqrt", 0, 28},
    {"SELECT_V2", "SelectV2", 0, 1},
    {"SHAPE", "Shape", 4},
    {"SIN", "Sin"},
    {"SLICE", "Slice"},
    {"SOFTMAX", "Softmax", 4, 56},
    {"SPACE_TO_BATCH_ND", "SpaceToBatchNd", 0, 4},
    {"SPACE_TO_DEPTH", "SpaceToDepth", 4},
    {"SPLIT", "Split", 4},
    {"SPLIT_V", "SplitV", 4},
    {"SQRT", "Sqrt"},
    {"SQUARE", "Square"},
    {"SQUARED_DIFFERENCE", "SquaredDifference", 0, 104},
    {"SQUEEZE", "Squeeze", 36},
    {"STRIDED_SLICE", "StridedSlice", 24, 84},
    {"SUB", "Sub", 8, 52},
    {"SUM", "Sum", 1, 44},
    {"SVDF", "Svdf", 12, 36},
    {"TANH", "Tanh", 0, 16},
    {"TRANSPOSE", "Transpose"},
    {"TRANSPOSE_CONV", "TransposeConv", 20, 72},
    {"UNIDIRECTIONAL_SEQUENCE_LSTM", "UnidirectionalSequenceLSTM", 16, 672},
    {"UNPACK", "Unpack", 8},
    {"VAR_HANDLE", "VarHandle", 8, 4},
    {"WHILE", "While", 8, 8},
    {"ZEROS_LIKE", "ZerosLike"},
    {"custom:CIRCULAR_BUFFER", "CircularBuffer", 0, 8},
    {"custom:SignalDelay", "Delay", 0, 20},
    {"custom:SignalEnergy", "Energy", 0, 8},
    {"custom:SignalFftAutoScale", "FftAutoScale"},
    {"custom:SignalFilterBank", "FilterBank", 0, 36},
    {"custom:SignalFilterBankLog", "FilterBankLog", 0, 8},
    {"custom:SignalFilterBankSpectralSubtraction", "FilterBankSpectralSubtraction", 0, 44},
    {"custom:SignalFilterBankSquareRoot", "FilterBankSquareRoot"},
    {"custom:SignalFramer", "Framer", 0, 28},
    {"custom:SignalIrfft", "Irfft", 0, 24},
    {"custom:SignalOverlapAdd", "OverlapAdd", 0, 24},
    {"custom:SignalPCAN", "PCAN", 0, 4},
    {"custom:SignalRfft", "Rfft", 0, 32},
    {"custom:SignalStacker", "Stacker", 0, 36},
    {"custom:SignalWindow", "Window", 0, 8},
    {"custom:TFLM_DECODE", "Decode"},
    {"custom:TFLite_Detection_PostProcess", "DetectionPostprocess", 0, 112},
    {"custom:ethos-u", "EthosU", 0, 12},
});
static_assert(std::ranges::is_sorted(kMicroKernels, {}, &Kernel::name));

}  // namespace

const Kernel* find_kernel(const Operator& op) {
  const std::string name = op.is_custom() ? "custom:" + op.name : op.name;
  const auto found = std::ranges::lower_bound(kMicroKernels, name, {}, &Kernel::name);
  return found != kMicroKernels.end() && found->name == name ? &*found : nullptr;
}

std::uint64_t value_bytes_of(Type type) {
  if (type == Type::Resource) return 4;
  if (type == Type::Int4) return 1;
  const bool is_known = type != Type::Float8E4M3FN && type != Type::Float8E5M2;
  return is_known ? type_bits(type) / 8 : 0;
}

std::uint64_t value_count_of(const Tensor& tensor) {
  return element_count(tensor.shape).value_or(0);
}

std::uint64_t arena_bytes_of(const Tensor& tensor) {
  return value_count_of(tensor) * value_bytes_of(tensor.type);
}

}  // namespace litelens::micro
