#pragma once

#include <QVariantMap>

namespace litelens::ui {

class Document;

// The subgraph and the selection, for a later document of the same model. Indices move when a model
// is converted again, so they are found by name.
QVariantMap save_selection(const Document& document);
void restore_selection(Document& document, const QVariantMap& saved);

}  // namespace litelens::ui
