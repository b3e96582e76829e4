#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/analysis/health/health.h"
#include "core/analysis/inspect/buffer_size.h"
#include "core/analysis/inspect/overview.h"
#include "core/analysis/inspect/statistics.h"
#include "core/analysis/inspect/tensor_table.h"
#include "core/analysis/navigation/search.h"
#include "core/analysis/navigation/visible_graph.h"
#include "core/analysis/targets/gpu/gpu_report.h"
#include "core/codegen/codegen.h"
#include "core/edit/edit.h"
#include "core/formats/containers/archives.h"
#include "core/formats/export/array_stream.h"
#include "core/formats/graphdef/reader.h"
#include "core/formats/instrument/instrument.h"
#include "core/formats/open_model.h"
#include "core/formats/tflite/reader.h"
#include "core/layout/layout.h"
#include "core/model/capabilities.h"
#include "core/model/operator_table.h"
#include "core/quantize/quantize.h"
#include "core/runtime/executor.h"
#include "tests/fuzz/targets.h"
#include "tests/support/files.h"

namespace litelens::test {
namespace {

// Larger tensors are legitimate, and merely slow.
constexpr std::int64_t kMostFuzzedValues = 1 << 15;

// In place, so that the sanitizer sees a read just past the input.
SharedBytes borrowed(Bytes input) { return {input}; }

// External weights are never looked for on disk.
ModelPtr fuzzed_model(Bytes input) {
  return read_tflite({"fuzzed", "", borrowed(input)},
                     [input](const std::string&) { return borrowed(input); });
}

bool is_small(const Tensor& tensor) {
  return element_count(tensor.shape).value_or(0) <= kMostFuzzedValues;
}

bool has_only_small_tensors(const Model& model) {
  return std::ranges::all_of(model.subgraphs, [](const Subgraph& graph) {
    return std::ranges::all_of(graph.tensors, is_small);
  });
}

void read_constant(const Subgraph& graph, int index) {
  const TensorValues values(graph, index);
  for (const Reading reading : {Reading::Stored, Reading::Real}) {
    if (values.size() == 0) break;
    values.text(0, reading);
    values.text(values.size() - 1, reading);
    if (!is_small(graph.tensors[index])) continue;
    value_statistics(values, {reading, 16, channel_axis_of(graph, index)});
    ArrayStream stream(values, reading);
    stream.npy_header();
    stream.piece(0, std::min(values.size(), stream.piece_values()));
  }
}

void lay_out(const Subgraph& graph, bool scopes_open) {
  const VisibleGraph visible = visible_graph(graph, find_scopes(graph), {scopes_open});
  layout::Diagram diagram;
  for (const auto& node : visible.nodes) diagram.boxes.push_back({{80, 30}, node.parent});
  for (const auto& link : visible.links) {
    const bool runs_back = link_kind(graph, link) == LinkKind::Back;
    diagram.nets.push_back({link.source, link.targets, {40, 10}, runs_back});
  }
  layout::arrange(diagram);
}

void show_subgraph(const Model& model, int subgraph) {
  const Subgraph& graph = model.subgraphs[subgraph];
  sections_text(overview_sections(make_overview(model, subgraph)));
  write_tensor_table_csv(graph, [](std::string_view) {});
  for (const Operator& op : graph.operators) {
    display_name(op);
    category_of(op);
    input_name(op, op.inputs.size());
    value_text(op.options);
  }
  for (int index = 0; index < std::ssize(graph.tensors); ++index) {
    const Tensor& tensor = graph.tensors[index];
    explain_buffer_size(tensor.type, tensor.display_shape(), model.source.bytes.view.size());
    if (tensor.is_constant() || tensor.sparsity) error_of([&] { read_constant(graph, index); });
  }
  lay_out(graph, false);
  lay_out(graph, true);
}

void fill_inputs(Executor& executor, const Subgraph& graph, Bytes source) {
  std::size_t end = source.size();
  for (std::size_t position = graph.inputs.size(); position-- > 0;) {
    Array& input = executor.input(position);
    const Shape& shape = graph.tensors[graph.inputs[position]].shape;
    if (input.type() == Type::String) {
      std::ranges::fill(input.allocate<StringHandle>(shape), executor.intern("a few words"));
      continue;
    }
    const std::span<std::byte> bytes = input.allocate_bytes(shape);
    for (std::size_t i = bytes.size(); i-- > 0;) {
      if (end == 0) end = source.size();
      bytes[i] = source[--end];
      if (input.type() == Type::Bool) bytes[i] &= std::byte{1};
    }
  }
}

// Loops within loops may run for ever and be right to; they only have to stop when asked.
std::jthread stop_soon(const std::stop_source& run) {
  return std::jthread([run = run](const std::stop_token& finished) mutable {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, finished, std::chrono::milliseconds(200),
                                           [] { return false; });
    run.request_stop();
  });
}

}  // namespace

void feed_model(Bytes input) {
  const ModelPtr model = fuzzed_model(input);
  analyzer_report(*model, gpu_report_notes(*model));
  check_structure(*model);
  for (const CodeTarget& target : code_targets()) {
    error_of([&] { write_code(*model, target, {}, [](std::string_view) {}); });
  }
  if (has_only_small_tensors(*model)) check_weights(*model);
  search_model(*model, "conv 1x2");
  for (int i = 0; i < std::min<int>(8, std::ssize(model->subgraphs)); ++i) show_subgraph(*model, i);
  if (!model->subgraphs[0].tensors.empty()) {
    error_of([&] { write_instrumented_model(*model, 0, {0}, kNullDevice); });
  }
}

void feed_graphdef(Bytes input) {
  const ModelPtr model = graphdef::read_model({"fuzzed", "", borrowed(input)});
  why_unavailable(*model, Capability::Run);
  search_model(*model, "conv 1x2");
  for (int i = 0; i < std::min<int>(8, std::ssize(model->subgraphs)); ++i) {
    if (std::ssize(model->subgraphs[i].tensors) <= kMostFuzzedValues) show_subgraph(*model, i);
  }
}

void feed_metadata(Bytes input) {
  Model model{.source = {.bytes = borrowed(input)},
              .subgraphs = {{.tensors = {Tensor()}, .inputs = {0, 0}, .outputs = {0}}}};
  for (const char* name :
       {"TFLITE_METADATA", "CONVERSION_METADATA", "debug_metadata", "model_control_dependencies",
        "LiteRtStamp", "OfflineMemoryAllocation", "min_runtime_version"}) {
    model.metadata.push_back({name, input});
  }
  sections_text(overview_sections(make_overview(model, 0)));
}

void feed_container(Bytes input) {
  const auto open = [&](const std::string& entry) {
    for (const PackedFile& file :
         packed_files(*open_model_bytes(borrowed(input), "/dev/null/fuzzed", entry))) {
      safe_file_name(file.name);
      packed_file_preview(file, 256);
      read_packed_file(file);
    }
  };
  try {
    open("");
  } catch (const SeveralModels& several) {
    open(several.entries().back().name);
  }
}

void feed_c_array(Bytes input) {
  require(!read_c_arrays(as_text(input), {}).files.empty(), "no model");
}

void feed_run(Bytes input) {
  const ModelPtr model = fuzzed_model(input);
  require(has_only_small_tensors(*model), "too slow to run here");
  const std::stop_source stop;
  const std::jthread watchdog = model->subgraphs.size() > 1 ? stop_soon(stop) : std::jthread();
  try {
    const auto program = compile(model, 0, stop.get_token());
    executor_bytes(*program);
    Executor executor(program);
    for (int sample = 0; sample < 2; ++sample) {
      fill_inputs(executor, model->subgraphs[0], input);
      executor.run(nullptr, stop.get_token());
    }
    executor.reset_state();
  } catch (const Cancelled&) {
    fail("stopped");
  }
}

void feed_rewrite(Bytes input) {
  const ModelPtr model = fuzzed_model(input);
  require(has_only_small_tensors(*model) && model->subgraphs.size() == 1, "too slow to run here");
  const std::size_t job = input.size() / 4 % 8;
  error_of([&] {
    if (job >= kSchemeNames.size()) {
      const std::array<EditRequest, 4> edits{{{.for_gpu = true},
                                              {.io = "float", .for_gpu = true},
                                              {.split_outputs = true},
                                              {.outputs = {"2"}}}};
      edit_model(model, edits.at(job - kSchemeNames.size()), kNullDevice);
      return;
    }
    const Dataset dataset(input_specs(*model, 0), {.random = RandomData{2, -1, 1}});
    quantize_model(model, &dataset, {.scheme = static_cast<Scheme>(job), .threads = 1},
                   kNullDevice);
  });
}

}  // namespace litelens::test
