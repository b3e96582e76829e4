#include "ui/dialogs/graph_choice.h"

#include <QComboBox>

#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

QString graph_choice_text(const Model& model, int subgraph) {
  std::string text = fmt::format("Subgraph {}  {}", subgraph, model.subgraphs[subgraph].name);
  for (const Signature& signature : model.signatures) {
    if (signature.subgraph == subgraph) text += fmt::format("  (signature {})", signature.key);
  }
  return qtext(text).left(80);
}

}  // namespace

int entry_subgraph(const Document& document) {
  for (const Signature& signature : document.model().signatures) {
    if (signature.subgraph == document.subgraph()) return signature.subgraph;
  }
  return 0;
}

QComboBox* make_graph_choice(const Document& document, QWidget* parent) {
  auto* choice = new QComboBox(parent);
  choice->setAccessibleName(QObject::tr("Subgraph"));
  for (int index = 0; index < std::ssize(document.model().subgraphs); ++index) {
    choice->addItem(graph_choice_text(document.model(), index));
  }
  choice->setCurrentIndex(entry_subgraph(document));
  choice->setHidden(choice->count() == 1);
  return choice;
}

}  // namespace litelens::ui
