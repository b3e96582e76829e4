#include "core/formats/writer/draft.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/writer/newer_fields.h"
#include "core/model/capabilities.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

// It can matter although nothing reads a result of it.
bool has_side_effect(const Subgraph& graph, const Operator& op) {
  const auto is_state = [&](int input) {
    return input != kNone && graph.tensors[input].type == Type::Resource;
  };
  return op.outputs.empty() || (!op.subgraphs.empty() && std::ranges::any_of(op.inputs, is_state));
}

std::string first_damage(const Model& model) {
  if (!model.warnings.empty()) return model.warnings.front();
  for (const Subgraph& graph : model.subgraphs) {
    for (std::size_t index = 0; index < graph.tensors.size(); ++index) {
      if (const Fault* fault = graph.tensors[index].blocking_fault()) {
        return fmt::format("Tensor {}: {}", index, fault->message);
      }
    }
    for (std::size_t index = 0; index < graph.operators.size(); ++index) {
      const Operator& op = graph.operators[index];
      if (!op.faults.empty()) return fmt::format("Node {}: {}", index, op.faults[0].message);
      const auto comes_later = [&](int input) {
        return input != kNone && !graph.tensors[input].is_variable &&
               std::cmp_greater_equal(graph.tensors[input].producer, index);
      };
      if (std::ranges::any_of(op.inputs, comes_later)) {
        return fmt::format("Node {} reads a tensor before it is written. Convert the model again.",
                           index);
      }
    }
  }
  return {};
}

}  // namespace

Operator make_operator(Op code, std::vector<int> inputs, std::vector<int> outputs,
                       Value::Map options) {
  return {.code = code,
          .name = std::string(builtin_name(code)),
          .inputs = std::move(inputs),
          .outputs = std::move(outputs),
          .options = options.empty() ? Value{} : Value{std::move(options)}};
}

Quantization one_scale(double scale, double zero_point) {
  return {.kind = Quantization::Kind::PerTensor,
          .scales = {static_cast<float>(scale)},
          .zero_points = {static_cast<std::int64_t>(zero_point)}};
}

GraphDraft::GraphDraft(Subgraph source, ChannelGains channel_gains)
    : gains(std::move(channel_gains)), graph_(std::move(source)) {
  origins_.reserve(graph_.operators.size());
  for (int op = 0; op < operator_count(); ++op) origins_.push_back({op, true});
}

Tensor& GraphDraft::change_tensor(int index) {
  changed_ = true;
  return graph_.tensors[index];
}

Operator& GraphDraft::change_operator(int index) {
  changed_ = true;
  return graph_.operators[index];
}

void GraphDraft::set_option(int op, std::string_view name, Value value) {
  Value& options = change_operator(op).options.edit();
  if (options.is_null()) options = {Value::Map()};
  auto& fields = std::get<Value::Map>(options.data);
  std::erase_if(fields, [&](const Field& field) { return field.name == name; });
  fields.push_back({std::string(name), std::move(value)});
  origins_[op].same_options = false;
}

void GraphDraft::set_inputs(std::vector<int> tensors) {
  changed_ = true;
  graph_.inputs = std::move(tensors);
}

void GraphDraft::set_outputs(std::vector<int> tensors) {
  changed_ = true;
  graph_.outputs = std::move(tensors);
}

int GraphDraft::add_tensor(Tensor tensor) {
  changed_ = true;
  graph_.tensors.push_back(std::move(tensor));
  return static_cast<int>(graph_.tensors.size()) - 1;
}

int GraphDraft::add_like(int tensor, std::string_view suffix) {
  const Tensor& model = graph_.tensors[tensor];
  const int added = add_tensor({.name = model.name + std::string(suffix),
                                .type = model.type,
                                .shape = model.shape,
                                .shape_signature = model.shape_signature,
                                .has_name = model.has_name,
                                .has_shape = model.has_shape,
                                .has_rank = model.has_rank,
                                .quantization = model.quantization,
                                .is_activation = model.is_activation});
  if (gains.contains(tensor)) gains[added] = gains.at(tensor);
  return added;
}

int GraphDraft::add_like(int tensor, std::string_view suffix, Shape shape) {
  const int added = add_like(tensor, suffix);
  Tensor& reshaped = graph_.tensors[added];
  if (shape.empty() || reshaped.shape.empty() || shape.back() != reshaped.shape.back()) {
    gains.erase(added);
  }
  reshaped.shape = std::move(shape);
  reshaped.shape_signature.reset();
  reshaped.has_shape = true;
  return added;
}

int GraphDraft::add_copy(int constant, std::string_view suffix) {
  const int added = add_like(constant, suffix);
  graph_.tensors[added].data = graph_.tensors[constant].data;
  if (values_.contains(constant)) values_[added] = values_.at(constant);
  return added;
}

void GraphDraft::set_bytes(int tensor, Type type, Bytes values) {
  const auto owned = std::make_shared<const std::string>(as_text(values));
  values_[tensor] = owned;
  Tensor& changed = change_tensor(tensor);
  changed.type = type;
  changed.data = bytes_of(*owned);
  changed.buffer = 0;
  changed.sparsity.reset();
  changed.external_file.reset();
  changed.shape_signature.reset();
}

int GraphDraft::add_integers(std::string name, std::span<const std::int64_t> values, Shape shape) {
  if (shape.empty()) shape = {std::ssize(values)};
  return add_constant(std::move(name), Type::Int32, std::move(shape),
                      std::vector<std::int32_t>(values.begin(), values.end()));
}

void GraphDraft::insert_before(int op, Operator added) { before_.emplace(op, std::move(added)); }
void GraphDraft::insert_after(int op, Operator added) { after_.emplace(op, std::move(added)); }
void GraphDraft::remove(int op) { removed_.insert(op); }

void GraphDraft::replace(int op, Operator with) {
  insert_before(op, std::move(with));
  remove(op);
}

void GraphDraft::settle() {
  changed_ = changed_ || !before_.empty() || !after_.empty() || !removed_.empty();
  if (!changed_) return;
  std::vector<Operator> operators;
  std::vector<Origin> origins;
  const auto take = [&](std::multimap<int, Operator>& added, int op) {
    for (auto [entry, end] = added.equal_range(op); entry != end; ++entry) {
      operators.push_back(std::move(entry->second));
      origins.push_back({op < operator_count() ? origin(op) : kNone});
    }
  };
  for (int op = 0; op < operator_count(); ++op) {
    take(before_, op);
    if (!removed_.contains(op)) {
      operators.push_back(std::move(graph_.operators[op]));
      origins.push_back(origins_[op]);
    }
    take(after_, op);
  }
  take(before_, operator_count());
  graph_.operators = std::move(operators);
  origins_ = std::move(origins);
  before_.clear();
  after_.clear();
  removed_.clear();

  drop_unused_operators();
  for (Tensor& tensor : graph_.tensors) {
    tensor.producer = kNone;
    tensor.consumers.clear();
    tensor.is_activation = false;
  }
  link_tensors(graph_);
}

void GraphDraft::drop_unused_operators() {
  std::vector<bool> needed(graph_.tensors.size());
  for (const int output : graph_.outputs) needed[output] = true;
  std::vector<Operator> operators;
  std::vector<Origin> origins;
  for (int index = operator_count() - 1; index >= 0; --index) {
    Operator& op = graph_.operators[index];
    const auto is_needed = [&](int output) -> bool { return needed[output]; };
    if (!has_side_effect(graph_, op) && std::ranges::none_of(op.outputs, is_needed)) continue;
    for (const int input : op.inputs) {
      if (input != kNone) needed[input] = true;
    }
    operators.push_back(std::move(op));
    origins.push_back(origins_[index]);
  }
  std::ranges::reverse(operators);
  std::ranges::reverse(origins);
  graph_.operators = std::move(operators);
  origins_ = std::move(origins);
}

Draft::Draft(ModelPtr model) : source(std::move(model)) {
  require_capability(*source, Capability::Rewrite);
  source->require_unchanged();
  const std::string label = printable(source->source.label());
  const std::string newer = newer_model_field(source->source.bytes.view);
  require(newer.empty(),
          "{} cannot be rewritten: {} is newer than this LiteLens, and would be lost. Use a later "
          "release.",
          label, newer);
  const std::string damage = first_damage(*source);
  require(damage.empty(), "{} cannot be rewritten. {}", label, damage);
  std::vector<ChannelGains> gains = read_channel_gains(*source);
  graphs.reserve(gains.size());
  for (std::size_t index = 0; index < gains.size(); ++index) {
    graphs.emplace_back(source->subgraphs[index], std::move(gains[index]));
  }
}

bool Draft::is_changed() const { return std::ranges::any_of(graphs, &GraphDraft::is_changed); }

ModelPtr Draft::snapshot() const {
  // The copy of the draft keeps the values alive.
  const auto held = std::make_shared<std::pair<Draft, Model>>(*this, Model());
  Model& model = held->second;
  model.source = source->source;
  model.version = source->version;
  model.buffers = source->buffers;
  model.external_files = source->external_files;
  for (const GraphDraft& draft : graphs) model.subgraphs.push_back(draft.graph());
  return {held, &model};
}

}  // namespace litelens
