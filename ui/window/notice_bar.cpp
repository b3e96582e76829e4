#include "ui/window/notice_bar.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

#include "ui/theme/icons.h"
#include "ui/theme/text.h"
#include "ui/window/model_tab.h"

namespace litelens::ui {

NoticeBar::NoticeBar(QWidget* parent)
    : QWidget(parent), text_(plain_label({}, this)), offer_(new QPushButton(this)) {
  set_role(this, "notice");
  setAccessibleName(tr("Notice"));
  text_->setObjectName("notice_text");
  text_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  text_->setWordWrap(true);
  offer_->setObjectName("notice_offer");
  auto* dismiss = new QToolButton(this);
  dismiss->setIcon(icon("close"));
  dismiss->setToolTip(tr("Dismiss"));
  dismiss->setAccessibleName(tr("Dismiss the notice"));
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(12, 5, 6, 6);
  layout->addWidget(text_, 1);
  layout->addWidget(offer_);
  layout->addWidget(dismiss);
  connect(offer_, &QPushButton::clicked, this, &NoticeBar::accepted);
  connect(dismiss, &QToolButton::clicked, this, &NoticeBar::dismissed);
  hide();
}

void NoticeBar::set_notice(const Notice& notice) {
  using enum Notice::Offer;
  text_->setText(notice.text);
  text_->setToolTip(plain_tooltip(notice.text));
  offer_->setText(notice.offer == Reload          ? tr("Reload")
                  : notice.offer == ProfileSample ? tr("Profile the Sample")
                                                  : tr("Details…"));
  offer_->setHidden(notice.offer == Nothing);
  setHidden(notice.text.isEmpty());
}

}  // namespace litelens::ui
