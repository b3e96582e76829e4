#include "ui/values/values_panel.h"

#include <QAction>
#include <QLayout>
#include <QSpinBox>
#include <limits>

#include "core/profile/profile.h"
#include "core/run/capture.h"
#include "ui/theme/text.h"
#include "ui/values/controls.h"
#include "ui/values/tensor_chooser.h"
#include "ui/values/value_viewer.h"

namespace litelens::ui {

ValuesPanel::ValuesPanel(Document& document, QWidget* parent)
    : InspectorPanel(document, std::chrono::seconds(1), parent),
      chooser_(new TensorChooser),
      sample_(new QSpinBox),
      sample_name_(new ElidedLabel(70, "muted")),
      lowest_action_(new QAction(tr("Go to the &Lowest Value"), this)),
      highest_action_(new QAction(tr("Go to the High&est Value"), this)),
      sample_controls_(control_group({sample_, sample_name_})) {
  setAccessibleName(tr("Values"));
  sample_->setAccessibleName(tr("Sample"));
  sample_->setLocale(QLocale::c());
  sample_->setKeyboardTracking(false);
  sample_->setMinimum(1);
  sample_->setPrefix(tr("sample "));
  strip().addWidget(chooser_);
  viewer_ = new ValueViewer(document, strip(), sample_controls_);
  set_content(viewer_);
  setFocusProxy(viewer_);

  connect(chooser_, &TensorChooser::chosen, this, &ValuesPanel::request_refresh);
  connect(sample_, &QSpinBox::valueChanged, this,
          [&document](int number) { document.set_current_sample(number - 1); });
  connect(&document, &Document::sample_changed, this, &ValuesPanel::request_refresh);
  connect(lowest_action_, &QAction::triggered, this, [this] { go_to_extreme(Extreme::Lowest); });
  connect(highest_action_, &QAction::triggered, this, [this] { go_to_extreme(Extreme::Highest); });
}

QList<QAction*> ValuesPanel::menu_actions() const {
  return viewer_->menu_actions() + QList{lowest_action_, highest_action_};
}

QVariantMap ValuesPanel::save_view() const { return viewer_->save_view(); }

void ValuesPanel::restore_view(const QVariantMap& saved) { viewer_->restore_view(saved); }

void ValuesPanel::refresh(Changes changes) {
  const Subgraph& graph = document().graph();
  const auto dataset = document().dataset();
  if (changes.selection) {
    chooser_->follow(graph, document().selection(), [](const Tensor& tensor, int, bool is_output) {
      // Weights first, then the output, then a shape or an axis.
      const bool parameter = tensor.type == Type::Int32 && !tensor.is_quantized();
      if (tensor.is_constant()) return parameter ? 0.25 : static_cast<double>(tensor.bytes());
      return is_output ? 0.5 : 0;
    });
  }
  const int index = chooser_->tensor();
  const Tensor* tensor = index != kNone ? &graph.tensors[index] : nullptr;
  const bool computed = tensor != nullptr && !tensor->is_constant();
  show_strip(tensor != nullptr);
  update_sample_controls(computed ? dataset.get() : nullptr);
  const Subject subject =
      computed ? Subject{tensor, dataset, document().current_sample()} : Subject{tensor};
  const bool has_numbers = tensor != nullptr && tensor->type != Type::String;
  for (QAction* action : {lowest_action_, highest_action_}) {
    action->setEnabled(has_numbers && (!computed || dataset));
  }

  if (tensor == nullptr) {
    forget();
    show_message(tr("Nothing selected"), tr("Select a layer or a tensor to see its values."));
  } else if (computed && !dataset) {
    forget();
    ask_for_profile(tr("No sample to run"),
                    tr("This tensor gets its values when the model runs. Profile a dataset, then "
                       "choose one of its samples here."));
  } else if (subject == shown_) {
    drop_job();
    show_result();
  } else if (computed) {
    capture(index, subject);
  } else if (const auto values = open_constant(index)) {
    drop_job();
    present(subject, index, {.values = *values, .model = document().model_ptr()});
  } else {
    forget();
  }
}

void ValuesPanel::show_result() {
  if (!empty_shape_) return show_content();
  show_message(tr("This tensor is empty"),
               tr("Its shape is %1.").arg(qtext(shape_text(*empty_shape_))));
}

void ValuesPanel::forget() {
  drop_job();
  if (std::exchange(shown_, {}).tensor != nullptr) viewer_->clear();
}

void ValuesPanel::present(const Subject& subject, int tensor, ShownValues values) {
  shown_ = subject;
  values.lacks_scales = subject.tensor->is_quantized() && !values.values.is_quantized();
  empty_shape_ = values.values.size() == 0 ? std::optional(values.values.shape()) : std::nullopt;
  show_result();
  if (empty_shape_) return viewer_->clear();
  viewer_->show_values(std::move(values), tensor, !subject.tensor->is_constant());
  if (const auto sought = std::exchange(sought_, {}); sought && sought->first == subject) {
    viewer_->go_to_extreme(sought->second);
  }
}

void ValuesPanel::capture(int tensor, const Subject& subject) {
  const int subgraph = document().subgraph();
  ensure_job(
      QString("%1 %2 %3 %4")
          .arg(subgraph)
          .arg(tensor)
          .arg(subject.sample)
          .arg(reinterpret_cast<quintptr>(subject.dataset.get())),
      tr("Running sample %1").arg(subject.sample + 1), true,
      [model = document().compiled(), subgraph, tensor, subject,
       keep_state = document().samples().keep_state](const JobContext& context) {
        auto captured = std::make_shared<const CapturedTensor>(capture_tensor(
            model, subgraph, tensor, *subject.dataset, subject.sample, keep_state, context.stop));
        return ShownValues{
            .values = captured->values(), .model = model.model(), .capture = captured};
      },
      [this, subject, tensor](ShownValues values) { present(subject, tensor, std::move(values)); });
}

void ValuesPanel::update_sample_controls(const Dataset* dataset) {
  sample_controls_->setVisible(dataset != nullptr);
  if (dataset == nullptr) return;
  const QSignalBlocker quiet(sample_);
  const auto count = static_cast<int>(
      std::clamp<std::size_t>(dataset->size(), 1, std::numeric_limits<int>::max()));
  if (sample_->maximum() != count) sample_->setMaximum(count);
  // Setting the same number again would wipe out what is being typed.
  const int number = static_cast<int>(document().current_sample()) + 1;
  if (sample_->value() != number) sample_->setValue(number);
  const bool named = !dataset->inputs().empty() && dataset->size() > 0;
  sample_name_->setText(named ? qtext(dataset->sample_name(document().current_sample()))
                              : QString());
  sample_->setToolTip(plain_tooltip(
      tr("Sample %1 of %2\n%3").arg(sample_->value()).arg(count).arg(sample_name_->text())));
}

// An activation's extreme is in one sample, which may have to run first.
void ValuesPanel::go_to_extreme(Extreme extreme) {
  const int tensor = chooser_->tensor();
  if (tensor == kNone || tensor >= std::ssize(document().graph().tensors)) return;
  Subject subject{&document().graph().tensors[tensor]};
  if (!subject.tensor->is_constant()) {
    const Profile* profile = document().profile();
    const TensorProfile* row = profile != nullptr ? profile->find(tensor) : nullptr;
    subject.dataset = document().dataset();
    subject.sample = document().current_sample();
    if (row != nullptr && row->statistics && document().profiling().dataset == subject.dataset) {
      subject.sample =
          extreme == Extreme::Highest ? row->statistics->max_sample : row->statistics->min_sample;
    }
  }
  if (subject == shown_) {
    viewer_->go_to_extreme(extreme);
  } else {
    sought_ = {subject, extreme};
  }
  if (subject.dataset) document().set_current_sample(subject.sample);
}

}  // namespace litelens::ui
