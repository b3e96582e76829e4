#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/model.h"

namespace litelens {

// An operator has no name of its own, so this is its first output's. Where the converter has joined
// several names with semicolons, it is the first that has a scope.
std::string_view operator_label(const Subgraph& graph, int op);

// The operators whose names share a prefix such as "encoder/layer_3". Text points into the model.
struct Scope {
  std::string_view path;
  std::string_view title;  // The path from its parent on.
  int parent = kNone;      // Comes earlier in the list.
  int operators = 0;       // At any depth.
  int first_operator = 0;
};

// Only scopes worth a box: not those with one operator, with all, or with just one other scope.
struct ScopeTree {
  std::vector<Scope> scopes;
  std::vector<int> scope_of_operator;  // The innermost, or kNone.
};

ScopeTree find_scopes(const Subgraph& graph);

// Which scopes are open. It names them by path, so it still fits a model that was converted again.
struct OpenScopes {
  bool by_default = false;
  std::set<std::string, std::less<>> exceptions;

  bool is_open(const Scope& scope) const { return by_default != exceptions.contains(scope.path); }
  void set_open(const Scope& scope, bool open);
};

}  // namespace litelens
