#pragma once

#include "core/codegen/codegen.h"

namespace litelens::codegen {

CodeNotes write_micro(const Model& model, const CodeRequest& request, const CodeSink& sink,
                      const Progress& progress);
CodeNotes write_android(const Model& model, const CodeRequest& request, const CodeSink& sink,
                        const Progress& progress);
CodeNotes write_python(const Model& model, const CodeRequest& request, const CodeSink& sink,
                       const Progress& progress);

}  // namespace litelens::codegen
