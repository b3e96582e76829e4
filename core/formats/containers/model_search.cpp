#include "core/formats/containers/model_search.h"

#include <algorithm>
#include <unordered_map>

#include "core/base/file_name.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/base/text_file.h"
#include "core/formats/containers/archives.h"
#include "core/formats/containers/other_files.h"
#include "core/formats/graphdef/package.h"
#include "core/formats/graphdef/reader.h"
#include "core/formats/tflite/reader.h"
#include "core/formats/zip/zip_directory.h"

namespace litelens {
namespace {

constexpr std::size_t kSniffBytes = 512;
constexpr std::size_t kDescribedBytes = 1 << 16;
constexpr std::size_t kLongestEntryName = 1024;

bool starts_as_container(Bytes head) {
  return is_litertlm(head) || is_gzip(head) || is_tar(head) || starts_as_zip(head);
}

bool is_c_source_name(const std::string& name) {
  return std::ranges::any_of(std::array{".c", ".cc", ".cpp", ".h", ".hpp", ".inc", ".ino"},
                             [&](const char* suffix) { return name.ends_with(suffix); });
}

bool is_model_name(const std::string& name) {
  const std::filesystem::path path = path_of_name(ascii_lower(name));
  const bool resource_fork = path.filename().string().starts_with("._");
  return !resource_fork &&
         std::ranges::any_of(std::array{".tflite", ".lite", ".task", ".litertlm", ".pbmm"},
                             [&](const char* suffix) { return path.extension() == suffix; });
}

// Only its end tells a package, so a compressed file is unpacked to look if its name suggests one.
bool is_graph_name(const std::string& name) {
  const std::string lower = ascii_lower(name);
  return std::ranges::any_of(std::array{".pb", ".pbmm", ".pb.gz", ".pbmm.gz"},
                             [&](const char* suffix) { return lower.ends_with(suffix); });
}

// Other apps' protocol buffers must not pass for one.
bool is_graph_entry(Bytes head, const std::string& name) {
  return graphdef::starts_with_common_op(head) ||
         (is_graph_name(name) && graphdef::starts_as_graph(head));
}

// `bytes` need be only the first of the file.
std::string describe_named_file(Bytes bytes, const std::string& name) {
  const bool is_cut_package = ascii_lower(name).ends_with(".pbmm") && !bytes.empty() &&
                              !starts_as_text(bytes) && !has_foreign_identifier(bytes);
  return is_cut_package ? describe_cut_package() : describe_other_file(bytes);
}

// Some old tools wrote no identifier. The first field of the root table is the version, 3.
bool is_unmarked_model(Bytes bytes) {
  if (bytes.size() < 32) return false;
  const std::int64_t root = load<std::uint32_t>(bytes, 0);
  if (root < 4 || root > 256 || !slice(bytes, root, 4)) return false;
  const auto vtable = slice(bytes, root - load<std::int32_t>(bytes, root), 10);
  if (!vtable || load<std::uint16_t>(*vtable, 0) < 10) return false;
  const auto version = slice(bytes, root + load<std::uint16_t>(*vtable, 4), 4);
  return version && load<std::uint32_t>(*version, 0) == 3;
}

class ModelSearch {
 public:
  ModelSearch(UnpackBudget& budget, const Progress& progress)
      : budget_(budget), progress_(progress) {}

  // `place` describes `bytes` as if they were a model.
  void visit(const SharedBytes& bytes, FoundModel place, int depth);

  std::vector<FoundModel> found;
  std::string what_else;  // What the file is, should it turn out to hold no model.
  std::string first_damage;
  std::string first_impostor;  // What an entry is that is only named like a model.

 private:
  void visit_gzip(const SharedBytes& bytes, FoundModel place, int depth);
  void visit_files(Container container, Bytes bytes, const FoundModel& place, int depth);
  void visit_file(FoundModel place, int depth);

  UnpackBudget& budget_;
  const Progress& progress_;
  std::size_t entries_ = 0;
};

void ModelSearch::visit(const SharedBytes& bytes, FoundModel place, int depth) {
  const auto take_as_model = [&](bool is_graph) {
    place.is_graph = is_graph;
    place.file = {.name = place.file.name, .size = bytes.view.size(), .packed = bytes};
    found.push_back(std::move(place));
  };
  if (has_tflite_identifier(bytes.view)) return take_as_model(/*is_graph=*/false);
  if (graphdef::is_package(bytes.view) ||
      (place.entry.empty() ? graphdef::starts_as_graph(bytes.view)
                           : is_graph_entry(bytes.view, place.file.name))) {
    return take_as_model(/*is_graph=*/true);
  }
  if (depth >= limits::kArchiveDepth) {
    throw OverLimit(
        fmt::format("its archives nest more than {} deep, which is the limit. Unpack "
                    "the model and open that.",
                    limits::kArchiveDepth));
  }
  if (is_gzip(bytes.view)) return visit_gzip(bytes, std::move(place), depth);
  if (is_unmarked_model(bytes.view) && !has_foreign_identifier(bytes.view))
    return take_as_model(/*is_graph=*/false);
  if (auto container = read_any_container(bytes, place.file.name, budget_, progress_)) {
    if (place.entry.empty()) what_else = describe_other_archive(*container);
    return visit_files(std::move(*container), bytes.view, place, depth);
  }
  if (place.entry.empty()) what_else = describe_named_file(bytes.view, place.file.name);
}

// A gzip file adds nothing to an entry's name.
void ModelSearch::visit_gzip(const SharedBytes& bytes, FoundModel place, int depth) {
  const std::string head = peek_gzip(bytes.view, kSniffBytes, budget_);
  const Bytes start = bytes_of(head);
  const bool promising = has_tflite_identifier(start) || starts_as_container(start) ||
                         graphdef::starts_as_graph(start) || is_graph_name(place.file.name) ||
                         (place.entry.empty() && (starts_as_text(start) || head.empty()));
  if (!promising) {
    if (place.entry.empty()) what_else = describe_other_gzip(start);
    return;
  }
  if (place.outer_kind.empty()) place.outer_kind = "gzip";
  visit(unpack_gzip(bytes.view, budget_, progress_), std::move(place), depth + 1);
}

void ModelSearch::visit_files(Container container, Bytes bytes, const FoundModel& place,
                              int depth) {
  require_entry_count(entries_ += container.files.size());
  const auto holder = std::make_shared<const Container>(std::move(container));
  std::unordered_map<std::string, int> uses;
  std::size_t done = 0;
  for (const PackedFile& file : holder->files) {
    progress_.step(done++, holder->files.size());
    std::string name = file.name.empty() ? "unnamed" : file.name.substr(0, kLongestEntryName);
    for (int use = ++uses[name]; use > 1; use = ++uses[name]) name += fmt::format("#{}", use);
    FoundModel inner{.entry = place.entry.empty() ? name : place.entry + "/" + name,
                     .file = file,
                     .holder = holder,
                     .outer_kind = place.holder ? place.outer_kind : holder->kind,
                     .android = android_verdict(holder->kind, bytes, file)};
    if (!inner.android) inner.android = place.android;
    const std::string entry = inner.entry;
    try {
      visit_file(std::move(inner), depth + 1);
    } catch (const OverLimit&) {
      throw;
    } catch (const Error& error) {
      // One damaged entry must not hide the models beside it.
      if (first_damage.empty())
        first_damage = fmt::format("{}: {}", printable(entry), error.what());
    }
  }
}

void ModelSearch::visit_file(FoundModel place, int depth) {
  const std::string head = peek_packed_file(place.file, kSniffBytes, budget_);
  const Bytes start = bytes_of(head);
  const std::string& name = place.file.name;
  const bool is_stored = place.file.packing == PackedFile::Packing::Stored;
  if (has_tflite_identifier(start)) return found.push_back(std::move(place));
  if (starts_as_container(start) || (is_c_source_name(name) && starts_as_text(start))) {
    const SharedBytes content = unpack_file(place.file, budget_, progress_);
    return visit(content, std::move(place), depth);
  }
  if (is_graph_entry(start, name)) {
    place.is_graph = true;
    return found.push_back(std::move(place));
  }
  if (is_stored || (is_graph_name(name) && !head.empty())) {
    const SharedBytes content =
        is_stored ? place.file.packed : unpack_file(place.file, budget_, progress_);
    if (graphdef::is_package(content.view)) return visit(content, std::move(place), depth);
  }
  if (first_impostor.empty() && is_model_name(name)) {
    const std::string more = peek_packed_file(place.file, kDescribedBytes, budget_);
    first_impostor = printable(place.entry) + " " + describe_named_file(bytes_of(more), name);
  }
}

}  // namespace

std::optional<Container> read_any_container(const SharedBytes& bytes, std::string_view name,
                                            UnpackBudget& budget, const Progress& progress) {
  // Whatever is read counts against the budget, since many entries can name the same bytes.
  budget.spend(std::min<std::uint64_t>(bytes.view.size(), limits::kUnpackedBytes / 256));
  if (is_litertlm(bytes.view)) return read_litertlm(bytes);
  if (is_tar(bytes.view)) return read_tar(bytes);
  if (auto zip = read_zip(bytes)) {
    zip->kind = zip_kind(zip->files, name);
    return zip;
  }
  require(!starts_as_zip(bytes.view),
          "it is a zip archive whose directory is missing, as after a cut-off download. Download "
          "it again.");
  if (!starts_as_text(bytes.view) || bytes.view.size() > budget.left()) return std::nullopt;
  budget.spend(bytes.view.size());
  Container arrays = read_c_arrays(DecodedText(bytes.view).view(), progress);
  return arrays.files.empty() ? std::nullopt : std::optional(std::move(arrays));
}

std::vector<FoundModel> search_models(const SharedBytes& bytes, const std::filesystem::path& path,
                                      UnpackBudget& budget, const Progress& progress) {
  ModelSearch search(budget, progress);
  const std::string name = printable(path.string());
  try {
    search.visit(bytes, {.file = {.name = path.filename().string()}}, 0);
  } catch (const Error& error) {
    fail("Cannot open {}: {}", name, error.what());
  }
  require(!search.found.empty() || search.first_damage.empty(),
          "{} holds no model that can be read. {}", name, search.first_damage);
  require(!search.found.empty() || search.first_impostor.empty(), "{} holds no model: {}", name,
          search.first_impostor);
  require(!search.found.empty(), "{} {}", name, search.what_else);
  return std::move(search.found);
}

}  // namespace litelens
