#pragma once

#include <functional>

#include "core/codegen/codegen.h"
#include "core/dataset/dataset.h"
#include "core/model/tensor_values.h"
#include "ui/document/document.h"

namespace litelens {
struct Analysis;  // core/saved/analysis.h
}

// Each asks where to write, then writes in the background with progress and Cancel.
namespace litelens::ui {

// `saved` is called once the file is complete.
void export_profile_csv(Document& document, QWidget* parent, std::function<void()> saved);
void export_analysis(Document& document, QWidget* parent, const Analysis& analysis,
                     const std::filesystem::path& last_saved,
                     std::function<void(const std::filesystem::path&)> saved);

void export_profile_statistics(Document& document, QWidget* parent);
void export_predictions(Document& document, QWidget* parent);
void export_instrumented_model(Document& document, QWidget* parent);

// For the current subgraph, if it has a signature and the target can call that; else the main one.
void export_code(Document& document, QWidget* parent, const CodeTarget& target);

void export_raw_samples(Document& document, QWidget* parent, const DatasetPtr& dataset);

// The selected constant, or the largest one that the selected operator reads; or else, if there is
// a sample to run, the selected activation or result. Otherwise kNone.
int exportable_tensor(const Document& document);

void export_selected_tensor(Document& document, QWidget* parent, Reading reading);
void export_all_tensors(Document& document, QWidget* parent, Reading reading);
void export_tensor_table(Document& document, QWidget* parent);

}  // namespace litelens::ui
