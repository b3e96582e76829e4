#include "ui/dialogs/dataset_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCryptographicHash>
#include <QEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QSettings>
#include <QSpinBox>
#include <QTimer>
#include <cmath>

#include "core/base/text.h"
#include "core/dataset/sample_files.h"
#include "core/run/state.h"
#include "ui/dialogs/dataset_check.h"
#include "ui/dialogs/form_rows.h"
#include "ui/dialogs/input_form.h"
#include "ui/dialogs/sample_preview_view.h"
#include "ui/document/sample.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

namespace litelens::ui {
namespace {

constexpr std::size_t kMostInputCards = 4;

QString key_of_model(const Model& model, int subgraph, bool feeds_state) {
  return dataset_setting_key(
      fmt::format("{}#{}{}", model.source.label(), subgraph, feeds_state ? "#state" : ""));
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

InputForm::Files kinds_of_files(const InputSpec& input, const std::filesystem::path& path,
                                const Progress& progress) {
  if (path.empty() || input.type == Type::String) return {};
  const SampleFiles files = list_sample_files(path, false, progress);
  const bool numbers = files.has(SampleKind::Npy) || files.has(SampleKind::Npz) ||
                       (files.has(SampleKind::Table) && !files.has(SampleKind::Raw));
  const bool sounds = files.has(SampleKind::Sound);
  return {files.has(SampleKind::Image), numbers && !sounds, sounds};
}

}  // namespace

QString dataset_setting_key(const std::string& identity) {
  const auto digest =
      QCryptographicHash::hash(QByteArray::fromStdString(identity), QCryptographicHash::Sha1);
  return "datasets/" + QString::fromLatin1(digest.toHex().left(20));
}

void remember_dataset_choice(const Model& model, int subgraph, const DatasetRequest& request) {
  QVariantList inputs;
  for (const InputSource& source : request.sources) inputs << choice_of_source(source);
  const RandomData random = request.random.value_or(RandomData());
  QSettings().setValue(key_of_model(model, subgraph, !request.state_links.empty()),
                       QVariantMap{{"inputs", inputs},
                                   {"skip_bad", request.skip_bad},
                                   {"random", request.random.has_value()},
                                   {"random_samples", qint64{random.samples}},
                                   {"random_min", qtext(fmt::to_string(random.min))},
                                   {"random_max", qtext(fmt::to_string(random.max))}});
}

DatasetForm::DatasetForm(ModelPtr model, int subgraph, QWidget* parent)
    : QWidget(parent),
      model_(std::move(model)),
      pause_(new QTimer(this)),
      inputs_layout_(new QVBoxLayout),
      skip_bad_(new QCheckBox(tr("Skip unreadable samples"), this)),
      status_(plain_label({}, this)),
      preview_(new SamplePreviewView(jobs_, this)) {
  status_->setObjectName("dataset_status");
  status_->setWordWrap(true);
  status_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  status_->setAlignment(Qt::AlignTop);
  status_->setMinimumWidth(1);
  auto* status_area = new QScrollArea(this);
  status_area->setWidget(status_);
  status_area->setWidgetResizable(true);
  status_area->setFocusPolicy(Qt::NoFocus);
  status_area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  status_area->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  status_area->setMinimumHeight(fontMetrics().lineSpacing() * 5 + 4);
  skip_bad_->setObjectName("skip_bad");
  skip_bad_->setToolTip(tr("Carry on past damaged files, and list them."));
  connect(skip_bad_, &QCheckBox::toggled, this, &DatasetForm::edited);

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
  questions->addWidget(make_picker_row());
  questions->addWidget(scroll, 1000);
  questions->addWidget(skip_bad_);
  questions->addWidget(make_random_row());
  questions->addWidget(status_area, 1);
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

QWidget* DatasetForm::make_picker_row() {
  picker_ = new QComboBox(this);
  picker_->setObjectName("input_picker");
  picker_->setAccessibleName(tr("Input to set up"));
  picker_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  auto* for_all = new QPushButton(tr("Use for All Inputs"), this);
  for_all->setObjectName("use_for_all");
  for_all->setAutoDefault(false);
  for_all->setToolTip(
      tr("Gives every input this one's choices. In an .npz file or a folder, each takes the array "
         "or subfolder of its own name."));
  connect(picker_, &QComboBox::activated, this, [this](int input) {
    show_inputs_from(input);
    check();
  });
  connect(for_all, &QPushButton::clicked, this, &DatasetForm::use_for_all_inputs);
  return form_row(this, {plain_label(tr("Input"), this), picker_, for_all}, picker_);
}

void DatasetForm::set_subgraph(int subgraph, std::vector<StateLink> state_links) {
  subgraph_ = subgraph;
  state_links_ = std::move(state_links);
  specs_ = inputs_without_state(input_specs(*model_, subgraph), state_links_);
  QStringList names;
  for (const InputSpec& spec : specs_) {
    names << tr("%1 of %2: %3").arg(names.size() + 1).arg(specs_.size()).arg(qtext(spec.name));
  }
  picker_->clear();
  picker_->addItems(names);
  picker_->parentWidget()->setVisible(specs_.size() > kMostInputCards);
  restore();
  show_inputs_from(0);
  edited();
  check();
}

void DatasetForm::set_path(const std::filesystem::path& path) {
  if (choices_.empty()) return check();
  choices_[0]["path"] = from_path(path);
  random_->setChecked(false);
  show_inputs_from(0);
  edited();
  check();
}

void DatasetForm::show_inputs_from(std::size_t first) {
  job_.cancel();  // It may have updates on their way to the cards.
  setFocusProxy(nullptr);
  qDeleteAll(cards_);
  cards_.clear();
  const std::size_t end = specs_.size() > kMostInputCards ? first + 1 : specs_.size();
  for (std::size_t input = first; input < end; ++input) {
    auto* card = new InputForm(specs_[input], model_->source.path.parent_path(), this);
    card->restore(choices_[input]);
    card->use_files(!random_->isChecked());
    connect(card, &InputForm::edited, this, [this, card, input] {
      choices_[input] = card->save();
      edited();
    });
    inputs_layout_->insertWidget(inputs_layout_->count() - 1, card);
    cards_.push_back(card);
  }
  if (!cards_.empty()) setFocusProxy(cards_.front());
}

void DatasetForm::use_for_all_inputs() {
  QVariantMap shared = cards_.front()->save();
  for (QVariantMap& choice : choices_) {
    shared["shape"] = choice.value("shape").toString();
    choice = shared;
  }
  edited();
}

void DatasetForm::set_twin_inputs(std::vector<InputSpec> inputs) {
  twin_specs_ = std::move(inputs);
  check();
}

void DatasetForm::restore() {
  const QSettings settings;
  const QVariantMap choice =
      settings.value(key_of_model(*model_, subgraph_, !state_links_.empty())).toMap();
  const QVariantList inputs = choice.value("inputs").toList();
  // Another model with the same inputs lends its folders, but not how it scales pixels.
  const QStringList paths = is_sample(*model_)
                                ? QStringList{from_path(sample_pictures())}
                                : settings.value(key_of_shapes(specs_)).toStringList();
  choices_.clear();
  for (int i = 0; i < std::ssize(specs_); ++i) {
    choices_.push_back(i < inputs.size() ? inputs[i].toMap()
                                         : QVariantMap{{"path", paths.value(i)}});
  }
  skip_bad_->setChecked(choice.value("skip_bad").toBool());
  const RandomData usual;
  random_->setChecked(choice.value("random", specs_.empty()).toBool());
  random_samples_->setValue(choice.value("random_samples", int(usual.samples)).toInt());
  random_min_->setText(choice.value("random_min", number_text(usual.min)).toString());
  random_max_->setText(choice.value("random_max", number_text(usual.max)).toString());
}

void DatasetForm::remember() const {
  QVariantList inputs;
  QStringList paths;
  for (const QVariantMap& choice : choices_) {
    inputs << choice;
    paths << choice.value("path").toString();
  }
  QSettings settings;
  settings.setValue(key_of_model(*model_, subgraph_, !state_links_.empty()),
                    QVariantMap{{"inputs", inputs},
                                {"skip_bad", skip_bad_->isChecked()},
                                {"random", random_->isChecked()},
                                {"random_samples", random_samples_->value()},
                                {"random_min", random_min_->text()},
                                {"random_max", random_max_->text()}});
  if (!random_->isChecked()) settings.setValue(key_of_shapes(specs_), paths);
}

DatasetRequest DatasetForm::request() const {
  for (const InputForm* card : cards_) card->require_complete();
  DatasetRequest request{
      .skip_bad = skip_bad_->isChecked(),
      .how_to_skip =
          tr("“Skip unreadable samples” carries on without such samples.").toStdString()};
  request.state_links = state_links_;
  for (const QVariantMap& choice : choices_) request.sources.push_back(source_of_choice(choice));
  if (random_->isChecked()) {
    request.random = {random_samples_->value(), random_bound(*random_min_),
                      random_bound(*random_max_)};
  }
  return request;
}

void DatasetForm::edited() {
  for (InputForm* card : cards_) card->use_files(!random_->isChecked());
  skip_bad_->setEnabled(!random_->isChecked());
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
      [specs = specs_, twin_specs = twin_specs_, asked, cards = cards_,
       first = static_cast<std::size_t>(std::max(picker_->currentIndex(), 0))](
          const JobContext& context) {
        bool pixels = false;
        for (std::size_t i = 0; i < cards.size() && !asked.random; ++i) {
          const auto files =
              kinds_of_files(specs[first + i], asked.sources[first + i].path, context);
          pixels = pixels || files.images || files.arrays;
          context.post([card = cards[i], files] { card->show_options_for(files); });
        }
        return check_dataset(specs, twin_specs, asked, pixels, context);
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
  preview_->set_dataset(dataset_);
  emit dataset_changed();
  emit checked();
}

}  // namespace litelens::ui
