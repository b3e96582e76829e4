#include "core/kernels/quantized/families.h"
#include "core/kernels/quantized/real_values.h"

namespace litelens::quantized {
namespace {

class InFloat : public Kernel {
 public:
  void run(Node& node) override {
    Node plain = node;
    inputs_.resize(node.inputs.size());
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      if (!node.has_input(i) || !is_quantized(node.input(i))) continue;
      if (!inputs_[i].has_value()) inputs_[i] = dequantize(node, i);
      plain.inputs[i] = &inputs_[i];
    }
    Array result = node.output().scratch(Type::Float32);
    const bool requantize = is_quantized(node.output());
    if (requantize) plain.outputs[0] = &result;

    if (!kernel_) kernel_ = make_plain(plain);
    try {
      kernel_->run(plain);
    } catch (const NoValues&) {
      if (result.is_outline()) node.output().announce(result.shape());
      throw;
    }

    if (requantize) quantize(result, node.output());
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      if (!node.is_constant(i)) inputs_[i] = Array();
    }
  }

 private:
  std::vector<Array> inputs_;
  std::unique_ptr<Kernel> kernel_;
};

}  // namespace

std::unique_ptr<Kernel> make_plain(Node& node) {
  const KernelEntry* entry = Registry::instance().find_plain(*node.op);
  require(entry != nullptr, "it has no float kernel to fall back on");
  return entry->make(node);
}

std::unique_ptr<Kernel> make_in_float(Node& /*node*/) { return std::make_unique<InFloat>(); }

}  // namespace litelens::quantized
