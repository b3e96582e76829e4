#pragma once

#include <QList>
#include <QString>
#include <QVariantMap>

#include "core/dataset/request.h"

// What is chosen for one input, in the form that the settings keep. It needs no widget, so a model
// with thousands of inputs has a form for only one of them at a time.
namespace litelens::ui {

// Each list is in the order of its enum. The ids are what is stored.
struct ChoiceItem {
  QString id;
  QString text;
};
QList<ChoiceItem> pixel_range_items();
QList<ChoiceItem> image_fit_items();
QList<ChoiceItem> resize_filter_items();
QList<ChoiceItem> channel_layout_items();

// Fails on a shape or a number that cannot be read. Without a mean or a std, a custom range counts
// as not chosen.
InputSource source_of_choice(const QVariantMap& choice);

QVariantMap choice_of_source(const InputSource& source);

}  // namespace litelens::ui
