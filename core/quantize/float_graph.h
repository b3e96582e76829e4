#pragma once

#include "core/base/progress.h"
#include "core/formats/writer/draft.h"

// Changes to a float graph that leave its results alone, and make it fit to be quantized.
namespace litelens {

// Weights behind DEQUANTIZE or DENSIFY, and whatever else follows from constants, become plain.
void unpack_weights(const Model& source, GraphDraft& draft, const Progress& progress);

// MediaPipe's Convolution2DTransposeBias becomes TRANSPOSE_CONV, where its shape is fixed.
bool has_builtin_form(const Subgraph& graph, const Operator& op);
void use_builtin_layers(GraphDraft& draft);

// So that no steps are spent on values that a RELU drops, and an average over the whole picture
// gets a scale of its own. It leaves the source's operators in `keep` alone.
void fuse_for_integers(GraphDraft& draft, const std::set<int>& keep);

}  // namespace litelens
