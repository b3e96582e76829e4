#include "core/analysis/inspect/overview.h"
#include "core/analysis/inspect/report.h"
#include "core/analysis/navigation/search.h"
#include "core/analysis/navigation/visible_graph.h"
#include "core/formats/writer/draft.h"
#include "core/layout/layout.h"
#include "core/model/capabilities.h"
#include "core/model/control_flow.h"
#include "core/model/operator_table.h"
#include "core/runtime/program.h"
#include "tests/core/graphdef/graph_fixture.h"

namespace litelens::test {
namespace {

std::string faults_of_graph(const std::string& bytes) {
  const ModelPtr model = open_graph(bytes);
  return fmt::format("{}", fmt::join(make_overview(*model, 0).faults, "\n"));
}

TEST(GraphStructure, NodesBecomeInputsConstantsAndOperators) {
  const ModelPtr model = open_graph(pb::dense_graph());
  const Subgraph& graph = model->subgraphs[0];
  EXPECT_THAT(names_of(graph, graph.inputs), ElementsAre("x"));
  EXPECT_THAT(names_of(graph, graph.outputs), ElementsAre("dense/Relu"));
  EXPECT_THAT(tensor_named(graph, "x").display_shape(), ElementsAre(-1, 2));
  ASSERT_EQ(graph.operators.size(), 3);
  const Operator& product = graph.operators[1];
  EXPECT_EQ(display_name(product), "MatMul");
  EXPECT_FALSE(product.is_custom());
  EXPECT_EQ(product.options["T"].text(), "float32");
  EXPECT_EQ(underlying_constant(graph, product.inputs[1]), find_tensor(graph, "w"));
  EXPECT_EQ(tensor_named(graph, "dense/Relu").type, Type::Float32);
  EXPECT_TRUE(tensor_named(graph, "dense/Relu").is_shape_unknown);
  EXPECT_EQ(make_overview(*model, 0).costs.parameters, 4);
}

TEST(GraphStructure, AShapeWithoutDimensionsIsAScalarOnlyFromProducer22) {
  const auto is_unknown = [](int producer) {
    return open_graph(pb::placeholder("x", {}) + pb::bytes(4, pb::number(1, producer)))
        ->subgraphs[0]
        .tensors[0]
        .is_shape_unknown;
  };
  EXPECT_TRUE(is_unknown(21));
  EXPECT_FALSE(is_unknown(22));
}

TEST(GraphStructure, OutputsFollowFromTheOpOrFromWhatIsAskedOfIt) {
  const ModelPtr model =
      open_graph(pb::placeholder("x", {6}) +
                 pb::node("s", "Split", {"x", "x"},
                          {{"T", pb::type(pb::kInt32)}, {"num_split", pb::number(3, 3)}}) +
                 pb::node("own", "MyOp", {"s:0", "s"}) +
                 pb::node("y", "Neg", {"own:1"},
                          {{"_output_shapes", pb::bytes(1, pb::bytes(7, pb::shape({4})))}}));
  const Subgraph& graph = model->subgraphs[0];
  EXPECT_THAT(names_of(graph, graph.operators[0].outputs), ElementsAre("s", "s:1", "s:2"));
  EXPECT_EQ(tensor_named(graph, "s:2").type, Type::Int32);
  EXPECT_THAT(names_of(graph, graph.operators[1].inputs), ElementsAre("s", "s"));
  EXPECT_THAT(names_of(graph, graph.operators[1].outputs), ElementsAre("own", "own:1"));
  EXPECT_EQ(tensor_named(graph, "own").type, Type::Unknown);
  EXPECT_THAT(tensor_named(graph, "y").shape, ElementsAre(4));
}

TEST(GraphStructure, FunctionsAreSubgraphsThatCountWithinNamedOutputs) {
  const ModelPtr model = open_graph(
      pb::placeholder("x", {6}) +
      pb::node("w", "While", {"x"}, {{"body", pb::calls("step")}, {"cond", pb::calls("test")}}) +
      pb::node("direct", "step", {"x"}) +
      pb::function("step", pb::function_node("top", "TopKV2", {"x", "x"}), "top:indices:0") +
      pb::function("test", pb::function_node("own", "MyOp", {"x"}), "own:second:0"));
  ASSERT_EQ(model->subgraphs.size(), 3);
  const Operator& loop = model->subgraphs[0].operators[0];
  EXPECT_THAT(*loop.subgraphs, ElementsAre(2, 1));
  EXPECT_EQ(subgraph_role(loop, 1), "body");
  EXPECT_THAT(*model->subgraphs[0].operators[1].subgraphs, ElementsAre(1));
  const Subgraph& step = model->subgraphs[1];
  EXPECT_THAT(names_of(step, step.inputs), ElementsAre("x"));
  EXPECT_THAT(names_of(step, step.outputs), ElementsAre("top:1"));
  const Subgraph& condition = model->subgraphs[2];
  EXPECT_THAT(names_of(condition, condition.outputs), ElementsAre("own:second:0"));
}

TEST(GraphStructure, OnlyALoopsBackEdgeLeadsAgainstTheOrder) {
  const ModelPtr model = open_graph(pb::loop_graph());
  const Subgraph& graph = model->subgraphs[0];
  for (int tensor = 0; tensor < std::ssize(graph.tensors); ++tensor) {
    const Tensor& edge = graph.tensors[tensor];
    EXPECT_EQ(is_back_edge(graph, tensor), edge.name == "loop/next");
    for (const int reader : edge.consumers) {
      EXPECT_EQ(reader < edge.producer, edge.name == "loop/next") << edge.name;
    }
  }
  EXPECT_EQ(faults_of_graph(pb::loop_graph()), "");
}

TEST(GraphStructure, ControlInputsAreEdgesAndNoTensors) {
  const ModelPtr model = open_graph(pb::loop_graph());
  const Subgraph& graph = model->subgraphs[0];
  const int done = node_named(graph, "done");
  EXPECT_THAT(graph.operators[done].outputs, IsEmpty());
  EXPECT_EQ(graph.operators[node_named(graph, "y")].inputs.size(), 1);
  EXPECT_THAT(waits_for(graph, {.op = node_named(graph, "y")}),
              ElementsAre(ControlEdge::End{.op = done}));
  EXPECT_THAT(awaited_by(graph, {.op = node_named(graph, "loop/cond")}),
              ElementsAre(ControlEdge::End{.tensor = find_tensor(graph, "loop/body/two")}));
  EXPECT_EQ(search_model(*model, "done").at(0).op, done);
}

TEST(GraphDrawing, ALoopIsBrokenAtItsBackEdge) {
  const ModelPtr model = open_graph(pb::loop_graph());
  const Subgraph& graph = model->subgraphs[0];
  const VisibleGraph visible = visible_graph(graph);
  layout::Diagram diagram;
  diagram.boxes.assign(visible.nodes.size(), {{80, 30}});
  std::map<LinkKind, int> kinds;
  for (const VisibleGraph::Link& link : visible.links) {
    ++kinds[link_kind(graph, link)];
    diagram.nets.push_back(
        {link.source, link.targets, {}, link_kind(graph, link) == LinkKind::Back});
  }
  EXPECT_EQ(kinds[LinkKind::Back], 1);
  EXPECT_EQ(kinds[LinkKind::Control], 3);
  const layout::Layout drawn = layout::arrange(diagram);
  for (const layout::Net& net : diagram.nets) {
    for (const int target : net.targets) {
      EXPECT_EQ(drawn.boxes[target].y < drawn.boxes[net.source].y, net.runs_back);
    }
  }
}

TEST(GraphDrawing, ControlEdgesCrossTheFramesOfScopes) {
  const ModelPtr model = open_graph(pb::loop_graph());
  const Subgraph& graph = model->subgraphs[0];
  const VisibleGraph visible = visible_graph(graph, find_scopes(graph), {true});
  int crossings = 0;
  for (const VisibleGraph::Link& link : visible.links) {
    for (const int target : link.targets) {
      EXPECT_EQ(visible.nodes[target].parent, visible.nodes[link.source].parent);
    }
    crossings += visible.nodes[link.source].index == kNone ? 1 : 0;
  }
  EXPECT_EQ(crossings, 1);  // Into loop/body, for its constant.
}

TEST(GraphStructure, WhatTensorFlowRefusesIsAFaultOnTheNode) {
  const std::string x = pb::placeholder("x", {1});
  EXPECT_THAT(faults_of_graph(x + pb::node("a", "Neg", {"gone"})), HasSubstr("\"gone\" is not in"));
  EXPECT_THAT(faults_of_graph(x + pb::node("a", "Neg", {"x:1"})), HasSubstr("\"x:1\" is not in"));
  EXPECT_THAT(faults_of_graph(x + pb::node("a", "MyOp") + pb::node("b", "Neg", {"a:99999999999"})),
              HasSubstr("is not in"));
  EXPECT_THAT(faults_of_graph(x + x), HasSubstr("Two nodes are named \"x\""));
  EXPECT_THAT(faults_of_graph(x + pb::node("a", "Neg", {"^x", "x"})), HasSubstr("control input"));
  EXPECT_THAT(faults_of_graph(pb::node("a", "Neg", {"b"}) + pb::node("b", "Neg", {"a"})),
              HasSubstr("outside a loop"));
  EXPECT_THAT(faults_of_graph(x + pb::node("a", "PartitionedCall", {"x"}, {{"f", pb::calls("g")}})),
              HasSubstr("function \"g\""));
}

TEST(GraphStructure, AChainThatIsWrittenBackwardsNeedsNoStack) {
  constexpr int kLength = 20'000;
  std::string bytes;
  for (int i = kLength; i > 0; --i)
    bytes += pb::node(std::to_string(i), "Neg", {std::to_string(i - 1)});
  const ModelPtr model = open_graph(bytes + pb::placeholder("0", {1}));
  EXPECT_EQ(operator_label(model->subgraphs[0], kLength - 1), std::to_string(kLength));
}

TEST(GraphLimits, NestedAttributesAndCountlessOutputsAreRefused) {
  std::string nested = pb::calls("f");
  for (int depth = 0; depth < 40; ++depth) {
    nested = pb::bytes(10, pb::bytes(2, pb::bytes(1, "a") + pb::bytes(2, nested)));
  }
  EXPECT_THAT(error_of([&] { open_graph(pb::node("a", "MyOp", {}, {{"f", nested}})); }),
              AllOf(HasSubstr("graph.pb"), HasSubstr("more than 32 deep")));
  std::string wide;
  for (int i = 0; i < 1000; ++i) {
    wide += pb::node(std::to_string(i), "Split", {}, {{"num_split", pb::number(3, 60'000)}});
  }
  EXPECT_THAT(error_of([&] { open_graph(wide); }), HasSubstr("more memory than the limit"));
}

TEST(GraphCapabilities, WhatDoesNotApplyIsRefusedWithTheConverterCall) {
  const ModelPtr model = open_graph(pb::dense_graph());
  const auto explains = AllOf(HasSubstr("graph.pb: "), HasSubstr("frozen TensorFlow graph"),
                              HasSubstr(R"(from_frozen_graph("graph.pb", ["x"], ["dense/Relu"]))"));
  EXPECT_THAT(error_of([&] { compile(model, 0); }), explains);
  EXPECT_THAT(error_of([&] { return Draft(model); }), explains);
  EXPECT_THAT(error_of([&] { analyzer_report(*model); }), explains);
  EXPECT_TRUE(can(Model(), Capability::Costs));
}

TEST(GraphCapabilities, TheCallLeavesOutAnInputThatNothingReads) {
  const ModelPtr model = open_graph(pb::dense_graph() + pb::placeholder("unused", {1}));
  EXPECT_THAT(why_unavailable(*model, Capability::Run).call, HasSubstr(R"(, ["x"], )"));
}

TEST(GraphCapabilities, ANameCannotPutCodeIntoTheCall) {
  const ModelPtr model =
      open_graph(pb::placeholder("x\"]);exit(#", {1}) + pb::node("y\"", "Neg", {"x\"]);exit(#"}));
  EXPECT_THAT(why_unavailable(*model, Capability::Run).call,
              HasSubstr("\"graph.pb\", input_arrays, output_arrays"));
}

}  // namespace
}  // namespace litelens::test
