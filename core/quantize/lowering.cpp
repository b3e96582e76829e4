#include "core/quantize/lowering.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/base/text.h"
#include "core/edit/end_types.h"
#include "core/model/operator_versions.h"

namespace litelens {
namespace {

template <typename T>
std::string bytes_in_steps(std::span<const float> real, Affine scale) {
  std::vector<T> steps(real.size());
  quantize_values(real, scale, std::span(steps));
  return std::string(as_text(std::as_bytes(std::span(steps))));
}

class Lowering {
 public:
  Lowering(GraphDraft& draft, const IntegerPlan& plan)
      : draft_(draft),
        floats_(draft),
        graph_(floats_.graph()),
        plan_(plan),
        suffix_(fmt::format("_{}", type_name(plan.type))),
        outputs_(graph_.outputs.begin(), graph_.outputs.end()),
        native_(graph_.tensors.size()) {
    std::iota(native_.begin(), native_.end(), 0);
  }

  void run(bool integer_ends, const Progress& progress) {
    for (const int input : graph_.inputs) {
      if (!integer_ends || !is_float_end(input) || native_[input] != input) continue;
      native_[input] = in_form(input, plan_.scales[input], 0);
    }
    for (int index = 0; index < floats_.operator_count(); ++index) {
      progress.check();
      if (plan_.is_integer(index)) {
        lower_operator(index);
      } else {
        feed_floats(index);
      }
      for (const int output : floats_.op(index).outputs) {
        if (outputs_.contains(output)) finish_output(index, output, integer_ends);
      }
    }
    draft_.settle();
  }

 private:
  bool is_float_end(int tensor) const {
    if (graph_.tensors[tensor].type != Type::Float32) return false;
    require(plan_.scales[tensor].scale > 0,
            "tensor {} '{}' has no range, so it cannot be an integer. Leave the inputs and outputs "
            "float",
            tensor, printable(graph_.tensors[tensor].name));
    return true;
  }

  int add_form(int tensor, Affine scale) {
    const int added = draft_.add_like(tensor, scale.scale > 0 ? suffix_ : "_dequantized");
    give_form(added, scale);
    return added;
  }

  // A scale of 0 stands for float.
  void give_form(int tensor, Affine scale) {
    Tensor& changed = draft_.change_tensor(tensor);
    changed.type = scale.scale > 0 ? plan_.type : Type::Float32;
    changed.quantization =
        scale.scale > 0 ? one_scale(scale.scale, scale.zero_point) : Quantization();
  }

  Affine form_of(int tensor) const {
    const Tensor& held = draft_.tensor(tensor);
    return has_one_scale(held) ? affine_of(held.quantization) : Affine{0, 0};
  }

  // The tensor's values in that scale, converted ahead of `reader` unless an earlier one needed
  // them.
  int in_form(int tensor, Affine scale, int reader) {
    if (form_of(native_[tensor]) == scale) return native_[tensor];
    const auto [entry, is_new] = forms_.try_emplace({tensor, scale.scale, scale.zero_point});
    if (!is_new) return entry->second;
    entry->second = add_form(tensor, scale);
    if (graph_.tensors[tensor].is_constant() && !graph_.tensors[tensor].is_activation) {
      const auto in_steps =
          plan_.type == Type::Int16 ? bytes_in_steps<std::int16_t> : bytes_in_steps<std::int8_t>;
      draft_.set_bytes(entry->second, plan_.type,
                       bytes_of(in_steps(float_values(graph_, tensor), scale)));
    } else {
      draft_.insert_before(reader, make_conversion(draft_.graph(), native_[tensor], entry->second));
    }
    return entry->second;
  }

  void feed_floats(int index) {
    const Operator& op = floats_.op(index);
    for (std::size_t position = 0; position < op.inputs.size(); ++position) {
      const int input = op.inputs[position];
      if (input == kNone || graph_.tensors[input].type != Type::Float32) continue;
      const int form =
          has_trait(op, Trait::ReadsShape) ? native_[input] : in_form(input, {0, 0}, index);
      draft_.change_operator(index).inputs[position] = form;
    }
  }

  void lower_operator(int index) {
    const Operator& op = floats_.op(index);
    for (const std::size_t port : activation_ports(op)) {
      const int form = in_form(op.inputs[port], plan_.port_scale(graph_, op, port), index);
      draft_.change_operator(index).inputs[port] = form;
    }
    for (std::size_t position = 0; position < op.outputs.size(); ++position) {
      const int output = op.outputs[position];
      if (graph_.tensors[output].type != Type::Float32) continue;
      if (outputs_.contains(output)) {
        native_[output] = add_form(output, plan_.scales[output]);
        draft_.change_operator(index).outputs[position] = native_[output];
      } else {
        give_form(output, plan_.scales[output]);
      }
    }
    if (const auto layer = float_layer(graph_, op)) lower_layer(index, *layer);
    if (plan_.type == Type::Int16 && (op.code == Op::ADD || op.code == Op::SUB)) {
      draft_.set_option(index, "pot_scale_int16", {false});
    }
    draft_.change_operator(index).version =
        std::max(op.version, least_version(draft_.graph(), draft_.op(index)));
  }

  void lower_layer(int index, const Layer& layer) {
    const Operator& op = floats_.op(index);
    const auto fitted = plan_.fitted.find(index);
    const IntegerWeights weights =
        fitted != plan_.fitted.end() ? fitted->second
                                     : round_weights(read_weights(graph_, op, layer), layer.outputs,
                                                     plan_.weight_floor(op, layer));
    store_weights(draft_, index, layer, weights);
    if (op.options["quantized_bias_type"].flag()) {
      draft_.set_option(index, "quantized_bias_type", {std::int64_t{0}});
    }
    store_bias(index, layer, weights);
  }

  // Even a bias of zeros: some of the runtime's integer kernels demand one.
  void store_bias(int index, const Layer& layer, const IntegerWeights& weights) {
    const Operator& op = floats_.op(index);
    const auto input_scale = static_cast<float>(plan_.scales[op.inputs[layer.ports.input]].scale);
    const Type type = plan_.type == Type::Int16 ? Type::Int64 : Type::Int32;
    Quantization scales = draft_.tensor(draft_.op(index).inputs[layer.ports.weights]).quantization;
    scales.axis = scales.declared_axis = 0;
    std::vector<std::int64_t> steps(layer.outputs);
    for (std::size_t row = 0; row < layer.outputs; ++row) {
      scales.scales[row] *= input_scale;
      steps[row] = static_cast<std::int64_t>(
          Affine{scales.scales[row]}.quantize(weights.bias[row], integer_range(type)));
    }
    const int old = op.input(layer.ports.bias);
    const std::string name =
        old != kNone ? graph_.tensors[old].name : graph_.tensors[op.outputs[0]].name + "_bias";
    const int bias = type == Type::Int64
                         ? draft_.add_constant(name, type, {std::ssize(steps)}, steps)
                         : draft_.add_integers(name, steps);
    draft_.change_tensor(bias).quantization = std::move(scales);
    std::vector<int>& inputs = draft_.change_operator(index).inputs;
    inputs.resize(std::max<std::size_t>(inputs.size(), layer.ports.bias + 1), kNone);
    inputs[layer.ports.bias] = bias;
  }

  void finish_output(int writer, int output, bool integer_ends) {
    int source = native_[output];
    if (source == output) {
      if (!integer_ends || !is_float_end(output)) return;
      native_[output] = add_form(output, {0, 0});
      std::ranges::replace(draft_.change_operator(writer).outputs, output, native_[output]);
      source = add_form(output, plan_.scales[output]);
      draft_.insert_after(writer, make_conversion(draft_.graph(), native_[output], source));
    }
    // At the very end, so that the integer operators stay together for a delegate.
    draft_.insert_before(floats_.operator_count(), make_conversion(draft_.graph(), source, output));
  }

  GraphDraft& draft_;
  const GraphDraft floats_;  // As it was.
  const Subgraph& graph_;
  const IntegerPlan& plan_;
  std::string suffix_;
  std::set<int> outputs_;

  std::vector<int> native_;  // By the float graph's tensor: where its writer now puts it.
  std::map<std::tuple<int, double, double>, int> forms_;
};

}  // namespace

void lower_to_integers(GraphDraft& draft, const IntegerPlan& plan, bool integer_ends,
                       const Progress& progress) {
  Lowering(draft, plan).run(integer_ends, progress);
}

}  // namespace litelens
