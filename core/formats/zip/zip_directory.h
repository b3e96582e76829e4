#pragma once

#include <optional>
#include <vector>

#include "core/formats/packed_files.h"

// Errors give the cause and leave it to the caller to name the file.
namespace litelens {

// MediaPipe aligns a bundle's entries with zeros before each header, the first one included.
bool starts_as_zip(Bytes head);

// Lists the files and unpacks nothing. The zip may follow other data. Nothing if the bytes do not
// end as a zip does.
std::optional<Container> read_zip(const SharedBytes& bytes);

// Where a zip that follows other data lies, for moving it.
struct ZipPlace {
  std::uint64_t start = 0;   // Of its first entry.
  std::uint64_t origin = 0;  // What its offsets count from: the file's start, or its own.
  bool zip64 = false;
  std::vector<std::uint64_t> offset_fields;  // The positions of its 32-bit offsets.
};

// Nothing without a zip, or with a damaged one.
std::optional<ZipPlace> locate_zip(Bytes bytes);

}  // namespace litelens
