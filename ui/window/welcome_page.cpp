#include "ui/window/welcome_page.h"

#include <QDir>
#include <QLabel>
#include <QListWidget>
#include <QPainter>
#include <QPushButton>
#include <QStyledItemDelegate>
#include <QVBoxLayout>

#include "core/base/file_name.h"
#include "core/model/model.h"
#include "ui/theme/icons.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

constexpr int kFolderRole = Qt::UserRole;

// The name, and its folder more quietly beside it.
class RecentModelDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {0, option.fontMetrics.height() + 13};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    painter->save();
    if ((option.state & (QStyle::State_MouseOver | QStyle::State_HasFocus)) != 0) {
      painter->setRenderHint(QPainter::Antialiasing);
      painter->setPen(Qt::NoPen);
      painter->setBrush(colors().raised);
      painter->drawRoundedRect(option.rect, 6, 6);
    }
    QRect area = option.rect.adjusted(8, 0, -8, 0);
    icon("file", colors().muted).paint(painter, QRect(area.left(), area.center().y() - 7, 16, 16));
    area.setLeft(area.left() + 24);
    const QFontMetrics& metrics = option.fontMetrics;
    const QString name =
        metrics.elidedText(index.data().toString(), Qt::ElideMiddle, area.width() * 2 / 3);
    painter->setPen(colors().text);
    painter->drawText(area, Qt::AlignVCenter, name);
    area.setLeft(area.left() + metrics.horizontalAdvance(name) + 16);
    painter->setPen(colors().muted);
    painter->drawText(
        area, Qt::AlignVCenter | Qt::AlignRight,
        metrics.elidedText(index.data(kFolderRole).toString(), Qt::ElideLeft, area.width()));
    painter->restore();
  }
};

class LogoView : public QWidget {
 public:
  using QWidget::QWidget;

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    application_icon().paint(&painter, rect());
  }
};

QString short_folder_text(const std::filesystem::path& folder) {
  QString text = qtext(folder.string());
  const QString home = QDir::homePath();
  return text == home || text.startsWith(home + '/') ? "~" + text.mid(home.size()) : text;
}

}  // namespace

WelcomePage::WelcomePage(QWidget* parent)
    : QWidget(parent),
      recent_title_(plain_label(tr("Recent"), this, "heading")),
      recent_list_(new QListWidget(this)) {
  setAutoFillBackground(true);
  setAccessibleName(tr("Welcome"));
  auto* open = new QPushButton(tr("Open a Model…"), this);
  set_role(open, "primary");
  auto* sample = new QPushButton(tr("Profile the Sample"), this);
  sample->setObjectName("try_sample");
  sample->setToolTip(tr("Opens a small CNN and runs pictures through it, with live histograms"));
  QLabel* hint = plain_label(tr("Or drop files here: .tflite, .pb, .task, .litertlm, .apk, .aab, "
                                ".aar, .zip, gzip or a C array."),
                             this, "muted");
  hint->setWordWrap(true);
  recent_list_->setAccessibleName(tr("Recent models"));
  recent_list_->setItemDelegate(new RecentModelDelegate(recent_list_));
  recent_list_->viewport()->setAttribute(Qt::WA_Hover);
  recent_list_->viewport()->setCursor(Qt::PointingHandCursor);
  recent_list_->setSizeAdjustPolicy(QAbstractScrollArea::AdjustToContents);

  auto* buttons = new QHBoxLayout;
  for (QPushButton* button : {open, sample}) {
    button->setMinimumHeight(fontMetrics().height() + 22);
    buttons->addWidget(button);
  }
  auto* column = new QWidget(this);
  column->setFixedWidth(520);
  column->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Maximum);
  auto* content = new QVBoxLayout(column);
  content->setSpacing(10);
  content->addLayout(make_header());
  content->addSpacing(14);
  content->addLayout(buttons);
  content->addWidget(hint);
  content->addSpacing(16);
  content->addWidget(recent_title_);
  content->addWidget(recent_list_);
  auto* layout = new QVBoxLayout(this);
  layout->addStretch(2);
  layout->addWidget(column, 0, Qt::AlignHCenter);
  layout->addStretch(3);
  setTabOrder(sample, recent_list_);

  connect(open, &QPushButton::clicked, this, &WelcomePage::open_requested);
  connect(sample, &QPushButton::clicked, this, &WelcomePage::sample_requested);
  const auto choose = [this](const QModelIndex& index) {
    emit recent_chosen(ModelAddress(recent_.value(index.row())));
  };
  connect(recent_list_, &QListWidget::clicked, this, choose);
  connect(recent_list_, &QListWidget::activated, this, choose);
  reload_recent();
}

QLayout* WelcomePage::make_header() {
  auto* logo = new LogoView(this);
  logo->setFixedSize(72, 72);
  QLabel* name = plain_label("LiteLens", this);
  QFont large = font();
  large.setPointSizeF(large.pointSizeF() * 2.4);
  large.setWeight(QFont::DemiBold);
  name->setFont(large);
  auto* words = new QVBoxLayout;
  words->setSpacing(2);
  words->addStretch();
  words->addWidget(name);
  words->addWidget(
      plain_label(tr("Inspect and profile TensorFlow Lite and LiteRT models"), this, "muted"));
  words->addStretch();
  auto* header = new QHBoxLayout;
  header->setSpacing(14);
  header->addWidget(logo);
  header->addLayout(words, 1);
  return header;
}

void WelcomePage::reload_recent() {
  recent_ = recent_models();
  recent_list_->clear();
  for (const ModelAddress& model : recent_) {
    const std::string whole = Source{model.path, model.entry}.label();
    const bool packed = !model.entry.empty();
    auto* item = new QListWidgetItem(
        qtext((packed ? path_of_name(model.entry) : model.path).filename().string()), recent_list_);
    item->setData(kFolderRole, short_folder_text(packed ? model.path : model.path.parent_path()));
    item->setToolTip(plain_tooltip(qtext(whole)));
  }
  recent_title_->setHidden(recent_.isEmpty());
  recent_list_->setHidden(recent_.isEmpty());
}

}  // namespace litelens::ui
