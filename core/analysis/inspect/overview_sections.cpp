#include <algorithm>

#include "core/analysis/inspect/buffer_size.h"
#include "core/analysis/inspect/overview.h"
#include "core/base/text.h"
#include "core/model/capabilities.h"
#include "core/model/numbering.h"

namespace litelens {
namespace {

using SectionKind = OverviewSection::Kind;

constexpr std::size_t kShownLabels = 5;
constexpr std::size_t kShownListItems = 32;
constexpr std::size_t kShownFaults = 50;
constexpr std::size_t kWidestRowLabel = 32;

// Leaves out a row with nothing to say.
void add_overview_row(OverviewSection& section, std::string_view label, std::string_view text) {
  if (!text.empty()) section.rows.push_back({printable(label), printable(text)});
}

std::string count_both_ways(std::uint64_t count) {
  return count < 10'000 ? with_commas(count)
                        : fmt::format("{} ({})", human_count(count), with_commas(count));
}

std::string bytes_both_ways(std::uint64_t bytes) {
  return bytes < 1024 ? counted(bytes, "byte")
                      : fmt::format("{} ({})", human_bytes(bytes), counted(bytes, "byte"));
}

OverviewSection model_section(const Overview& overview) {
  const Model& model = *overview.model;
  const Subgraph& graph = model.subgraphs[overview.subgraph];
  OverviewSection section{SectionKind::Model, "Model"};
  add_overview_row(section, "File", model.source.path.string());
  if (const auto& container = model.source.container) {
    add_overview_row(section, "Container", container->kind);
    add_overview_row(section, "Entry", model.source.entry);
    if (container->android) add_overview_row(section, "Android", container->android->text);
  }
  if (model.format != ModelFormat::TfLite) {
    add_overview_row(section, "Format",
                     fmt::format("{}, producer {}", format_facts(model).name, model.version));
  }
  add_overview_row(section, "Size", bytes_both_ways(model.source.bytes.view.size()));
  add_overview_row(section, "Description", model.description);
  add_overview_row(section, "Minimum runtime", overview.min_runtime);
  if (model.subgraphs.size() > 1) {
    add_overview_row(section, "Subgraph",
                     fmt::format("{}{}, one of {}", overview.subgraph,
                                 graph.name.empty() ? "" : " (" + graph.name + ")",
                                 with_commas(model.subgraphs.size())));
  }
  add_overview_row(
      section, "Graph",
      counted(graph.operators.size(), "operator") + ", " + counted(graph.tensors.size(), "tensor"));
  if (overview.subgraph == 0 && !format_facts(model).records_outputs) {
    add_overview_row(section, "Outputs", "not recorded; shown are the nodes that nothing reads");
  }
  return section;
}

OverviewSection faults_section(const std::vector<std::string>& faults) {
  OverviewSection section{SectionKind::Faults, "Faults"};
  for (std::size_t i = 0; i < std::min(faults.size(), kShownFaults); ++i) {
    add_overview_row(section, std::to_string(i + 1), faults[i]);
  }
  if (faults.size() > kShownFaults) {
    add_overview_row(section, "…",
                     fmt::format("{} more", with_commas(faults.size() - kShownFaults)));
  }
  return section;
}

std::string normalization_terms(const std::vector<float>& terms) {
  const std::string list = fmt::format("{}", fmt::join(terms, ", "));
  return terms.size() == 1 ? list : "[" + list + "]";
}

void add_port_metadata_rows(OverviewSection& section, const Overview::Port& port) {
  const PortMetadata& metadata = port.metadata;
  if (const auto& normalization = metadata.normalization) {
    add_overview_row(section, "Normalization",
                     fmt::format("(value - {}) / {}", normalization_terms(normalization->mean),
                                 normalization_terms(normalization->deviation)));
  }
  if (metadata.image) add_overview_row(section, "Content", metadata.image->color_space + " image");
  if (metadata.audio) {
    add_overview_row(section, "Content",
                     fmt::format("sound at {} Hz, {}", with_commas(metadata.audio->sample_rate),
                                 counted(metadata.audio->channels, "channel")));
  }
  add_overview_row(section, "Metadata name", metadata.name);
  add_overview_row(section, "Description", metadata.description);
  if (port.labels.empty()) return;
  const auto first = std::span(port.labels).first(std::min(port.labels.size(), kShownLabels));
  add_overview_row(section, "Labels",
                   fmt::format("{}: {:.400}{}", with_commas(port.labels.size()),
                               printable(fmt::format("{}", fmt::join(first, ", "))),
                               first.size() < port.labels.size() ? ", …" : ""));
}

OverviewSection port_section(const Overview::Port& port, SectionKind kind) {
  const Tensor& tensor = *port.tensor;
  OverviewSection section{
      kind, fmt::format("{} {}", kind == SectionKind::Input ? "Input" : "Output", port.position),
      port.index};
  add_overview_row(section, "Tensor", tensor_number(port.index));
  add_overview_row(section, "Name", tensor.name);
  add_overview_row(section, "Signature name", port.signature_name);
  if (tensor.is_shape_unknown) {
    add_overview_row(section, "Shape", "unknown");
    add_overview_row(section, "Type", type_name(tensor.type));
    return section;
  }
  const bool unsized = port_size_is_placeholder(*port.tensor) && !tensor.is_dynamic();
  const char* origin = port.shape_is_worked_out ? " (worked out; the file stores none)" : "";
  add_overview_row(section, "Shape",
                   unsized ? "scalar, or set at run time" : shape_text(tensor.shape) + origin);
  if (tensor.is_dynamic()) {
    add_overview_row(section, "Shape signature", shape_text(tensor.display_shape()));
  }
  add_overview_row(section, "Type", type_name(tensor.type));
  add_overview_row(section, "Quantization", quantization_summary(tensor));
  add_overview_row(section, "Buffer",
                   buffer_size_text(tensor.type, tensor.shape) +
                       (tensor.is_dynamic() ? " (a placeholder: the shape is dynamic)"
                        : unsized           ? " (a placeholder: the file records no shape)"
                                            : ""));
  add_port_metadata_rows(section, port);
  return section;
}

OverviewSection costs_section(const Overview& overview) {
  const SubgraphCosts& costs = overview.costs;
  OverviewSection section{SectionKind::Costs, "Costs"};
  add_overview_row(section, "Parameters", count_both_ways(costs.parameters));
  add_overview_row(section, "Weights", bytes_both_ways(costs.weight_bytes));
  if (!can(*overview.model, Capability::Costs)) return section;
  add_overview_row(section, "MACs", count_both_ways(costs.macs));
  add_overview_row(
      section, "Peak activations",
      bytes_both_ways(costs.peak_activation_bytes) +
          (costs.peak_operator == kNone ? "" : ", at " + node_number(costs.peak_operator)) +
          ", without the kernels' scratch memory");
  if (overview.has_dynamic_shapes) {
    add_overview_row(section, "Note", "Each dynamic dimension is counted as 1.");
  }
  return section;
}

OverviewSection operators_section(const Overview& overview) {
  OverviewSection section{SectionKind::Operators, "Operators"};
  for (const Overview::OperatorUse& use : overview.operators) {
    std::string text = with_commas(use.count);
    if (!use.versions.empty()) {
      text += fmt::format(" × version{} {}", use.versions.size() > 1 ? "s" : "",
                          fmt::join(use.versions, ", "));
    }
    if (use.custom) text += ", custom";
    if (use.macs > 0) text += fmt::format(", {} MACs", human_count(use.macs));
    add_overview_row(section, use.name, text);
  }
  return section;
}

OverviewSection signatures_section(const Model& model) {
  OverviewSection section{SectionKind::Signatures, "Signatures"};
  const auto names = [](const std::vector<Signature::Port>& ports) {
    std::string text;
    for (const Signature::Port& port : ports) text += (text.empty() ? "" : ", ") + port.name;
    return text;
  };
  for (const Signature& signature : model.signatures) {
    add_overview_row(section, signature.key,
                     fmt::format("subgraph {}: ({}) → ({})", signature.subgraph,
                                 names(signature.inputs), names(signature.outputs)));
  }
  return section;
}

void add_tree_rows(OverviewSection& section, const std::string& label, const Value& value,
                   int depth) {
  const Value::List& items = value.items();
  const bool nested_list =
      !items.empty() && (!items[0].fields().empty() || items[0].text().size() > 40);
  if (nested_list) {
    for (std::size_t i = 0; i < std::min(items.size(), kShownListItems); ++i) {
      add_tree_rows(section, items.size() == 1 ? label : fmt::format("{}[{}]", label, i), items[i],
                    depth);
    }
    if (items.size() > kShownListItems) {
      section.rows.push_back(
          {"…", fmt::format("{} more", with_commas(items.size() - kShownListItems)), depth});
    }
  } else if (value.fields().empty()) {
    const std::string text = value_text(value);
    if (text != "{}" && text != "[]") section.rows.push_back({printable(label), text, depth});
  } else {
    section.rows.push_back({printable(label), "", depth});
    for (const Field& field : value.fields()) {
      add_tree_rows(section, field.name, field.value, depth + 1);
    }
  }
}

OverviewSection metadata_section(const Overview& overview) {
  OverviewSection section{SectionKind::Metadata, "Metadata"};
  for (const DecodedMetadata& entry : overview.metadata) {
    if (!entry.problem.empty()) {
      add_overview_row(section, entry.name, "cannot be decoded: " + entry.problem);
    } else {
      add_tree_rows(section, entry.name, entry.value, 0);
    }
  }
  const auto& container = overview.model->source.container;
  if (container && !container->header.is_null()) {
    add_tree_rows(section, container->kind + " header", container->header, 0);
  }
  return section;
}

OverviewSection regions_section(const Model& model) {
  OverviewSection section{SectionKind::Metadata, "Regions"};
  for (const auto& [name, bytes] : model.regions) {
    const std::string short_name = name.substr(name.rfind('/') + 1);
    add_overview_row(section, short_name == "." ? "(the graph)" : short_name,
                     fmt::format("{} at byte {}", counted(bytes.size(), "byte"),
                                 with_commas(bytes.data() - model.source.bytes.view.data())));
  }
  return section;
}

std::size_t label_columns(const OverviewSection::Row& row) {
  return 2 * row.depth + display_width(row.label);
}

}  // namespace

std::vector<OverviewSection> overview_sections(const Overview& overview) {
  std::vector<OverviewSection> sections{model_section(overview), faults_section(overview.faults)};
  for (const auto& port : overview.inputs)
    sections.push_back(port_section(port, SectionKind::Input));
  for (const auto& port : overview.outputs)
    sections.push_back(port_section(port, SectionKind::Output));
  OverviewSection files{SectionKind::Files, "Packed files"};
  for (const PackedFile& file : overview.files)
    add_overview_row(files, file.name, human_bytes(file.size));
  sections.insert(sections.end(), {operators_section(overview), costs_section(overview),
                                   signatures_section(*overview.model), std::move(files),
                                   metadata_section(overview), regions_section(*overview.model)});
  std::erase_if(sections, [](const OverviewSection& section) { return section.rows.empty(); });
  return sections;
}

std::string sections_text(const std::vector<OverviewSection>& sections) {
  std::string text;
  for (const OverviewSection& section : sections) {
    text += (text.empty() ? "" : "\n") + section.title + '\n';
    std::size_t width = 0;
    for (const auto& row : section.rows) {
      width = std::max(width, std::min(label_columns(row), kWidestRowLabel));
    }
    for (const auto& row : section.rows) {
      text.append(2 + 2 * row.depth, ' ') += row.label;
      if (!row.text.empty()) text.append(2 + width - std::min(width, label_columns(row)), ' ');
      text += row.text + '\n';
    }
  }
  return text;
}

}  // namespace litelens
