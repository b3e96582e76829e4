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
  const auto add_step = [&](NextStep step, const char* name, const QString& text,
                            const QString& tip) {
    auto* button = new QPushButton(text, this);
    button->setObjectName(name);
    button->setToolTip(tip);
    connect(button, &QPushButton::clicked, this, [this, step] { emit step_chosen(step); });
    layout->addWidget(button);
    setTabOrder(steps_.isEmpty() ? offer_ : steps_.last(), button);
    steps_ << button;
  };
  add_step(NextStep::Predictions, "next_predictions", tr("See Predictions"),
           tr("What the model answers to each picture, and where it is wrong"));
  add_step(NextStep::Quantize, "next_quantize", tr("Quantize…"),
           tr("Makes an int8 model, and compares it with this one"));
  add_step(NextStep::Targets, "next_targets", tr("Check Targets"),
           tr("Whether it runs on a phone's GPU or on a microcontroller"));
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
                  : notice.offer == FindModel     ? tr("Find the Original…")
                  : notice.offer == FindOther     ? tr("Find It…")
                                                  : tr("Details…"));
  offer_->setHidden(notice.offer == Nothing || notice.offer == NextSteps);
  for (QPushButton* step : steps_) step->setHidden(notice.offer != NextSteps);
  setHidden(notice.text.isEmpty());
}

}  // namespace litelens::ui
