#include <algorithm>

#include "core/base/text.h"
#include "core/base/text_file.h"
#include "core/formats/containers/other_files.h"

// Names the text that stands where a model should be, and the models that were treated as text.
namespace litelens {
namespace {

// Servers' error replies are shorter.
constexpr std::size_t kLongestReply = 4096;

bool mentions(std::string_view text, std::string_view word) { return text.find(word) != text.npos; }

std::string describe_known_text(std::string_view head) {
  const std::string lower = ascii_lower(head);
  if (lower.starts_with("version https://git-lfs.github.com/spec/")) {
    return "is a Git LFS pointer, not the model that it stands for. Run \"git lfs pull\" in its "
           "repository, or download the raw file.";
  }
  if (lower.starts_with("<!doctype html") || (lower.starts_with('<') && mentions(lower, "<html"))) {
    return "is a saved web page (HTML), not a model. Download the file again through the page's "
           "raw or download link, signed in if the site asks for it.";
  }
  if (lower.starts_with("<?xml")) {
    return "is an XML document, often a storage service's error reply, not a model. Read it for "
           "the reason, then download the model again.";
  }
  if (lower.starts_with("node {")) {
    return "is a TensorFlow GraphDef as text, and LiteLens reads only the binary form. Load it "
           "with "
           "google.protobuf.text_format.Parse() and save it with "
           "tf.io.write_graph(as_text=False).";
  }
  if (lower.starts_with("saved_model_schema_version")) {
    return describe_saved_model("the graph of a TensorFlow SavedModel");
  }
  if (lower.starts_with('{') && mentions(lower, "modeltopology")) {
    return other_format("a TensorFlow.js model", "Convert the model that it was made from.");
  }
  if (lower.starts_with('{') && mentions(lower, "operator_codes")) {
    return "is a model as flatc prints it, in JSON. Turn it back with \"flatc -b schema.fbs "
           "FILE\".";
  }
  if (mentions(head.substr(0, 100), "AAFRGTD")) {
    return "is a model in Base64. Decode it with \"base64 -d\".";
  }
  if ((mentions(lower, "0x") || mentions(lower, "\\x")) && mentions(lower, "[]")) {
    return "looks like C source, but none of its byte arrays is a TensorFlow Lite model. Open the "
           "file that \"xxd -i model.tflite\" wrote.";
  }
  return {};
}

// A model's tables are full of NULs and of bytes past 127 that form no UTF-8.
std::string_view text_damage_of(std::string_view head) {
  if (head.substr(1, 7) == "   TFL3")
    return "saved by a text editor, which made spaces of its NULs";
  const auto high = std::ranges::count_if(head, [](unsigned char byte) { return byte > 127; });
  if ((high >= 12 || head.size() >= 4096) && valid_utf8_bytes(head) + 3 >= head.size()) {
    return "saved as UTF-8";
  }
  std::size_t line_feeds = 0;
  for (std::size_t at = head.find('\n', 1); at != head.npos; at = head.find('\n', at + 1)) {
    if (head[at - 1] != '\r') return {};
    ++line_feeds;
  }
  return line_feeds >= 3 ? "given Windows line ends, as Git's autocrlf and FTP's text mode do" : "";
}

}  // namespace

std::string describe_text_file(Bytes bytes) {
  if (!starts_as_text(bytes)) return {};
  const DecodedText decoded(bytes.first(std::min(bytes.size(), kLongestReply)));
  std::string_view head = decoded.view();
  head.remove_prefix(std::min(head.find_first_not_of(" \t\r\n"), head.size()));
  if (std::string known = describe_known_text(head); !known.empty()) return known;
  const std::string_view line = take_line(head);
  const std::string_view shown = first_characters(line, 100);
  return fmt::format("is text, not a model: \"{}{}\". {}", printable(shown),
                     shown == line && head.empty() ? "" : "...",
                     bytes.size() < kLongestReply
                         ? "If that is a server's reply, the download failed: check the address, "
                           "sign in if the site asks for it, and download the model again."
                         : "Open the model itself.");
}

std::string describe_mangled_model(Bytes bytes) {
  const Bytes start = bytes.first(std::min<std::size_t>(bytes.size(), 1 << 16));
  const DecodedText decoded(start);
  const std::string_view head = decoded.view();
  const std::size_t identifier = head.substr(0, 10).find("TFL3");
  if (identifier == head.npos || identifier < 4) return {};
  const bool wide = !mentions(as_text(start).substr(0, 16), "TFL3");
  const std::string_view damage =
      wide ? "saved as UTF-16, as Windows PowerShell's \">\" does" : text_damage_of(head);
  if (damage.empty()) return {};
  return fmt::format(
      "is a model that was treated as text and {}. That has ruined it: get it again, and copy it "
      "in binary mode.",
      damage);
}

}  // namespace litelens
