#include "ui/dialogs/model_chooser.h"

#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTreeWidget>
#include <QVBoxLayout>

#include "core/base/text.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {

ModelChooser::ModelChooser(const std::filesystem::path& container, std::vector<ModelEntry> entries,
                           QWidget* parent)
    : QDialog(parent), entries_(std::move(entries)), list_(new QTreeWidget(this)) {
  setWindowTitle(tr("Choose a Model"));
  list_->setAccessibleName(tr("Models in the file"));
  list_->setHeaderLabels({tr("Model"), tr("Size")});
  list_->setRootIsDecorated(false);
  list_->setAllColumnsShowFocus(true);
  list_->setUniformRowHeights(true);
  list_->setTextElideMode(Qt::ElideLeft);
  list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
  list_->header()->setStretchLastSection(false);
  list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  list_->headerItem()->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
  for (const ModelEntry& entry : entries_) {
    auto* item = new QTreeWidgetItem(list_, {qtext(entry.name), qtext(human_bytes(entry.bytes))});
    item->setToolTip(0, plain_tooltip(qtext(entry.name)));
    item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    item->setSizeHint(0, {0, fontMetrics().height() + 10});
  }
  list_->setCurrentItem(list_->topLevelItem(0));

  auto* buttons = new QDialogButtonBox(this);
  QPushButton* open = buttons->addButton(tr("Open"), QDialogButtonBox::AcceptRole);
  buttons->addButton(tr("Cancel"), QDialogButtonBox::RejectRole);
  open->setDefault(true);
  set_role(open, "primary");
  QLabel* title = plain_label(
      qtext(container.filename().string() + " holds " + counted(entries_.size(), "model")), this,
      "title");
  title->setWordWrap(true);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(18, 16, 18, 16);
  layout->setSpacing(10);
  layout->addWidget(title);
  layout->addWidget(plain_label(tr("Choose one, or several to open in tabs."), this, "muted"));
  layout->addWidget(list_);
  layout->addWidget(buttons);
  resize(560, 360);

  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(list_, &QTreeWidget::itemDoubleClicked, this, &QDialog::accept);
  connect(list_, &QTreeWidget::itemSelectionChanged, this,
          [this, open] { open->setEnabled(!list_->selectedItems().isEmpty()); });
}

std::vector<std::string> ModelChooser::chosen() const {
  std::vector<std::string> names;
  for (int row = 0; row < list_->topLevelItemCount(); ++row) {
    if (list_->topLevelItem(row)->isSelected()) names.push_back(entries_[row].name);
  }
  return names;
}

}  // namespace litelens::ui
