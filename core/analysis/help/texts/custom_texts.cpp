#include "core/analysis/help/texts/texts.h"

namespace litelens::help_texts {
namespace {

constexpr Summary kCustomSummaries[] = {
    {"AudioSpectrogram",
     "Cuts a sound into overlapping windows, and gives the strength of each frequency in each."},
    {"Mfcc",
     "Turns a spectrogram into the usual features for speech: it pools the frequencies on the mel "
     "scale, takes logarithms, and then a cosine transform."},
    {"NumericVerify",
     "Holds a quantized tensor against its float twin. The quantization debugger inserts it."},
    {"TFLite_Detection_PostProcess",
     "Ends an SSD detector: it turns offsets from anchors into boxes, drops those that score low "
     "or overlap a better one, and lists the rest."},

    {"Convolution2DTransposeBias",
     "MediaPipe's transposed convolution with a bias: it enlarges an image with learnt filters."},
    {"MaxPoolingWithArgmax2D",
     "MediaPipe's max pooling, which also says where in its window each largest value was."},
    {"MaxUnpooling2D",
     "Undoes MediaPipe's max pooling: each value goes back to its place in its window, and the "
     "rest is 0."},
    {"Resampler",
     "Reads an image at the coordinates that its second input gives, blending between pixels."},

    {"DISPATCH_OP",
     "A network, or part of one, that LiteRT compiled for one vendor's accelerator. The file does "
     "not show its layers."},
    {"edgetpu-custom-op",
     "A network, or part of one, that was compiled for the Edge TPU. The file does not show its "
     "layers."},
    {"ethos-u",
     "A network, or part of one, that Vela compiled for an Ethos-U. The file does not show its "
     "layers."},
    {"Signal*", "A step of TFLite Micro's audio front end, which turns sound into features."},
};

}  // namespace

std::span<const Summary> custom() { return kCustomSummaries; }

}  // namespace litelens::help_texts
