#include <algorithm>

#include "core/analysis/help/operator_help.h"
#include "core/model/operator_table.h"
#include "ui/panels/sheets.h"
#include "ui/theme/text.h"

namespace litelens::ui {

Sheet help_sheet(const Operator& op) {
  const OperatorHelp help = operator_help(op);
  const QString title = qtext(display_name(op));
  const QString name = qtext(help.name);
  Sheet sheet{title, (name == title ? QString() : name + ", ") + qtext(origin_text(help))};
  sheet.add({"What it computes", {{.text = qtext(help.summary)}}});
  for (const OverviewSection& part : help_sections(help)) {
    SheetSection section{qtext(part.title)};
    for (const auto& row : part.rows) section.rows.push_back({qtext(row.label), qtext(row.text)});
    sheet.add(std::move(section));
  }
  return sheet;
}

void add_help_sections(const Operator& op, Sheet& sheet) {
  std::vector<SheetSection> help = help_sheet(op).sections;
  SheetSection rest{"Help (F1)", {}, true};
  for (std::size_t part = 1; part < help.size(); ++part) {
    rest.rows.push_back({.text = help[part].title, .tone = Tone::Muted});
    for (SheetRow& row : help[part].rows) {
      row.depth = 1;
      rest.rows.push_back(std::move(row));
    }
  }
  // What is wrong with this very node goes first.
  const auto ports = std::ranges::find(sheet.sections, "Inputs", &SheetSection::title);
  sheet.sections.insert(ports, std::move(help.front()));
  sheet.add(std::move(rest));
}

}  // namespace litelens::ui
