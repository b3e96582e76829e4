#include "core/saved/saved_inputs.h"

#include <algorithm>

#include "core/base/file_name.h"
#include "core/base/text.h"
#include "core/formats/open_model.h"
#include "core/formats/zip/inflater.h"
#include "core/run/state.h"

namespace litelens {
namespace {

namespace fs = std::filesystem;

SavedPath remember_path(const fs::path& path, const fs::path& folder) {
  if (path.empty()) return {};
  const fs::path absolute = absolute_path(path);
  // A link keeps its own name, which is the one that would be copied with the analysis.
  const fs::path real = real_path(absolute.parent_path()) / absolute.filename();
  return {real, real.lexically_relative(real_path(folder))};
}

// A file from someone else must not make us call on a server, as \\host\share would.
bool names_a_server(const fs::path& path) {
  return path.generic_string().substr(0, 2).find_first_not_of("/\\") == std::string::npos;
}

std::vector<fs::path> places_of(const SavedPath& path, const fs::path& folder) {
  std::vector<fs::path> places;
  if (!path.relative.empty() && !path.relative.has_root_path()) {
    const fs::path place = real_path(folder) / path.relative;
    places.push_back(place.is_absolute() ? place.lexically_normal() : place);
  }
  if (path.absolute.is_absolute() && !names_a_server(path.absolute)) {
    places.push_back(path.absolute);
  }
  return places;
}

// Names are left out: converting the same model again changes them.
std::uint32_t graph_checksum(const Model& model, const Progress& progress) {
  std::uint32_t crc = 0;
  const auto add = [&](const std::string& line) {
    progress.check();
    crc = extend_crc(crc, bytes_of(line));
  };
  for (const Subgraph& graph : model.subgraphs) {
    add(fmt::format("{}>{}\n", fmt::join(graph.inputs, ","), fmt::join(graph.outputs, ",")));
    for (const Tensor& tensor : graph.tensors) {
      add(fmt::format("{} {}\n", type_name(tensor.type), fmt::join(tensor.shape, ",")));
    }
    for (const Operator& op : graph.operators) {
      add(fmt::format("{} {}>{}\n", std::string_view(op.name), fmt::join(op.inputs, ","),
                      fmt::join(op.outputs, ",")));
    }
  }
  return crc;
}

Fingerprint fingerprint_of(const Model& model, const Progress& progress) {
  constexpr std::size_t kPiece = 4 << 20;
  std::vector<Bytes> files{model.source.bytes.view};
  for (const SharedBytes& weights : model.external_files) files.push_back(weights.view);
  Fingerprint print{.graph = graph_checksum(model, progress)};
  for (const Bytes file : files) {
    print.size += file.size();
    for (std::size_t done = 0; done < file.size(); done += kPiece) {
      progress.step(done, file.size());
      const Bytes piece = file.subspan(done, std::min(kPiece, file.size() - done));
      print.content = extend_crc(print.content, piece);
      model.release(piece);
    }
  }
  model.require_unchanged();
  return print;
}

ModelPtr open_as_saved(const SavedModel& saved, const fs::path& path, const Progress& progress) {
  try {
    return open_model(path, saved.entry, progress);
  } catch (const Error&) {
    // It may have been taken out of its container.
    if (saved.entry.empty() || list_models(path, progress).size() != 1) throw;
    return open_model(path, {}, progress);
  }
}

FoundAgain match_model(const SavedModel& saved, const fs::path& path, const Progress& progress) {
  try {
    ModelPtr model = open_as_saved(saved, path, progress);
    const Fingerprint now = fingerprint_of(*model, progress);
    if (now.size == saved.fingerprint.size && now.content == saved.fingerprint.content) {
      return {ModelMatch::Same, std::move(model)};
    }
    const std::string name = printable(model->source.label());
    if (now.graph == saved.fingerprint.graph) {
      return {ModelMatch::Changed, std::move(model),
              fmt::format("{} has changed since the analysis was saved. The results are those of "
                          "the earlier model.",
                          name)};
    }
    return {ModelMatch::OtherGraph, nullptr,
            fmt::format("{} has changed since the analysis was saved, or is another model. Its "
                        "graph differs, so the results do not fit it.",
                        name)};
  } catch (const Error& error) {
    return {.trouble = error.what()};
  }
}

bool has_names(const Dataset& dataset, const std::vector<std::string>& names) {
  if (dataset.size() != names.size()) return false;
  for (std::size_t sample = 0; sample < names.size(); ++sample) {
    if (dataset.sample_name(sample) != names[sample]) return false;
  }
  return true;
}

// Before a whole folder is walked: does it have the first sample's file, or its subfolder?
bool may_hold(const fs::path& place, const std::string& first_name) {
  std::error_code ignored;
  if (!fs::is_directory(place, ignored)) return fs::is_regular_file(place, ignored);
  for (fs::directory_iterator entry(place, ignored), end; entry != end; entry.increment(ignored)) {
    if (first_name.starts_with(entry->path().filename().string())) return true;
  }
  return false;
}

}  // namespace

std::string SavedModel::name() const {
  return printable(Source{path.absolute.filename(), entry}.label());
}

SavedModel remember_model(const Model& model, const fs::path& folder, const Progress& progress) {
  return {remember_path(model.source.path, folder), model.source.entry,
          fingerprint_of(model, progress)};
}

FoundAgain find_model_again(const SavedModel& saved, const fs::path& folder,
                            std::span<const fs::path> also_in, const fs::path& chosen,
                            const Progress& progress) {
  if (!chosen.empty()) return match_model(saved, chosen, progress);
  const fs::path name = saved.path.absolute.filename();
  std::vector<fs::path> places = places_of(saved.path, folder);
  places.insert(places.begin() + (places.empty() ? 0 : 1), folder / name);
  for (const fs::path& other : also_in) places.push_back(other / name);
  FoundAgain best;
  std::error_code ignored;
  for (auto place = places.begin(); place != places.end(); ++place) {
    const auto is_this = [&](const fs::path& other) { return equivalent(*place, other, ignored); };
    if (!is_regular_file(*place, ignored) || std::any_of(places.begin(), place, is_this)) continue;
    FoundAgain found = match_model(saved, *place, progress);
    if (found.match == ModelMatch::Same) return found;
    if (found.match > best.match || best.trouble.empty()) best = std::move(found);
  }
  if (best.trouble.empty()) {
    best.trouble = fmt::format("{} is missing: it is neither beside the analysis nor in {}.",
                               saved.name(), printable(saved.path.absolute.parent_path().string()));
  }
  return best;
}

SavedDataset remember_dataset(const Dataset& dataset, const fs::path& folder,
                              const Progress& progress) {
  SavedDataset saved{.request = dataset.request()};
  for (InputSource& source : saved.request.sources) {
    saved.paths.push_back(remember_path(std::exchange(source.path, {}), folder));
  }
  for (std::size_t input = 0; input < dataset.inputs().size(); ++input) {
    saved.descriptions.push_back(dataset.description(input));
  }
  if (saved.request.random) return saved;
  saved.names.reserve(dataset.size());
  for (std::size_t sample = 0; sample < dataset.size(); ++sample) {
    progress.check();
    saved.names.push_back(dataset.sample_name(sample));
  }
  return saved;
}

Dataset find_dataset_again(const SavedDataset& saved, const Model& model, int subgraph,
                           const fs::path& folder, const Progress& progress) {
  const Subgraph& graph = model.subgraphs[subgraph];
  DatasetRequest request = saved.request;
  for (const StateLink& link : request.state_links) {
    require(std::ranges::count(graph.outputs, link.output) > 0 &&
                std::ranges::count(graph.inputs, link.input) > 0,
            "it feeds state that the graph does not have");
  }
  const auto inputs = inputs_without_state(input_specs(model, subgraph), request.state_links);
  if (request.random) return {inputs, request};

  bool are_there = true;
  for (std::size_t input = 0; input < saved.paths.size(); ++input) {
    const std::vector<fs::path> places = places_of(saved.paths[input], folder);
    const auto found = std::ranges::find_if(places, [&](const fs::path& place) {
      std::error_code ignored;
      return saved.paths.size() == 1 ? may_hold(place, saved.names[0]) : exists(place, ignored);
    });
    are_there = are_there && found != places.end();
    request.sources[input].path = found != places.end() ? *found : saved.paths[input].absolute;
  }
  const auto by_names = [&] {
    return Dataset::of_names(inputs, request, saved.names, saved.descriptions);
  };
  if (!are_there) return by_names();
  try {
    Dataset dataset(inputs, request, progress);
    return has_names(dataset, saved.names) ? std::move(dataset) : by_names();
  } catch (const Error&) {
    return by_names();
  }
}

}  // namespace litelens
