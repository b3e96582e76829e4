#include "core/formats/graphdef/nodes.h"

#include <charconv>
#include <utility>

#include "core/base/limits.h"
#include "core/formats/protobuf/wire_fields.h"
#include "core/model/operators/tensorflow_rows.h"

namespace litelens::graphdef {

Reference parse_reference(std::string_view text, bool in_function) {
  Reference reference{.text = text, .name = text, .is_control = text.starts_with('^')};
  std::string_view& name = reference.name;
  if (reference.is_control) {
    name.remove_prefix(1);
    return reference;
  }
  const std::size_t last = name.find_last_not_of("0123456789");
  if (last != std::string_view::npos && name[last] == ':' && last + 1 < name.size()) {
    const char* digits = name.data() + last + 1;
    const auto parsed = std::from_chars(digits, name.data() + name.size(), reference.index);
    if (parsed.ec != std::errc() || reference.index >= limits::kNodeOutputs)
      reference.index = kNone;
    name = name.substr(0, last);
  }
  if (const std::size_t colon = name.find(':'); in_function && colon != std::string_view::npos) {
    reference.output = name.substr(colon + 1);
    name = name.substr(0, colon);
  }
  return reference;
}

Node parse_node(Bytes message, bool in_function) {
  Node node{.message = message};
  while (const auto field = next_field(message)) {
    const std::string_view text = as_text(field->bytes);
    if (field->is_delimited(1)) node.name = text;
    if (field->is_delimited(2)) node.op = text;
    if (field->is_delimited(3)) node.inputs.push_back(parse_reference(text, in_function));
    if (field->is_delimited(4)) node.device = text;
  }
  if (node.op.empty()) throw MalformedMessage(node.message.data());
  const OperatorFacts* row = operator_rows::tensorflow_row(node.op);
  node.closes_loop = row != nullptr && row->traits.contains(Trait::ClosesLoop);
  return node;
}

std::vector<int> execution_order(std::vector<Node>& nodes) {
  enum class State : char { New, OnPath, Placed };
  std::vector<State> states(nodes.size(), State::New);
  std::vector<int> order;
  order.reserve(nodes.size());
  std::vector<std::pair<int, std::size_t>> path;  // Nodes, each with its next input.
  const auto enter = [&](int node) {
    if (states[node] != State::New) return;
    states[node] = State::OnPath;
    path.emplace_back(node, 0);
  };
  for (int root = 0; root < std::ssize(nodes); ++root) {
    for (enter(root); !path.empty();) {
      const int node = path.back().first;
      const std::size_t next = path.back().second++;
      if (next == nodes[node].inputs.size()) {
        states[node] = State::Placed;
        order.push_back(node);
        path.pop_back();
        continue;
      }
      const Reference& input = nodes[node].inputs[next];
      if (input.node == kNone || (nodes[input.node].closes_loop && !input.is_control)) continue;
      if (states[input.node] == State::OnPath) nodes[node].is_in_cycle = true;
      enter(input.node);
    }
  }
  return order;
}

}  // namespace litelens::graphdef
