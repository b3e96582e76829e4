#include "core/formats/containers/other_files.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/formats/file_format.h"

namespace litelens {
namespace {

constexpr std::size_t kOtherFileHeadBytes = 4096;
constexpr std::size_t kListedArchiveFiles = 8;

constexpr std::string_view kConvertKeras =
    "Load it with keras.models.load_model() and convert it with "
    "tf.lite.TFLiteConverter.from_keras_model().";
constexpr std::string_view kConvertPyTorch =
    "Load it in PyTorch and convert it with ai_edge_torch.convert().";

std::string_view flatbuffer_identifier(Bytes bytes) {
  return bytes.size() < 8 ? "" : as_text(bytes).substr(4, 4);
}

bool is_executorch(std::string_view id) {
  return id.starts_with("ET") && id.find_first_not_of("0123456789", 2) == std::string_view::npos;
}

std::string describe_by_magic(Bytes bytes) {
  const std::string_view text = as_text(bytes);
  const std::string_view id = flatbuffer_identifier(bytes);
  if (text.starts_with("\x89HDF\r\n\x1a\n")) {
    return other_format("an HDF5 file, such as a Keras .h5 model", kConvertKeras);
  }
  if (text.starts_with("LITELENS")) {
    return other_format("a saved analysis",
                        "Open it in the window, or read it with litelens-cli show-analysis.");
  }
  if (text.starts_with("GGUF")) {
    return other_format("a GGUF model for llama.cpp",
                        "Get the same model as a .litertlm, .task or .tflite file, or convert its "
                        "PyTorch original with ai_edge_torch.");
  }
  if (id == "ORTM") {
    return other_format("an ONNX Runtime .ort model",
                        "Convert the .onnx file that it was made from with onnx2tf.");
  }
  if (is_executorch(id)) {
    return other_format("an ExecuTorch .pte program",
                        "Convert its PyTorch original with ai_edge_torch.convert().");
  }
  if (id == "M001") {
    return other_format("TFLite Metadata on its own", "Open the model that it describes.");
  }
  if (text.size() > 12 && text[0] == '\x80' &&
      text.substr(2).starts_with("\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19")) {
    return other_format("a PyTorch checkpoint", kConvertPyTorch);
  }
  if (text.size() > 10 && text.substr(8, 2) == "{\"" && load<std::uint64_t>(bytes, 0) < (1 << 28)) {
    return other_format("a safetensors file, which has weights but no graph",
                        "Load them into their PyTorch model and convert that with "
                        "ai_edge_torch.convert().");
  }
  const FileFormat* format = format_by_signature(bytes);
  if (format == nullptr || format->name == "TFLite") return {};
  if (format->content == FileFormat::Content::Archive) {
    return fmt::format("is {}, which LiteLens does not read. Unpack it and open the model inside.",
                       format->phrase);
  }
  return other_format(format->phrase, "Open the model itself.");
}

// In ciphertext no byte is common; in weights, code and tables some always are.
bool looks_random(Bytes head) {
  std::array<std::size_t, 256> counts{};
  for (const std::byte byte : head) ++counts[std::to_integer<std::size_t>(byte)];
  return head.size() >= 64 && std::ranges::max(counts) <= 6 + head.size() / 100;
}

std::string archive_listing(const Container& archive) {
  if (archive.files.empty()) return "It is empty.";
  std::string names;
  const std::size_t shown = std::min(archive.files.size(), kListedArchiveFiles);
  for (std::size_t i = 0; i < shown; ++i) {
    names += (i == 0 ? "" : ", ") + printable(archive.files[i].name.substr(0, 100));
  }
  return fmt::format("It holds {}: {}{}", counted(archive.files.size(), "file"), names,
                     shown < archive.files.size() ? ", ..." : ".");
}

}  // namespace

std::string other_format(std::string_view what, std::string_view next_step) {
  return fmt::format("is {}, not a TensorFlow Lite model. {}", what, next_step);
}

bool has_foreign_identifier(Bytes bytes) { return !describe_by_magic(bytes).empty(); }

std::string describe_saved_model(std::string_view what) {
  return other_format(what,
                      "Convert the SavedModel's folder with "
                      "tf.lite.TFLiteConverter.from_saved_model().");
}

std::string describe_cut_package() {
  return "is named like a TensorFlow memmapped package, but the directory at its end is missing, "
         "as "
         "after a cut-off download. Get the file again.";
}

std::string describe_other_file(Bytes bytes) {
  if (bytes.empty()) return "is empty: its download or conversion failed. Get the file again.";
  for (const auto describe :
       {describe_by_magic, describe_mangled_model, describe_protobuf_file, describe_text_file}) {
    if (std::string text = describe(bytes); !text.empty()) return text;
  }
  if (bytes.size() < 8) {
    return fmt::format("has only {}: its download was cut off. Get the file again.",
                       counted(bytes.size(), "byte"));
  }
  const Bytes head = bytes.first(std::min(bytes.size(), kOtherFileHeadBytes));
  if (as_text(head).find_first_not_of('\0') == std::string::npos) {
    return "begins with nothing but zeros, as an unfinished download does. Get the file again.";
  }
  if (const std::size_t at = as_text(head).find(std::string_view("\0\0\0TFL3", 7), 2);
      at != std::string::npos) {
    return fmt::format(
        "has {} in front of what looks like a TensorFlow Lite model, such as the header of a "
        "transfer or of an app's own format. Cut them off: tail -c +{} FILE > model.tflite",
        counted(at - 1, "byte"), at);
  }
  return fmt::format(
      "is not a TensorFlow Lite model: bytes 4 to 7 are \"{}\", not \"TFL3\", and {}",
      printable(flatbuffer_identifier(bytes)),
      looks_random(head) ? "its bytes look random. If it is encrypted, as some apps' models are, "
                           "open the original."
                         : "it is of no other format that LiteLens knows. Open the file that the "
                           "converter wrote.");
}

std::string describe_other_gzip(Bytes unpacked_head) {
  std::string known = describe_by_magic(unpacked_head);
  if (known.empty()) known = describe_protobuf_file(unpacked_head);
  if (!known.empty()) return "is a gzip file whose content " + known;
  return "is a gzip file with no TensorFlow Lite model inside. Unpack it with gunzip to see what "
         "it "
         "holds.";
}

std::string describe_other_archive(const Container& archive) {
  const auto has = [&](std::string_view ending) {
    return std::ranges::any_of(archive.files,
                               [&](const PackedFile& file) { return file.name.ends_with(ending); });
  };
  if (has("config.json") && has("model.weights.h5")) {
    return other_format("a Keras .keras model", kConvertKeras);
  }
  if (has("/data.pkl")) {
    return other_format(
        has("/constants.pkl") ? "a PyTorch TorchScript model" : "a PyTorch checkpoint",
        kConvertPyTorch);
  }
  if (has("saved_model.pb") || has("saved_model.pbtxt")) {
    return describe_saved_model("an archive of a TensorFlow SavedModel");
  }
  if (archive.kind == "apk" || archive.kind == "aab" || archive.kind == "aar") {
    return "is an Android package with no TensorFlow Lite model inside. The app may download its "
           "model, encrypt it, or keep it in a split APK or asset pack: open that one.";
  }
  return fmt::format(
      "is a {} archive with no TensorFlow Lite model inside. {} Open the file that "
      "holds the model.",
      archive.kind, archive_listing(archive));
}

std::string describe_folder(const std::filesystem::path& folder) {
  std::error_code ignored;
  if (exists(folder / "saved_model.pb", ignored) || exists(folder / "saved_model.pbtxt", ignored)) {
    return describe_saved_model("a TensorFlow SavedModel");
  }
  return "is a folder. Choose a model file inside it.";
}

}  // namespace litelens
