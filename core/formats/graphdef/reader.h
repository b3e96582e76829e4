#pragma once

#include "core/base/progress.h"
#include "core/model/model.h"

// TensorFlow's frozen graphs, plain or as a memmapped package.
namespace litelens::graphdef {

// A few hundred bytes are enough for both. Protocol buffers have no magic, and MediaPipe's graphs
// begin as a GraphDef does, so among an app's files only the second is proof.
bool starts_as_graph(Bytes head);
bool starts_with_common_op(Bytes head);

// Reads no weights, except those that are stored as lists of integers or as strings. Damage to one
// node becomes a Fault on it; anything worse is an Error.
ModelPtr read_model(Source source, const Progress& progress = {});

}  // namespace litelens::graphdef
