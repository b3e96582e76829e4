#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/analysis/inspect/overview.h"
#include "core/model/model.h"

// What a kind of operator means. The words are in texts/, and the rest comes from the operator
// table, the schema, the kernels and the targets' rules. All text is printable.
namespace litelens {

struct PortHelp {
  std::string name;
  std::string meaning;
  std::string types;  // Those that TensorFlow Lite takes; empty where they are not known.
  bool is_optional = false;
};

struct OptionHelp {
  std::string name;
  std::string meaning;
  std::vector<std::string> choices;
};

struct TargetHelp {
  std::string_view id;  // A target's, or "cpu" for TensorFlow Lite itself, or "litelens".
  std::string_view name;
  bool takes_it = false;
  std::string text;
  std::vector<std::string_view> rules;  // The checks that a node must pass too.
};

enum class OperatorOrigin { Builtin, Custom, Flex, TensorFlow };

// "builtin", "custom", "flex", "tensorflow"
std::string_view origin_name(OperatorOrigin origin);

struct OperatorHelp {
  std::string name;
  OperatorOrigin origin = OperatorOrigin::Builtin;
  bool is_known = false;  // Otherwise the summary says only what sort of operator it is.
  std::string summary;
  std::string_view same_as;  // The builtin that explains an operator of TensorFlow.
  std::vector<PortHelp> inputs;
  std::vector<PortHelp> outputs;
  std::vector<OptionHelp> options;

  // Both are empty for a GraphDef's node.
  std::string quantization;
  std::vector<TargetHelp> targets;
};

// It reads the operator's kind and options, and none of its tensors.
OperatorHelp operator_help(const Operator& op);

// "a builtin operator", "an operator of TensorFlow, like ADD"
std::string origin_text(const OperatorHelp& help);

// All but the summary, for a page or a terminal to lay out.
std::vector<OverviewSection> help_sections(const OperatorHelp& help);

}  // namespace litelens
