#pragma once

#include "core/model/tensor_values.h"
#include "ui/tables/document_panel.h"

class QStackedLayout;

namespace litelens::ui {

class EmptyState;
class Plot;

// A strip of controls over either some content or a message that says what to do, with one
// background job that runs only while the panel is shown.
class InspectorPanel : public DocumentPanel {
  Q_OBJECT

 public:
  // Whether what is shown is about to be replaced by a job's result.
  bool is_busy() const { return job_.is_running(); }

 protected:
  InspectorPanel(Document& document, std::chrono::milliseconds live_interval, QWidget* parent);

  QLayout& strip() const;
  void show_strip(bool shown);
  void set_content(QWidget* content);
  void show_content();
  void show_message(const QString& title, const QString& hint, const QString& button = {},
                    std::function<void()> on_click = {});

  // Says that activations need a profile, and offers one unless it is on its way.
  void ask_for_profile(const QString& title, const QString& hint);

  // Opens a constant, or shows why it cannot be read.
  std::optional<TensorValues> open_constant(int tensor);

  // Runs `work` unless the job with this `key` is running, has failed or was cancelled by the user.
  // What is shown stays for a moment, so that a quick job causes no flash. Only a `slow` job goes
  // into the status bar.
  template <typename Work, typename Done>
  void ensure_job(const QString& key, const QString& title, bool slow, Work work, Done done) {
    if (!begin_job(key, title)) return;
    job_.start(
        slow ? title : QString(), std::move(work),
        [this, done = std::move(done)](auto result) {
          job_key_.clear();
          done(std::move(result));
          request_refresh();
        },
        [this](const QString& message) { offer_retry(tr("That did not work"), message); });
  }
  void drop_job();

  // Buttons for the chart's log scale and picture; `setting` remembers the scale.
  QWidget* plot_buttons(Plot& plot, const QString& setting, const QList<QAction*>& between = {});

  void hideEvent(QHideEvent* event) override;

  // Reading this many values takes long enough to be noticed.
  static constexpr std::int64_t kSlowValues = 8'000'000;

 private:
  bool begin_job(const QString& key, const QString& title);
  void offer_retry(const QString& title, const QString& hint);

  QWidget* strip_;
  QStackedLayout* pages_;
  EmptyState* message_;
  std::function<void()> on_click_;
  Job job_;
  QString job_key_;
  QString job_title_;
  QTimer patience_;
};

}  // namespace litelens::ui
