#pragma once

#include <optional>
#include <string_view>

#include "core/model/affine.h"
#include "core/model/op.h"
#include "core/model/small_set.h"
#include "core/model/value.h"

// What a row of the operator table says. The rows are in operators/, and operator_table.h looks
// them up. What only one target thinks of an operator is a rule of that target instead.
namespace litelens {

enum class Category {
  Layer,
  Activation,
  Pooling,
  Normalization,
  Shape,
  Movement,
  Quantization,
  Arithmetic,
  Control,
  Custom,
};

enum class Trait {
  MovesValues,         // Its results hold only values of its data inputs.
  Reshapes,            // And in the same order.
  Permutes,            // Or each of its input's once, in another order.
  Converts,            // It changes how values are held, and not what they mean.
  Unpacks,             // Float16, quantized or sparse weights reach their layer through it.
  Broadcasts,          // It works value by value, on operands that line up at their last axis.
  Commutes,            // Its two operands may be swapped.
  Multiplies,          // Its operands are factors, though it is no layer.
  Compares,            // It gives a bool for each pair of values.
  MatrixProduct,       // A layer without windows.
  DropsAxes,           // Its result can be a scalar although its input is none.
  GivesProbabilities,  // Most of its results are near zero by design.
  MayBeUniform,        // All its results may be equal by design.
  ReadsShape,          // Its result depends on its input's shape alone.
  RunsWhilePreparing,  // The runtime computes it ahead of the run, if it knows all its inputs then.
  Random,              // It draws new values on every run.
  YieldsState,         // Its results can depend on variables, even if every input is constant.
  KeepsItsPlace,       // The runtime takes it to have side effects, and never reorders such nodes.
  CompiledGraph,       // It stands for a whole network, which the file does not show.
  ClosesLoop,          // Its result goes back to the head of a loop, for the next round.
};

// How the scale of a quantized result is bound.
enum class ScaleRule {
  None,          // The result is not quantized, or no rule is known: a quantizer leaves it float.
  Free,          // Inputs and result each have their own.
  Same,          // Its data inputs and results share one, since the kernel does not rescale.
  SameButUInt8,  // Likewise, but the uint8 kernel does rescale.
  Fixed,         // The kernel demands one; see int8_result.
};

// How its multiply-accumulates are counted.
enum class Products {
  None,
  PerResult,    // Each result takes all weights of one output channel.
  PerInput,     // Each input value meets all weights of one input channel, their last axis.
  PerRow,       // Each row of the input meets every weight.
  Matrices,     // Each result takes a row of the input, or a column with `adj_x`.
  Contraction,  // Each result takes the input's `lhs_contracting_dimensions`.
};

// How it runs its subgraphs.
enum class Calls { Each, OneOf, Loop };

// Positions among an operator's inputs.
using Ports = SmallSet<int>;

// What TensorFlow Lite 2.19's kernel takes; ours often take more. Empty where that is not known.
struct KernelSignature {
  // Alternatives between " | ", each the types of the inputs, then ">", then those of the results.
  // With "=>" the kernel sets its results' types itself. A type is a word such as f32, i8, u8 or
  // str, several of them between "/", * for any, or T. q4, q8, qu8 and q16 are integers with a
  // scale. After it, ? may be left out, ~ may only be missing at the end, and + repeats.
  std::string_view forms;
  std::string_view types;  // What T may be, the same throughout.
  std::string_view ranks;  // Of the first inputs, one word each; "-" for any.

  std::string_view micro_form;  // One more, which only TFLite Micro has.
  int newest_version = 0;       // Where it takes versions past those that have a release.
  int most_axes = 0;            // 0 for no limit.
  int most_broadcast_axes = 0;  // Where its inputs differ in shape.
  bool merges_axes = false;     // For float32, neighbours that broadcast alike count as one.
  int xnnpack_axes = 0;         // With float32, XNNPACK takes this many despite those limits.
};

struct OperatorFacts {
  Op code = Op::CUSTOM;
  std::string_view name;  // Only for a custom operator. A final * stands for any ending.
  Category category = Category::Custom;

  // The ports' names, separated by spaces.
  std::string_view inputs;
  std::string_view outputs;

  // Only for TensorFlow's operators, whose files store no types: for each output a type, or the
  // attribute that holds it or a list of them. "T*N" is as many as the attribute N says.
  std::string_view result_types;

  Ports data = {0};  // The values that it works on: no shapes, axes, indices or state.
  Ports weights;
  Ports bias;
  Ports sizes;  // Their values decide the size of the result.

  // The weights' axis of output channels, for a layer with one weight tensor. -1 is the last.
  std::optional<std::int64_t> channel_axis;
  Products products = Products::None;

  SmallSet<Trait> traits;

  ScaleRule scale_rule = ScaleRule::None;
  Affine int8_result;                // Only for ScaleRule::Fixed.
  std::optional<ValueRange> bounds;  // Of its results, whatever the input.

  Calls calls = Calls::Each;
  std::string_view subgraphs;  // Their roles, separated by spaces.

  // The first runtime release of each version from 1 on, separated by spaces, as TensorFlow 2.19.1
  // answers when it is asked; "-" where it has no answer.
  std::string_view releases;

  // What a custom operator takes beyond the plain runtime; empty if that registers it itself.
  std::string_view needs;

  KernelSignature takes;

  // Adjusts the facts that depend on an operator's options.
  void (*by_options)(const Value& options, OperatorFacts& facts) = nullptr;
};

}  // namespace litelens
