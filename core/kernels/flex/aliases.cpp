// Flex operators that mean the same as a builtin. The converter leaves them behind when it is told
// to, or for a rank or a type that the runtime's own kernel lacks.
#include "core/kernels/flex/aliases.h"

#include <algorithm>

#include "core/kernels/families.h"
#include "core/kernels/support/entries.h"
#include "core/model/operator_table.h"

namespace litelens::kernels {
namespace {

struct FlexAlias {
  std::string_view name;
  Op code;
};

constexpr auto kFlexAliases = std::to_array<FlexAlias>({
    {"Abs", Op::ABS},
    {"Add", Op::ADD},
    {"AddN", Op::ADD_N},
    {"AddV2", Op::ADD},
    {"All", Op::REDUCE_ALL},
    {"Any", Op::REDUCE_ANY},
    {"Atan2", Op::ATAN2},
    {"BatchToSpaceND", Op::BATCH_TO_SPACE_ND},
    {"BiasAdd", Op::ADD},
    {"BroadcastTo", Op::BROADCAST_TO},
    {"Cast", Op::CAST},
    {"Ceil", Op::CEIL},
    {"ConcatV2", Op::CONCATENATION},
    {"Cos", Op::COS},
    {"Cumsum", Op::CUMSUM},
    {"Div", Op::DIV},
    {"Elu", Op::ELU},
    {"Equal", Op::EQUAL},
    {"Exp", Op::EXP},
    {"ExpandDims", Op::EXPAND_DIMS},
    {"Fill", Op::FILL},
    {"Floor", Op::FLOOR},
    {"FloorDiv", Op::FLOOR_DIV},
    {"FloorMod", Op::FLOOR_MOD},
    {"Greater", Op::GREATER},
    {"GreaterEqual", Op::GREATER_EQUAL},
    {"LeakyRelu", Op::LEAKY_RELU},
    {"Less", Op::LESS},
    {"LessEqual", Op::LESS_EQUAL},
    {"Log", Op::LOG},
    {"LogicalAnd", Op::LOGICAL_AND},
    {"LogicalNot", Op::LOGICAL_NOT},
    {"LogicalOr", Op::LOGICAL_OR},
    {"Max", Op::REDUCE_MAX},
    {"Maximum", Op::MAXIMUM},
    {"Mean", Op::MEAN},
    {"Min", Op::REDUCE_MIN},
    {"Minimum", Op::MINIMUM},
    {"Mul", Op::MUL},
    {"Neg", Op::NEG},
    {"NotEqual", Op::NOT_EQUAL},
    {"Pack", Op::PACK},
    {"Pad", Op::PAD},
    {"PadV2", Op::PADV2},
    {"Pow", Op::POW},
    {"Prod", Op::REDUCE_PROD},
    {"Range", Op::RANGE},
    {"RealDiv", Op::DIV},
    {"Relu", Op::RELU},
    {"Relu6", Op::RELU6},
    {"Reshape", Op::RESHAPE},
    {"ReverseV2", Op::REVERSE_V2},
    {"Rint", Op::ROUND},
    {"Round", Op::ROUND},
    {"Rsqrt", Op::RSQRT},
    {"Select", Op::SELECT},
    {"SelectV2", Op::SELECT_V2},
    {"Shape", Op::SHAPE},
    {"Sigmoid", Op::LOGISTIC},
    {"Sign", Op::SIGN},
    {"Sin", Op::SIN},
    {"Slice", Op::SLICE},
    {"Softmax", Op::SOFTMAX},
    {"SpaceToBatchND", Op::SPACE_TO_BATCH_ND},
    {"Sqrt", Op::SQRT},
    {"Square", Op::SQUARE},
    {"SquaredDifference", Op::SQUARED_DIFFERENCE},
    {"Squeeze", Op::SQUEEZE},
    {"StridedSlice", Op::STRIDED_SLICE},
    {"Sub", Op::SUB},
    {"Sum", Op::SUM},
    {"Tanh", Op::TANH},
    {"Tile", Op::TILE},
    {"Transpose", Op::TRANSPOSE},
    {"Unpack", Op::UNPACK},
    {"ZerosLike", Op::ZEROS_LIKE},
});

void set_option(Operator& op, const std::string& name, Value value) {
  Value::Map fields = op.options->fields();
  std::erase_if(fields, [&](const Field& field) { return field.name == name; });
  fields.push_back({name, std::move(value)});
  op.options = Value{std::move(fields)};
}

// Attributes have the names of the builtin's options, so most need no translation.
Operator as_builtin(Operator op, Op code) {
  op.code = code;
  op.name = builtin_name(code);
  if (code == Op::SOFTMAX) set_option(op, "beta", {1.0});
  if (code == Op::LEAKY_RELU) set_option(op, "alpha", {op.options["alpha"].real(0.2)});
  if (code == Op::CONCATENATION && !op.inputs.empty()) op.inputs.pop_back();
  return op;
}

class FlexAliasKernel : public Kernel {
 public:
  FlexAliasKernel(const Node& node, Op code) : builtin_(as_builtin(*node.op, code)) {}

  void run(Node& flex) override {
    Node node = flex;
    node.op = &builtin_;
    if (builtin_.code == Op::CONCATENATION) {
      set_option(builtin_, "axis", {node.input(builtin_.inputs.size()).integer()});
      node.inputs.pop_back();
    }
    if (!kernel_) {
      std::string refusal;
      const KernelEntry* entry = Registry::instance().find(*node.graph, builtin_, refusal);
      require(entry != nullptr, "{}", refusal);
      kernel_ = entry->make(node);
    }
    kernel_->run(node);
  }

 private:
  Operator builtin_;
  std::unique_ptr<Kernel> kernel_;
};

std::string objection_to_alias(const Subgraph& graph, const Operator& op, Op code) {
  const std::string_view layout = op.options["data_format"].text();
  if (layout.starts_with("NC")) return "its channels come first";
  std::string refusal;
  Registry::instance().find(graph, as_builtin(op, code), refusal);
  return refusal;
}

}  // namespace

void add_flex_alias_kernels(Registry& registry) {
  for (const FlexAlias& alias : kFlexAliases) {
    const Op code = alias.code;
    registry.add_custom(
        fmt::format("Flex{}", alias.name),
        {[code](Node& node) { return std::make_unique<FlexAliasKernel>(node, code); },
         Domain::Plain,
         [code](const Subgraph& graph, const Operator& op) {
           return objection_to_alias(graph, op, code);
         }});
  }
  registry.add_custom("FlexIdentity",
                      moving([](Node& node) { node.output().share(node.input(0)); }));
}

}  // namespace litelens::kernels

namespace litelens {

std::optional<Op> builtin_alias_of(std::string_view name) {
  for (const kernels::FlexAlias& alias : kernels::kFlexAliases) {
    if (alias.name == name) return alias.code;
  }
  return std::nullopt;
}

}  // namespace litelens
