#pragma once

#include "core/saved/analysis.h"

namespace litelens::ui {

class Document;

// What the document holds now. A profile counts only if it is complete.
Analysis analysis_of(const Document& document);

// For a document of the analysis's own model.
void show_analysis(Document& document, const Analysis& analysis);

}  // namespace litelens::ui
