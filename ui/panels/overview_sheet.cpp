#include <QStringList>

#include "core/analysis/inspect/buffer_size.h"
#include "core/analysis/inspect/overview.h"
#include "core/analysis/targets/target.h"
#include "core/base/text.h"
#include "core/model/capabilities.h"
#include "ui/panels/sheets.h"
#include "ui/theme/text.h"

namespace litelens::ui {

Sheet overview_sheet(const Model& model, int subgraph) {
  using Kind = OverviewSection::Kind;
  constexpr std::size_t kLongMetadata = 12;
  constexpr int kOpenPorts = 12;
  const Overview overview = make_overview(model, subgraph);
  Sheet sheet;
  std::vector<SheetSection> about_the_file;
  int ports = 0;
  for (const OverviewSection& source : overview_sections(overview)) {
    SheetSection section{qtext(source.title)};
    for (const OverviewSection::Row& row : source.rows) {
      section.rows.push_back({.label = qtext(row.label),
                              .text = qlines(row.text),
                              .tone = source.kind == Kind::Faults ? Tone::Error : Tone::Plain,
                              .depth = row.depth});
      if (source.kind == Kind::Files) {
        section.rows.back().link = {SheetLink::Kind::PackedFile,
                                    static_cast<int>(section.rows.size()) - 1};
      }
    }
    if (source.tensor != kNone && !section.rows.empty()) {
      section.rows.front().link = {SheetLink::Kind::Tensor, source.tensor};
      section.folded = ++ports > kOpenPorts;
    }
    if (source.kind == Kind::Metadata) section.folded = section.rows.size() > kLongMetadata;

    // What to feed the model comes first; where the file lies is seldom the question.
    if (source.kind == Kind::Model && !model.source.container) {
      about_the_file.push_back(std::move(section));
    } else {
      sheet.add(std::move(section));
    }
    if (source.kind == Kind::Costs) {
      for (SheetSection& held : std::exchange(about_the_file, {})) sheet.add(std::move(held));
    }
  }
  for (SheetSection& held : about_the_file) sheet.add(std::move(held));
  return sheet;
}

Sheet buffer_size_sheet(const Document& document, std::uint64_t bytes) {
  const Subgraph& graph = document.graph();
  Sheet sheet{qtext("A buffer of " + counted(bytes, "byte")), "Against each input and output"};
  for (const auto& [role, tensors] :
       {std::pair("Input", &graph.inputs), {"Output", &graph.outputs}}) {
    for (std::size_t position = 0; position < tensors->size(); ++position) {
      const int index = (*tensors)[position];
      if (index == kNone) continue;
      const Tensor& tensor = document.shown_tensor(index);
      if (tensor.is_shape_unknown || !byte_size(tensor.type, tensor.shape)) continue;
      SheetSection section{QString("%1 %2").arg(role).arg(position)};
      section.rows.push_back(tensor_link_row({}, document, index));
      section.rows.push_back({.text = qtext(buffer_size_text(tensor.type, tensor.shape))});
      const auto reasons = explain_buffer_size(tensor.type, tensor.display_shape(), bytes);
      if (reasons.empty()) section.rows.push_back({.text = "It fits.", .tone = Tone::Success});
      for (const std::string& reason : reasons) {
        section.rows.push_back({.text = qtext(reason), .tone = Tone::Warning});
      }
      sheet.add(std::move(section));
    }
  }
  return sheet;
}

SheetSection target_summary_section(const Document& document) {
  if (const Unavailable why = why_unavailable(document.model(), Capability::Check);
      !why.reason.empty()) {
    return {"Not checked",
            {{.text = qtext(why.reason), .tone = Tone::Muted}, {.text = qtext(why.call)}}};
  }
  constexpr int kExplainedInTooltip = 12;
  SheetSection section{qtext(document.target().name)};
  if (!document.verdict()) return section;
  const SubgraphVerdict& verdict = document.verdict()->subgraphs[document.subgraph()];
  section.rows.push_back(
      {.text = qtext(verdict.headline),
       .tone = document.verdict()->has_warnings() ? Tone::Warning : Tone::Success});
  // The Problems panel lists these sentences.
  QStringList explanation;
  for (const std::string& sentence : verdict.explanation) explanation << qtext(sentence);
  section.rows.back().tooltip = explanation.mid(0, kExplainedInTooltip).join('\n');
  section.rows.push_back(target_basis_row(document));
  return section;
}

}  // namespace litelens::ui
