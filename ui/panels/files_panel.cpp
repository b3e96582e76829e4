#include "ui/panels/files_panel.h"

#include <QAction>
#include <QHBoxLayout>
#include <QListWidget>
#include <QPushButton>
#include <QSplitter>
#include <QStackedLayout>

#include "core/base/text.h"
#include "ui/panels/text_view.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/icons.h"
#include "ui/theme/prompts.h"
#include "ui/theme/text.h"

namespace litelens::ui {

FilesPanel::FilesPanel(Document& document, QWidget* parent)
    : QWidget(parent),
      document_(document),
      read_job_(document.jobs()),
      save_job_(document.jobs()),
      pages_(new QStackedLayout(this)),
      empty_(new EmptyState({}, {}, this)),
      list_(new QListWidget(this)),
      view_(new TextView(this)) {
  addAction(tr("&Save File…"), this, &FilesPanel::save_one)->setEnabled(false);
  addAction(tr("Save &All Files…"), this, &FilesPanel::save_all)->setEnabled(false);
  pages_->addWidget(empty_);
  pages_->addWidget(make_browser());
  setFocusProxy(list_);
  connect(list_, &QListWidget::currentRowChanged, this, &FilesPanel::preview);
  read_job_.start(
      {}, [model = document.model_ptr()](const JobContext&) { return packed_files(*model); },
      [this](std::vector<PackedFile> files) { set_files(std::move(files)); },
      [this](const QString& why) { empty_->set_text(tr("The files cannot be read"), why); });
}

QWidget* FilesPanel::make_browser() {
  list_->setAccessibleName(tr("Packed files"));
  list_->setUniformItemSizes(true);
  list_->setTextElideMode(Qt::ElideMiddle);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  view_->setAccessibleName(tr("Content of the packed file"));
  auto* save = new QPushButton(tr("Save…"), this);
  auto* save_every = new QPushButton(tr("Save All…"), this);
  connect(save, &QPushButton::clicked, this, &FilesPanel::save_one);
  connect(save_every, &QPushButton::clicked, this, &FilesPanel::save_all);

  auto* side = new QWidget(this);
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(save);
  buttons->addWidget(save_every);
  auto* layout = new QVBoxLayout(side);
  layout->setContentsMargins(8, 8, 8, 8);
  layout->addWidget(list_);
  layout->addLayout(buttons);
  auto* splitter = new QSplitter(this);
  splitter->addWidget(side);
  splitter->addWidget(view_);
  splitter->setStretchFactor(1, 1);
  splitter->setChildrenCollapsible(false);
  return splitter;
}

void FilesPanel::set_files(std::vector<PackedFile> files) {
  files_ = std::move(files);
  if (files_.empty()) {
    empty_->set_text(tr("No packed files"),
                     tr("Labels and vocabularies appear here when a model carries them, or when "
                        "you open it from a .task, .litertlm, .apk or .zip file."));
    return;
  }
  const QIcon file_icon = icon("file");
  for (const PackedFile& file : files_) {
    auto* item =
        new QListWidgetItem(file_icon, qtext(file.name + "  ·  " + human_bytes(file.size)));
    item->setToolTip(plain_tooltip(qtext(file.name)));
    item->setSizeHint({0, fontMetrics().height() + 8});
    list_->addItem(item);
  }
  for (QAction* action : actions()) action->setEnabled(true);
  pages_->setCurrentIndex(1);
  list_->setCurrentRow(wanted_ < list_->count() ? wanted_ : 0);
}

void FilesPanel::show_file(int index) {
  wanted_ = index;
  if (index < list_->count()) list_->setCurrentRow(index);
}

void FilesPanel::preview() {
  view_->set_text({});
  if (list_->currentRow() < 0) return;
  const auto show = [this](QString text) { view_->set_text(std::move(text)); };
  read_job_.start(
      {},
      [file = files_[list_->currentRow()]](const JobContext&) {
        return QString::fromStdString(packed_file_preview(file));
      },
      show, show);
}

void FilesPanel::save_one() {
  if (list_->currentRow() < 0) return;
  const PackedFile file = files_[list_->currentRow()];
  const auto path = ask_save_path(
      this, tr("Save Packed File"),
      document_.model().source.path.parent_path() / safe_file_name(file.name), tr("All files (*)"));
  if (!path) return;
  save_job_.start(
      tr("Saving the file"),
      [model = document_.model_ptr(), file, path = *path](const JobContext& context) {
        save_packed_file(*model, file, path, context);
        return qtext(path.string());
      },
      [this](const QString& saved) { document_.announce(tr("Saved %1").arg(saved)); });
}

void FilesPanel::save_all() {
  const auto folder =
      ask_folder(this, tr("Save Packed Files"), document_.model().source.path.parent_path());
  if (!folder) return;
  save_job_.start(
      tr("Saving the files"),
      [model = document_.model_ptr(), files = files_, folder = *folder](const JobContext& context) {
        const auto saved = save_packed_files(*model, files, folder, context);
        return qtext(counted(saved.size(), "file") + " in " + folder.string());
      },
      [this](const QString& saved) { document_.announce(tr("Saved %1").arg(saved)); });
}

}  // namespace litelens::ui
