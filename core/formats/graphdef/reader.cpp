#include "core/formats/graphdef/reader.h"

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/formats/graphdef/attributes.h"
#include "core/formats/graphdef/data_types.h"
#include "core/formats/graphdef/graph_context.h"
#include "core/formats/graphdef/package.h"
#include "core/formats/protobuf/wire_fields.h"
#include "core/model/operators/tensorflow_rows.h"

namespace litelens::graphdef {
namespace {

constexpr std::size_t kMostGraphWarnings = 100;

constexpr std::string_view kTooManyParts =
    "its nodes, outputs and attributes would take more memory than the limit: 64 times the file's "
    "size, and 4 GiB at most. If it is not damaged, cut out the part that you need with "
    "tf.compat.v1.graph_util.extract_sub_graph().";

enum GraphField : std::uint32_t { kGraphNode = 1, kGraphLibrary = 2, kGraphVersions = 4 };

// Empty unless the bytes begin as a GraphDef does.
std::string_view first_op(Bytes head) {
  // Google's libraries write the nodes first; others may begin with the versions.
  if (as_text(head).starts_with('\x22') && !take_wire_field(head)) return {};
  if (!as_text(head).starts_with('\x0a')) return {};

  // The node can be longer than the head, so only its key and length are taken.
  head = head.subspan(1);
  const auto length = take_varint(head);
  if (!length) return {};
  head = head.first(std::min<std::uint64_t>(*length, head.size()));
  const WireField name = take_wire_field(head).value_or(WireField());
  const WireField op = take_wire_field(head).value_or(WireField());
  return name.is_plain_name(1) && op.is_plain_name(2) ? as_text(op.bytes) : std::string_view();
}

std::uint64_t varint_field(Bytes message, std::uint32_t number) {
  std::uint64_t value = 0;
  while (const auto field = next_field(message)) {
    if (field->is_varint(number)) value = field->varint;
  }
  return value;
}

void read_signature(GraphContext& context, Bytes message, Function& function) {
  while (const auto field = next_field(message)) {
    if (field->is_delimited(1)) function.name = as_text(field->bytes);
    if (!field->is_delimited(2) && !field->is_delimited(3)) continue;
    context.budget.spend(sizeof(Function::Argument));
    (field->number == 2 ? function.inputs : function.outputs)
        .push_back({as_text(delimited_field(field->bytes, 1)),
                    data_type(static_cast<std::int64_t>(varint_field(field->bytes, 3))).type});
  }
}

// An entry of the map from an argument's position to its attributes.
void read_argument_shape(GraphContext& context, Bytes entry, Function& function) {
  const std::uint64_t position = varint_field(entry, 1);
  const Value attributes = decode_attributes(delimited_field(entry, 2), 1, context.budget).values;
  const Value::List& shapes = attributes["_output_shapes"].items();
  if (position < function.inputs.size() && shapes.size() == 1) {
    function.inputs[position].shape = shapes.front();
  }
}

Function read_function(GraphContext& context, Bytes message) {
  context.budget.spend(sizeof(Function) + sizeof(Subgraph));
  Function function;
  read_signature(context, delimited_field(message, 1), function);
  while (const auto field = next_field(message)) {
    if (field->is_delimited(3)) function.nodes.push_back(field->bytes);
    if (field->is_delimited(7)) read_argument_shape(context, field->bytes, function);
    if (field->is_delimited(4)) {
      function.returned[as_text(delimited_field(field->bytes, 1))] =
          as_text(delimited_field(field->bytes, 2));
    }
  }
  return function;
}

void read_library(GraphContext& context, Bytes message) {
  while (const auto field = next_field(message)) {
    if (!field->is_delimited(1)) continue;
    const auto index = static_cast<int>(context.functions.size());
    context.functions.push_back(read_function(context, field->bytes));
    context.function_named.emplace(context.functions.back().name, index);
  }
}

// Returns its GraphDef.
Bytes open_package(GraphContext& context) {
  Model& model = context.model;
  model.format = ModelFormat::MemmappedPackage;
  model.regions = package_regions(model.source.bytes.view);
  for (const auto& [name, bytes] : model.regions) {
    if (context.regions.emplace(name, bytes).second) continue;
    fail("it lists the region {} twice. The package is damaged; make or download it again.",
         printable(name));
  }
  const auto graph = context.regions.find(kGraphRegion);
  require(graph != context.regions.end(),
          "it is a memmapped package without a graph. Make or download it again.");
  return graph->second;
}

// People save a graph with write_graph() and take it for a frozen one.
std::string describe_variables(const Subgraph& graph) {
  const auto variables = std::ranges::count_if(graph.operators, [](const Operator& op) {
    return op.name == "Variable" || op.name == "VariableV2" || op.name == "VarHandleOp";
  });
  if (variables == 0) return {};
  return fmt::format("Not frozen: the file has no values for its {}.",
                     counted(variables, "variable"));
}

void read_graphs(Model& model, const Progress& progress) {
  Bytes message = model.source.bytes.view;
  GraphContext context{model, progress, CopyBudget(message.size(), kTooManyParts)};
  model.format = ModelFormat::GraphDef;
  if (is_package(message)) message = open_package(context);
  std::vector<Bytes> nodes;
  while (const auto field = next_field(message)) {
    progress.check();
    context.budget.spend(sizeof(Bytes));
    if (field->is_delimited(kGraphNode)) nodes.push_back(field->bytes);
    if (field->is_delimited(kGraphLibrary)) read_library(context, field->bytes);
    if (field->is_delimited(kGraphVersions)) {
      model.version = static_cast<std::uint32_t>(varint_field(field->bytes, 1));
    }
  }
  require(!nodes.empty(), "its graph has no nodes. Freeze or download it again.");
  model.subgraphs.push_back(read_graph(context, nodes, nullptr));
  for (const Function& function : context.functions) {
    model.subgraphs.push_back(read_graph(context, function.nodes, &function));
  }
  model.description = describe_variables(model.subgraphs.front());
}

}  // namespace

void GraphContext::warn(std::string text) {
  if (model.warnings.size() < kMostGraphWarnings) model.warnings.push_back(std::move(text));
}

bool starts_as_graph(Bytes head) { return !first_op(head).empty(); }

bool starts_with_common_op(Bytes head) {
  const std::string_view op = first_op(head);
  return op == "Const" || operator_rows::tensorflow_row(op) != nullptr;
}

ModelPtr read_model(Source source, const Progress& progress) {
  auto model = std::make_shared<Model>();
  model->source = std::move(source);
  const Bytes bytes = model->source.bytes.view;
  try {
    read_graphs(*model, progress);
  } catch (const MalformedMessage& damage) {
    model->require_unchanged();
    fail(
        "{}: it is a TensorFlow graph, but cut off or damaged: the part at byte {} of {} cannot be "
        "read. Freeze or download it again.",
        printable(model->source.label()), with_commas(damage.at() - bytes.data()),
        with_commas(bytes.size()));
  } catch (const Error& error) {
    fail("{}: {}", printable(model->source.label()), error.what());
  }
  model->require_unchanged();
  return model;
}

}  // namespace litelens::graphdef
