#include <algorithm>

#include "core/base/file_name.h"
#include "core/base/text.h"
#include "core/formats/containers/archives.h"

namespace litelens {
namespace {

std::string no_compress_advice(const std::string& name) {
  const std::filesystem::path path = path_of_name(name);
  const std::string suffix =
      path.has_extension() ? path.extension().string().substr(1) : path.filename().string();
  return fmt::format("android {{ androidResources {{ noCompress += \"{}\" }} }}",
                     printable(suffix));
}

}  // namespace

std::string zip_kind(const std::vector<PackedFile>& files, std::string_view zip_name) {
  const auto has = [&](std::string_view name) {
    return std::ranges::find(files, name, &PackedFile::name) != files.end();
  };
  if (has("BundleConfig.pb")) return "aab";
  if (has("AndroidManifest.xml")) return has("classes.jar") || has("R.txt") ? "aar" : "apk";
  const std::string lower = ascii_lower(zip_name);
  for (const std::string kind : {"apk", "aab", "aar", "task"}) {
    if (lower.ends_with("." + kind)) return kind;
  }
  return "zip";
}

bool is_android_asset(std::string_view name) {
  return name.find("assets/") != std::string_view::npos ||
         name.find("res/raw") != std::string_view::npos;
}

std::optional<Container::AndroidVerdict> android_verdict(std::string_view kind, Bytes zip,
                                                         const PackedFile& asset) {
  using Verdict = Container::AndroidVerdict;
  if (kind == "aab" || kind == "aar") {
    return Verdict{std::nullopt,
                   fmt::format("How an {} stores the model does not matter: the APK built from it "
                               "decides whether Android can memory-map it. Open that APK to check, "
                               "and make sure that the app's build has {}.",
                               kind == "aab" ? "app bundle" : "Android library",
                               no_compress_advice(asset.name))};
  }
  if (kind != "apk") return std::nullopt;
  if (asset.packing != PackedFile::Packing::Stored) {
    return Verdict{false, fmt::format("Android cannot memory-map {}: it is compressed, so openFd() "
                                      "fails. Add {} to the app's build file.",
                                      printable(asset.name), no_compress_advice(asset.name))};
  }
  const auto offset = static_cast<std::uint64_t>(asset.packed.view.data() - zip.data());
  if (offset % 4 != 0) {
    return Verdict{false,
                   fmt::format("Android cannot memory-map {} safely: it is stored, but starts at "
                               "byte {}, which is not aligned to 4 bytes. Run \"zipalign -p 4\" on "
                               "the APK before signing it.",
                               printable(asset.name), with_commas(offset))};
  }
  return Verdict{true, fmt::format("Android can memory-map {}: it is stored uncompressed and "
                                   "aligned to 4 bytes.",
                                   printable(asset.name))};
}

}  // namespace litelens
