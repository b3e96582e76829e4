#include <algorithm>
#include <array>

#include "core/analysis/targets/words.h"
#include "core/codegen/code_text.h"
#include "core/codegen/entry_point.h"
#include "core/codegen/writers.h"

namespace litelens::codegen {
namespace {

constexpr std::string_view kJavaFile =
    R"(// Runs a TensorFlow Lite model on Android. Written by LiteLens, as a start: change it as you like.
// Add your package line, put the model into src/main/assets, and add to build.gradle:
//   android { androidResources { noCompress "tflite" } }
//   dependencies { implementation "com.google.ai.edge.litert:litert:1.4.0" }
// For each sample, on one thread that is not the main one: setInputN(), run() and getOutputN().

import android.content.Context;
import android.content.res.AssetFileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.util.HashMap;
import java.util.Map;
import org.tensorflow.lite.Interpreter;

final class @CLASS@ implements AutoCloseable {
  static final String ASSET = @ASSET@;
@SIGNATURE@
  private final Interpreter interpreter;

  @CLASS@(Context context) throws IOException {
    interpreter = new Interpreter(mapAsset(context), new Interpreter.Options());
  }
@PORTS@
  void run() {
@RUN@  }

  @Override
  public void close() {
    interpreter.close();
  }

  // Mapping copies nothing, but works only if the asset is stored uncompressed.
  private static MappedByteBuffer mapAsset(Context context) throws IOException {
    AssetFileDescriptor asset = context.getAssets().openFd(ASSET);
    try (FileInputStream stream = new FileInputStream(asset.getFileDescriptor())) {
      return stream
          .getChannel()
          .map(FileChannel.MapMode.READ_ONLY, asset.getStartOffset(), asset.getDeclaredLength());
    } finally {
      asset.close();
    }
  }

  private static ByteBuffer allocate(int bytes) {
    return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
  }

  private static void requireLength(int given, int needed) {
    if (given != needed) {
      throw new IllegalArgumentException("The input takes " + needed + " values, not " + given);
    }
  }
}
)";

constexpr std::string_view kJavaInput = R"(
  // Input @N@: @SUMMARY@.
  static final String INPUT_@N@_NAME = @NAME@;
  private final ByteBuffer input@N@ = allocate(@BYTES@);

  void setInput@N@(@GIVEN@[] values) {
    requireLength(values.length, @VALUES@);
@CONSTANTS@    input@N@.rewind();
    for (int i = 0; i < values.length; i++) {
@STEPS@    }
  }
)";

constexpr std::string_view kJavaOutput = R"(
  // Output @N@: @SUMMARY@.
  static final String OUTPUT_@N@_NAME = @NAME@;
@FIELD@
  @GIVEN@[] getOutput@N@() {
    ByteBuffer stored = @SOURCE@;
    stored.rewind();
    @GIVEN@[] values = new @GIVEN@[stored.remaining()@PER_VALUE@];
    for (int i = 0; i < values.length; i++) {
      values[i] = @VALUE@;
    }
    return values;
  }
)";

// Strings have no fixed size, so the runtime takes and fills arrays of them.
constexpr std::string_view kJavaTextInput = R"(
  // Input @N@: @SUMMARY@.
  static final String INPUT_@N@_NAME = @NAME@;
  private String@BRACKETS@ input@N@;

  void setInput@N@(String@BRACKETS@ values) {
    input@N@ = values;
  }
)";

constexpr std::string_view kJavaTextOutput = R"(
  // Output @N@: @SUMMARY@.
  static final String OUTPUT_@N@_NAME = @NAME@;
  private final String@BRACKETS@ output@N@ = new String@SIZES@;

  String@BRACKETS@ getOutput@N@() {
    return output@N@;
  }
)";

// How a ByteBuffer holds one value. @V@ is the value.
struct JavaType {
  Type type;
  std::string_view plain;  // Where it has no scale.
  std::string_view put;
  std::string_view get;
};

const JavaType& java_type_of(const CodePort& port) {
  static constexpr auto kTypes = std::to_array<JavaType>({
      {Type::Float32, "float", "putFloat(@V@)", "stored.getFloat()"},
      {Type::Int8, "byte", "put((byte) @V@)", "stored.get()"},
      {Type::UInt8, "int", "put((byte) @V@)", "(stored.get() & 0xff)"},
      {Type::Int16, "short", "putShort((short) @V@)", "stored.getShort()"},
      {Type::Int32, "int", "putInt((int) @V@)", "stored.getInt()"},
      {Type::Int64, "long", "putLong(@V@)", "stored.getLong()"},
      {Type::Bool, "boolean", "put((byte) (@V@ ? 1 : 0))", "stored.get() != 0"},
  });
  const auto found = std::ranges::find(kTypes, port.type, &JavaType::type);
  if (found == kTypes.end()) {
    throw Unsuitable(fmt::format(
        "{} is {}, which the Java API does not know. Convert with float32 or int8 there.",
        port.label, type_name(port.type)));
  }
  if (port.bytes > INT32_MAX) {
    throw Unsuitable(
        fmt::format("{} is larger than a Java buffer can be. Make it smaller.", port.label));
  }
  return *found;
}

std::string java_text_port(std::string_view form, std::size_t position, const CodePort& port) {
  std::string brackets;
  std::string sizes;
  for (const std::int64_t size : port.shape) {
    brackets += "[]";
    sizes += fmt::format("[{}]", size);
  }
  if (form == kJavaTextOutput && sizes.empty()) {
    throw Unsuitable(fmt::format(
        "{} is a string without a shape, which the Java API cannot return. Give it one.",
        port.label));
  }
  return fill_in(form, {{"N", std::to_string(position)},
                        {"SUMMARY", port.summary()},
                        {"NAME", java_literal(port.name)},
                        {"BRACKETS", brackets},
                        {"SIZES", sizes}});
}

std::string java_input(std::size_t position, const CodePort& port) {
  if (port.type == Type::String) return java_text_port(kJavaTextInput, position, port);
  const JavaType& type = java_type_of(port);
  std::string constants;
  std::string steps;
  std::string value = "values[i]";
  if (const auto& given = port.normalization) {
    constants =
        fmt::format("    final float[] mean = {{{}}};\n    final float[] std = {{{}}};\n",
                    float_literals(given->mean, "f"), float_literals(given->deviation, "f"));
    value = "(values[i] - mean[i % mean.length]) / std[i % std.length]";
  }
  if (port.scale) {
    const IntegerRange range = integer_range(port.type);
    steps = fmt::format("      double steps = Math.rint({} / {}){};\n", value,
                        float_literals({{*port.scale}}, "f"), added_term(port.zero_point));
    value = fmt::format("Math.min({:.0f}, Math.max({:.0f}, steps))", range.max, range.min);
  }
  // The cast that narrows is redundant for an int that is given as one.
  const bool is_exact = !port.scale && port.type != Type::UInt8 && port.type != Type::Bool;
  const std::string_view method = type.put.substr(0, type.put.find('('));
  steps += fmt::format(
      "      input{}.{};\n", position,
      is_exact ? fmt::format("{}({})", method, value) : fill_in(type.put, {{"V", value}}));
  return fill_in(kJavaInput, {{"N", std::to_string(position)},
                              {"SUMMARY", port.summary()},
                              {"NAME", java_literal(port.name)},
                              {"BYTES", std::to_string(port.bytes)},
                              {"VALUES", std::to_string(port.values)},
                              {"GIVEN", std::string(port.is_real() ? "float" : type.plain)},
                              {"CONSTANTS", constants},
                              {"STEPS", steps}});
}

// Otherwise only the run tells its size, and it is read from the runtime's own tensor.
bool has_java_buffer(const CodePort& output) {
  return output.type == Type::String || (!output.size_can_change && !output.shape.empty());
}

std::string java_output(std::size_t position, const CodePort& port, bool by_signature) {
  if (port.type == Type::String) return java_text_port(kJavaTextOutput, position, port);
  const JavaType& type = java_type_of(port);
  std::string field;
  std::string source = fmt::format("output{}", position);
  if (has_java_buffer(port)) {
    field = fmt::format("  private final ByteBuffer {} = allocate({});\n", source, port.bytes);
  } else {
    source = fill_in(by_signature
                         ? "interpreter.getOutputTensorFromSignature(OUTPUT_@N@_NAME, SIGNATURE)"
                         : "interpreter.getOutputTensor(@N@)",
                     {{"N", std::to_string(position)}}) +
             "\n        .asReadOnlyBuffer().order(ByteOrder.nativeOrder())";
  }
  const std::string value = port.scale
                                ? fmt::format("({}{}) * {}", type.get, added_term(-port.zero_point),
                                              float_literals({{*port.scale}}, "f"))
                                : std::string(type.get);
  return fill_in(kJavaOutput,
                 {{"N", std::to_string(position)},
                  {"SUMMARY", port.summary()},
                  {"NAME", java_literal(port.name)},
                  {"FIELD", field},
                  {"SOURCE", source},
                  {"PER_VALUE",
                   type_bits(port.type) == 8 ? "" : fmt::format(" / {}", type_bits(port.type) / 8)},
                  {"GIVEN", std::string(port.is_real() ? "float" : type.plain)},
                  {"VALUE", value}});
}

std::string java_run(const EntryPoint& entry) {
  const bool named = entry.signature.has_value();
  std::string lines =
      named ? "    Map<String, Object> inputs = new HashMap<>();\n"
            : fmt::format("    Object[] inputs = new Object[{}];\n", entry.inputs.size());
  for (std::size_t i = 0; i < entry.inputs.size(); ++i) {
    if (entry.inputs[i].type != Type::String) lines += fmt::format("    input{}.rewind();\n", i);
    lines += named ? fmt::format("    inputs.put(INPUT_{0}_NAME, input{0});\n", i)
                   : fmt::format("    inputs[{0}] = input{0};\n", i);
  }
  lines +=
      fmt::format("    Map<{}, Object> outputs = new HashMap<>();\n", named ? "String" : "Integer");
  for (std::size_t i = 0; i < entry.outputs.size(); ++i) {
    if (!has_java_buffer(entry.outputs[i])) continue;
    if (entry.outputs[i].type != Type::String) lines += fmt::format("    output{}.rewind();\n", i);
    lines += named ? fmt::format("    outputs.put(OUTPUT_{0}_NAME, output{0});\n", i)
                   : fmt::format("    outputs.put({0}, output{0});\n", i);
  }
  return lines + (named ? "    interpreter.runSignature(inputs, outputs, SIGNATURE);\n"
                        : "    interpreter.runForMultipleInputsOutputs(inputs, outputs);\n");
}

// A class is best named after its file, unless that would hide a class that the code uses.
std::string java_class_name(const Model& model, const std::string& file_stem) {
  constexpr std::string_view kUsed =
      "AssetFileDescriptor AutoCloseable ByteBuffer ByteOrder Context FileChannel FileInputStream "
      "HashMap IOException IllegalArgumentException Integer Interpreter Map MappedByteBuffer Math "
      "Object Override String";
  const auto is_word = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
  };
  const bool usable = !file_stem.empty() && file_stem[0] >= 'A' && file_stem[0] <= 'Z' &&
                      std::ranges::all_of(file_stem, is_word) &&
                      std::ranges::count(words_of(kUsed), file_stem) == 0;
  return usable ? file_stem : camel_case_name(model_file_name(model).stem().string());
}

}  // namespace

CodeNotes write_android(const Model& model, const CodeRequest& request, const CodeSink& sink,
                        const Progress& /*progress*/) {
  EntryPoint entry = find_entry_point(model, request.subgraph, {model, request.subgraph});
  add_loading_notes(model, entry.notes);
  std::string ports;
  for (std::size_t i = 0; i < entry.inputs.size(); ++i) ports += java_input(i, entry.inputs[i]);
  for (std::size_t i = 0; i < entry.outputs.size(); ++i) {
    ports += java_output(i, entry.outputs[i], entry.signature.has_value());
  }
  sink(fill_in(kJavaFile, {{"CLASS", java_class_name(model, request.file_stem)},
                           {"ASSET", java_literal(model_file_name(model).string())},
                           {"SIGNATURE",
                            entry.signature ? fmt::format("  static final String SIGNATURE = {};\n",
                                                          java_literal(*entry.signature))
                                            : ""},
                           {"PORTS", ports},
                           {"RUN", java_run(entry)}}));
  return std::move(entry.notes);
}

}  // namespace litelens::codegen
