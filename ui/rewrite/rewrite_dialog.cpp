#include "ui/rewrite/rewrite_dialog.h"

#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>

#include "ui/dialogs/form_rows.h"
#include "ui/theme/elided_label.h"
#include "ui/theme/prompts.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {

RewriteDialog::RewriteDialog(const QString& verb, const QString& model_name,
                             std::filesystem::path last_output, QWidget* parent)
    : QDialog(parent),
      verb_(verb),
      last_output_(std::move(last_output)),
      layout_(new QVBoxLayout(this)),
      form_(new QFormLayout) {
  setWindowTitle(verb);
  QLabel* title = name_label(verb + " " + model_name, this, "title");
  layout_->setContentsMargins(18, 16, 18, 16);
  layout_->setSpacing(12);
  layout_->addWidget(title);
  form_->setVerticalSpacing(8);
  form_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
  layout_->addLayout(form_);
}

void RewriteDialog::add_body(QWidget* body, int stretch) {
  layout_->insertWidget(layout_->count() - 1, body, stretch);
}

void RewriteDialog::add_output_and_buttons() {
  output_ = new QLineEdit(this);
  output_->setObjectName("output");
  output_->setAccessibleName(tr("The model to write"));
  auto* browse = new QPushButton(tr("Browse…"), this);
  browse->setAutoDefault(false);
  browse->setAccessibleName(tr("Choose the model to write"));
  form_->addRow(tr("Write to"), form_row(this, {output_, browse}, output_));

  objection_ = plain_label({}, this, "error");
  objection_->setObjectName("objection");
  objection_->setWordWrap(true);
  objection_->hide();
  auto* buttons = new QDialogButtonBox(this);
  go_ = buttons->addButton(verb_, QDialogButtonBox::AcceptRole);
  go_->setObjectName("run");
  go_->setDefault(true);
  set_role(go_, "primary");
  buttons->addButton(tr("Cancel"), QDialogButtonBox::RejectRole)->setAutoDefault(false);
  layout_->addWidget(objection_);
  layout_->addWidget(buttons);

  connect(buttons, &QDialogButtonBox::accepted, this, &RewriteDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(output_, &QLineEdit::textChanged, this, &RewriteDialog::update_button);
  connect(browse, &QPushButton::clicked, this, [this] {
    const auto path = ask_save_path(this, tr("Write the Model"), output(), tr("Model (*.tflite)"));
    if (!path) return;
    last_output_ = *path;  // That dialog has asked.
    output_->setText(from_path(*path));
  });
  update_button();
}

std::filesystem::path RewriteDialog::output() const { return to_path(output_->text()); }

void RewriteDialog::suggest_output(const std::filesystem::path& path) {
  if (output_->text() != suggested_) return;
  suggested_ = from_path(writable_suggestion(path));
  output_->setText(suggested_);
}

void RewriteDialog::set_ready(bool ready, const QString& objection) {
  ready_ = ready;
  objection_->setText(objection.section('\n', 0, 3));
  objection_->setToolTip(plain_tooltip(objection));
  objection_->setHidden(objection.isEmpty());
  update_button();
}

void RewriteDialog::update_button() { go_->setEnabled(ready_ && !output_->text().isEmpty()); }

void RewriteDialog::accept() {
  if (!go_->isEnabled()) return;
  if (output() != last_output_ && QFileInfo::exists(output_->text())) {
    QMessageBox box(QMessageBox::Question, verb_,
                    tr("%1 exists. Replace it?").arg(qtext(output().string())),
                    QMessageBox::Yes | QMessageBox::No, this);
    box.setTextFormat(Qt::PlainText);
    box.setDefaultButton(QMessageBox::No);
    if (box.exec() != QMessageBox::Yes) return;
  }
  QDialog::accept();
}

}  // namespace litelens::ui
