#include "ui/dialogs/dataset_form.h"

#include <QCheckBox>
#include <QCryptographicHash>
#include <QEvent>
#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>
#include <QSettings>
#include <QSpinBox>
#include <QTimer>
#include <cmath>

#include "core/base/text.h"
#include "core/dataset/either_inputs.h"
#include "core/dataset/sample_files.h"
#include "core/dataset/warnings.h"
#include "ui/dialogs/form_rows.h"
#include "ui/dialogs/input_form.h"
#include "ui/dialogs/sample_preview_view.h"
#include "ui/document/sample.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

QString key_of_model(const Model& model, int subgraph) {
  return dataset_setting_key(fmt::format("{}#{}", model.source.label(), subgraph));
}

QString key_of_shapes(const std::vector<InputSpec>& inputs) {
  std::string shapes;
  for (const InputSpec& input : inputs) shapes += shape_text(input.shape) + ";";
  return dataset_setting_key(shapes);
}

double random_bound(const QLineEdit& field) {
  bool ok = false;
  const double value = field.text().toDouble(&ok);
  require(ok && std::isfinite(value), "The range of random data needs two numbers, such as -0.5.");
  return value;
}

// As tall as its content, for as long as there is room.
class FittingScrollArea : public QScrollArea {
 public:
  using QScrollArea::QScrollArea;

  QSize sizeHint() const override { return {470, widget()->sizeHint().height() + 2}; }

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override {
    if (watched == widget() && event->type() == QEvent::LayoutRequest) updateGeometry();
    return QScrollArea::eventFilter(watched, event);
  }
};

struct CheckedDataset {
  DatasetPtr dataset;
  QString text;
  const char* role = "success";
  bool is_for_twin = false;
};

CheckedDataset check_dataset(const std::vector<InputSpec>& specs,
                             const std::vector<InputSpec>& twin_specs,
                             const DatasetRequest& request, const Progress& progress) {
  for (const InputSource& source : request.sources) {
    if (request.random || !source.path.empty()) continue;
    return {nullptr,
            specs.size() == 1 ? QObject::tr("Choose a folder of samples.")
                              : QObject::tr("Choose a folder for each input. Their files are "
                                            "paired in sorted order."),
            "muted"};
  }
  try {
    const auto open = [&](const std::vector<InputSpec>& inputs) {
      return std::make_shared<const Dataset>(inputs, request, progress);
    };
    bool is_for_twin = false;
    const DatasetPtr dataset =
        twin_specs.empty() ? open(specs) : open_for_either(specs, twin_specs, is_for_twin, open);
    constexpr std::size_t kDescribed = 3;
    QStringList lines;
    for (std::size_t input = 0; input < std::min(specs.size(), kDescribed); ++input) {
      lines << qtext(dataset->description(input));
    }
    if (specs.size() != 1) lines.prepend(qtext(counted(dataset->size(), "sample")));
    return {dataset, lines.join('\n'), dataset_warnings(*dataset).empty() ? "success" : "warning",
            is_for_twin};
  } catch (const NormalizationNeeded&) {
    return {nullptr,
            QObject::tr("The model does not say how its pixels are scaled. Under Pixels, choose "
                        "what it was trained with: a wrong choice gives wrong ranges."),
            "warning"};
  }
}

}  // namespace

QString dataset_setting_key(const std::string& identity) {
  const auto digest =
      QCryptographicHash::hash(QByteArray::fromStdString(identity), QCryptographicHash::Sha1);
  return "datasets/" + QString::fromLatin1(digest.toHex().left(20));
}

DatasetForm::DatasetForm(ModelPtr model, int subgraph, QWidget* parent)
    : QWidget(parent),
      model_(std::move(model)),
      pause_(new QTimer(this)),
      inputs_layout_(new QVBoxLayout),
      status_(plain_label({}, this)),
      preview_(new SamplePreviewView(jobs_, this)) {
  status_->setObjectName("dataset_status");
  status_->setWordWrap(true);
  status_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  status_->setAlignment(Qt::AlignTop);
  status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  status_->setMinimumHeight(fontMetrics().lineSpacing() * 4 + 4);

  auto* cards = new QWidget(this);
  cards->setLayout(inputs_layout_);
  inputs_layout_->setContentsMargins({});
  inputs_layout_->addStretch();
  auto* scroll = new FittingScrollArea(this);
  scroll->setWidget(cards);
  scroll->setWidgetResizable(true);
  scroll->setFocusPolicy(Qt::NoFocus);
  scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  scroll->setMinimumWidth(470);
  scroll->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Maximum);

  auto* questions = new QVBoxLayout;
  questions->setSpacing(10);
  questions->addWidget(scroll, 1000);
  questions->addWidget(make_random_row());
  questions->addWidget(status_, 1);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(14);
  layout->addLayout(questions, 1);
  layout->addWidget(preview_);

  pause_->setSingleShot(true);
  pause_->setInterval(200);
  connect(pause_, &QTimer::timeout, this, &DatasetForm::check);
  set_subgraph(subgraph);
}

DatasetForm::~DatasetForm() = default;

QWidget* DatasetForm::make_random_row() {
  random_ = new QCheckBox(tr("Random data"), this);
  random_->setObjectName("random");
  random_->setToolTip(tr("Good for timing operators. Its ranges are not those of real data."));
  random_samples_ = new QSpinBox(this);
  random_samples_->setObjectName("random_samples");
  random_samples_->setAccessibleName(tr("Number of random samples"));
  random_samples_->setRange(1, 10'000'000);
  random_samples_->setSuffix(tr(" samples"));
  random_min_ = new QLineEdit(this);
  random_min_->setAccessibleName(tr("Lowest random value"));
  random_max_ = new QLineEdit(this);
  random_max_->setAccessibleName(tr("Highest random value"));
  QWidget* settings = form_row(this, {random_samples_, plain_label(tr("from"), this), random_min_,
                                      plain_label(tr("to"), this), random_max_});
  settings->setEnabled(false);
  connect(random_, &QCheckBox::toggled, settings, &QWidget::setEnabled);
  connect(random_, &QCheckBox::toggled, this, &DatasetForm::edited);
  connect(random_samples_, &QSpinBox::valueChanged, this, &DatasetForm::edited);
  for (QLineEdit* bound : {random_min_, random_max_}) {
    connect(bound, &QLineEdit::textChanged, this, &DatasetForm::edited);
  }
  return form_row(this, {random_, settings}, settings);
}

void DatasetForm::set_subgraph(int subgraph) {
  subgraph_ = subgraph;
  specs_ = input_specs(*model_, subgraph);
  setFocusProxy(nullptr);
  qDeleteAll(inputs_);
  inputs_.clear();
  for (const InputSpec& spec : specs_) {
    inputs_.push_back(new InputForm(spec, model_->source.path.parent_path(), this));
    inputs_layout_->insertWidget(inputs_layout_->count() - 1, inputs_.back());
  }
  if (!inputs_.empty()) setFocusProxy(inputs_.front());
  restore();
  for (InputForm* input : inputs_) connect(input, &InputForm::edited, this, &DatasetForm::edited);
  edited();
  check();
}

void DatasetForm::set_twin_inputs(std::vector<InputSpec> inputs) {
  twin_specs_ = std::move(inputs);
  check();
}

void DatasetForm::restore() {
  const QSettings settings;
  const QVariantMap choice = settings.value(key_of_model(*model_, subgraph_)).toMap();
  const QVariantList inputs = choice.value("inputs").toList();
  // Another model with the same inputs lends its folders, but not how it scales pixels.
  const QStringList paths = is_sample(*model_)
                                ? QStringList{from_path(sample_data())}
                                : settings.value(key_of_shapes(specs_)).toStringList();
  for (int i = 0; i < std::ssize(inputs_); ++i) {
    inputs_[i]->restore(i < inputs.size() ? inputs[i].toMap()
                                          : QVariantMap{{"path", paths.value(i)}});
  }
  const RandomData usual;
  random_->setChecked(choice.value("random", specs_.empty()).toBool());
  random_samples_->setValue(choice.value("random_samples", int(usual.samples)).toInt());
  random_min_->setText(choice.value("random_min", number_text(usual.min)).toString());
  random_max_->setText(choice.value("random_max", number_text(usual.max)).toString());
}

void DatasetForm::remember() const {
  QVariantList inputs;
  QStringList paths;
  for (const InputForm* input : inputs_) {
    inputs << input->save();
    paths << input->save().value("path").toString();
  }
  QSettings settings;
  settings.setValue(key_of_model(*model_, subgraph_),
                    QVariantMap{{"inputs", inputs},
                                {"random", random_->isChecked()},
                                {"random_samples", random_samples_->value()},
                                {"random_min", random_min_->text()},
                                {"random_max", random_max_->text()}});
  if (!random_->isChecked()) settings.setValue(key_of_shapes(specs_), paths);
}

DatasetRequest DatasetForm::request() const {
  DatasetRequest request;
  for (const InputForm* input : inputs_) request.sources.push_back(input->source());
  if (random_->isChecked()) {
    request.random = {random_samples_->value(), random_bound(*random_min_),
                      random_bound(*random_max_)};
  }
  return request;
}

void DatasetForm::edited() {
  for (InputForm* input : inputs_) input->use_files(!random_->isChecked());
  job_.cancel();
  pause_->start();
  dataset_ = nullptr;
  emit dataset_changed();
}

void DatasetForm::check() {
  pause_->stop();
  DatasetRequest asked;
  try {
    asked = request();
  } catch (const Error& error) {
    set_result(nullptr, qlines(error.what()), "error");
    return;
  }
  set_role(status_, "muted");
  status_->setText(tr("Checking the samples…"));
  // The posted updates name forms that live as long as this run of the job does.
  job_.start(
      {},
      [specs = specs_, twin_specs = twin_specs_, asked,
       forms = inputs_](const JobContext& context) {
        for (std::size_t i = 0; i < forms.size() && !asked.random; ++i) {
          if (asked.sources[i].path.empty()) continue;
          const SampleFiles files =
              list_sample_files(asked.sources[i].path, specs[i].type == Type::String, context);
          context.post(
              [form = forms[i], images = files.has(SampleKind::Image),
               sounds = files.has(SampleKind::Sound)] { form->show_options_for(images, sounds); });
        }
        return check_dataset(specs, twin_specs, asked, context);
      },
      [this](const CheckedDataset& result) {
        is_for_twin_ = result.is_for_twin;
        set_result(result.dataset, result.text, result.role);
      },
      [this](const QString& why) { set_result(nullptr, why, "error"); });
}

void DatasetForm::set_result(DatasetPtr dataset, const QString& text, const char* role) {
  dataset_ = std::move(dataset);
  set_role(status_, role);
  status_->setText(text);
  status_->setToolTip(plain_tooltip(text));
  preview_->set_dataset(dataset_);
  emit dataset_changed();
}

}  // namespace litelens::ui
