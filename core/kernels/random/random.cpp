// Random operators draw from Philox 4x32-10, as the runtime does. So for a model with fixed seeds,
// sample 0 gets the very numbers of the runtime's first run.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "core/kernels/families.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/operands.h"

namespace litelens::kernels {
namespace {

class Philox : public Array::Object {
 public:
  using Block = std::array<std::uint32_t, 4>;

  Philox(std::uint64_t key, std::uint64_t stream) : key_(key), stream_(stream) {}

  void skip(std::uint64_t blocks) { position_ += blocks; }

  Block next() {
    Block block{low(position_), high(position_), low(stream_), high(stream_)};
    ++position_;
    for (std::uint32_t round = 0; round < 10; ++round) {
      const std::uint64_t a = std::uint64_t{0xD2511F53} * block[0];
      const std::uint64_t b = std::uint64_t{0xCD9E8D57} * block[2];
      block = {high(b) ^ block[1] ^ (low(key_) + round * 0x9E3779B9U), low(b),
               high(a) ^ block[3] ^ (high(key_) + round * 0xBB67AE85U), low(a)};
    }
    return block;
  }

 private:
  static std::uint32_t low(std::uint64_t word) { return static_cast<std::uint32_t>(word); }
  static std::uint32_t high(std::uint64_t word) { return low(word >> 32); }

  std::uint64_t key_;
  std::uint64_t stream_;
  std::uint64_t position_ = 0;
};

// The generator is state of the executor, so that it moves on inside a loop and starts afresh with
// each sample. It lives among the tables, under an id that no hash table may have.
Philox& generator_of(const Node& node) {
  require(!node.op->outputs.empty(), "it has no outputs");
  const auto tensor = static_cast<std::uint64_t>(node.op->outputs[0]);
  // The runtime keeps only 32 bits of each seed.
  const std::uint64_t key = static_cast<std::int32_t>(node.option("seed").integer());
  std::uint64_t stream = static_cast<std::int32_t>(node.option("seed2").integer());
  // Without seeds, two operators must still not draw the same numbers.
  if (key == 0 && stream == 0) stream = tensor + 1;
  Resources& resources = node.host->resources();
  const std::uint64_t identity =
      tensor + 1'000'003 * node.graph->tensors.size() + 8191 * (key ^ stream);
  auto& slot = resources.tables[-1 - static_cast<std::int32_t>(identity & 0x7FFFFFFF)];
  if (dynamic_cast<Philox*>(slot.get()) == nullptr) {
    slot = std::make_shared<Philox>(key, stream + (resources.seed << 32));
  }
  return static_cast<Philox&>(*slot);
}

// From 0 up to 1.
float unit_float(std::uint32_t bits) {
  return std::bit_cast<float>(0x3F800000U | (bits & 0x7FFFFFU)) - 1;
}

double unit_double(std::uint64_t high, std::uint64_t low) {
  return std::bit_cast<double>(std::uint64_t{0x3FF} << 52 | (high & 0xFFFFF) << 32 | low) - 1;
}

float uniform_value(const Philox::Block& block, std::size_t lane) {
  return unit_float(block[lane]);
}

// Box and Muller's transform makes two values from two words.
float normal_value(const Philox::Block& block, std::size_t lane) {
  const float radius = std::sqrt(-2 * std::log(std::max(unit_float(block[lane & 2]), 1e-7F)));
  const float angle = 2 * std::numbers::pi_v<float> * unit_float(block[lane | 1]);
  return radius * (lane % 2 == 0 ? std::sin(angle) : std::cos(angle));
}

template <float (*ValueOf)(const Philox::Block&, std::size_t)>
void run_random(Node& node) {
  Philox& generator = generator_of(node);
  const std::span<float> out = node.output().allocate<float>(node.input(0).integers());
  Philox::Block block{};
  for (std::size_t i = 0; i < out.size(); ++i) {
    if (i % 4 == 0) block = generator.next();
    out[i] = ValueOf(block, i % 4);
  }
}

// Running totals of the classes' weights. A logit that is not finite has none.
std::vector<double> cumulative_weights(std::span<const float> logits) {
  float largest = std::numeric_limits<float>::lowest();
  for (const float logit : logits) {
    if (std::isfinite(logit)) largest = std::max(largest, logit);
  }
  std::vector<double> totals;
  double total = 0;
  for (const float logit : logits) {
    if (std::isfinite(logit)) total += std::exp(static_cast<double>(logit) - largest);
    totals.push_back(total);
  }
  return totals;
}

void run_multinomial(Node& node) {
  const Array& logits = node.input(0);
  require_rank(logits, 2, "the logits");
  require(logits.dim(1) > 0, "there are no classes to draw from");
  const std::int64_t draws = node.input(1).integer();
  node.output().announce({logits.dim(0), draws});
  Array drawn = node.output().scratch(Type::Int64);
  const std::span<std::int64_t> classes = drawn.allocate<std::int64_t>({logits.dim(0), draws});
  Philox& shared = generator_of(node);
  Philox generator = shared;
  shared.skip(static_cast<std::uint64_t>(logits.dim(0)) *
              ((static_cast<std::uint64_t>(draws) + 3) / 4) * 2048);
  Philox::Block block{};
  std::vector<double> totals;
  for (std::int64_t i = 0; i < drawn.size(); ++i) {
    if (i % draws == 0) {
      totals = cumulative_weights(
          logits.values<float>().subspan(i / draws * logits.dim(1), logits.dim(1)));
    }
    if (i % 2 == 0) block = generator.next();
    const double target = unit_double(block[i % 2 * 2], block[i % 2 * 2 + 1]) * totals.back();
    classes[i] = std::ranges::upper_bound(totals, target) - totals.begin();
  }
  store_integers(classes, drawn.shape(), node.output());
}

}  // namespace

void add_random_kernels(Registry& registry) {
  registry.add(Op::RANDOM_UNIFORM, {stateless(run_random<uniform_value>)});
  registry.add(Op::RANDOM_STANDARD_NORMAL, {stateless(run_random<normal_value>)});
  registry.add(Op::MULTINOMIAL, floating(stateless(run_multinomial)));
}

}  // namespace litelens::kernels
