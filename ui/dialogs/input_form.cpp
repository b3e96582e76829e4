#include "ui/dialogs/input_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <algorithm>

#include "core/base/error.h"
#include "ui/dialogs/form_rows.h"
#include "ui/theme/elided_label.h"
#include "ui/theme/prompts.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {

InputForm::InputForm(const InputSpec& input, std::filesystem::path folder, QWidget* parent)
    : QWidget(parent),
      folder_(std::move(folder)),
      has_normalization_(input.normalization.has_value()),
      form_(new QFormLayout(this)) {
  set_role(this, "card");
  form_->setContentsMargins(12, 10, 12, 12);
  form_->setHorizontalSpacing(12);
  QLabel* name =
      name_label(qtext(input.name.empty() ? input_label(input) : input.name), this, "heading");
  QLabel* size =
      plain_label(qtext(sample_size_text(input)).replace(", or ", ",\nor "), this, "muted");
  size->setWordWrap(true);
  form_->addRow(name);
  form_->addRow(size);

  const bool open_shape = std::ranges::count(input.shape, -1) > 0;
  shape_ = make_field("shape", tr("Shape"),
                      (open_shape ? tr("%1: as the files say, or type one") : tr("%1, as stored"))
                          .arg(qtext(shape_text(input.shape))));
  sample_rate_ = new QSpinBox(this);
  sample_rate_->setAccessibleName(tr("Sample rate"));
  sample_rate_->setRange(0, 768'000);
  sample_rate_->setSingleStep(8000);
  sample_rate_->setSuffix(" Hz");
  sample_rate_->setSpecialValueText(input.sample_rate > 0
                                        ? tr("%1 Hz, from the model").arg(input.sample_rate)
                                        : tr("Each file's own"));
  connect(sample_rate_, &QSpinBox::valueChanged, this, &InputForm::edited);

  form_->addRow(tr("Samples"), make_path_row());
  form_->addRow(tr("Shape"), shape_);
  form_->addRow(tr("Pixels"), make_pixel_row());
  form_->addRow(tr("Mean, std"), make_custom_row());
  form_->addRow(tr("Resize"), make_geometry_row());
  filter_ = make_choice("filter", tr("Resize filter"), resize_filter_items());
  form_->addRow(tr("Filter"), filter_);
  form_->addRow(tr("Sample rate"), sample_rate_);
  connect(range_, &QComboBox::currentIndexChanged, this, &InputForm::update_rows);
  setFocusProxy(path_);
  update_rows();
}

QLineEdit* InputForm::make_field(const char* id, const QString& name, const QString& placeholder) {
  auto* field = new QLineEdit(this);
  field->setObjectName(id);
  field->setAccessibleName(name);
  field->setPlaceholderText(placeholder);
  connect(field, &QLineEdit::textChanged, this, &InputForm::edited);
  return field;
}

QComboBox* InputForm::make_choice(const char* id, const QString& name,
                                  const QList<ChoiceItem>& items) {
  auto* choice = new QComboBox(this);
  choice->setObjectName(id);
  choice->setAccessibleName(name);
  for (const auto& [stored, text] : items) choice->addItem(text, stored);
  connect(choice, &QComboBox::currentIndexChanged, this, &InputForm::edited);
  return choice;
}

QWidget* InputForm::make_path_row() {
  path_ = make_field("path", tr("Folder or file of samples"),
                     tr("Images, sounds, .npy, CSV or raw files"));
  auto* folder = new QPushButton(tr("Folder…"), this);
  auto* file = new QPushButton(tr("File…"), this);
  file->setToolTip(tr("One sample, a stacked .npy or .npz, or a CSV file of rows"));
  for (QPushButton* button : {folder, file}) {
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, [this, is_folder = button == folder] {
      const auto start = path_->text().isEmpty() ? folder_ : to_path(path_->text());
      const auto path = is_folder ? ask_folder(this, tr("Folder of Samples"), start)
                                  : ask_open_path(this, tr("File of Samples"), start,
                                                  tr("All files (*);;NumPy arrays (*.npy *.npz)"));
      if (path) path_->setText(from_path(*path));
    });
  }
  return form_row(this, {path_, folder, file}, path_);
}

QWidget* InputForm::make_pixel_row() {
  range_ = make_choice("pixels", tr("Pixel scaling"), pixel_range_items());
  bgr_ = new QCheckBox(tr("BGR order"), this);
  connect(bgr_, &QCheckBox::toggled, this, &InputForm::edited);
  return form_row(this, {range_, bgr_}, range_);
}

QWidget* InputForm::make_custom_row() {
  mean_ = make_field("mean", tr("Mean"), tr("Mean: one, or one per channel"));
  deviation_ = make_field("std", tr("Standard deviation"), tr("Std, for pixels of 0 to 255"));
  return form_row(this, {mean_, deviation_});
}

QWidget* InputForm::make_geometry_row() {
  fit_ = make_choice("fit", tr("Resizing"), image_fit_items());
  channels_ = make_choice("channels", tr("Channel position"), channel_layout_items());
  return form_row(this, {fit_, channels_});
}

void InputForm::update_rows() {
  const bool images = files_ && found_.images;
  range_->setItemText(0, has_normalization_ ? tr("As the model's metadata says")
                         : images           ? tr("Choose…")
                                            : tr("Not chosen"));
  form_->setRowVisible(path_->parentWidget(), files_);
  form_->setRowVisible(range_->parentWidget(), asks_about_pixels());
  form_->setRowVisible(mean_->parentWidget(),
                       asks_about_pixels() && range_->currentData() == "custom");
  form_->setRowVisible(fit_->parentWidget(), images);
  form_->setRowVisible(filter_, images);
  form_->setRowVisible(sample_rate_, files_ && found_.sounds);
}

void InputForm::show_options_for(const Files& found) {
  found_ = found;
  update_rows();
}

void InputForm::use_files(bool use) {
  files_ = use;
  update_rows();
}

void InputForm::require_complete() const {
  const bool custom = asks_about_pixels() && range_->currentData() == "custom";
  require(!custom || !(mean_->text().isEmpty() || deviation_->text().isEmpty()),
          "Type the mean and the std, such as 127.5 and 127.5.");
}

QVariantMap InputForm::save() const {
  QVariantMap choice{{"bgr", bgr_->isChecked()}, {"sample_rate", sample_rate_->value()}};
  for (QLineEdit* field : {path_, shape_, mean_, deviation_}) {
    choice[field->objectName()] = field->text();
  }
  for (QComboBox* box : {range_, fit_, filter_, channels_})
    choice[box->objectName()] = box->currentData();
  return choice;
}

void InputForm::restore(const QVariantMap& choice) {
  for (QLineEdit* field : {path_, shape_, mean_, deviation_}) {
    field->setText(choice.value(field->objectName()).toString());
  }
  for (QComboBox* box : {range_, fit_, filter_, channels_}) {
    box->setCurrentIndex(std::max(0, box->findData(choice.value(box->objectName()))));
  }
  bgr_->setChecked(choice.value("bgr").toBool());
  sample_rate_->setValue(choice.value("sample_rate").toInt());
}

}  // namespace litelens::ui
