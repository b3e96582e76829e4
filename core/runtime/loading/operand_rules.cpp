// Holds a node to the types and ranks that its row of the operator table lists.
#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "core/base/text.h"
#include "core/model/operator_table.h"
#include "core/runtime/loading/node_rules.h"
#include "core/runtime/loading/port_types.h"

namespace litelens {
namespace {

struct TypeWord {
  std::string_view word;
  Type type;
  bool scaled = false;
};

constexpr auto kTypeWords = std::to_array<TypeWord>({
    {"f32", Type::Float32},     {"i32", Type::Int32},       {"q8", Type::Int8, true},
    {"qu8", Type::UInt8, true}, {"q16", Type::Int16, true}, {"q4", Type::Int4, true},
    {"i8", Type::Int8},         {"u8", Type::UInt8},        {"i16", Type::Int16},
    {"i64", Type::Int64},       {"bool", Type::Bool},       {"f16", Type::Float16},
    {"bf16", Type::BFloat16},   {"f64", Type::Float64},     {"i4", Type::Int4},
    {"u16", Type::UInt16},      {"u32", Type::UInt32},      {"u64", Type::UInt64},
    {"c64", Type::Complex64},   {"c128", Type::Complex128}, {"str", Type::String},
    {"res", Type::Resource},
});

// Removes and returns the first part that is not empty.
std::string_view take_part(std::string_view& text, std::string_view separators) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(separators)));
  const std::string_view part = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(part.size());
  return part;
}

const TypeWord& type_word(std::string_view word) {
  return kTypeWords.at(std::ranges::find(kTypeWords, word, &TypeWord::word) - kTypeWords.begin());
}

bool is_among(const Tensor& tensor, std::string_view words) {
  while (true) {
    const std::string_view word = take_part(words, " /");
    if (word.empty() || word == "*") return !word.empty();
    const TypeWord& known = type_word(word);
    if (known.type == tensor.type && (!known.scaled || tensor.is_quantized())) return true;
  }
}

std::string types_text(std::string_view words) {
  std::vector<std::string> names;
  for (std::string_view word; !(word = take_part(words, " /")).empty();) {
    if (word == "*") return "a tensor";
    const TypeWord& known = type_word(word);
    names.push_back(fmt::format("{}{}", known.scaled ? "quantized " : "", type_name(known.type)));
  }
  const std::string last = std::move(names.back());
  names.pop_back();
  return names.empty() ? last : fmt::format("{} or {}", fmt::join(names, ", "), last);
}

// Where a node first departs from a form.
struct Departure {
  bool in_results = false;
  std::size_t position = 0;
  std::string_view wanted;   // Empty if the form has no such port.
  std::optional<Type> like;  // What T already stands for.

  bool is_later_than(const Departure& other) const {
    return std::pair(in_results, position) > std::pair(other.in_results, other.position);
  }
};

class FormMatcher {
 public:
  FormMatcher(const Subgraph& graph, const Operator& op, std::string_view types)
      : graph_(graph), op_(op), types_(types) {}

  std::optional<Departure> match(std::string_view form) {
    bound_.reset();
    const std::string_view inputs = form.substr(0, form.find_first_of("=>"));
    if (auto departure = match_ports(inputs, false)) return departure;
    return match_ports(form.substr(form.find('>') + 1), true);
  }

 private:
  std::optional<Departure> match_ports(std::string_view words, bool results) {
    const std::vector<int>& ports = results ? op_.outputs : op_.inputs;
    std::size_t position = 0;
    for (std::string_view word; !(word = take_part(words, " ")).empty();) {
      const std::string_view type = word.substr(0, word.find_first_of("?~+"));
      const bool optional = word.find('?') != std::string_view::npos;
      do {
        const bool fits = position >= ports.size()   ? optional || word.ends_with('~')
                          : ports[position] == kNone ? optional
                                                     : has_type(ports[position], type);
        if (!fits) return Departure{results, position, type == "T" ? types_ : type, like(type)};
      } while (++position < ports.size() && word.ends_with('+'));
    }
    if (position < ports.size()) return Departure{results, position};
    return std::nullopt;
  }

  std::optional<Type> like(std::string_view type) const {
    return type == "T" ? bound_ : std::nullopt;
  }

  bool has_type(int index, std::string_view type) {
    const Tensor& tensor = graph_.tensors[index];
    if (type != "T") return is_among(tensor, type);
    if (tensor.type != bound_.value_or(tensor.type) || !is_among(tensor, types_)) return false;
    bound_ = tensor.type;
    return true;
  }

  const Subgraph& graph_;
  const Operator& op_;
  std::string_view types_;
  std::optional<Type> bound_;
};

// `wanted` is what every form that got this far has there.
std::string departure_text(const Subgraph& graph, const Operator& op, const Departure& at,
                           const std::string& wanted) {
  const std::vector<int>& ports = at.in_results ? op.outputs : op.inputs;
  if (at.wanted.empty()) {
    return fmt::format("it has {}, but the kernel takes {}",
                       counted(ports.size(), at.in_results ? "output" : "input"), at.position);
  }
  const std::string name = (at.in_results ? output_name : input_name)(op, at.position);
  const std::string port = name.size() == 1 ? "operand " + name : name;
  if (at.position >= ports.size() || ports[at.position] == kNone) {
    return fmt::format("the kernel needs its {}, which is left out", port);
  }
  const Tensor& tensor = graph.tensors[ports[at.position]];
  Tensor scaled{.type = tensor.type,
                .quantization = Quantization{.kind = Quantization::Kind::PerTensor}};
  if (at.like.value_or(tensor.type) == tensor.type && is_among(scaled, wanted)) {
    return fmt::format("its {} is {} without a scale, which the kernel needs", port,
                       type_name(tensor.type));
  }
  const bool depends = at.like || at.in_results || at.position > 0;
  return fmt::format("its {} is {}, but {}the kernel {} {}", port, type_name(tensor.type),
                     depends ? "with these operands " : "", at.in_results ? "gives" : "takes",
                     at.like ? std::string(type_name(*at.like)) : types_text(wanted));
}

std::optional<Complaint> unlike_ranks(const Node& node, std::string_view ranks) {
  std::size_t position = 0;
  for (std::string_view word; !(word = take_part(ranks, " ")).empty(); ++position) {
    if (word == "-" || !node.has_input(position)) continue;
    const Array& input = node.input(position);
    if (input.rank() == word[0] - '0') continue;
    return Complaint{Obstacle::Cause::Operands,
                     fmt::format("its {} has the shape {}, but the kernel needs rank {}",
                                 input_name(*node.op, position), shape_text(input.shape()), word)};
  }
  return std::nullopt;
}

// How many runs of axes there are along which the same operands move.
int merged_axes(const Array& a, const Array& b) {
  int count = 0;
  std::pair<bool, bool> last;
  for (int back = 1; back <= std::max(a.rank(), b.rank()); ++back) {
    const std::pair moves(back <= a.rank() && a.dim(-back) != 1,
                          back <= b.rank() && b.dim(-back) != 1);
    if ((moves.first || moves.second) && std::exchange(last, moves) != moves) ++count;
  }
  return count;
}

// Each once, in the order of kTypeWords. One that needs no scale stands for its scaled twin.
void set_port_types(const std::set<std::string_view>& words, PortTypes& port) {
  port.text = "any type";
  if (words.contains("*")) return;
  std::string kept;
  for (const TypeWord& known : kTypeWords) {
    const auto is_plain_twin = [&](const TypeWord& other) {
      return other.type == known.type && !other.scaled && words.contains(other.word);
    };
    if (!words.contains(known.word)) continue;
    if (known.scaled && std::ranges::any_of(kTypeWords, is_plain_twin)) continue;
    port.types.push_back(known.type);
    kept.append(known.word) += ' ';
  }
  port.text = types_text(kept);
}

}  // namespace

std::vector<PortTypes> port_types(const KernelSignature& takes, bool of_results) {
  std::vector<PortTypes> ports;
  std::vector<std::set<std::string_view>> words_at;
  for (std::string_view forms = takes.forms, form; !(form = take_part(forms, "|")).empty();) {
    std::string_view words =
        of_results ? form.substr(form.find('>') + 1) : form.substr(0, form.find_first_of("=>"));
    std::size_t position = 0;
    for (std::string_view word; !(word = take_part(words, " ")).empty(); ++position) {
      ports.resize(std::max(ports.size(), position + 1));
      words_at.resize(ports.size());
      ports[position].is_optional |= word.find_first_of("?~") != std::string_view::npos;
      ports[position].repeats |= word.ends_with('+');
      std::string_view types = word.substr(0, word.find_first_of("?~+"));
      if (types == "T") types = takes.types;
      while (!types.empty()) words_at[position].insert(take_part(types, " /"));
    }
  }
  for (std::size_t position = 0; position < ports.size(); ++position) {
    set_port_types(words_at[position], ports[position]);
  }
  return ports;
}

std::optional<Complaint> complaint_about_runtime(const Subgraph& graph, const Operator& op) {
  const auto later = [](std::string what) {
    return Complaint{Obstacle::Cause::OtherRuntime, std::move(what) + " needs a later release"};
  };
  const OperatorFacts facts = facts_of(op);
  if (!op.is_custom() &&
      op.version > std::max<std::int64_t>(facts.takes.newest_version,
                                          1 + std::ranges::count(facts.releases, ' '))) {
    return later(fmt::format("its version, {},", op.version));
  }
  for (const auto* ports : {&op.inputs, &op.outputs}) {
    for (const int index : *ports) {
      if (index == kNone) continue;
      const Tensor& tensor = graph.tensors[index];
      if (tensor.type > Type::BFloat16)
        return later(fmt::format("its type {}", type_name(tensor.type)));
      if (tensor.quantization->scales_tensor != kNone) return later("a tensor quantized in blocks");
    }
  }
  if (!facts.takes.micro_form.empty() &&
      !FormMatcher(graph, op, {}).match(facts.takes.micro_form)) {
    return Complaint{
        Obstacle::Cause::OtherRuntime,
        "only TFLite Micro has a kernel for these types; TensorFlow Lite misreads them"};
  }
  return std::nullopt;
}

std::optional<Complaint> complaint_about_types(const Subgraph& graph, const Operator& op) {
  const KernelSignature takes = facts_of(op).takes;
  FormMatcher matcher(graph, op, takes.types);
  std::optional<Departure> furthest;
  std::string wanted;
  for (std::string_view forms = takes.forms, form; !(form = take_part(forms, "|")).empty();) {
    const auto departure = matcher.match(form);
    if (!departure) return std::nullopt;
    if (furthest && furthest->is_later_than(*departure)) continue;
    if (!furthest || departure->is_later_than(*furthest)) {
      furthest = departure;
      wanted.clear();
    }
    if (!wanted.starts_with(departure->wanted)) wanted.append(departure->wanted).append(" ");
  }
  if (!furthest) return std::nullopt;
  const bool is_overridden = furthest->in_results && !furthest->wanted.empty() &&
                             furthest->position < op.outputs.size() &&
                             takes.forms.find("=>") != std::string_view::npos &&
                             graph.tensors[op.outputs[furthest->position]].type != furthest->like;
  return Complaint{is_overridden ? Obstacle::Cause::ResultType : Obstacle::Cause::Types,
                   departure_text(graph, op, *furthest, wanted)};
}

std::optional<Complaint> complaint_about_axes(const Node& node) {
  const OperatorFacts facts = facts_of(*node.op);
  if (auto complaint = unlike_ranks(node, facts.takes.ranks)) return complaint;
  const Array* widest = nullptr;
  bool broadcasts = false;
  for (const Array* input : node.inputs) {
    if (input == nullptr) continue;
    broadcasts = broadcasts || (widest != nullptr && input->shape() != widest->shape());
    if (widest == nullptr || input->rank() > widest->rank()) widest = input;
  }
  broadcasts = broadcasts && facts.takes.most_broadcast_axes != 0;
  const int most = broadcasts ? facts.takes.most_broadcast_axes : facts.takes.most_axes;
  if (most == 0 || widest == nullptr || widest->rank() <= most) return std::nullopt;
  if (facts.takes.merges_axes && widest->type() == Type::Float32 &&
      merged_axes(node.input(0), node.input(1)) <= most)
    return std::nullopt;
  const bool delegated =
      widest->rank() <= facts.takes.xnnpack_axes && widest->type() == Type::Float32;
  return Complaint{delegated ? Obstacle::Cause::NeedsXnnpack : Obstacle::Cause::Operands,
                   fmt::format("an input of {} has {} axes, but the built-in kernel {} at most {}",
                               shape_text(widest->shape()), widest->rank(),
                               broadcasts ? "broadcasts" : "takes", most)};
}

}  // namespace litelens
