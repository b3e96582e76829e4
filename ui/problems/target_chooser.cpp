#include "ui/problems/target_chooser.h"

#include "core/analysis/targets/target.h"
#include "ui/theme/text.h"

namespace litelens::ui {

TargetChooser::TargetChooser(Document& document, QWidget* parent) : QComboBox(parent) {
  setObjectName("target");
  setAccessibleName(tr("Target"));
  setToolTip(tr("Where the model is to run. Ctrl+T chooses the next."));
  for (const Target* target : all_targets()) addItem(qtext(target->name));
  const auto follow = [this, &document] { setCurrentText(qtext(document.target().name)); };
  follow();
  connect(&document, &Document::target_changed, this, follow);
  connect(this, &QComboBox::currentIndexChanged, &document,
          [&document](int index) { document.set_target(*all_targets()[index]); });
}

}  // namespace litelens::ui
