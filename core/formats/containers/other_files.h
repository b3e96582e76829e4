#pragma once

#include <filesystem>
#include <string>

#include "core/formats/packed_files.h"

// Names what people mistake for a model. Each text follows the file's name ("is an ONNX model...")
// and ends with the next step.
namespace litelens {

std::string describe_other_file(Bytes bytes);
std::string describe_other_gzip(Bytes unpacked_head);
std::string describe_other_archive(const Container& archive);
std::string describe_folder(const std::filesystem::path& folder);

// A FlatBuffers file that says it is something else.
bool has_foreign_identifier(Bytes bytes);

// SavedModel or ONNX; empty for anything else.
std::string describe_protobuf_file(Bytes bytes);

// Empty unless the bytes are text.
std::string describe_text_file(Bytes bytes);

// Empty unless the bytes are a model that has gone through a text editor, decoder or transfer.
std::string describe_mangled_model(Bytes bytes);

// "is <what>, not a TensorFlow Lite model. <next_step>"
std::string other_format(std::string_view what, std::string_view next_step);
std::string describe_saved_model(std::string_view what);
std::string describe_cut_package();

}  // namespace litelens
