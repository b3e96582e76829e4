#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <set>
#include <stop_token>
#include <string_view>

#include "core/model/model.h"

namespace litelens {

enum class Scheme { Int8, Int16x8, Dynamic, Float16 };
inline constexpr std::array<std::string_view, 4> kSchemeNames{"int8", "int16x8", "dynamic",
                                                              "float16"};

inline std::string_view scheme_name(Scheme scheme) {
  return kSchemeNames.at(static_cast<std::size_t>(scheme));
}

// The activations become integers too, so it needs their ranges.
inline bool needs_ranges(Scheme scheme) {
  return scheme == Scheme::Int8 || scheme == Scheme::Int16x8;
}

struct QuantizeOptions {
  int subgraph = 0;
  Scheme scheme = Scheme::Int8;
  Type io = Type::Float32;
  std::set<int> keep_float;       // Operators of the source's subgraph.
  std::filesystem::path profile;  // Gives the ranges. A dataset then only scores the result.
  bool minmax = false;
  int threads = 0;  // 0: as many as the cores and the free memory allow.
  bool keep_state = false;
};

struct QuantizeListener {
  std::stop_token stop;

  // Called on the caller's thread. Each stage counts from 0.
  std::function<void(std::string_view stage, std::uint64_t done, std::uint64_t total)> on_progress;
};

// "3,7-9,SOFTMAX": numbers, runs of them, and every operator of a kind. Fails on one that the graph
// does not have.
std::set<int> parse_nodes(const Subgraph& graph, std::string_view text);

}  // namespace litelens
