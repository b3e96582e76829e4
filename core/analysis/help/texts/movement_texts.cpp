#include "core/analysis/help/texts/texts.h"

namespace litelens::help_texts {
namespace {

constexpr Summary kMovementSummaries[] = {
    {"BROADCAST_ARGS", "From two shapes, works out the one that both broadcast to."},
    {"BROADCAST_TO",
     "Repeats the input along its axes of size 1, and along new leading axes, until it has the "
     "given shape."},
    {"EXPAND_DIMS", "Inserts an axis of size 1. The values stay as they are."},
    {"FILL", "Makes a tensor of the given shape that holds one value throughout."},
    {"RANGE", "Counts from start in steps of delta, and stops before limit."},
    {"RANK", "How many axes the input has."},
    {"RESHAPE", "Gives the same values, in the same order, another shape."},
    {"SHAPE",
     "The sizes of the input's axes, as a vector. In a converted model it is a sign of dynamic "
     "shapes."},
    {"SQUEEZE", "Drops axes of size 1. The values stay as they are."},
    {"ZEROS_LIKE", "Zeros, in the input's shape and type."},

    {"BATCH_TO_SPACE_ND",
     "Weaves entries of the batch back into one larger image, and crops it. It ends a dilated "
     "convolution that was not fused."},
    {"CONCATENATION", "Joins tensors end to end along one axis. Their other axes must agree."},
    {"CONCAT_EMBEDDINGS",
     "Joins the embeddings of several feature channels. It is a relic of the first schema."},
    {"DEPTH_TO_SPACE",
     "Spreads each pixel's channels over a square of pixels, so the image grows and the channels "
     "shrink. Also called pixel shuffle."},
    {"DILATE", "Moves the values apart along each axis, and fills the gaps with one value."},
    {"DYNAMIC_UPDATE_SLICE",
     "The input with one block overwritten, at a position that is known only at run time. Language "
     "models write their caches with it."},
    {"GATHER", "Picks the slices along one axis that the indices name."},
    {"GATHER_ND",
     "Picks values or slices by their coordinates, each a vector along the last axis of the "
     "indices."},
    {"HASHTABLE_LOOKUP",
     "Finds each wanted key among sorted keys and gives that key's row, or zeros if it is "
     "missing."},
    {"MATRIX_DIAG",
     "Turns each vector along the last axis into a square matrix, with the vector on its diagonal "
     "and zeros elsewhere."},
    {"MATRIX_SET_DIAG", "Overwrites the diagonal of each matrix in the last two axes."},
    {"MIRROR_PAD", "Adds a border that mirrors the values next to it."},
    {"ONE_HOT",
     "Turns each index into a vector that has on_value at that place and off_value at all others."},
    {"PACK", "Stacks tensors of one shape along a new axis."},
    {"PAD", "Adds a border of zeros."},
    {"PADV2", "Adds a border of a given value."},
    {"RESIZE_BILINEAR",
     "Scales an image. Each new pixel is a blend of the four old ones round it."},
    {"RESIZE_NEAREST_NEIGHBOR", "Scales an image. Each new pixel is a copy of one old one."},
    {"REVERSE_SEQUENCE",
     "Reverses the first steps of each sequence in a batch, up to its own length, and leaves the "
     "rest."},
    {"REVERSE_V2", "Flips the order of the values along the given axes."},
    {"SCATTER_ND", "Starts from zeros, and adds each update at its coordinates."},
    {"SKIP_GRAM",
     "Splits a sentence into words, and lists its runs of n words, which may leave words out."},
    {"SLICE", "Cuts out a block, given by its first corner and its size."},
    {"SPACE_TO_BATCH_ND",
     "Pads an image, and deals its pixels out to several smaller ones in the batch. It begins a "
     "dilated convolution that was not fused."},
    {"SPACE_TO_DEPTH",
     "Folds each square of pixels into the channels of one, so the image shrinks and the channels "
     "grow."},
    {"SPARSE_TO_DENSE",
     "Makes a tensor that holds the given values at the given coordinates, and a default "
     "everywhere else."},
    {"SPLIT", "Cuts a tensor along one axis into parts of equal size."},
    {"SPLIT_V", "Cuts a tensor along one axis into parts of the given sizes."},
    {"STRIDED_SLICE", "Python's x[begin:end:stride], on every axis at once."},
    {"TILE", "Repeats the whole input along each axis."},
    {"TRANSPOSE", "Puts the axes in another order, and moves the values to match."},
    {"UNIQUE",
     "The different values of a vector in the order in which they first appear, and which of them "
     "each input value is."},
    {"UNPACK",
     "Takes a tensor apart along one axis, into one result for each place on it. The results lack "
     "that axis."},
    {"WHERE",
     "The coordinates of every value that is true or not zero, a row for each. So the result's "
     "size depends on the data."},

    {"BITCAST",
     "Reads the same bytes as another type. If the widths differ, a last axis comes or goes."},
    {"CAST",
     "Converts each value to another type, and heeds no scale. A float loses its fraction on the "
     "way to an integer."},
    {"DENSIFY", "Unpacks sparse weights into an ordinary tensor, with their zeros put back."},
    {"DEQUANTIZE",
     "Turns stored integers into floats: scale · (q − zero point). It also widens float16 "
     "weights."},
    {"FAKE_QUANT",
     "Rounds floats to the steps that a quantized tensor would have, but leaves them floats. It is "
     "left over from training."},
    {"QUANTIZE",
     "Stores real values as integers: round(x / scale) + zero point, clamped to the type. Given "
     "integers, it changes their scale or type."},
};

constexpr Summary kControlSummaries[] = {
    {"ASSIGN_VARIABLE", "Stores a value in a variable, where it stays from one run to the next."},
    {"CALL", "Runs a subgraph on its inputs. It is a relic of the first schema."},
    {"CALL_ONCE", "Runs a subgraph on the first run only, to set up variables and hash tables."},
    {"HASHTABLE", "Gives the handle of a hash table, which is made if it does not exist yet."},
    {"HASHTABLE_FIND", "Looks keys up in a hash table."},
    {"HASHTABLE_IMPORT", "Fills a hash table with keys and their values, once."},
    {"HASHTABLE_SIZE", "How many keys a hash table holds."},
    {"IF",
     "Runs one of two subgraphs on its other inputs, as the condition says, and gives that one's "
     "results."},
    {"READ_VARIABLE", "Gives what a variable holds now."},
    {"VAR_HANDLE", "Gives the handle by which a variable is read and written."},
    {"WHILE",
     "A loop: as long as the condition subgraph says true, the body turns the values into those of "
     "the next round."},

    {"CUSTOM",
     "Stands for every operator that is not built in. The file gives its name, and the app must "
     "bring its kernel."},
    {"DELEGATE",
     "Stands for the nodes that a delegate has taken over. The runtime makes it in memory; it does "
     "not belong in a file."},
    {"PLACEHOLDER_FOR_GREATER_OP_CODES",
     "No operator: it tells old readers that the real code is above 126, and in another field."},
};

}  // namespace

std::span<const Summary> movement() { return kMovementSummaries; }
std::span<const Summary> control() { return kControlSummaries; }

}  // namespace litelens::help_texts
