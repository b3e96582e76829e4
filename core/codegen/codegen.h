#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/progress.h"
#include "core/model/model.h"

// One source file that loads a model and runs it, for its user to start from.
namespace litelens {

using CodeSink = std::function<void(std::string_view)>;

struct CodeRequest {
  int subgraph = 0;       // Any but the main one needs a signature.
  std::string file_stem;  // Of the file to write, which a Java class is named after; may be empty.
};

// What the user should know before building the code.
using CodeNotes = std::vector<std::string>;

struct CodeTarget {
  std::string_view id;           // "micro"
  std::string_view name;         // "TFLite Micro", for menus.
  std::string_view extension;    // ".cc"
  bool calls_signatures = true;  // Otherwise only the main subgraph.

  // Fails before it writes anything if the model cannot be used there.
  CodeNotes (*write)(const Model&, const CodeRequest&, const CodeSink&, const Progress&) = nullptr;
};

std::span<const CodeTarget> code_targets();

// Fails with the model's keys if it has no such signature.
int subgraph_of_signature(const Model& model, std::string_view key);

// A name that the language accepts, and that hides none of its modules: "MnistModel.java".
std::string suggested_code_name(const Model& model, const CodeTarget& target);

CodeNotes write_code(const Model& model, const CodeTarget& target, const CodeRequest& request,
                     const CodeSink& sink, const Progress& progress = {});

CodeNotes save_code(const Model& model, const CodeTarget& target, int subgraph,
                    const std::filesystem::path& path, const Progress& progress = {});

}  // namespace litelens
