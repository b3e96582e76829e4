#include <gmock/gmock.h>

#include <random>
#include <set>

#include "core/analysis/navigation/search.h"
#include "core/analysis/navigation/trace.h"
#include "core/analysis/navigation/visible_graph.h"
#include "tests/support/model_builder.h"

namespace litelens {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;
using Kind = VisibleGraph::Node::Kind;

// Operator i writes tensor i + 1, which has the i-th name.
ModelPtr chain_named(const std::vector<std::string>& names) {
  test::ModelBuilder builder;
  int x = builder.input("input", Type::Float32, {1});
  for (const std::string& name : names) {
    const int y = builder.tensor(name, Type::Float32, {1});
    builder.op(Op::RELU, {x}, {y});
    x = y;
  }
  builder.output(x);
  return builder.build();
}

std::vector<std::string> scope_titles(const ModelPtr& model) {
  std::vector<std::string> titles;
  for (const Scope& scope : find_scopes(model->subgraphs[0]).scopes) {
    titles.push_back(fmt::format("{} {}", scope.title, scope.operators));
  }
  return titles;
}

// image → Conv2D (float16 filter) → features → {Logistic → score, Tanh → side}
ModelPtr small_classifier() {
  test::ModelBuilder builder;
  const int image =
      builder.input("Image", Type::Float32, {1, 8, 8, 3}, "shape_signature: [-1, 8, 8, 3]");
  const int half =
      builder.constant("w", Type::Float16, {2, 1, 1, 3}, std::vector<std::uint16_t>(6));
  const int filter = builder.tensor("w_float", Type::Float32, {2, 1, 1, 3});
  const int features = builder.tensor("net/features", Type::Float32, {1, 8, 8, 2});
  const int score = builder.tensor("net/score", Type::Float32, {1, 128});
  const int side = builder.tensor("net/features_side", Type::Int8, {1, 8, 8, 2});
  builder.op(Op::DEQUANTIZE, {half}, {filter});
  builder.op(Op::CONV_2D, {image, filter, -1}, {features});
  builder.op(Op::LOGISTIC, {features}, {score});
  builder.op(Op::TANH, {features}, {side});
  builder.output(score);
  builder.model_fields(
      R"(signature_defs: [{signature_key: "run", outputs: [{name: "probability", tensor_index: 4}]}])");
  return builder.build();
}

SearchMatch op_match(int op) { return {0, op, kNone}; }
SearchMatch tensor_match(int tensor) { return {0, kNone, tensor}; }

TEST(Search, FindsOperatorsByEitherSpellingInAnyCase) {
  const ModelPtr model = small_classifier();
  EXPECT_THAT(search_model(*model, "conv2d"), ElementsAre(op_match(1)));
  EXPECT_THAT(search_model(*model, " CONV_2"), ElementsAre(op_match(1)));
  EXPECT_THAT(search_model(*model, "softmax"), IsEmpty());
  EXPECT_THAT(search_model(*model, "  "), IsEmpty());
}

TEST(Search, PutsExactNamesFirstAndKnowsSignatureNames) {
  const ModelPtr model = small_classifier();
  EXPECT_THAT(search_model(*model, "net/features"),
              ElementsAre(op_match(1), tensor_match(3), op_match(3), tensor_match(5)));
  EXPECT_THAT(search_model(*model, "image"), ElementsAre(tensor_match(0)));
  EXPECT_THAT(search_model(*model, "probab"), ElementsAre(tensor_match(4)));
}

TEST(Search, FindsByIndexTypeAndShape) {
  const ModelPtr model = small_classifier();
  EXPECT_THAT(search_model(*model, "#2"), ElementsAre(op_match(2), tensor_match(2)));
  for (const char* node : {"node 2", "Node  2", "node #2", "Op#2"}) {
    EXPECT_THAT(search_model(*model, node), ElementsAre(op_match(2))) << node;
  }
  for (const char* tensor : {"T2", "tensor 2", "tensor T2", "T#2"}) {
    EXPECT_THAT(search_model(*model, tensor), ElementsAre(tensor_match(2))) << tensor;
  }
  EXPECT_EQ(search_model(*model, "3").front(), op_match(3));
  EXPECT_THAT(search_model(*model, "float16"), ElementsAre(tensor_match(1)));
  for (const char* shape : {"1x128", "1×128", "[1, 128]", "(1,128)", "128"}) {
    EXPECT_THAT(search_model(*model, shape), ElementsAre(op_match(2), tensor_match(4))) << shape;
  }
  EXPECT_THAT(search_model(*model, "?x8"), ElementsAre(tensor_match(0)));
}

TEST(Search, NeedsEveryWord) {
  EXPECT_THAT(search_model(*small_classifier(), "features int8 tanh"), ElementsAre(op_match(3)));
}

TEST(Search, StartsWithTheGivenSubgraph) {
  test::ModelBuilder builder;
  builder.input("x", Type::Float32, {1});
  builder.begin_subgraph("body");
  builder.input("x", Type::Float32, {1});
  EXPECT_THAT(search_model(*builder.build(), "x", 1),
              ElementsAre(SearchMatch{1, kNone, 0}, SearchMatch{0, kNone, 0}));
}

TEST(Tracing, FollowsOneDirectionOnly) {
  const ModelPtr model = small_classifier();
  const Subgraph& graph = model->subgraphs[0];
  EXPECT_THAT(trace_operator(graph, 2, TraceDirection::Ancestors).operators,
              ElementsAre(true, true, true, false));
  const Trace down = trace_tensor(graph, 3, TraceDirection::Descendants);
  EXPECT_THAT(down.operators, ElementsAre(false, false, true, true));
  EXPECT_THAT(down.tensors, ElementsAre(false, false, false, true, true, true));
}

TEST(Scopes, LeaveOutThoseOfOneOperatorOrOfAllAndJoinWrappers) {
  EXPECT_THAT(scope_titles(chain_named({"net/stem/conv", "net/block/inner/a", "net/block/inner/b",
                                        "net/head/x/a", "net/head/x/b", "net/head/c", "Call:0"})),
              ElementsAre("block/inner 2", "head 3", "x 2"));
}

TEST(Scopes, ComeFromTheFirstJoinedNameThatHasOne) {
  EXPECT_THAT(scope_titles(chain_named({"MatMul;cell/MatMul", "cell/add;other/bias", "other/x"})),
              ElementsAre("cell 2"));
}

TEST(Scopes, HoldOperatorsThatShareAModuleName) {
  EXPECT_THAT(scope_titles(chain_named({"Net/Norm_0;", "Net/Norm_0;1", "Net/Linear_1;", "Net;"})),
              ElementsAre("Norm_0 2"));
}

TEST(Scopes, AdoptAnUnnamedOperatorThatTheySurround) {
  EXPECT_THAT(
      scope_titles(chain_named({"a/x", "tfl.quantize", "a/y", "tfl.quantize1", "b/x", "b/y"})),
      ElementsAre("a 3", "b 2"));
}

TEST(VisibleGraphs, ShowWeightsBehindDequantizeAsNoNode) {
  const ModelPtr model = small_classifier();
  const VisibleGraph visible = visible_graph(model->subgraphs[0]);
  EXPECT_EQ(visible.nodes.size(), 5);  // An input, three operators and an output.
  EXPECT_EQ(visible.nodes.at(visible.node_of_operator[0]).index, 1);
  EXPECT_EQ(visible.nodes.at(visible.node_of_operator[1]).index, 1);
  ASSERT_EQ(visible.links.size(), 3);
  EXPECT_THAT(visible.links[1].targets,
              ElementsAre(visible.node_of_operator[2], visible.node_of_operator[3]));
}

TEST(VisibleGraphs, AClosedScopeIsOneNodeAndAnOpenOneFramesItsOperators) {
  const ModelPtr model = chain_named({"a/x", "a/y", "b/x", "b/y"});
  const ScopeTree tree = find_scopes(model->subgraphs[0]);
  OpenScopes open;
  open.set_open(tree.scopes[1], true);
  const VisibleGraph visible = visible_graph(model->subgraphs[0], tree, open);
  EXPECT_EQ(visible.node_of_operator[0], visible.node_of_operator[1]);
  EXPECT_EQ(visible.nodes[visible.node_of_operator[0]].kind, Kind::ClosedScope);
  const int frame = visible.nodes[visible.node_of_operator[2]].parent;
  ASSERT_NE(frame, kNone);
  std::vector<Kind> inside;
  for (const VisibleGraph::Node& node : visible.nodes) {
    if (node.parent == frame) inside.push_back(node.kind);
  }
  EXPECT_THAT(inside,
              UnorderedElementsAre(Kind::Entry, Kind::Operator, Kind::Operator, Kind::Exit));
}

// Any wiring at all, as in a damaged file: cycles, tensors written twice, odd names.
Subgraph random_subgraph(std::mt19937& random) {
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  Subgraph graph;
  graph.tensors.resize(30);
  for (Tensor& tensor : graph.tensors) {
    for (int length = below(8); length > 0; --length) tensor.name += "aab///;"[below(7)];
  }
  graph.operators.resize(25);
  for (Operator& op : graph.operators) {
    op.code = below(4) == 0 ? Op::DEQUANTIZE : Op::ADD;
    for (int i = below(4); i > 0; --i) op.inputs.push_back(below(31) - 1);
    for (int i = below(3); i > 0; --i) op.outputs.push_back(below(30));
  }
  graph.tensors[below(30)].data = bytes_of("1234");
  graph.inputs = {below(30), below(30)};
  graph.outputs = {below(30), below(30)};
  link_tensors(graph);
  return graph;
}

TEST(VisibleGraphs, LinkOnlySiblingsAndReachEveryUserOnRandomGraphs) {
  for (unsigned seed = 0; seed < 300 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Subgraph graph = random_subgraph(random);
    const ScopeTree tree = find_scopes(graph);
    OpenScopes open;
    for (const Scope& scope : tree.scopes) open.set_open(scope, random() % 4 != 0);
    const VisibleGraph visible = visible_graph(graph, tree, open);

    std::set<std::pair<int, int>> arrivals;
    for (const VisibleGraph::Link& link : visible.links) {
      for (const int target : link.targets) {
        EXPECT_EQ(visible.nodes[target].parent, visible.nodes[link.source].parent);
        EXPECT_TRUE(arrivals.emplace(link.tensor, target).second);
      }
    }
    for (int node = 0; node < std::ssize(visible.nodes); ++node) {
      EXPECT_LT(visible.nodes[node].parent, node);
      if (visible.nodes[node].kind != Kind::Operator) continue;
      for (const int input : graph.operators[visible.nodes[node].index].inputs) {
        if (input == kNone || graph.tensors[input].producer == kNone) continue;
        // Only unpacked weights come without a wire, and their operator has no box of its own.
        const Tensor& read = graph.tensors[input];
        const VisibleGraph::Node& home = visible.nodes.at(visible.node_of_operator[read.producer]);
        const bool is_weight = graph.operators[read.producer].code == Op::DEQUANTIZE &&
                               !read.is_activation &&
                               (home.kind != Kind::Operator || home.index != read.producer);
        EXPECT_TRUE(arrivals.contains({input, node}) || is_weight) << "tensor " << input;
      }
    }
    EXPECT_EQ(visible.node_of_operator.size(), 25);
    EXPECT_THAT(visible.node_of_operator, testing::Each(testing::Ge(0)));
  }
}

}  // namespace
}  // namespace litelens
