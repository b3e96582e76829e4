#include "core/analysis/help/texts/texts.h"

namespace litelens::help_texts {
namespace {

constexpr Summary kStablehloSummaries[] = {
    {"STABLEHLO_ABS", "Each value without its sign; for a complex number, its magnitude."},
    {"STABLEHLO_ADD", "a + b, for tensors of one shape."},
    {"STABLEHLO_AND", "Sets each bit, or each bool, that is set in both a and b."},
    {"STABLEHLO_BROADCAST_IN_DIM",
     "Places the input's axes among those of a larger shape, and repeats it along the others."},
    {"STABLEHLO_CASE",
     "Runs the one of several subgraphs that an index names, or the last if it is out of range."},
    {"STABLEHLO_CBRT", "∛x for each value."},
    {"STABLEHLO_CLAMP", "Keeps each value between a lower and an upper bound."},
    {"STABLEHLO_COMPARE", "Compares a with b value by value, in the way that its options say."},
    {"STABLEHLO_COMPOSITE",
     "A named building block, such as attention or a normalization. An accelerator that knows the "
     "name runs it whole; anything else runs the subgraph that spells it out."},
    {"STABLEHLO_CONCATENATE", "Joins tensors end to end along one axis."},
    {"STABLEHLO_CONVERT", "Converts each value to the result's type."},
    {"STABLEHLO_CONVOLUTION",
     "A convolution of any rank and layout. Its options also make it grouped, depthwise or "
     "transposed."},
    {"STABLEHLO_COSINE", "The cosine of each value, taken as radians."},
    {"STABLEHLO_CUSTOM_CALL",
     "Calls a function by name that the runtime must bring. The file does not say what it "
     "computes."},
    {"STABLEHLO_DIVIDE", "a / b, for tensors of one shape."},
    {"STABLEHLO_DOT_GENERAL",
     "A matrix product in which the options say which axes are summed over and which are a batch."},
    {"STABLEHLO_DYNAMIC_SLICE",
     "Cuts out a block of fixed size, at a position that is known only at run time."},
    {"STABLEHLO_DYNAMIC_UPDATE_SLICE",
     "The input with one block overwritten, at a position that is known only at run time."},
    {"STABLEHLO_EXPONENTIAL", "eˣ for each value."},
    {"STABLEHLO_FLOOR", "Rounds each value down to a whole number."},
    {"STABLEHLO_GATHER",
     "Cuts out a block at each of many positions, and collects them in one tensor."},
    {"STABLEHLO_IOTA", "Makes a tensor that counts 0, 1, 2 and so on along one axis."},
    {"STABLEHLO_LOG", "The logarithm of each value, to the base e."},
    {"STABLEHLO_LOGISTIC", "The sigmoid, 1 / (1 + e⁻ˣ): squeezes each value into 0..1."},
    {"STABLEHLO_MAXIMUM", "The larger of a and b, for tensors of one shape."},
    {"STABLEHLO_MINIMUM", "The smaller of a and b, for tensors of one shape."},
    {"STABLEHLO_MULTIPLY", "a · b, for tensors of one shape."},
    {"STABLEHLO_NEGATE", "Flips the sign of each value."},
    {"STABLEHLO_OR", "Sets each bit, or each bool, that is set in a or in b."},
    {"STABLEHLO_PAD",
     "Puts a value before, after and between the input's values. A negative border crops."},
    {"STABLEHLO_POWER", "Raises a to the power b, value by value."},
    {"STABLEHLO_REDUCE",
     "Folds the values along the given axes into one, with a subgraph that combines two."},
    {"STABLEHLO_REDUCE_WINDOW",
     "Folds each window into one value, with a subgraph that combines two. Pooling is written so."},
    {"STABLEHLO_REMAINDER", "What is left of a after dividing by b. It has the sign of a."},
    {"STABLEHLO_RESHAPE", "Gives the same values, in the same order, the result's shape."},
    {"STABLEHLO_RNG_BIT_GENERATOR",
     "From a generator's state, gives its next state and a tensor of random bits."},
    {"STABLEHLO_RSQRT", "1 / √x for each value."},
    {"STABLEHLO_SCATTER",
     "Merges blocks of updates into the input at many positions, with a subgraph that combines the "
     "old value and the new."},
    {"STABLEHLO_SELECT",
     "Takes each value from “then” where the condition holds, and from “else” where not."},
    {"STABLEHLO_SHIFT_LEFT", "Moves the bits of a to the left by b places."},
    {"STABLEHLO_SLICE", "Cuts out a block whose corners and steps are in its options."},
    {"STABLEHLO_SORT",
     "Sorts its inputs together along one axis, in the order that a subgraph decides."},
    {"STABLEHLO_SUBTRACT", "a − b, for tensors of one shape."},
    {"STABLEHLO_TANH", "The hyperbolic tangent: squeezes each value into −1..1."},
    {"STABLEHLO_TRANSPOSE", "Puts the axes in another order, and moves the values to match."},
    {"STABLEHLO_WHILE",
     "A loop: as long as the condition subgraph says true, the body turns the values into those of "
     "the next round."},
};

}  // namespace

std::span<const Summary> stablehlo() { return kStablehloSummaries; }

}  // namespace litelens::help_texts
