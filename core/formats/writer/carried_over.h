#pragma once

#include <deque>

#include "core/formats/writer/draft.h"

// What a changed model takes over from its source, besides the graphs.
namespace litelens {

// By subgraph and the draft's tensor: its number in the file, or kNone if it is dropped. Subgraphs
// at the end that nothing calls any more are left out.
using TensorNumbers = std::vector<std::vector<int>>;
TensorNumbers number_tensors(const Draft& draft);

// Ports that are gone are dropped, and new ones are named after their tensors.
std::vector<Signature> carry_signatures(const Draft& draft);

struct CarriedMetadata {
  std::vector<MetadataEntry> entries;
  std::deque<std::string> rewritten;  // Holds the bytes of some entries.
  std::vector<std::string> losses;
};
CarriedMetadata carry_metadata(const Draft& draft, const TensorNumbers& numbers);

// Moves the zip at the end of `source`, if there is one, to the end of `model`.
void append_packed_files(Bytes source, std::string& model);

}  // namespace litelens
