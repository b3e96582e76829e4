#include "core/kernels/kernel.h"

namespace litelens {
namespace {

using SharedRun = std::shared_ptr<const std::function<void(Node&)>>;

class StatelessKernel : public Kernel {
 public:
  explicit StatelessKernel(SharedRun run) : run_(std::move(run)) {}
  void run(Node& node) override { (*run_)(node); }

 private:
  SharedRun run_;
};

}  // namespace

const Array& Node::input(std::size_t i) const {
  require(has_input(i), "its input {} is missing", i);
  return *inputs[i];
}

Array& Node::output(std::size_t i) const {
  require(i < outputs.size(), "its output {} is missing", i);
  return *outputs[i];
}

Array& Node::state(std::size_t i) const {
  require(has_input(i) && !is_constant(i), "its input {} must be a variable tensor", i);
  return *inputs[i];
}

KernelFactory stateless(std::function<void(Node&)> run) {
  return [run = std::make_shared<SharedRun::element_type>(std::move(run))](Node&) {
    return std::make_unique<StatelessKernel>(run);
  };
}

}  // namespace litelens
