#include "core/analysis/navigation/search.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "core/analysis/navigation/scopes.h"
#include "core/base/text.h"
#include "core/model/numbering.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

enum class SearchFit { None, Name, Property, Exact, Number };

struct SearchWord {
  std::string text;
  std::optional<std::int64_t> index;
  std::optional<TypedNumber> marked;
  std::optional<Type> type;
  Shape dimensions;
};

std::optional<std::int64_t> whole_search_number(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

// Empty unless the word is nothing but dimensions.
Shape searched_dimensions(std::string word) {
  constexpr std::string_view kTimes = "×";
  for (auto at = word.find(kTimes); at != std::string::npos; at = word.find(kTimes, at)) {
    word[at] = word[at + 1] = 'x';
  }
  Shape dimensions;
  for (std::size_t start = 0; start < word.size();) {
    const std::size_t end = std::min(word.find_first_of("x,*[]()", start), word.size());
    const std::string_view part = std::string_view(word).substr(start, end - start);
    start = end + 1;
    if (part.empty()) continue;
    const auto size = part == "?" || part == "none" ? -1 : whole_search_number(part);
    if (!size) return {};
    dimensions.push_back(*size);
  }
  return dimensions;
}

std::vector<SearchWord> search_words(std::string_view query) {
  std::vector<SearchWord> words;
  bool apart = true;
  for (const char c : ascii_lower(with_numbers_joined(query))) {
    if (c == ' ' || c == '\t') {
      // A shape pasted from Python has spaces after its commas.
      apart = apart || !words.back().text.ends_with(',');
      continue;
    }
    if (std::exchange(apart, false)) words.emplace_back();
    words.back().text += c;
  }
  for (SearchWord& word : words) {
    word.index = whole_search_number(word.text);
    word.marked = marked_number(word.text);
    word.dimensions = searched_dimensions(word.text);
    for (int type = 0; type < static_cast<int>(Type::Unknown); ++type) {
      if (type_name(static_cast<Type>(type)) == word.text) word.type = static_cast<Type>(type);
    }
  }
  return words;
}

SearchFit fit_of_text(std::string_view text, const SearchWord& word) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; };
  if (std::ranges::search(text, word.text, {}, lower).empty()) return SearchFit::None;
  return text.size() == word.text.size() ? SearchFit::Exact : SearchFit::Name;
}

SearchFit fit_of_tensor(const Tensor& tensor, const SearchWord& word) {
  SearchFit fit = word.type == tensor.type ? SearchFit::Property : SearchFit::None;
  if (!word.dimensions.empty()) {
    for (const Shape* shape : {&tensor.shape, &tensor.display_shape()}) {
      if (!word.index && *shape == word.dimensions) return SearchFit::Exact;
      if (!std::ranges::search(*shape, word.dimensions).empty()) fit = SearchFit::Property;
    }
  }
  return std::max(fit, fit_of_text(tensor.name, word));
}

class SubgraphSearch {
 public:
  SubgraphSearch(const Model& model, int subgraph, const std::vector<SearchWord>& words)
      : graph_(model.subgraphs[subgraph]), subgraph_(subgraph), words_(words) {
    for (const Signature& signature : model.signatures) {
      if (signature.subgraph != subgraph) continue;
      for (const auto* ports : {&signature.inputs, &signature.outputs}) {
        for (const Signature::Port& port : *ports) port_names_.emplace(port.tensor, port.name);
      }
    }
  }

  void append_to(std::vector<SearchMatch>& matches, const Progress& progress) {
    for (int op = 0; op < std::ssize(graph_.operators); ++op) {
      progress.check();
      consider({subgraph_, op, kNone}, op,
               [&](const SearchWord& word) { return fit_of_operator(op, word); });
    }
    for (int tensor = 0; tensor < std::ssize(graph_.tensors); ++tensor) {
      progress.check();
      consider({subgraph_, kNone, tensor}, tensor, [&](const SearchWord& word) {
        SearchFit fit = fit_of_tensor(graph_.tensors[tensor], word);
        for (auto [port, end] = port_names_.equal_range(tensor); port != end; ++port) {
          fit = std::max(fit, fit_of_text(port->second, word));
        }
        return fit;
      });
    }
    for (const auto& found : found_ | std::views::reverse) {
      matches.insert(matches.end(), found.begin(), found.end());
    }
  }

 private:
  SearchFit fit_of_operator(int index, const SearchWord& word) {
    const Operator& op = graph_.operators[index];
    auto [entry, added] = display_names_.try_emplace(op.name);
    if (added) entry->second = display_name(op);
    SearchFit fit = std::max(fit_of_text(op.name, word), fit_of_text(entry->second, word));
    if (fit == SearchFit::Name) fit = SearchFit::Property;
    if (op.outputs.empty()) return std::max(fit, fit_of_text(operator_label(graph_, index), word));
    return std::max(fit, fit_of_tensor(graph_.tensors[op.outputs.front()], word));
  }

  template <typename FitOf>
  void consider(SearchMatch match, int index, const FitOf& fit_of) {
    const auto kind = match.op != kNone ? TypedNumber::Of::Node : TypedNumber::Of::Tensor;
    SearchFit worst = SearchFit::Number;
    for (const SearchWord& word : words_) {
      if (word.marked && word.marked->fits(kind) && word.marked->index == index) continue;
      // "t5" and "node5" may also be part of a name.
      const bool number_only = word.marked && word.text.find('#') != std::string::npos;
      worst = std::min(worst, word.index == index ? SearchFit::Exact
                              : number_only       ? SearchFit::None
                                                  : fit_of(word));
      if (worst == SearchFit::None) return;
    }
    found_[static_cast<int>(worst)].push_back(match);
  }

  const Subgraph& graph_;
  int subgraph_;
  const std::vector<SearchWord>& words_;
  std::unordered_multimap<int, std::string_view> port_names_;
  std::unordered_map<std::string_view, std::string> display_names_;
  std::array<std::vector<SearchMatch>, 5> found_;  // By fit.
};

}  // namespace

std::vector<SearchMatch> search_model(const Model& model, std::string_view query,
                                      int first_subgraph, const Progress& progress) {
  const std::vector<SearchWord> words = search_words(query);
  std::vector<SearchMatch> matches;
  if (words.empty()) return matches;
  SubgraphSearch(model, first_subgraph, words).append_to(matches, progress);
  for (int subgraph = 0; subgraph < std::ssize(model.subgraphs); ++subgraph) {
    if (subgraph == first_subgraph) continue;
    SubgraphSearch(model, subgraph, words).append_to(matches, progress);
  }
  return matches;
}

}  // namespace litelens
