#include <algorithm>
#include <cmath>
#include <set>

#include "core/analysis/targets/micro/kernels.h"
#include "core/analysis/targets/micro/micro.h"
#include "core/analysis/targets/verdict_text.h"
#include "core/base/text.h"
#include "core/codegen/code_text.h"
#include "core/codegen/entry_point.h"
#include "core/codegen/writers.h"
#include "core/model/compressed.h"

namespace litelens::codegen {
namespace {

constexpr std::string_view kMicroHead =
    R"(// Runs a model in TFLite Micro. Written by LiteLens, as a start: change it as you like.
// Call setup() once. Then, for each sample: set_input_N(), invoke() and get_output_N().
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "tensorflow/lite/micro/micro_interpreter.h"
#include "tensorflow/lite/micro/micro_mutable_op_resolver.h"
#include "tensorflow/lite/schema/schema_generated.h"
@COMPRESSION@
namespace @NAMESPACE@ {

// At the end of this file. Weights are used where they lie, so it stays in flash.
alignas(16) extern const unsigned char kModel[@MODEL_BYTES@];

// @HEAD@ bytes of activations and scratch, @TAIL@ that persist, and room for loading.
// That holds for the reference kernels. Vendors' kernels, such as CMSIS-NN, can need more; then try
// a larger arena, and ask interpreter->arena_used_bytes().
constexpr size_t kArenaBytes = @ARENA@;

// On a 64-bit host, the runtime's own records take up to twice the room.
alignas(16) uint8_t arena[sizeof(void*) > 4 ? 2 * kArenaBytes : kArenaBytes];
tflite::MicroInterpreter* interpreter = nullptr;

TfLiteStatus setup() {
  static tflite::MicroMutableOpResolver<@OPERATORS@> resolver;
@CALLS@
@INTERPRETER@
  interpreter = &instance;
  return interpreter->AllocateTensors();
}

TfLiteStatus invoke() { return interpreter->Invoke(); }
@PORTS@
alignas(16) const unsigned char kModel[@MODEL_BYTES@] = {)";

constexpr std::string_view kMicroCompressionGuard = R"(
#ifndef USE_TFLM_COMPRESSION
#error "The weights are compressed: build this file and the library with USE_TFLM_COMPRESSION."
#endif
)";

constexpr std::string_view kMicroInterpreter =
    "  static tflite::MicroInterpreter instance(tflite::GetModel(kModel), resolver, arena, "
    "sizeof(arena));";

constexpr std::string_view kMicroInterpreterWithVariables =
    R"(  tflite::MicroAllocator* allocator = tflite::MicroAllocator::Create(arena, sizeof(arena));
  static tflite::MicroInterpreter instance(tflite::GetModel(kModel), resolver, allocator,
                                           tflite::MicroResourceVariables::Create(allocator, @COUNT@));)";

constexpr std::string_view kMicroInput = R"(
// Input @N@: @SUMMARY@.
constexpr char kInput@N@Name[] = @NAME@;
constexpr size_t kInput@N@Values = @VALUES@;

void set_input_@N@(const @GIVEN@* values) {
@CONSTANTS@  auto* stored = static_cast<@STORED@*>(interpreter->input(@N@)->data.data);
  for (size_t i = 0; i < kInput@N@Values; ++i) {
@STEPS@  }
}
)";

constexpr std::string_view kMicroOutput = R"(
// Output @N@: @SUMMARY@.
constexpr char kOutput@N@Name[] = @NAME@;
constexpr size_t kOutput@N@Values = @VALUES@;

void get_output_@N@(@GIVEN@* values) {
  const auto* stored = static_cast<const @STORED@*>(interpreter->output(@N@)->data.data);
  for (size_t i = 0; i < kOutput@N@Values; ++i) {
@STEPS@  }
}
)";

std::string cpp_type_of(const CodePort& port) {
  if (port.type == Type::Float32) return "float";
  if (port.type == Type::Float64) return "double";
  if (port.type == Type::Bool) return "bool";
  if (is_integer(port.type) && type_bits(port.type) >= 8) {
    return fmt::format("{}_t", type_name(port.type));
  }
  throw Unsuitable(
      fmt::format("{} is {}, for which C++ has no type. Convert with float32 or int8 there.",
                  port.label, type_name(port.type)));
}

std::string micro_port_code(std::string_view form, std::size_t position, const CodePort& port,
                            const std::string& steps, const std::string& constants = {}) {
  return fill_in(form, {{"N", std::to_string(position)},
                        {"SUMMARY", port.summary()},
                        {"NAME", cpp_literal(port.name)},
                        {"VALUES", std::to_string(port.values)},
                        {"GIVEN", port.is_real() ? "float" : cpp_type_of(port)},
                        {"STORED", cpp_type_of(port)},
                        {"CONSTANTS", constants},
                        {"STEPS", steps}});
}

std::string micro_input_code(std::size_t position, const CodePort& port) {
  std::string constants;
  std::string value = "values[i]";
  if (const auto& given = port.normalization) {
    constants =
        fmt::format("  constexpr float kMean[] = {{{}}};\n  constexpr float kStd[] = {{{}}};\n",
                    float_literals(given->mean, "f"), float_literals(given->deviation, "f"));
    value = fmt::format("(values[i] - kMean[i % {}]) / kStd[i % {}]", given->mean.size(),
                        given->deviation.size());
  }
  std::string steps = fmt::format("    stored[i] = {};\n", value);
  if (port.scale) {
    // The largest float that the type can hold.
    const IntegerRange range = integer_range(port.type);
    auto most = static_cast<float>(range.max);
    if (most > range.max) most = std::nextafter(most, 0.0F);
    steps = fmt::format(
        "    const float steps = std::round({} / {}){};\n"
        "    stored[i] = static_cast<{}>(std::min({}, std::max({}, steps)));\n",
        value, float_literals({{*port.scale}}, "f"), added_term(port.zero_point), cpp_type_of(port),
        float_literals({{most}}, "f"), float_literals({{static_cast<float>(range.min)}}, "f"));
  }
  return micro_port_code(kMicroInput, position, port, steps, constants);
}

std::string micro_output_code(std::size_t position, const CodePort& port) {
  const std::string value =
      port.scale ? fmt::format("(static_cast<float>(stored[i]){}) * {}",
                               added_term(-port.zero_point), float_literals({{*port.scale}}, "f"))
                 : "stored[i]";
  return micro_port_code(kMicroOutput, position, port, fmt::format("    values[i] = {};\n", value));
}

std::set<std::string_view> resolver_calls(const Model& model) {
  std::set<std::string_view> calls;
  for (const Subgraph& graph : model.subgraphs) {
    for (const Operator& op : graph.operators) calls.insert(micro::find_kernel(op)->resolver_call);
  }
  return calls;
}

void add_micro_notes(const Model& model, const MicroVerdict& verdict, CodeNotes& notes) {
  for (std::size_t index = 0; index < model.subgraphs.size(); ++index) {
    const std::vector<int> nodes = nodes_with(verdict.subgraphs[index], Effect::Wrong);
    if (nodes.empty()) continue;
    notes.push_back(fmt::format("TFLite Micro computes wrong results for {}. {}",
                                named_nodes_text(model.subgraphs[index], nodes),
                                verdict.subgraphs[index].nodes[nodes[0]].warning->reason));
    return;
  }
}

void write_byte_rows(const Model& model, const CodeSink& sink, const Progress& progress) {
  constexpr std::size_t kRow = 16;
  constexpr std::size_t kBlock = 4096 * kRow;
  constexpr std::string_view kDigits = "0123456789abcdef";
  const Bytes bytes = model.source.bytes.view;
  std::string text;
  for (std::size_t start = 0; start < bytes.size(); start += kBlock) {
    progress.step(start, bytes.size());
    const Bytes block = bytes.subspan(start, std::min(kBlock, bytes.size() - start));
    text.clear();
    for (std::size_t at = 0; at < block.size(); ++at) {
      const auto byte = static_cast<unsigned>(block[at]);
      text += at % kRow == 0 ? "\n    0x" : " 0x";
      text += {kDigits[byte / 16], kDigits[byte % 16], ','};
    }
    sink(text);
    model.release(block);
  }
}

}  // namespace

CodeNotes write_micro(const Model& model, const CodeRequest& request, const CodeSink& sink,
                      const Progress& progress) {
  if (request.subgraph != 0) throw Unsuitable("it runs only the main subgraph. Choose that one.");
  const MicroVerdict verdict = predict_micro(model, {}, progress);
  if (!verdict.arena) throw Unsuitable("it does not run there. " + missing_arena_text(verdict));
  const micro::Arena& arena = *verdict.arena;
  EntryPoint entry = find_entry_point(model, 0, {});  // It keeps the stored shapes.
  add_micro_notes(model, verdict, entry.notes);

  const std::set<std::string_view> operators = resolver_calls(model);
  std::string calls;
  for (const std::string_view call : operators) {
    calls += fmt::format("  TF_LITE_ENSURE_STATUS(resolver.Add{}());\n", call);
  }
  std::string ports;
  for (std::size_t i = 0; i < entry.inputs.size(); ++i)
    ports += micro_input_code(i, entry.inputs[i]);
  for (std::size_t i = 0; i < entry.outputs.size(); ++i)
    ports += micro_output_code(i, entry.outputs[i]);
  const std::string space = snake_case_name(model_file_name(model).stem().string());
  sink(fill_in(
      kMicroHead,
      {{"COMPRESSION", std::string(has_compressed_weights(model) ? kMicroCompressionGuard : "")},
       {"NAMESPACE", space},
       {"MODEL_BYTES", std::to_string(verdict.flash_bytes)},
       {"HEAD", with_commas(arena.head)},
       {"TAIL", with_commas(arena.tail)},
       {"ARENA", std::to_string(arena.bytes)},
       {"OPERATORS", std::to_string(std::max<std::size_t>(operators.size(), 1))},
       {"CALLS", calls},
       {"INTERPRETER", arena.resource_variables == 0
                           ? std::string(kMicroInterpreter)
                           : fill_in(kMicroInterpreterWithVariables,
                                     {{"COUNT", std::to_string(arena.resource_variables)}})},
       {"PORTS", ports}}));
  write_byte_rows(model, sink, progress);
  sink(fmt::format("\n}};\n\n}}  // namespace {}\n", space));
  return std::move(entry.notes);
}

}  // namespace litelens::codegen
