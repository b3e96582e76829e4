// Operators that compare values with one another and report positions.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/kernels/families.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/strided.h"

namespace litelens::kernels {
namespace {

// The first of equal values wins.
template <typename T, typename Better>
void find_best(const T* in, AxisSplit split, Better better, std::int64_t* out) {
  for (std::int64_t o = 0; o < split.outer; ++o, in += split.length * split.inner) {
    for (std::int64_t i = 0; i < split.inner; ++i) {
      T best = in[i];
      std::int64_t place = 0;
      for (std::int64_t k = 1; k < split.length; ++k) {
        const T value = in[k * split.inner + i];
        place = better(value, best) ? k : place;
        best = better(value, best) ? value : best;
      }
      *out++ = place;
    }
  }
}

template <typename Better>
void run_arg_best(Node& node) {
  const Array& in = node.input(0);
  const int axis = in.resolve_axis(node.input(1).integer());
  node.output().announce(without_axis(in.shape(), axis));
  Array best = node.output().scratch(Type::Int64);
  const auto places = best.allocate<std::int64_t>(node.output().shape());
  if (!places.empty()) {
    require(in.size() > 0, "axis {} is empty", axis);
    visit_number(in.type(), [&]<typename T>(T) {
      find_best(in.values<T>().data(), split_at(in.shape(), axis), Better(), places.data());
    });
  }
  store_integers(places, best.shape(), node.output());
}

// Integers that sort as the values do, with NaN on top and both zeros alike, so that one sort
// serves every type.
std::vector<std::int64_t> sort_keys(const Array& in) {
  if (in.type() != Type::Float32) return in.integers();
  const std::span<const float> values = in.values<float>();
  std::vector<std::int64_t> keys;
  keys.reserve(values.size());
  for (const float value : values) {
    const auto magnitude = std::bit_cast<std::int32_t>(std::abs(value));
    keys.push_back(value < 0 ? -magnitude : magnitude);
  }
  return keys;
}

void run_top_k(Node& node) {
  const Array& in = node.input(0);
  Array& values = node.output(0);
  require_same_type(in, values);
  const std::int64_t length = in.dim(-1);
  const std::int64_t k = node.input(1).integer();
  require(k >= 0 && k <= length, "it asks for the top {} of {} values", k, length);
  Shape shape = in.shape();
  shape.back() = k;
  node.output(1).announce(shape);
  std::byte* to = values.allocate_bytes(shape).data();
  const std::vector<std::int64_t> keys = sort_keys(in);
  std::vector<std::int64_t> places;
  std::vector<std::int64_t> order;
  for (std::int64_t start = 0; start < in.size(); start += length) {
    order.resize(length);
    std::iota(order.begin(), order.end(), 0);
    const std::int64_t* row = keys.data() + start;
    std::partial_sort(order.begin(), order.begin() + k, order.end(),
                      [row](auto a, auto b) { return row[a] != row[b] ? row[a] > row[b] : a < b; });
    order.resize(k);
    to = copy_rows(in.bytes().data() + start * width_of(in), order, width_of(in), to);
    places.insert(places.end(), order.begin(), order.end());
  }
  store_integers(places, shape, node.output(1));
}

void run_unique(Node& node) {
  const Array& in = node.input(0);
  require_rank(in, 1, "the input");
  require_same_type(in, node.output(0));
  node.output(1).announce(in.shape());
  std::map<std::int64_t, std::int64_t> seen;
  std::vector<std::int64_t> firsts;
  std::vector<std::int64_t> places;
  for (const std::int64_t key : sort_keys(in)) {
    const auto [entry, is_new] = seen.emplace(key, std::ssize(firsts));
    if (is_new) firsts.push_back(std::ssize(places));
    places.push_back(entry->second);
  }
  copy_rows(in.bytes().data(), firsts, width_of(in),
            node.output(0).allocate_bytes({std::ssize(firsts)}).data());
  store_integers(places, in.shape(), node.output(1));
}

void run_bucketize(Node& node) {
  const Array& in = node.input(0);
  std::vector<float> bounds;
  for (const Value& bound : node.option("boundaries").items()) {
    bounds.push_back(static_cast<float>(bound.real()));
  }
  require(std::ranges::is_sorted(bounds), "the boundaries do not ascend");
  std::int32_t* to = node.output().allocate<std::int32_t>(in.shape()).data();
  visit_number(in.type(), [&]<typename T>(T) {
    for (const T value : in.values<T>()) {
      *to++ = std::upper_bound(bounds.begin(), bounds.end(), value) - bounds.begin();
    }
  });
}

}  // namespace

void add_order_kernels(Registry& registry) {
  registry.add(Op::ARG_MAX, moving(run_arg_best<std::greater<>>));
  registry.add(Op::ARG_MIN, moving(run_arg_best<std::less<>>));
  registry.add(Op::TOPK_V2, moving(run_top_k));
  registry.add(Op::UNIQUE, moving(run_unique));
  registry.add(Op::BUCKETIZE, counting(run_bucketize));
}

}  // namespace litelens::kernels
