#include "core/formats/tflite/file_layout.h"

#include "core/formats/tflite/read_context.h"

namespace litelens {

FileLayout read_file_layout(const Model& model) {
  FileLayout layout;
  const tflite::Model* file = verify_tflite(model.source.bytes.view);
  if (file == nullptr || or_empty(file->subgraphs()).size() == 0) return layout;
  layout.stored_by_offset.reserve(or_empty(file->buffers()).size());
  for (const tflite::Buffer* buffer : or_empty(file->buffers())) {
    layout.stored_by_offset.push_back(blob_of(buffer->data()).empty() && buffer->offset() > 1);
  }
  const tflite::SubGraph& main = *file->subgraphs()->Get(0);
  layout.lists_main_ports = main.inputs() != nullptr && main.outputs() != nullptr;
  return layout;
}

}  // namespace litelens
