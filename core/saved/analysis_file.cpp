#include "core/saved/analysis_file.h"

#include <array>
#include <fstream>
#include <vector>

#include "core/base/mapped_file.h"
#include "core/base/text.h"
#include "core/formats/zip/deflate.h"
#include "core/formats/zip/inflater.h"
#include "core/saved/encoding.h"

namespace litelens {
namespace {

constexpr std::string_view kAnalysisMagic = "LITELENS";

struct AnalysisHeader {
  std::uint32_t format;
  std::uint32_t content_bytes;
};
constexpr std::size_t kAnalysisHeaderBytes = kAnalysisMagic.size() + sizeof(AnalysisHeader);

std::vector<std::byte> unpack_content(Bytes packed, std::size_t size, const Progress& progress) {
  require(size <= kLargestAnalysis, "it claims {}, past the limit of {}", human_bytes(size),
          human_bytes(kLargestAnalysis));
  require(size <= packed.size() * kBestDeflateRatio, "it is cut off");
  // The spare byte shows a stream that goes on.
  std::vector<std::byte> content(size + 1);
  Inflater inflater(Inflater::Wrapping::Gzip);
  std::size_t done = 0;
  while (inflater.running() && done <= size) {
    progress.step(done, size);
    done += inflater.step(packed, std::span(content).subspan(done)).size();
  }
  try {
    inflater.require_complete();
  } catch (const Error&) {
    fail("it is cut off, or its checksum does not match");
  }
  require(done == size && packed.empty(), "its size is not the one that it states");
  content.pop_back();
  return content;
}

}  // namespace

void fail_as_damaged(const std::filesystem::path& path, std::string_view cause) {
  fail("{} is a damaged analysis: {}. Copy or save it again.", printable(path.string()), cause);
}

bool is_analysis_file(const std::filesystem::path& path) {
  std::error_code ignored;
  if (ascii_lower(path.extension().string()) == kAnalysisExtension) return true;
  if (!is_regular_file(path, ignored)) return false;
  std::array<char, kAnalysisMagic.size()> head{};
  std::ifstream(path, std::ios::binary).read(head.data(), head.size());
  return std::string_view(head.data(), head.size()) == kAnalysisMagic;
}

void write_analysis(const SavedAnalysis& analysis, AtomicFile& file, const Progress& progress) {
  const auto write = [&](Bytes content) {
    // Better to fail now, while the results are still there, than when the file is opened.
    decode_analysis(content, progress);
    const AnalysisHeader header{kAnalysisFormat, static_cast<std::uint32_t>(content.size())};
    file.write(kAnalysisMagic);
    file.write(std::as_bytes(std::span(&header, 1)));
    pack_gzip(content, [&](Bytes piece) { file.write(piece); }, progress);
  };
  encode_analysis(analysis, write, progress);
  progress.check();
  file.commit();
}

SavedAnalysis read_analysis(const std::filesystem::path& path, const Progress& progress) {
  return read_analysis_bytes(MappedFile(path).bytes(), path, progress);
}

SavedAnalysis read_analysis_bytes(Bytes file, const std::filesystem::path& path,
                                  const Progress& progress) {
  const std::string name = printable(path.string());
  require(kAnalysisMagic.starts_with(as_text(file).substr(0, kAnalysisMagic.size())),
          "{} is not a LiteLens analysis: it does not begin with \"{}\". Open the file that was "
          "saved.",
          name, kAnalysisMagic);
  if (file.size() < kAnalysisHeaderBytes) fail_as_damaged(path, "it is cut off");
  const auto header = load<AnalysisHeader>(file, kAnalysisMagic.size());
  require(header.format <= kAnalysisFormat,
          "{} is an analysis of format {}, and this release reads up to format {}. Open it with a "
          "later LiteLens.",
          name, header.format, kAnalysisFormat);
  try {
    require(header.format > 0, "there is no format 0");
    return decode_analysis(
        unpack_content(file.subspan(kAnalysisHeaderBytes), header.content_bytes, progress),
        progress);
  } catch (const Error& error) {
    fail_as_damaged(path, error.what());
  }
}

}  // namespace litelens
