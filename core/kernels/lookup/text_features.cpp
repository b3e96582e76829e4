// The feature extractors of early text models.
#include <farmhash.h>

#include <algorithm>

#include "core/kernels/families.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/operands.h"

namespace litelens::kernels {
namespace {

// The sign of a weighted sum of hashes, one per row of the input.
bool projection_bit(float seed, const Array& in, const float* weights) {
  const std::size_t row_bytes = in.bytes().size() / in.dim(0);
  std::string key(as_text(std::as_bytes(std::span(&seed, 1))));
  double score = 0;
  for (std::int64_t row = 0; row < in.dim(0); ++row) {
    key.resize(sizeof seed);
    key += as_text(in.bytes().subspan(row * row_bytes, row_bytes));
    const auto hash = static_cast<std::int64_t>(util::Fingerprint64(key.data(), key.size()));
    score += static_cast<double>(hash) * (weights != nullptr ? weights[row] : 1.0F);
  }
  return score > 0;
}

void run_lsh_projection(Node& node) {
  const Array& seeds = node.input(0);
  const Array& in = node.input(1);
  require_rank(seeds, 2, "the seeds");
  const std::int64_t bits = seeds.dim(1);
  const std::int64_t kind = node.option("type").integer();
  require(bits >= 1 && bits <= 32, "a signature of {} bits does not fit an int32", bits);
  require(kind == 1 || kind == 2, "the projection is neither SPARSE nor DENSE");
  require(in.size() > 0, "the input is empty");
  node.output().announce({kind == 2 ? seeds.size() : seeds.dim(0)});
  const float* weights = optional_floats(node, 2, in.dim(0), "the weights");
  std::vector<std::int64_t> signs;
  for (const float seed : seeds.values<float>()) {
    node.host->check_stop();
    signs.push_back(projection_bit(seed, in, weights) ? 1 : 0);
  }
  if (kind == 2) return store_integers(signs, {seeds.size()}, node.output());
  std::vector<std::int64_t> buckets(seeds.dim(0));
  for (std::int64_t i = 0; i < seeds.dim(0); ++i) {
    auto bucket = static_cast<std::uint64_t>(i);
    for (std::int64_t bit = 0; bit < bits; ++bit) bucket = bucket << 1 | signs[i * bits + bit];
    buckets[i] = static_cast<std::int64_t>(bucket);
  }
  store_integers(buckets, {seeds.dim(0)}, node.output());
}

std::vector<std::string_view> words_of_sentence(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\n\v\f\r";
  std::vector<std::string_view> words;
  // The runtime drops a word that follows a single leading space.
  if (text.find_first_of(kSpaces) == 0) {
    text.remove_prefix(std::min(text.find_first_of(kSpaces, 1), text.size()));
  }
  for (std::size_t start = text.find_first_not_of(kSpaces); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(kSpaces, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(kSpaces, end);
  }
  return words;
}

// A walk over the choices of words, depth first. Each n-gram comes after its extensions.
void run_skip_gram(Node& node) {
  constexpr std::int64_t kMostWords = 1 << 22;
  const Array& in = node.input(0);
  require(in.size() > 0, "the input is empty");
  const StringHandle sentence = in.values<StringHandle>()[0];
  const auto words = words_of_sentence(sentence != nullptr ? *sentence : std::string_view());
  const std::int64_t count = std::ssize(words);
  const std::int64_t length = node.option("ngram_size").integer();
  const std::int64_t skip = node.option("max_skip_size").integer();
  const bool shorter_too = node.option("include_all_ngrams").flag();
  require(length > 0, "the n-gram size is {}", length);
  std::vector<StringHandle> grams;
  std::vector<std::int64_t> chosen;
  std::int64_t work = 0;
  for (std::int64_t next = 0; count >= length && (next < count || !chosen.empty());) {
    work += 1 + std::ssize(chosen);
    require(work <= kMostWords, "the n-grams would hold more than {} words", kMostWords);
    if (next < count && std::ssize(chosen) < length &&
        (chosen.empty() || next - chosen.back() - 1 <= skip)) {
      chosen.push_back(next++);
      continue;
    }
    if (shorter_too || std::ssize(chosen) == length) {
      std::string gram;
      for (const std::int64_t word : chosen)
        gram.append(gram.empty() ? "" : " ").append(words[word]);
      grams.push_back(node.host->resources().intern(gram));
    }
    next = chosen.back() + 1;
    chosen.pop_back();
  }
  std::ranges::copy(grams, node.output().allocate<StringHandle>({std::ssize(grams)}).begin());
}

}  // namespace

void add_text_kernels(Registry& registry) {
  // Hashes of string tensors would depend on how the runtime lays them out in memory.
  registry.add(Op::LSH_PROJECTION, counting(run_lsh_projection, 1));
  registry.add(Op::SKIP_GRAM, moving(run_skip_gram));
}

}  // namespace litelens::kernels
