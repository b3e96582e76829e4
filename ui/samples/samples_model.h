#pragma once

#include <QAbstractTableModel>

#include "ui/document/document.h"
#include "ui/samples/sample_list.h"

namespace litelens::ui {

class Thumbnails;

class SamplesModel : public QAbstractTableModel {
  Q_OBJECT
 public:
  enum Column { kSample, kAnswer, kOther, kTruth, kStretch, kColumns };

  SamplesModel(Document& document, QObject* parent);

  const SampleList& list() const { return list_; }

  // Rows that only continue the earlier ones are appended, which leaves the view where it is.
  void set_list(SampleList list);

  bool has_column(int column) const;

  // -1 if it is not listed.
  int row_of(std::size_t sample) const;

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  QString text_of(const SampleRow& row, int column) const;
  QString stretch_tooltip(const SampleRow& row) const;

  Document& document_;
  Thumbnails* thumbnails_;
  SampleList list_;
};

}  // namespace litelens::ui
