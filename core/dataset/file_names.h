#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// What a name says about a file, an array or a column that lies among samples.
namespace litelens {

bool is_hidden_name(std::string_view name);

// READMEs, licences, scripts, settings and other text.
bool is_note_name(const std::filesystem::path& name);

// The names that LiteLens suggests for what it writes, such as "net_profile.csv".
bool is_export_name(const std::filesystem::path& name);

// "y_train", "test_labels" or "Target": nothing but words for labels and for parts of a dataset.
bool is_label_name(std::string_view name);

// Also "0001_label" or "cifar_y".
bool mentions_labels(std::string_view name);

// "train", "test" or "val", or empty.
std::string dataset_part_in(std::string_view name);

// Short, and harmless on any file system.
std::string plain_file_word(std::string_view text);

}  // namespace litelens
