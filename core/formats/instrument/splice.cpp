#include "core/formats/instrument/splice.h"

#include "core/base/error.h"

namespace litelens {

void move_zip_along(const ZipPlace& zip, Bytes file, Splice& splice) {
  require(!zip.zip64,
          "its packed files are in a zip64 archive, which cannot be moved. Instrument the model "
          "before its metadata is added.");
  if (splice.at > zip.start || zip.origin >= splice.at) return;
  for (const std::uint64_t field : zip.offset_fields) {
    const std::uint64_t moved = load<std::uint32_t>(file, field) + splice.inserted.size();
    require(moved < UINT32_MAX,
            "its packed files would lie past 4 GiB, which their zip cannot say.");
    splice.replaced[field] = stored_form(static_cast<std::uint32_t>(moved));
  }
}

}  // namespace litelens
