#pragma once

#include <string_view>

#include "core/base/bytes.h"

// The common formats that turn up beside models and among samples.
namespace litelens {

struct FileFormat {
  enum class Content { Image, Sound, Video, Array, Archive, Other };

  std::string_view name;    // "WebP"
  std::string_view phrase;  // "a WebP image"
  Content content;
  std::string_view extensions;  // In lower case, the usual one first: ".tif .tiff"

  std::string_view usual_extension() const { return extensions.substr(0, extensions.find(' ')); }
};

// No signature reaches further into a file.
inline constexpr std::size_t kSignatureBytes = 32;

// Null if none fits. Signatures that are short enough for numbers to spell by chance do not count.
const FileFormat* format_by_signature(Bytes head);

// `extension` has its dot, and any letter case.
const FileFormat* format_by_extension(std::string_view extension);

}  // namespace litelens
