#pragma once

#include <QString>
#include <vector>

// A page of labelled facts, as plain data.
namespace litelens::ui {

struct SheetLink {
  enum class Kind { None, Operator, Tensor, Subgraph, PackedFile };
  Kind kind = Kind::None;
  int index = 0;
};

enum class Tone { Plain, Muted, Success, Warning, Error };

struct SheetRow {
  QString label;  // Without one, the text takes the whole width.
  QString text;
  QString detail;  // A quieter second line.
  Tone tone = Tone::Plain;
  SheetLink link;
  int depth = 0;
  QString tooltip;  // Ids and method.
};

struct SheetSection {
  QString title;
  std::vector<SheetRow> rows;
  bool folded = false;  // Until the user says otherwise.
};

struct Sheet {
  QString title;
  QString subtitle;
  std::vector<SheetSection> sections;

  // Leaves out a section without rows.
  void add(SheetSection section) {
    if (!section.rows.empty()) sections.push_back(std::move(section));
  }
};

}  // namespace litelens::ui
