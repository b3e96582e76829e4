#include "core/formats/open_model.h"

#include <algorithm>

#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/formats/containers/archives.h"
#include "core/formats/containers/model_search.h"
#include "core/formats/containers/other_files.h"
#include "core/formats/graphdef/package.h"
#include "core/formats/graphdef/reader.h"
#include "core/formats/tflite/reader.h"

namespace litelens {
namespace {

constexpr std::size_t kListedModels = 200;

SharedBytes map_model_file(const std::filesystem::path& path) {
  std::error_code ignored;
  if (is_directory(path, ignored)) fail("{} {}", printable(path.string()), describe_folder(path));
  return SharedBytes::map(path);
}

std::vector<ModelEntry> entries_of(const std::vector<FoundModel>& models) {
  std::vector<ModelEntry> entries;
  entries.reserve(models.size());
  for (const FoundModel& model : models) entries.push_back({model.entry, model.file.size});
  return entries;
}

std::string model_listing(const std::vector<FoundModel>& models) {
  std::string text;
  for (const FoundModel& model : std::span(models).first(std::min(models.size(), kListedModels))) {
    text += fmt::format("\n  {}  ({})", printable(model.entry), human_bytes(model.file.size));
  }
  if (models.size() > kListedModels) {
    text += fmt::format("\n  and {} more", with_commas(models.size() - kListedModels));
  }
  return text;
}

const FoundModel& choose_model(const std::vector<FoundModel>& models, const std::string& entry,
                               const std::filesystem::path& path, BesideGraphs beside) {
  const std::string name = printable(path.string());
  if (entry.empty()) {
    if (models.size() == 1) return models.front();
    if (beside == BesideGraphs::TakeIt &&
        std::ranges::count(models, false, &FoundModel::is_graph) == 1) {
      return *std::ranges::find(models, false, &FoundModel::is_graph);
    }
    throw SeveralModels(fmt::format("{} holds {} models. Choose one with --entry NAME:{}", name,
                                    models.size(), model_listing(models)),
                        entries_of(models));
  }
  require(!models.front().entry.empty(),
          "{} is a single model, so it has no entry {}. Leave out "
          "--entry.",
          name, printable(entry));
  std::vector<const FoundModel*> matches;
  for (const FoundModel& model : models) {
    if (model.entry == entry || printable(model.entry) == entry) return model;
    if (model.entry.ends_with("/" + entry)) matches.push_back(&model);
  }
  if (matches.size() == 1) return *matches.front();
  fail("{} has {} named {}. Give --entry one of these names:{}", name,
       matches.empty() ? "no model" : "several models", printable(entry), model_listing(models));
}

std::shared_ptr<const Container> container_of(const FoundModel& model) {
  if (model.outer_kind.empty()) return nullptr;
  auto container = std::make_shared<Container>(Container{model.outer_kind});
  container->android = model.android;
  if (!model.holder) return container;
  container->header = model.holder->header;
  const std::string& kind = model.holder->kind;
  const bool app = kind == "apk" || kind == "aab" || kind == "aar";
  for (const PackedFile& file : model.holder->files) {
    if (file.name != model.file.name && (!app || is_android_asset(file.name))) {
      container->files.push_back(file);
    }
  }
  return container;
}

// External weights lie beside the model, which inside an archive means in that archive.
ExternalFileFinder finder_for(const FoundModel& model, UnpackBudget& budget,
                              const Progress& progress) {
  if (!model.holder || model.holder->kind == "c-array") return {};
  return [&](const std::string& name) -> std::optional<SharedBytes> {
    const std::string& own = model.file.name;
    const std::string wanted = model.holder->kind == "litertlm"
                                   ? own + std::string(kWeightsSectionSuffix)
                                   : own.substr(0, own.rfind('/') + 1) + name;
    const auto file = std::ranges::find(model.holder->files, wanted, &PackedFile::name);
    if (file == model.holder->files.end()) return std::nullopt;
    try {
      return unpack_file(*file, budget, progress);
    } catch (const Error& error) {
      fail("Cannot unpack the external weights {}: {}", printable(wanted), error.what());
    }
  };
}

}  // namespace

std::vector<ModelEntry> list_models(const std::filesystem::path& path, const Progress& progress) {
  UnpackBudget budget;
  return entries_of(search_models(map_model_file(path), path, budget, progress));
}

ModelPtr open_model(const std::filesystem::path& path, const std::string& entry,
                    const Progress& progress, BesideGraphs beside) {
  return open_model_bytes(map_model_file(path), path, entry, progress, beside);
}

ModelPtr open_model_bytes(const SharedBytes& bytes, const std::filesystem::path& path,
                          const std::string& entry, const Progress& progress, BesideGraphs beside) {
  UnpackBudget budget;
  const std::vector<FoundModel> models = search_models(bytes, path, budget, progress);
  const FoundModel& model = choose_model(models, entry, path, beside);
  Source source{.path = path, .entry = model.entry, .container = container_of(model)};
  try {
    source.bytes = unpack_file(model.file, budget, progress);
  } catch (const Error& error) {
    fail("Cannot open {}: {}", printable(source.label()), error.what());
  }
  if (model.is_graph) return graphdef::read_model(std::move(source), progress);
  return read_tflite(std::move(source), finder_for(model, budget, progress));
}

Source open_container(const std::filesystem::path& path, const Progress& progress) {
  Source source{.path = path, .bytes = map_model_file(path)};
  UnpackBudget budget;
  std::optional<Container> container;
  try {
    if (is_gzip(source.bytes.view)) source.bytes = unpack_gzip(source.bytes.view, budget, progress);
    const Bytes bytes = source.bytes.view;
    if (has_tflite_identifier(bytes) || graphdef::is_package(bytes) ||
        graphdef::starts_as_graph(bytes)) {
      return source;
    }
    container = read_any_container(source.bytes, path.filename().string(), budget, progress);
  } catch (const Error& error) {
    fail("Cannot open {}: {}", printable(path.string()), error.what());
  }
  if (!container) fail("{} {}", printable(path.string()), describe_other_file(source.bytes.view));
  source.container = std::make_shared<const Container>(std::move(*container));
  source.bytes.view = {};  // Else a zip's files would also count as appended to it.
  return source;
}

void refuse_to_overwrite_model(const std::filesystem::path& output, const Model& model) {
  refuse_to_overwrite(output, model.source.path, "the model");
  for (const SharedBytes& weights : model.external_files) {
    if (weights.file) refuse_to_overwrite(output, weights.file->path(), "the model's weights");
  }
}

}  // namespace litelens
