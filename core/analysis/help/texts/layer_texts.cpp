#include "core/analysis/help/texts/texts.h"

namespace litelens::help_texts {
namespace {

constexpr Summary kLayersSummaries[] = {
    {"BATCH_MATMUL",
     "Multiplies the matrices in the last two axes of a and b. The axes before them are a batch, "
     "and broadcast."},
    {"BIDIRECTIONAL_SEQUENCE_LSTM",
     "Runs two LSTMs over a whole sequence, one from each end, and gives both results for every "
     "step."},
    {"BIDIRECTIONAL_SEQUENCE_RNN",
     "Runs two plain recurrent cells over a whole sequence, one from each end, and gives both "
     "results for every step."},
    {"CONV_2D",
     "Slides filters over an image. Each result is one filter's weighted sum of a window across "
     "the input's channels, plus a bias."},
    {"CONV_3D",
     "Slides filters through a volume or a video. Each result is one filter's weighted sum of a "
     "box across the input's channels, plus a bias."},
    {"CONV_3D_TRANSPOSE",
     "Enlarges a volume with learnt filters: every input value adds a scaled copy of the filter to "
     "the result."},
    {"DEPTHWISE_CONV_2D",
     "Filters each channel of an image by itself and adds a bias. No channels are mixed, so it "
     "costs far less than a full convolution."},
    {"EMBEDDING_LOOKUP", "Gives, for each id, that row of a table."},
    {"EMBEDDING_LOOKUP_SPARSE",
     "Looks up a bag of ids for each result, and merges their weighted rows into one."},
    {"FULLY_CONNECTED",
     "A dense layer: each row of the input times the transposed weights, plus a bias."},
    {"LSH_PROJECTION",
     "Hashes the input with several seeds and keeps one bit of each, so that like inputs get like "
     "bits."},
    {"LSTM",
     "One step of an LSTM. Gates decide what the cell forgets, what it takes in and what it shows; "
     "the state is kept for the next run."},
    {"RNN",
     "One step of a plain recurrent cell: the activation of weights · input + recurrent weights · "
     "state + bias, which is also the new state."},
    {"SVDF",
     "A cheap stand-in for a dense layer over recent frames: one filter across the features, then "
     "one across their remembered past."},
    {"TRANSPOSE_CONV",
     "Enlarges an image with learnt filters: every input value adds a scaled copy of the filter to "
     "the result. Also called deconvolution."},
    {"UNIDIRECTIONAL_SEQUENCE_LSTM",
     "Runs an LSTM over a whole sequence, first step to last, and gives its result for every step. "
     "The state is kept for the next run."},
    {"UNIDIRECTIONAL_SEQUENCE_RNN",
     "Runs a plain recurrent cell over a whole sequence, and gives its state after every step."},

    {"ELU", "Keeps positive values, and bends negative ones to eˣ − 1, which levels off at −1."},
    {"GELU", "A smooth ReLU: x times the chance that a standard normal value is below x."},
    {"HARD_SWISH",
     "x · min(max(x + 3, 0), 6) / 6 for each value: close to x · sigmoid(x), without an "
     "exponential."},
    {"LEAKY_RELU", "Keeps positive values, and multiplies negative ones by alpha."},
    {"LOGISTIC", "The sigmoid, 1 / (1 + e⁻ˣ): squeezes each value into 0..1."},
    {"LOG_SOFTMAX", "The logarithm of the softmax along the last axis: x − log Σ eˣ."},
    {"PRELU", "Keeps positive values, and multiplies negative ones by a learnt slope."},
    {"RELU", "Sets negative values to 0, and keeps the rest."},
    {"RELU6", "Clamps each value to 0..6."},
    {"RELU_0_TO_1", "Clamps each value to 0..1."},
    {"RELU_N1_TO_1", "Clamps each value to −1..1."},
    {"SOFTMAX",
     "Turns the scores along the last axis into probabilities that add up to 1: eˣ / Σ eˣ."},
    {"TANH", "The hyperbolic tangent: squeezes each value into −1..1."},

    {"AVERAGE_POOL_2D",
     "The mean of each window of an image, channel by channel. Padding does not count."},
    {"L2_POOL_2D", "The root mean square of each window of an image, channel by channel."},
    {"MAX_POOL_2D", "The largest value in each window of an image, channel by channel."},
    {"REDUCE_WINDOW",
     "Folds each window of a tensor of any rank into one value, such as its sum or its largest."},

    {"L2_NORMALIZATION", "Scales each vector along the last axis to length 1."},
    {"LOCAL_RESPONSE_NORMALIZATION",
     "Damps each value by its neighbouring channels: x / (bias + alpha · Σ neighbour²) ^ beta."},
};

}  // namespace

std::span<const Summary> layers() { return kLayersSummaries; }

}  // namespace litelens::help_texts
