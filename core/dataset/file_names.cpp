#include "core/dataset/file_names.h"

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "core/base/text.h"

namespace litelens {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_ascii_alphanumeric(char letter) {
  return (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

// In lower case. "trainLabels" has two.
std::vector<std::string> words_of_name(std::string_view name) {
  std::vector<std::string> words(1);
  char before = 0;
  for (const char letter : name) {
    const bool parts = letter > 0 && !is_ascii_alphanumeric(letter);
    if (parts || (letter >= 'A' && letter <= 'Z' && before >= 'a' && before <= 'z'))
      words.emplace_back();
    if (!parts) words.back() += ascii_lower({&letter, 1});
    before = letter;
  }
  std::erase(words, "");
  return words;
}

bool is_label_word(const std::string& word) {
  return is_one_of(word, {"y", "ys", "label", "labels", "target", "targets", "class", "classes",
                          "gt", "truth", "groundtruth", "ytrain", "ytest", "yval"});
}

std::string_view dataset_part_named(const std::string& word) {
  if (is_one_of(word, {"train", "training", "xtrain", "ytrain"})) return "train";
  if (is_one_of(word, {"test", "testing", "xtest", "ytest"})) return "test";
  return is_one_of(word, {"val", "valid", "validation", "dev", "eval", "xval", "yval"}) ? "val"
                                                                                        : "";
}

}  // namespace

bool is_hidden_name(std::string_view name) {
  return name.starts_with('.') || is_one_of(name, {"__MACOSX", "__pycache__", "@eaDir"});
}

bool is_note_name(const std::filesystem::path& name) {
  const std::string lower = ascii_lower(name.filename().string());
  return lower.starts_with("readme") || lower.ends_with('~') ||
         lower.ends_with(":zone.identifier") ||
         is_one_of(lower, {"thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "makefile"}) ||
         is_one_of(ascii_lower(name.stem().string()),
                   {"license", "licence", "copying", "notice"}) ||
         is_one_of(ascii_lower(name.extension().string()),
                   {".txt", ".md", ".rst", ".json", ".jsonl", ".xml", ".yaml", ".yml", ".html",
                    ".svg", ".log", ".py", ".sh", ".ipynb", ".ini", ".cfg", ".toml", ".docx"});
}

bool is_export_name(const std::filesystem::path& name) {
  const std::string extension = name.extension().string();
  const std::string whole_stem = name.stem().string();
  std::string_view stem = whole_stem;
  const auto ends_with_any = [&](std::initializer_list<std::string_view> endings) {
    return std::ranges::any_of(endings,
                               [&](std::string_view ending) { return stem.ends_with(ending); });
  };
  if (extension == ".csv" &&
      ends_with_any({"_profile", "_statistics", "_comparison", "_tensors", "_predictions"}))
    return true;
  if (extension == ".png" && ends_with_any({"_ranges", "_error", "_histograms"})) return true;
  if (stem.ends_with("_stored")) stem.remove_suffix(7);
  const std::size_t before_number = stem.find_last_not_of("0123456789");
  if (before_number + 1 == stem.size()) return false;
  stem = stem.substr(0, before_number + 1);
  return extension == ".png" ? ends_with_any({"_histogram_", "_channels_", "_values_"})
                             : is_one_of(extension, {".npy", ".csv"}) && stem.ends_with("_tensor_");
}

bool is_label_name(std::string_view name) {
  const auto words = words_of_name(name);
  return std::ranges::any_of(words, is_label_word) &&
         std::ranges::all_of(words, [](const std::string& word) {
           return is_label_word(word) || !dataset_part_named(word).empty() ||
                  is_one_of(word, {"true", "ground", "fine", "coarse", "data", "id", "ids", "name",
                                   "names", "onehot"});
         });
}

bool mentions_labels(std::string_view name) {
  return std::ranges::any_of(words_of_name(name), is_label_word);
}

std::string dataset_part_in(std::string_view name) {
  std::string_view part;
  for (const std::string& word : words_of_name(name)) {
    if (const std::string_view named = dataset_part_named(word); !named.empty()) part = named;
  }
  return std::string(part);
}

std::string plain_file_word(std::string_view text) {
  std::string word(text.substr(0, 60));
  std::ranges::replace_if(
      word, [](char letter) { return !is_ascii_alphanumeric(letter) && letter != '-'; }, '_');
  return word;
}

}  // namespace litelens
