#include "core/analysis/health/edit_request.h"

#include <algorithm>
#include <cctype>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/profile/profile_csv.h"

namespace litelens {
namespace {

std::string shell_word(std::string_view text) {
  std::string word = printable(text);
  const auto is_plain = [](unsigned char c) {
    return c < 0x80 &&
           (std::isalnum(c) != 0 ||
            std::string_view("_-+=.,:/").find(static_cast<char>(c)) != std::string_view::npos);
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word)
    quoted += c == '\'' ? std::string_view("'\\''") : std::string_view(&c, 1);
  return quoted + "'";
}

}  // namespace

std::string edit_command_text(const Model& model, const EditRequest& request) {
  std::vector<std::string> words{"litelens-cli", "edit", shell_word(model.source.path.string())};
  const auto add = [&](const char* flag, std::string_view value) {
    if (!value.empty()) words.insert(words.end(), {flag, shell_word(value)});
  };
  add("--entry", model.source.entry);
  if (request.subgraph != 0) add("--subgraph", std::to_string(request.subgraph));
  add("--inputs", fmt::to_string(fmt::join(request.inputs, ",")));
  add("--outputs", fmt::to_string(fmt::join(request.outputs, ",")));
  for (const std::string& shape : request.input_shapes) add("--input-shape", shape);
  if (request.split_outputs) words.emplace_back("--split-outputs");
  add("--io", request.io);
  if (request.for_gpu) words.emplace_back("--for-gpu");
  add("--output", path_beside_model(model, kEditedSuffix).string());
  return fmt::to_string(fmt::join(words, " "));
}

}  // namespace litelens
