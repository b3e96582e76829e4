#include "core/formats/containers/other_files.h"

#include <algorithm>

#include "core/base/text.h"

namespace litelens {
namespace {

constexpr std::size_t kOtherFileHeadBytes = 4096;
constexpr std::size_t kListedArchiveFiles = 8;

constexpr std::string_view kConvertKeras =
    "Load it with keras.models.load_model() and convert it with "
    "tf.lite.TFLiteConverter.from_keras_model().";
constexpr std::string_view kConvertPyTorch =
    "Load it in PyTorch and convert it with ai_edge_torch.convert().";

std::string other_format(std::string_view what, std::string_view next_step) {
  return fmt::format("is {}, not a TensorFlow Lite model. {}", what, next_step);
}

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
  if (text.starts_with("\x93NUMPY")) return other_format("a NumPy array", "Open the model itself.");
  if (text.starts_with("BZh") ||
      text.starts_with("\xfd"
                       "7zXZ") ||
      text.starts_with("7z\xbc\xaf") || text.starts_with("\x28\xb5\x2f\xfd") ||
      text.starts_with("Rar!")) {
    return "is an archive of a kind that LiteLens does not read. Unpack it and open the model "
           "inside.";
  }
  return {};
}

std::string describe_by_text(Bytes bytes) {
  std::string_view head = as_text(bytes).substr(0, kOtherFileHeadBytes);
  if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff")) {
    return "is UTF-16 text, as Windows PowerShell's \">\" writes. If it is a C array, save it as "
           "UTF-8. A model that was copied that way is ruined: get it again.";
  }
  if (head.starts_with("\xef\xbb\xbf")) head.remove_prefix(3);
  head.remove_prefix(std::min(head.find_first_not_of(" \t\r\n"), head.size()));
  const std::string lower = ascii_lower(head);
  if (lower.starts_with("version https://git-lfs.github.com/spec/")) {
    return "is a Git LFS pointer, not the model that it stands for. Run \"git lfs pull\" in its "
           "repository, or download the raw file.";
  }
  if (lower.starts_with("<!doctype html") ||
      (lower.starts_with('<') && lower.find("<html") != std::string::npos)) {
    return "is a saved web page (HTML), not a model. Download the file again through the page's "
           "raw or download link, signed in if the site asks for it.";
  }
  if (lower.starts_with("<?xml")) {
    return "is an XML document, often a storage service's error reply, not a model. Read it for "
           "the reason, then download the model again.";
  }
  if (lower.starts_with("node {")) return describe_graph_def("as text");
  if (lower.starts_with("saved_model_schema_version")) {
    return describe_saved_model("the graph of a TensorFlow SavedModel");
  }
  if (lower.find("0x") != std::string::npos && lower.find("[]") != std::string::npos) {
    return "looks like C source, but none of its byte arrays is a TensorFlow Lite model. Open the "
           "file that \"xxd -i model.tflite\" wrote.";
  }
  return {};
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

bool has_foreign_identifier(Bytes bytes) { return !describe_by_magic(bytes).empty(); }

std::string describe_saved_model(std::string_view what) {
  return other_format(what,
                      "Convert the SavedModel's folder with "
                      "tf.lite.TFLiteConverter.from_saved_model().");
}

std::string describe_graph_def(std::string_view form) {
  return other_format(fmt::format("a frozen TensorFlow GraphDef ({})", form),
                      "Convert it with tf.compat.v1.lite.TFLiteConverter.from_frozen_graph().");
}

std::string describe_other_file(Bytes bytes) {
  if (bytes.empty()) return "is empty: its download or conversion failed. Get the file again.";
  for (const auto describe : {describe_by_magic, describe_by_text, describe_protobuf_file}) {
    if (std::string text = describe(bytes); !text.empty()) return text;
  }
  if (bytes.size() < 8) {
    return fmt::format("has only {}: its download was cut off. Get the file again.",
                       counted(bytes.size(), "byte"));
  }
  if (as_text(bytes).substr(0, kOtherFileHeadBytes).find_first_not_of('\0') == std::string::npos) {
    return "begins with nothing but zeros, as an unfinished download does. Get the file again.";
  }
  return fmt::format(
      "is not a TensorFlow Lite model: bytes 4 to 7 are \"{}\", not \"TFL3\", and it "
      "is no archive that LiteLens reads. If it is encrypted, as some apps' models "
      "are, open the original.",
      printable(flatbuffer_identifier(bytes)));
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
