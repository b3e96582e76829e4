#include "core/dataset/request.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/dataset/file_names.h"

namespace litelens {
namespace {

std::vector<std::string_view> split_at_any(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  while (true) {
    const std::size_t end = text.find_first_of(separators);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

bool path_exists(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

// A comma separates, unless it is part of a path that exists or of an input's name.
std::vector<std::string> dataset_words(const std::vector<InputSpec>& inputs,
                                       const std::vector<std::string>& arguments) {
  std::vector<std::string> words;
  for (const std::string& argument : arguments) {
    const auto parts = split_at_any(argument, ",");
    for (std::size_t first = 0; first < parts.size();) {
      const auto joined = [&](std::size_t last) {
        return fmt::to_string(fmt::join(std::span(parts).subspan(first, last + 1 - first), ","));
      };
      constexpr std::size_t kMostCommasInAPath = 16;
      std::size_t last = std::min(parts.size() - 1, first + kMostCommasInAPath);
      while (last > first && !path_exists(joined(last)) && !find_input(inputs, joined(last))) {
        --last;
      }
      if (std::string word = joined(last); !word.empty()) words.push_back(std::move(word));
      first = last + 1;
    }
  }
  return words;
}

std::string input_list_text(const std::vector<InputSpec>& inputs) {
  std::string text = "The graph's inputs, in order:";
  constexpr std::size_t kListed = 50;
  for (const InputSpec& input : std::span(inputs).first(std::min(inputs.size(), kListed))) {
    text += "\n  " + input_label(input);
    if (!input.signature_name.empty()) {
      text += fmt::format(", '{}' in the signature", printable(input.signature_name));
    }
    text += ": " + sample_size_text(input);
  }
  if (inputs.size() > kListed)
    text += fmt::format("\n  and {} more", with_commas(inputs.size() - kListed));
  return text;
}

std::vector<std::filesystem::path> bind_named_paths(const std::vector<InputSpec>& inputs,
                                                    const std::vector<std::string>& words) {
  std::vector<std::filesystem::path> paths(inputs.size());
  for (std::size_t word = 0; word < words.size(); word += 2) {
    const auto position = find_input(inputs, words[word]);
    if (!position) {
      fail("the graph has no input named '{}'. {}", printable(words[word]),
           input_list_text(inputs));
    }
    require(paths[*position].empty(), "{} is given two folders", input_label(inputs[*position]));
    paths[*position] = words[word + 1];
  }
  for (std::size_t position = 0; position < inputs.size(); ++position) {
    if (paths[position].empty()) {
      fail("no folder is given for {}. {}", input_label(inputs[position]), input_list_text(inputs));
    }
  }
  return paths;
}

}  // namespace

Shape parse_shape(std::string_view text) {
  std::string plain(text);
  for (std::size_t at = 0; (at = plain.find("×", at)) != std::string::npos;) {
    plain.replace(at, std::string_view("×").size(), "x");
  }
  Shape shape;
  bool readable = true;
  for (const std::string_view part : split_at_any(plain, ",xX []()")) {
    if (part.empty()) continue;
    const auto size = part == "?" || part == "None" ? -1 : number_from<std::int64_t>(part);
    readable = readable && size && (*size > 0 || *size == -1);
    shape.push_back(size.value_or(1));
  }
  require(readable && !shape.empty(), "'{}' is not a shape; write one like 1,224,224,3",
          printable(text));
  Shape known = shape;
  std::erase(known, -1);
  require(shape.size() <= limits::kTensorRank && element_count(known),
          "the shape '{}' is too large", printable(text));
  return shape;
}

std::vector<float> parse_channel_values(std::string_view text) {
  std::vector<float> values;
  bool readable = true;
  for (const std::string_view part : split_at_any(text, ", []()")) {
    if (part.empty()) continue;
    const auto value = number_from<float>(part);
    readable = readable && value && std::isfinite(*value);
    values.push_back(value.value_or(0));
  }
  require(readable && !values.empty(),
          "'{}' is not a number or one per channel; write 127.5 or 123.7,116.3,103.5",
          printable(text));
  return values;
}

std::vector<std::optional<Shape>> bind_shapes(const std::vector<InputSpec>& inputs,
                                              const std::vector<std::string>& words) {
  std::vector<std::optional<Shape>> shapes(inputs.size());
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::string& word = words[index];
    const std::size_t mark = word.find_last_of("=:");
    if (mark == std::string::npos) {
      require(words.size() == inputs.size(), "the graph has {}, so write --input-shape INPUT={}",
              counted(inputs.size(), "input"), word);
      shapes[index] = parse_shape(word);
      continue;
    }
    const auto position = find_input(inputs, word.substr(0, mark));
    require(position.has_value(), "--input-shape: the graph has no input named '{}'",
            word.substr(0, mark));
    shapes[*position] = parse_shape(word.substr(mark + 1));
  }
  return shapes;
}

std::optional<std::size_t> find_input(const std::vector<InputSpec>& inputs, std::string_view name) {
  if (name.empty()) return std::nullopt;
  auto found = std::ranges::find(inputs, name, &InputSpec::name);
  if (found == inputs.end()) found = std::ranges::find(inputs, name, &InputSpec::signature_name);
  if (const auto index = number_from<int>(name); index && found == inputs.end()) {
    found = std::ranges::find(inputs, *index, &InputSpec::tensor);
  }
  if (found == inputs.end()) return std::nullopt;
  return found - inputs.begin();
}

std::optional<std::vector<std::filesystem::path>> paths_named_after(
    const std::vector<InputSpec>& inputs, const std::filesystem::path& folder) {
  std::map<std::string, std::filesystem::path> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error);
       !error && entry != std::filesystem::directory_iterator(); entry.increment(error)) {
    const std::filesystem::path& path = entry->path();
    entries[path.filename().string()] = path;
    entries.emplace(path.stem().string(), path);
  }
  std::vector<std::filesystem::path> paths;
  for (const InputSpec& input : inputs) {
    const std::string plain = plain_file_word(input.name);
    auto found = entries.end();
    for (const std::string& name :
         {input.name, input.signature_name, fmt::format("{}_{}", paths.size(), plain), plain}) {
      if (found == entries.end()) found = entries.find(name);
    }
    if (found == entries.end()) return std::nullopt;
    paths.push_back(found->second);
  }
  return paths;
}

std::vector<std::filesystem::path> bind_paths(const std::vector<InputSpec>& inputs,
                                              const std::vector<std::string>& arguments) {
  const auto words = dataset_words(inputs, arguments);
  const bool in_pairs = !words.empty() && words.size() % 2 == 0;
  const bool all_exist = std::ranges::all_of(words, path_exists);
  const bool starts_with_name = in_pairs && find_input(inputs, words[0]);
  if (words.size() == inputs.size() && (all_exist || !starts_with_name)) {
    return {words.begin(), words.end()};
  }
  if (starts_with_name || (in_pairs && !path_exists(words[0]) && path_exists(words[1]))) {
    return bind_named_paths(inputs, words);
  }
  // One archive can hold an array for each input, and one folder a subfolder.
  if (words.size() == 1 &&
      (ascii_lower(words[0]).ends_with(".npz") || paths_named_after(inputs, words[0]))) {
    return std::vector<std::filesystem::path>(inputs.size(), words[0]);
  }
  for (const std::string& word : words) {
    require(path_exists(word) || find_input(inputs, word), "the dataset {} does not exist",
            printable(word));
  }
  fail(
      "the dataset names {}, but the graph has {}. Give one folder per input, "
      "input1,dir1,input2,dir2, or a folder with a subfolder named after each input. {}",
      counted(words.size(), "folder"), counted(inputs.size(), "input"), input_list_text(inputs));
}

}  // namespace litelens
