#pragma once

#include <string_view>
#include <vector>

#include "core/model/model.h"

// A memmapped package: raw tensors, then a GraphDef that names them, then a directory of both.
namespace litelens::graphdef {

inline constexpr std::string_view kGraphRegion = "memmapped_package://.";

// It has no magic, so this needs the whole file, of which it reads the end.
bool is_package(Bytes bytes);

// Of bytes that are a package. Fails if the directory is damaged. A region whose length is not
// stored takes in the padding behind it.
std::vector<MetadataEntry> package_regions(Bytes bytes);

}  // namespace litelens::graphdef
