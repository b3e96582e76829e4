#pragma once

#include <QDialog>
#include <filesystem>

class QFormLayout;
class QLabel;
class QLineEdit;
class QPushButton;
class QVBoxLayout;

namespace litelens::ui {

// What the dialogs that write a model share: a title, a form, the file to write, and a button that
// works only while nothing speaks against it.
class RewriteDialog : public QDialog {
  Q_OBJECT
 public:
  std::filesystem::path output() const;

  // Asks before a file is replaced, unless it is the one that was written last.
  void accept() override;

 protected:
  RewriteDialog(const QString& verb, const QString& model_name, std::filesystem::path last_output,
                QWidget* parent);

  QFormLayout& form() const { return *form_; }

  // Above the form, with the spare room.
  void add_body(QWidget* body, int stretch);

  // Call it after the form's own rows, so that the Tab key follows the layout.
  void add_output_and_buttons();

  // Leaves a name that the user has chosen alone.
  void suggest_output(const std::filesystem::path& path);

  // `objection` is shown, and may be empty while a check is under way.
  void set_ready(bool ready, const QString& objection = {});

 private:
  void update_button();

  QString verb_;
  std::filesystem::path last_output_;
  QString suggested_;
  bool ready_ = false;
  QVBoxLayout* layout_;
  QFormLayout* form_;
  QLineEdit* output_ = nullptr;
  QLabel* objection_ = nullptr;
  QPushButton* go_ = nullptr;
};

}  // namespace litelens::ui
