#include "core/analysis/navigation/scopes.h"

#include <algorithm>
#include <unordered_map>

#include "core/analysis/navigation/visible_graph.h"

namespace litelens {
namespace {

constexpr int kDeepestScope = 16;
constexpr int kScopeUnknown = -2;

// Every prefix of every name, as a tree.
class PrefixTree {
 public:
  std::vector<Scope> scopes;

  // The whole name counts as a prefix: PyTorch's converter gives all operators of a module one
  // name.
  int add(std::string_view name) {
    int scope = kNone;
    std::size_t end = 0;
    for (int depth = 0; end + 1 < name.size() && depth < kDeepestScope; ++depth) {
      end = std::min(name.find('/', end + 1), name.size());
      const auto [entry, added] = by_path_.try_emplace(name.substr(0, end), scopes.size());
      if (added) scopes.push_back({.path = entry->first, .parent = scope});
      scope = entry->second;
    }
    return scope;
  }

  int find(std::string_view path) const {
    const auto entry = by_path_.find(path);
    return entry == by_path_.end() ? kNone : entry->second;
  }

  int common(int a, int b) const {
    if (a == kScopeUnknown || b == kScopeUnknown) return std::max(a, b);
    while (a != b) {
      int& later = a > b ? a : b;
      later = scopes[later].parent;
    }
    return a;
  }

 private:
  std::unordered_map<std::string_view, int> by_path_;
};

// The converter's own operators, such as "tfl.quantize3", name no scope. Left outside, they would
// make data leave a scope only to come back, so they join the scope that lies all round them.
void adopt_unscoped_operators(const Subgraph& graph, const PrefixTree& tree,
                              std::vector<int>& scope_of) {
  const int count = static_cast<int>(scope_of.size());
  std::vector<int> before = scope_of;
  for (int op = 0; op < count; ++op) {
    if (scope_of[op] != kNone) continue;
    before[op] = kScopeUnknown;
    for (const int tensor : graph.operators[op].inputs) {
      if (tensor == kNone || !graph.tensors[tensor].is_activation) continue;
      const int producer = graph.tensors[tensor].producer;
      before[op] = tree.common(before[op], producer == kNone ? kNone : before[producer]);
    }
  }
  for (int op = count - 1; op >= 0; --op) {
    if (scope_of[op] != kNone || only_unpacks_weights(graph, op)) continue;
    int after = kScopeUnknown;
    for (const int tensor : graph.operators[op].outputs) {
      if (graph.tensors[tensor].producer != op) continue;
      for (const int user : graph.tensors[tensor].consumers) {
        after = tree.common(after, scope_of[user]);
      }
    }
    if (after != kScopeUnknown) scope_of[op] = tree.common(before[op], after);
  }
}

}  // namespace

std::string_view operator_label(const Subgraph& graph, int op) {
  const std::vector<int>& outputs = graph.operators[op].outputs;
  if (outputs.empty()) {
    const auto named = graph.names_without_outputs.find(op);
    return named == graph.names_without_outputs.end() ? std::string_view() : named->second;
  }
  std::string_view name = graph.tensors[outputs.front()].name;
  const std::size_t slash = name.find('/');
  const std::size_t start =
      slash == std::string_view::npos ? name.find_first_not_of(';') : name.rfind(';', slash) + 1;
  name.remove_prefix(std::min(start, name.size()));
  return name.substr(0, name.find(';'));
}

ScopeTree find_scopes(const Subgraph& graph) {
  const int count = static_cast<int>(graph.operators.size());
  PrefixTree tree;
  std::vector<int> scope_of(count, kNone);
  int drawn = 0;
  for (int op = 0; op < count; ++op) {
    if (only_unpacks_weights(graph, op)) continue;
    const std::string_view label = operator_label(graph, op);
    if (label.find('/') != std::string_view::npos) scope_of[op] = tree.add(label);
    ++drawn;
  }
  for (int op = 0; op < count; ++op) {
    if (scope_of[op] != kNone || only_unpacks_weights(graph, op)) continue;
    scope_of[op] = tree.find(operator_label(graph, op));
  }
  adopt_unscoped_operators(graph, tree, scope_of);

  std::vector<Scope>& all = tree.scopes;
  for (int op = count - 1; op >= 0; --op) {
    for (int scope = scope_of[op]; scope != kNone; scope = all[scope].parent) {
      ++all[scope].operators;
      all[scope].first_operator = op;
    }
  }
  std::vector<bool> wrapper(all.size());
  for (const Scope& scope : all) {
    if (scope.parent != kNone && all[scope.parent].operators == scope.operators) {
      wrapper[scope.parent] = true;
    }
  }

  // An operator that writes a graph output loses its name to the signature, so a scope round the
  // whole model lacks a few.
  const int nearly_all = drawn - std::min(static_cast<int>(graph.outputs.size()), drawn / 5);
  ScopeTree result;
  std::vector<int> kept(all.size());           // The nearest scope that stays, in the result.
  std::vector<std::size_t> shown(all.size());  // How much of the path its children need not repeat.
  for (std::size_t i = 0; i < all.size(); ++i) {
    Scope scope = all[i];
    const std::size_t skipped = scope.parent == kNone ? 0 : shown[scope.parent];
    scope.parent = scope.parent == kNone ? kNone : kept[scope.parent];
    const bool whole = scope.operators >= nearly_all;
    const bool stays = !whole && !wrapper[i] && scope.operators > 1;
    kept[i] = stays ? static_cast<int>(result.scopes.size()) : scope.parent;
    shown[i] = whole || stays ? scope.path.size() + 1 : skipped;
    scope.title = scope.path.substr(skipped);
    if (stays) result.scopes.push_back(scope);
  }
  for (int& scope : scope_of) scope = scope == kNone ? kNone : kept[scope];
  result.scope_of_operator = std::move(scope_of);
  return result;
}

void OpenScopes::set_open(const Scope& scope, bool open) {
  if (open == by_default) {
    exceptions.erase(std::string(scope.path));
  } else {
    exceptions.emplace(scope.path);
  }
}

}  // namespace litelens
