#include "core/analysis/help/texts/texts.h"

namespace litelens::help_texts {
namespace {

constexpr Summary kArithmeticSummaries[] = {
    {"ABS", "Each value without its sign."},
    {"ADD", "a + b, value by value."},
    {"ADD_N", "Adds any number of tensors of one shape, value by value."},
    {"ARG_MAX", "Where along an axis the largest value is; the first such place if several tie."},
    {"ARG_MIN", "Where along an axis the smallest value is; the first such place if several tie."},
    {"ATAN2", "The angle of each point (x, y), in radians from −π to π."},
    {"BITWISE_XOR", "Sets each bit in which the integers a and b differ."},
    {"BUCKETIZE", "For each value, how many of the boundaries are at or below it."},
    {"CEIL", "Rounds each value up to a whole number."},
    {"COMPLEX_ABS", "The magnitude of each complex number."},
    {"COS", "The cosine of each value, taken as radians."},
    {"CUMSUM", "The running total along an axis."},
    {"DIV", "a / b, value by value. Integers are rounded towards zero."},
    {"EQUAL", "True where a = b."},
    {"EXP", "eˣ for each value."},
    {"FLOOR", "Rounds each value down to a whole number."},
    {"FLOOR_DIV", "a / b, rounded down, as Python's // does it."},
    {"FLOOR_MOD",
     "What is left of a after dividing by b and rounding down. It has the sign of b, as with "
     "Python's %."},
    {"GREATER", "True where a > b."},
    {"GREATER_EQUAL", "True where a ≥ b."},
    {"IMAG", "The imaginary part of each complex number."},
    {"LESS", "True where a < b."},
    {"LESS_EQUAL", "True where a ≤ b."},
    {"LOG", "The logarithm of each value, to the base e."},
    {"LOGICAL_AND", "True where both a and b are."},
    {"LOGICAL_NOT", "Swaps true and false."},
    {"LOGICAL_OR", "True where a or b is, or both."},
    {"MAXIMUM", "The larger of a and b, value by value."},
    {"MEAN",
     "The average along the given axes. Over height and width, it is global average pooling."},
    {"MINIMUM", "The smaller of a and b, value by value."},
    {"MUL", "a · b, value by value."},
    {"MULTINOMIAL",
     "Draws class numbers at random, with the chances that a softmax of each row of logits gives."},
    {"NEG", "Flips the sign of each value."},
    {"NON_MAX_SUPPRESSION_V4",
     "Picks boxes from the best score down, and passes over each that overlaps a picked one too "
     "much."},
    {"NON_MAX_SUPPRESSION_V5",
     "Picks boxes from the best score down. One that overlaps a picked box is passed over, or with "
     "a sigma above 0 loses part of its score."},
    {"NOT_EQUAL", "True where a ≠ b."},
    {"POW", "Raises each base to its exponent."},
    {"RANDOM_STANDARD_NORMAL",
     "Draws a new tensor on every run, from the bell curve with mean 0 and deviation 1."},
    {"RANDOM_UNIFORM", "Draws a new tensor on every run, evenly from 0 to just below 1."},
    {"REAL", "The real part of each complex number."},
    {"REDUCE_ALL", "True where every value along the given axes is."},
    {"REDUCE_ANY", "True where at least one value along the given axes is."},
    {"REDUCE_MAX", "The largest value along the given axes."},
    {"REDUCE_MIN", "The smallest value along the given axes."},
    {"REDUCE_PROD", "Multiplies the values along the given axes together."},
    {"RFFT2D",
     "The spectrum of real values over the last two axes. Of the last, it keeps length / 2 + 1 "
     "frequencies, since the rest mirror them."},
    {"RIGHT_SHIFT",
     "Moves the bits of a to the right by b places. A signed integer keeps its sign."},
    {"ROUND", "Rounds each value to the nearest whole number, and halves to the even one."},
    {"RSQRT", "1 / √x for each value. It is usually part of a normalization."},
    {"SEGMENT_SUM", "Adds up the rows that share a segment id. The ids must be in rising order."},
    {"SELECT",
     "Takes each value from “then” where the condition holds, and from “else” where not. A "
     "condition of rank 1 chooses whole rows."},
    {"SELECT_V2",
     "Takes each value from “then” where the condition holds, and from “else” where not. All three "
     "broadcast."},
    {"SIGN", "−1 for a negative value, 1 for a positive one, and 0 for 0."},
    {"SIN", "The sine of each value, taken as radians."},
    {"SQRT", "√x for each value."},
    {"SQUARE", "x² for each value."},
    {"SQUARED_DIFFERENCE", "(a − b)², value by value. It is usually part of a variance."},
    {"SUB", "a − b, value by value."},
    {"SUM", "Adds up the values along the given axes."},
    {"TOPK_V2",
     "The k largest values along the last axis, the largest first, and where they were."},
    {"UNSORTED_SEGMENT_MAX",
     "The largest values among the rows that share a segment id. The ids may come in any order."},
    {"UNSORTED_SEGMENT_MIN",
     "The smallest values among the rows that share a segment id. The ids may come in any order."},
    {"UNSORTED_SEGMENT_PROD",
     "Multiplies the rows that share a segment id. The ids may come in any order."},
    {"UNSORTED_SEGMENT_SUM",
     "Adds up the rows that share a segment id. The ids may come in any order."},
};

}  // namespace

std::span<const Summary> arithmetic() { return kArithmeticSummaries; }

}  // namespace litelens::help_texts
