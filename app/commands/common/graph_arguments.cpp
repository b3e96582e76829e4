#include "app/commands/common/graph_arguments.h"
#include "core/base/text.h"
#include "core/dataset/input_spec.h"

namespace litelens {
namespace {

void tell_of_other_signatures(const Model& model) {
  constexpr std::size_t kListed = 20;
  std::string taken = "subgraph 0";
  std::vector<std::string> others;
  for (const Signature& signature : model.signatures) {
    if (signature.subgraph == 0) {
      taken = fmt::format("signature '{}' (subgraph 0)", signature.key);
    } else if (others.size() < kListed) {
      others.push_back(signature.key);
    }
  }
  if (others.empty()) return;
  print_note(
      fmt::format("Using {}; --graph-name picks another: {}", taken, fmt::join(others, ", ")));
}

}  // namespace

void GraphArguments::add_to(Command& command) {
  command.arguments.insert(
      command.arguments.end(),
      {{"MODEL", &model.path, "The model, unless --input gives it"},
       {"--input", &input, "The model", "FILE"},
       model.entry_argument(),
       {"--graph-name", &graph_name,
        "A subgraph's name or a signature key; ignored if there is one graph", "NAME"},
       model.subgraph_argument()});
}

ModelPtr GraphArguments::open(const std::stop_token& stop) {
  require(!input.empty() || !model.path.empty(),
          "no model is given; name it with --input FILE. See --help.");
  require(input.empty() || model.path.empty(), "there are two models, {} and {}; give one", input,
          model.path);
  if (!input.empty()) model.path = input;
  return model.open_for(Capability::Run, stop);
}

int GraphArguments::subgraph_of(const Model& opened) const {
  require(graph_name.empty() || !model.subgraph, "give --graph-name or --subgraph, not both");
  if (graph_name.empty() && !model.subgraph) tell_of_other_signatures(opened);
  return model.subgraph ? model.subgraph_of(opened) : find_graph(opened, graph_name);
}

}  // namespace litelens
