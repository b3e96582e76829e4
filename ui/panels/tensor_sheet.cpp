#include <algorithm>

#include "core/analysis/inspect/buffer_size.h"
#include "core/analysis/inspect/overview.h"
#include "core/analysis/inspect/tensor_table.h"
#include "core/base/text.h"
#include "core/dataset/dataset.h"
#include "core/model/affine.h"
#include "core/model/compressed.h"
#include "core/model/numbering.h"
#include "core/model/operator_table.h"
#include "core/profile/profile.h"
#include "ui/panels/sheets.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

QString tensor_role_text(const Subgraph& graph, int index) {
  const Tensor& tensor = graph.tensors[index];
  if (std::ranges::count(graph.inputs, index) > 0) return "Input";
  if (std::ranges::count(graph.outputs, index) > 0) return "Output";
  if (tensor.is_variable) return "Variable";
  if (tensor.is_constant()) return "Constant";
  return tensor.is_activation ? "Activation" : "Tensor";
}

SheetSection tensor_facts_section(const Model& model, const Tensor& tensor) {
  SheetSection section{"Tensor"};
  auto& rows = section.rows;
  rows.push_back(tensor.name.empty() ? SheetRow{"Name", "none", {}, Tone::Muted}
                                     : SheetRow{"Name", qtext(tensor.name)});
  if (tensor.is_dynamic()) rows.push_back({"Placeholder shape", qtext(shape_text(tensor.shape))});
  if (tensor.sparsity) {
    rows.push_back({"Sparse", qtext(sparsity_text(tensor))});
  }
  if (tensor.sparsity || !byte_size(tensor.type, tensor.shape)) {
    if (tensor.is_constant()) rows.push_back({"Size", qtext(counted(tensor.bytes(), "byte"))});
  } else if (!tensor.is_shape_unknown) {
    rows.push_back({"Size", qtext(buffer_size_text(tensor.type, tensor.shape))});
  }
  if (is_compressed(model, tensor)) {
    rows.push_back({"Compressed to", qtext(counted(bytes_in_file(model, tensor).size(), "byte"))});
  }
  if (tensor.external_file) {
    rows.push_back({"External file", qtext(*tensor.external_file)});
  } else if (tensor.is_constant() && !model.buffers.empty()) {
    rows.push_back({"Buffer", QString::number(tensor.buffer)});
  }
  return section;
}

SheetSection quantization_section(const Document& document, const Tensor& tensor) {
  SheetSection section{"Quantization"};
  auto& rows = section.rows;
  const Quantization& q = tensor.quantization;
  if (tensor.is_quantized()) {
    rows.push_back({qtext(quantization_kind_name(q.kind)), qtext(quantization_summary(tensor))});
  }
  if (q.kind == Quantization::Kind::PerTensor && is_integer(tensor.type)) {
    const ValueRange range = affine_of(q).range(tensor.type);
    rows.push_back({"Can represent", number_text(range.min) + " to " + number_text(range.max)});
  }
  if (q.scales_tensor != kNone)
    rows.push_back(tensor_link_row("Scales", document, q.scales_tensor));
  if (q.zero_points_tensor != kNone) {
    rows.push_back(tensor_link_row("Zero points", document, q.zero_points_tensor));
  }
  if (!q.min.empty() && !q.max.empty()) {
    rows.push_back({"Recorded range", number_text(std::ranges::min(q.min)) + " to " +
                                          number_text(std::ranges::max(q.max))});
  }
  return section;
}

SheetSection connections_section(const Subgraph& graph, int index) {
  SheetSection section{"Connections"};
  const auto add = [&](const char* label, int op, const std::string& port) {
    section.rows.push_back(
        {.label = label,
         .text = qtext(display_name(graph.operators[op]) + " (" + node_number(op) + ")" + port),
         .link = {SheetLink::Kind::Operator, op}});
  };
  const Tensor& tensor = graph.tensors[index];
  if (tensor.producer != kNone) add("Written by", tensor.producer, {});
  constexpr std::size_t kMostReaders = 200;
  const std::size_t listed = std::min(tensor.consumers.size(), kMostReaders);
  for (const int reader : std::span(tensor.consumers).first(listed)) {
    const Operator& op = graph.operators[reader];
    add("Read by", reader,
        ", as " + input_name(op, std::ranges::find(op.inputs, index) - op.inputs.begin()));
  }
  if (listed < tensor.consumers.size()) {
    section.rows.push_back({"Read by", qtext(with_commas(tensor.consumers.size() - listed) +
                                             " more, marked in Operators")});
  }
  return section;
}

SheetSection profile_section(const Document& document, int index) {
  SheetSection section{"Profile"};
  const Profile* profile = document.profile();
  if (profile == nullptr) return section;
  auto& rows = section.rows;
  const TensorProfile* row = profile->find(index);
  if (row != nullptr) {
    rows.push_back({"Range", number_text(row->min) + " to " + number_text(row->max)});
    rows.push_back({"Values", qtext(with_commas(row->total))});
  } else {
    const auto empty = std::ranges::find(profile->without_values, index, &TensorProfile::tensor);
    if (empty == profile->without_values.end()) return section;
    row = &*empty;
    rows.push_back({.text = "It never held a finite value.", .tone = Tone::Warning});
  }
  if (!row->statistics) return section;
  const TensorStatistics& statistics = *row->statistics;
  const auto share = [&](std::uint64_t part) {
    return number_text(100.0 * static_cast<double>(part) / static_cast<double>(row->total), 3) +
           "%";
  };
  if (statistics.nans + statistics.infinities > 0) {
    rows.push_back({"Not finite",
                    qtext(with_commas(statistics.nans) + " NaN, " +
                          with_commas(statistics.infinities) + " infinite"),
                    {},
                    Tone::Error});
  }
  if (row->total == 0) return section;
  rows.push_back({"Mean", number_text(statistics.mean)});
  rows.push_back({"Deviation", number_text(statistics.deviation)});
  rows.push_back({"Zeros", share(statistics.zeros)});
  if (const auto& steps = statistics.steps) {
    rows.push_back(
        {"Clipped", share(steps->at_lowest) + " low, " + share(steps->at_highest) + " high"});
    rows.push_back(
        {"Steps in use", qtext(with_commas(steps->used) + " of " + with_commas(steps->available))});
  }
  if (const auto& dataset = document.profiling().dataset) {
    const auto reached_by = [&](std::size_t first, std::size_t samples) {
      const std::string name = dataset->sample_name(first);
      return qtext(samples > 1 ? fmt::format("{} alike, first {}", counted(samples, "sample"), name)
                               : name);
    };
    rows.push_back({"Lowest in", reached_by(statistics.min_sample, statistics.min_samples)});
    rows.push_back({"Highest in", reached_by(statistics.max_sample, statistics.max_samples)});
  }
  return section;
}

}  // namespace

Sheet tensor_sheet(const Document& document, int index) {
  const Subgraph& graph = document.graph();
  const Tensor& tensor = document.shown_tensor(index);
  Sheet sheet{qtext(type_name(tensor.type)) + "  " + qtext(shape_text_of(tensor)),
              qtext(tensor_number(index)) + "  ·  " + tensor_role_text(graph, index)};
  sheet.add(problems_section(document, {.tensor = index}, tensor.faults));
  sheet.add(tensor_facts_section(document.model(), tensor));
  sheet.add(quantization_section(document, tensor));
  sheet.add(profile_section(document, index));
  sheet.add(connections_section(graph, index));
  sheet.add(control_section(graph, {.tensor = index}));
  sheet.add(notes_section(document, {.tensor = index}));
  return sheet;
}

}  // namespace litelens::ui
