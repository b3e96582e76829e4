#pragma once

#include "app/command_line.h"

namespace litelens {

// Each is in the folder of its name; the last two share analysis/.
Command info_command();
Command analyze_command();
Command tensors_command();
Command nodes_command();
Command values_command();
Command stats_command();
Command export_command();
Command models_command();
Command files_command();
Command profile_command();  // Also the whole of tflite-profiler.
Command run_command();
Command serialize_command();
Command operators_command();
Command explain_command();
Command check_command();
Command arena_command();
Command codegen_command();
Command compare_command();
Command quantize_command();
Command edit_command();
Command save_analysis_command();
Command show_analysis_command();

}  // namespace litelens
