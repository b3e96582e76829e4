#pragma once

#include "app/command_line.h"
#include "app/commands/inspect_json.h"
#include "core/model/model.h"

namespace litelens {

Command analyze_command();
Command info_command();
Command tensors_command();
Command nodes_command();
Command values_command();
Command stats_command();
Command export_command();
Command models_command();
Command files_command();

// What `info` and `tensors` both say about a tensor, as fields of the open object.
void write_tensor_fields(JsonWriter& json, int index, const Tensor& tensor);
void write_faults_field(JsonWriter& json, const std::vector<Fault>& faults);

// Columns padded to their widest cell, and the last left as it is. The first row is the heading.
void print_columns(const std::vector<std::vector<std::string>>& rows);

}  // namespace litelens
