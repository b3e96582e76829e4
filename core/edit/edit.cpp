#include "core/edit/edit.h"

#include <algorithm>

#include "core/analysis/targets/gpu/gpu.h"
#include "core/analysis/targets/verdict_text.h"
#include "core/base/text.h"
#include "core/dataset/request.h"
#include "core/edit/cut.h"
#include "core/edit/end_types.h"
#include "core/edit/fixed_shapes.h"
#include "core/edit/for_gpu.h"
#include "core/edit/rewritten.h"
#include "core/edit/split_outputs.h"
#include "core/model/operator_table.h"
#include "core/runtime/program.h"

namespace litelens {
namespace {

bool has_open_inputs(const Subgraph& graph) {
  return std::ranges::any_of(graph.inputs,
                             [&](int input) { return graph.tensors[input].is_dynamic(); });
}

class Editor {
 public:
  Editor(const ModelPtr& source, const EditRequest& request, const Progress& progress)
      : request_(request),
        progress_(progress),
        draft_(source),
        reference_(source),
        result_{.source = source, .subgraph = request.subgraph} {}

  EditResult run(const std::filesystem::path& output) {
    try {
      if (!request_.inputs.empty() || !request_.outputs.empty()) cut();
      if (!request_.input_shapes.empty()) fix_input_shapes();
      if (request_.split_outputs) split();
      if (!request_.io.empty()) retype_ends();
      if (request_.for_gpu) suit_gpu();
    } catch (const Error& error) {
      refuse(error.what());
    }
    Rewritten written = rewrite(draft_, output, {progress_.stop});
    result_.model = std::move(written.model);
    std::ranges::move(written.losses, std::back_inserter(result_.warnings));
    require_no_new_errors();
    verify(result_.model);
    warn_of_gains();
    result_.gpu_before = gpu_target().judge(*result_.source, {}, {progress_.stop});
    result_.gpu_after = gpu_target().judge(*result_.model, {}, {progress_.stop});
    return std::move(result_);
  }

 private:
  GraphDraft& graph() { return draft_.graphs[request_.subgraph]; }

  [[noreturn]] void refuse(std::string_view why) const {
    fail("{} was not edited: {}{}", printable(result_.source->source.label()), why,
         why.ends_with('.') ? "" : ".");
  }

  void cut() {
    const int before = graph().operator_count();
    cut_graph(draft_, request_.subgraph,
              find_tensors(*reference_, request_.subgraph, request_.inputs),
              find_tensors(*reference_, request_.subgraph, request_.outputs));
    result_.changes.push_back(fmt::format("Cut the graph: {} of {} are left.",
                                          graph().operator_count(), counted(before, "operator")));
    // What follows may give the new inputs shapes that the source cannot make.
    const ModelPtr part = draft_.snapshot();
    verify(part);
    reference_ = part;
  }

  void fix_input_shapes() {
    std::vector<InputSpec> inputs = input_specs(*draft_.snapshot(), request_.subgraph);
    for (const InputSpec& named : input_specs(*result_.source, request_.subgraph)) {
      const auto input = std::ranges::find(inputs, named.tensor, &InputSpec::tensor);
      if (input != inputs.end()) input->signature_name = named.signature_name;
    }
    const auto bound = bind_shapes(inputs, request_.input_shapes);
    std::map<int, Shape> shapes;
    const auto resized = std::make_shared<Model>(*reference_);
    for (std::size_t position = 0; position < inputs.size(); ++position) {
      const std::optional<Shape>& shape = bound[position];
      if (!shape) continue;
      shapes[inputs[position].tensor] = *shape;
      Tensor& input = resized->subgraphs[request_.subgraph].tensors[inputs[position].tensor];
      input.shape = *shape;
      input.shape_signature.reset();
    }
    const int folded = fix_shapes(draft_, request_.subgraph, shapes, progress_);
    unresized_ = std::exchange(reference_, resized);
    result_.changes.push_back(fmt::format("Fixed the shapes, and folded {} into constants.",
                                          counted(folded, "operator")));
  }

  void split() {
    const std::size_t chosen = outputs_to_split(graph().graph()).size();
    require(chosen > 0,
            "no output is a CONCATENATION of computed parts, so there is nothing to split");
    const std::size_t before = graph().graph().outputs.size();
    holds_ = split_outputs(graph());
    result_.changes.push_back(fmt::format("Split {} into {}.", counted(chosen, "output"),
                                          graph().graph().outputs.size() + chosen - before));
  }

  void retype_ends() {
    const Type type = parse_end_type(request_.io);
    const int changed = set_end_types(graph(), type);
    if (changed == 0) return;
    result_.changes.push_back(
        fmt::format("Made {} of the inputs and outputs {}.", changed, type_name(type)));
  }

  void suit_gpu() {
    const auto reads_shape = [](const Operator& op) { return has_trait(op, Trait::ReadsShape); };
    if (has_open_inputs(graph().graph())) {
      result_.warnings.emplace_back(
          "An input has an unknown size. Give it a fixed shape, and more can be rewritten.");
    } else if (std::ranges::any_of(graph().graph().operators, reads_shape) &&
               find_refusals(*draft_.snapshot(), request_.subgraph).empty()) {
      const int folded = fix_shapes(draft_, request_.subgraph, {}, progress_);
      if (folded > 0) {
        result_.changes.push_back(
            fmt::format("Folded {} on shapes into constants.", counted(folded, "operator")));
      }
    }
    const Subgraph& source = result_.source->subgraphs[request_.subgraph];
    for (const auto& [done, nodes] : rewrite_for_gpu(draft_, request_.subgraph, progress_)) {
      result_.changes.push_back(
          fmt::format("{}: {}.", named_nodes_text(source, {nodes.begin(), nodes.end()}), done));
    }
  }

  void require_no_new_errors() const {
    const Findings old = structure_errors(*result_.source, progress_);
    for (const Finding& error : structure_errors(*result_.model, progress_)) {
      if (std::ranges::count(old, error.id, &Finding::id) > 0) continue;
      refuse("the result would have an error. " + error_sentence(*result_.model, error));
    }
  }

  void verify(const ModelPtr& edited) {
    std::vector<int> outputs = graph().graph().outputs;
    for (int& output : outputs) output = holds_.contains(output) ? holds_.at(output) : output;
    EditCheck check;
    try {
      check = verify_edit(reference_, edited, request_.subgraph, graph().graph().inputs, outputs,
                          progress_);
    } catch (const Error& error) {
      refuse(fmt::format("the result does not run: {}", error.what()));
    }
    if (!check.agrees) {
      refuse(
          fmt::format("the result's outputs would differ by up to {:.3g}. Leave out one edit at a "
                      "time to find which it cannot bear",
                      check.largest_difference));
    }
    check.largest_difference = std::max(check.largest_difference, result_.check.largest_difference);
    if (check.obstacle.empty()) check.obstacle = result_.check.obstacle;
    result_.check = std::move(check);
  }

  void warn_of_gains() {
    for (const auto* ends : {&graph().graph().inputs, &graph().graph().outputs}) {
      for (const int end : *ends) {
        if (!graph().gains.contains(end)) continue;
        result_.warnings.push_back(fmt::format(
            "The quantizer has multiplied the channels of {}, so they are not those of the float "
            "model. Cut the float model, and quantize that.",
            tensor_text(graph().graph(), end)));
      }
    }
  }

  const EditRequest& request_;
  const Progress& progress_;
  Draft draft_;
  ModelPtr reference_;  // What the result is verified against.
  ModelPtr unresized_;  // Keeps the values of a resized reference alive.
  std::map<int, int> holds_;
  EditResult result_;
};

}  // namespace

EditResult edit_model(const ModelPtr& source, const EditRequest& request,
                      const std::filesystem::path& output, const Progress& progress) {
  ModelOutput file(*source, output);
  EditResult result = Editor(source, request, progress).run(output);
  file.commit(*result.model);
  return result;
}

}  // namespace litelens
