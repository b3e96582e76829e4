#pragma once

#include "core/formats/containers/unpack.h"

namespace litelens {

// A model that was seen but is not unpacked yet.
struct FoundModel {
  std::string entry;
  bool is_graph = false;  // TensorFlow's: a GraphDef or a memmapped package.
  PackedFile file;
  std::shared_ptr<const Container> holder;  // The innermost, with all its files; null if plain.
  std::string outer_kind;
  std::optional<Container::AndroidVerdict> android;
};

// Nothing for bytes that are no container. A gzip file must have been unpacked first.
std::optional<Container> read_any_container(const SharedBytes& bytes, std::string_view name,
                                            UnpackBudget& budget, const Progress& progress);

// Looks through containers within containers. Fails, naming the file, if it finds no model.
std::vector<FoundModel> search_models(const SharedBytes& bytes, const std::filesystem::path& path,
                                      UnpackBudget& budget, const Progress& progress);

}  // namespace litelens
