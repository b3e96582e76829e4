#pragma once

#include <optional>
#include <string>
#include <string_view>

// How the number of a node and of a tensor is written for people, and read back. Only the
// Analyzer's report has its own way.
namespace litelens {

// "node 17".
std::string node_number(int op);

// "T17". A sentence says "tensor T17".
std::string tensor_number(int tensor);

struct TypedNumber {
  enum class Of { Node, Tensor, Either };
  Of of = Of::Either;
  int index = 0;

  bool fits(Of kind) const { return of == kind || of == Of::Either; }
};

// Either of the above, also as "tensor 17", "node17" or the Analyzer's "Op#17" and "T#17", in any
// case. "#17" is of either kind. A bare number is not marked, and gives nothing.
std::optional<TypedNumber> marked_number(std::string_view text);

// The index in "17", "#17", "T17" or "tensor 17".
std::optional<int> typed_tensor_number(std::string_view text);

// Makes one word of each "node 17" and "tensor 17", for a query that is then split at its spaces.
std::string with_numbers_joined(std::string_view query);

}  // namespace litelens
