#pragma once

#include "ui/values/inspector_panel.h"
#include "ui/values/shown_values.h"

class QSpinBox;

namespace litelens::ui {

class ElidedLabel;
class TensorChooser;
class ValueViewer;

// The values of the selected constant, or of any other tensor for the document's current sample.
class ValuesPanel : public InspectorPanel {
  Q_OBJECT

 public:
  explicit ValuesPanel(Document& document, QWidget* parent = nullptr);

  QList<QAction*> menu_actions() const;

  // The view, the slice and the place in it, to carry over a reload.
  QVariantMap save_view() const;
  void restore_view(const QVariantMap& saved);

 protected:
  void refresh(Changes changes) override;

 private:
  // Whose values: the dataset and the sample are those of an activation.
  struct Subject {
    const Tensor* tensor = nullptr;
    std::shared_ptr<const Dataset> dataset;
    std::size_t sample = 0;

    bool operator==(const Subject&) const = default;
  };

  void update_sample_controls(const Dataset* dataset);
  void go_to_extreme(Extreme extreme);
  void capture(int tensor, const Subject& subject);
  void present(const Subject& subject, int tensor, ShownValues values);
  void show_result();
  void forget();

  TensorChooser* chooser_;
  QSpinBox* sample_;
  ElidedLabel* sample_name_;
  QAction* lowest_action_;
  QAction* highest_action_;
  QWidget* sample_controls_;
  ValueViewer* viewer_ = nullptr;
  Subject shown_;
  std::optional<std::pair<Subject, Extreme>> sought_;  // Where to go once that is shown.
  std::optional<Shape> empty_shape_;                   // Of a shown tensor without values.
};

}  // namespace litelens::ui
