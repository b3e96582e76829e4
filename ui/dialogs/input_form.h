#pragma once

#include <QVariantMap>
#include <QWidget>

#include "ui/dialogs/input_choice.h"

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;
class QSpinBox;

namespace litelens::ui {

// One input's part of the dataset form. It shows only the options that its files need.
class InputForm : public QWidget {
  Q_OBJECT
 public:
  // `folder` is where browsing starts.
  InputForm(const InputSpec& input, std::filesystem::path folder, QWidget* parent);

  // Fails if a row that shows is only half filled in.
  void require_complete() const;

  struct Files {
    bool images = false;
    bool arrays = false;  // Or tables. They may hold pixels.
    bool sounds = false;
  };
  void show_options_for(const Files& found);

  // Random data needs no files.
  void use_files(bool use);

  QVariantMap save() const;
  void restore(const QVariantMap& choice);

 signals:
  void edited();

 private:
  QWidget* make_path_row();
  QWidget* make_pixel_row();
  QWidget* make_custom_row();
  QWidget* make_geometry_row();
  QLineEdit* make_field(const char* id, const QString& name, const QString& placeholder);
  QComboBox* make_choice(const char* id, const QString& name, const QList<ChoiceItem>& items);
  void update_rows();
  bool asks_about_pixels() const { return files_ && (found_.images || found_.arrays); }

  std::filesystem::path folder_;
  bool files_ = true;
  bool has_normalization_;
  Files found_;
  QFormLayout* form_;
  QLineEdit* path_ = nullptr;
  QLineEdit* shape_ = nullptr;
  QComboBox* range_ = nullptr;
  QLineEdit* mean_ = nullptr;
  QLineEdit* deviation_ = nullptr;
  QComboBox* fit_ = nullptr;
  QComboBox* filter_ = nullptr;
  QComboBox* channels_ = nullptr;
  QCheckBox* bgr_ = nullptr;
  QSpinBox* sample_rate_ = nullptr;
};

}  // namespace litelens::ui
