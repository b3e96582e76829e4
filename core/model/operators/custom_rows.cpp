#include "core/model/operators/rows.h"

namespace litelens::operator_rows {
namespace {

constexpr std::string_view kMediaPipe = "MediaPipe's kernels, or a delegate that takes it";

// The first row that fits is taken.
// clang-format off
constexpr OperatorFacts kCustomRows[] = {
    {.name = "AudioSpectrogram",
     .takes = {"f32 > f32"}},
    {.name = "Mfcc", .inputs = "spectrogram sample_rate",
     .takes = {"f32 i32 > f32"}},
    {.name = "NumericVerify", .data = {0, 1}},
    {.name = "TFLite_Detection_PostProcess", .inputs = "boxes scores anchors",
     .outputs = "boxes classes scores count", .data = {0, 1, 2},
     .takes = {"T f32/qu8 T => f32 f32 f32 f32", "f32 qu8"}},

    {.name = "Convolution2DTransposeBias", .category = Layer, .inputs = "input filter bias",
     .weights = {1}, .bias = {2}, .channel_axis = 0, .products = Products::PerInput,
     .needs = kMediaPipe},
    {.name = "MaxPoolingWithArgmax2D", .category = Pooling, .inputs = "input",
     .outputs = "values indices", .needs = kMediaPipe},
    {.name = "MaxUnpooling2D", .category = Pooling, .inputs = "values indices",
     .needs = kMediaPipe},
    {.name = "Resampler", .data = {0, 1}, .needs = kMediaPipe},

    {.name = "DISPATCH_OP", .data = Ports::from(0), .traits = {CompiledGraph},
     .needs = "LiteRT's dispatch library for the chip it was compiled for"},
    {.name = "edgetpu-custom-op", .data = Ports::from(0), .traits = {CompiledGraph},
     .needs = "an Edge TPU and its delegate"},
    {.name = "ethos-u", .data = Ports::from(0), .traits = {CompiledGraph},
     .needs = "an Arm Ethos-U and its driver"},

    {.name = "Signal*", .needs = "TFLite Micro's signal library"},
    {.name = "*", .data = Ports::from(0), .needs = "a kernel that the app registers"},
};
// clang-format on

}  // namespace

Rows custom() { return kCustomRows; }

}  // namespace litelens::operator_rows
