#include "core/analysis/help/texts/texts.h"

namespace litelens::help_texts {
namespace {

constexpr Summary kTensorflowSummaries[] = {
    {"Placeholder", "An input of the graph, which the app feeds."},
    {"PlaceholderWithDefault",
     "An input that the app may feed. If it does not, this node's own input is used."},
    {"Const", "A tensor whose values are in the file."},
    {"ImmutableConst",
     "A tensor whose values are read in place from a region of a memory-mapped file."},
    {"Identity Snapshot",
     "Passes its input on unchanged. It only gives it a name, or waits for other nodes."},
    {"IdentityN", "Passes all its inputs on unchanged, once every one is ready."},
    {"StopGradient PreventGradient", "Passes its input on unchanged. It matters only in training."},
    {"CheckNumerics", "Passes its input on, but stops the run at a NaN or an infinity."},
    {"NoOp", "Computes nothing. Nodes that wait for it wait for all that it waits for."},
    {"Assert", "Stops the run with a message unless its condition holds."},
    {"Variable VariableV2 VarHandleOp",
     "A variable, whose values are in a checkpoint and not in this file. Freezing turns it into a "
     "constant."},
    {"ReadVariableOp", "Gives what a variable holds now."},
    {"Assign AssignVariableOp", "Stores a value in a variable."},
    {"IteratorGetNext",
     "Takes the next batch from an input pipeline. An app usually feeds its results instead."},

    {"Switch RefSwitch",
     "Sends its first input to output 1 if the second is true, and otherwise to output 0. Nothing "
     "behind the other output runs."},
    {"Merge RefMerge",
     "Passes on whichever input arrives, and says which it was. It ends a branch, or begins a "
     "round of a loop."},
    {"Enter RefEnter", "Carries a value into a loop."},
    {"Exit RefExit", "Carries a value out of a loop that has ended."},
    {"NextIteration RefNextIteration",
     "Carries a value back to the Merge at the top of its loop, for the next round."},
    {"LoopCond", "Marks the bool that decides whether a loop goes round again."},
    {"If StatelessIf", "Runs one of two functions on its other inputs, as the first says."},
    {"Case StatelessCase", "Runs one of several functions on its other inputs, as the first says."},
    {"AudioSpectrogram", "The spectrum of each of a sound's overlapping windows."},
    {"Mfcc", "Reduces a spectrogram to mel-frequency cepstral coefficients, features for speech."},
    {"While StatelessWhile",
     "A loop: as long as one function says true, another turns the values into those of the next "
     "round."},
    {"PartitionedCall StatefulPartitionedCall",
     "Runs a function of the graph's library on its inputs."},

    {"Conv2D",
     "Slides filters over an image. Each result is one filter's weighted sum of a window across "
     "the input's channels. The filter is height × width × input channels × output channels, and a "
     "bias is a node of its own."},
    {"Conv3D",
     "Slides filters through a volume or a video. The filter is depth × height × width × input "
     "channels × output channels."},
    {"DepthwiseConv2dNative",
     "Filters each channel of an image by itself. The filter is height × width × channels × "
     "results for each channel."},
    {"Conv2DBackpropInput",
     "A transposed convolution, which enlarges an image with learnt filters. Its inputs are the "
     "result's shape, the filter and the image."},
    {"MatMul",
     "Multiplies two matrices. With constant weights and a BiasAdd after it, it is a dense layer."},
    {"BatchMatMul BatchMatMulV2 BatchMatMulV3",
     "Multiplies the matrices in the last two axes of its inputs. The axes before them are a "
     "batch."},
    {"Einsum", "Multiplies and sums over the axes that an equation such as ab,bc->ac names."},
    {"BiasAdd", "Adds one number to each channel."},
    {"FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3",
     "Batch normalization: scale · (x − mean) / √(variance + epsilon) + offset, for each channel. "
     "Its inputs are x, scale, offset, mean and variance."},
    {"LRN", "Damps each value by the squares of its neighbouring channels."},
    {"MaxPool MaxPoolV2", "The largest value in each window of an image, channel by channel."},
    {"AvgPool", "The mean of each window of an image, channel by channel."},
    {"MaxPool3D", "The largest value in each box of a volume, channel by channel."},
    {"AvgPool3D", "The mean of each box of a volume, channel by channel."},
    {"ResizeBicubic",
     "Scales an image. Each new pixel is a smooth blend of the sixteen old ones round it."},
    {"CropAndResize", "Cuts boxes out of images, and scales them all to one size."},
    {"ExtractImagePatches", "Copies each window of an image into the channels of one pixel."},
    {"NonMaxSuppressionV2 NonMaxSuppressionV3",
     "Picks boxes from the best score down, and passes over each that overlaps a picked one too "
     "much."},
    {"DecodeJpeg DecodePng", "Turns the bytes of an image file into height × width × channels."},
    {"DecodeWav",
     "Turns the bytes of a 16-bit WAV file into samples from −1 to 1, and gives its rate."},
    {"IRFFT", "Turns half a spectrum along the last axis back into real values."},
    {"RFFT",
     "The spectrum of real values along the last axis, without the half that mirrors the other."},

    {"Concat", "Joins tensors end to end, along the axis that its first input gives."},
    {"ConcatV2", "Joins tensors end to end, along the axis that its last input gives."},
    {"GatherV2",
     "Picks the slices that its second input names, along the axis that its third gives."},
    {"Size", "How many values the input holds."},
    {"Roll",
     "Shifts the values along the given axes. What falls off one end comes in at the other."},
    {"MatrixBandPart",
     "Keeps a band round the diagonal of each matrix, and sets the rest to 0. Attention masks are "
     "made so."},
    {"Cumprod", "The running product along an axis."},

    {"QuantizeV2",
     "Stores floats as integers that span a given range, and gives the range that it used."},
    {"Dequantize",
     "Turns integers into floats. Its second and third inputs are the range that the integers "
     "span."},
    {"FakeQuantWithMinMaxArgs FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsPerChannel",
     "Rounds floats to the steps that a quantized tensor would have, but leaves them floats. A "
     "converter takes its ranges from it."},
    {"QuantizedConv2D",
     "A convolution of 8-bit values into 32-bit sums. Each tensor's range comes and goes as two "
     "more tensors."},
    {"QuantizedMatMul",
     "A matrix product of 8-bit values into 32-bit sums. Each tensor's range comes and goes as two "
     "more tensors."},
    {"QuantizedAdd QuantizedBiasAdd",
     "Adds 8-bit values into 32-bit sums. Each tensor's range comes and goes as two more tensors."},
    {"QuantizedRelu", "Raises quantized values that stand for less than 0 to 0."},
    {"QuantizedMaxPool", "The largest value in each window of a quantized image."},
    {"QuantizedReshape", "Gives quantized values another shape, and passes their range on."},
    {"RequantizationRange",
     "The range that 32-bit sums really take up, for the Requantize after it."},
    {"Requantize", "Narrows 32-bit sums to 8 bits that span a given range."},

    {"Acos", "The angle, in radians, whose cosine each value is."},
    {"Acosh", "Undoes the hyperbolic cosine of each value."},
    {"Asin", "The angle, in radians, whose sine each value is."},
    {"Asinh", "Undoes the hyperbolic sine of each value."},
    {"Atan", "The angle, in radians, whose tangent each value is."},
    {"Atanh", "Undoes the hyperbolic tangent of each value."},
    {"ClipByValue", "Keeps each value between its second and its third input."},
    {"Cosh", "(eˣ + e⁻ˣ) / 2 for each value."},
    {"DivNoNan", "a / b, but 0 where b is 0."},
    {"Erf",
     "The error function of each value, an S-curve from −1 to 1. It is usually part of an exact "
     "GELU."},
    {"Erfc", "1 − erf(x) for each value, exact also where that is tiny."},
    {"Expm1", "eˣ − 1 for each value, exact also near 0."},
    {"Inv Reciprocal", "1 / x for each value."},
    {"IsFinite", "True where a value is neither NaN nor infinite."},
    {"IsInf", "True where a value is infinite."},
    {"IsNan", "True where a value is NaN."},
    {"Lgamma", "The logarithm of the gamma function's magnitude, for each value."},
    {"Log1p", "log(1 + x) for each value, exact also near 0."},
    {"Mod TruncateMod", "What is left of a after dividing by b. It has the sign of a, as in C."},
    {"MulNoNan", "a · b, but 0 where b is 0, even if a is NaN or infinite."},
    {"Selu", "An ELU whose two constants keep a network's mean near 0 and its variance near 1."},
    {"Sinh", "(eˣ − e⁻ˣ) / 2 for each value."},
    {"Softplus", "A smooth ReLU: log(1 + eˣ)."},
    {"Softsign", "x / (1 + abs(x)): squeezes each value into −1..1."},
    {"Tan", "The tangent of each value, taken as radians."},
    {"Xdivy", "x / y, but 0 where x is 0."},
    {"Xlog1py", "x · log(1 + y), but 0 where x is 0."},
    {"Xlogy", "x · log(y), but 0 where x is 0."},

    {"EmptyTensorList", "Makes a list of tensors with nothing in it."},
    {"TensorListReserve TensorArrayV3",
     "Makes a list with room for a number of tensors, such as one for each step of a loop."},
    {"TensorListFromTensor", "Turns a tensor into a list of its rows."},
    {"TensorListGetItem TensorArrayReadV3", "Reads one tensor of a list."},
    {"TensorListSetItem TensorArrayWriteV3", "Puts a tensor at one place of a list."},
    {"TensorListStack", "Stacks all the tensors of a list along a new first axis."},
    {"TensorListGather TensorArrayGatherV3",
     "Stacks the chosen tensors of a list along a new first axis."},
    {"TensorListScatterV2", "Makes a list that has a tensor's rows at the given places."},
    {"TensorListScatterIntoExistingList TensorArrayScatterV3",
     "Puts a tensor's rows at the given places of a list."},
    {"TensorListPushBack", "Adds a tensor at the end of a list."},
    {"TensorListPopBack", "Takes the last tensor off a list, and gives both."},
    {"TensorListResize", "Makes a list longer or shorter."},
    {"TensorListLength TensorArraySizeV3", "How many tensors a list holds."},
    {"TensorListElementShape", "The shape that the tensors of a list have."},
};

}  // namespace

std::span<const Summary> tensorflow() { return kTensorflowSummaries; }

}  // namespace litelens::help_texts
