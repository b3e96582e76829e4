#include "core/kernels/quantized/step_map.h"

#include <cmath>

#include "core/kernels/quantized/fixed_point.h"

namespace litelens::quantized {
namespace {

template <typename Visit>
void visit_stored_type(Type type, Visit visit) {
  if (type == Type::Int8) return visit(std::int8_t{});
  if (type == Type::UInt8) return visit(std::uint8_t{});
  if (type == Type::Int16) return visit(std::int16_t{});
  require(type == Type::Int32, "it does not take quantized {} values", type_name(type));
  visit(std::int32_t{});
}

}  // namespace

template <typename In, typename Out>
void StepMap::map(std::span<const In> in, std::span<Out> out) {
  using Index = std::make_unsigned_t<In>;
  constexpr std::size_t kEntries = std::size_t{std::numeric_limits<Index>::max()} + 1;
  values_seen_ += in.size();
  if (sizeof(In) > 2 || values_seen_ < kEntries) {
    for (std::size_t i = 0; i < in.size(); ++i) out[i] = saturate<Out>(function_(in[i]));
    return;
  }
  while (table_.size() < kEntries) {
    table_.push_back(saturate<Out>(function_(static_cast<In>(table_.size()))));
  }
  const std::int32_t* table = table_.data();
  const std::size_t count = in.size();
#pragma GCC unroll 8
  for (std::size_t i = 0; i < count; ++i) {
    out[i] = static_cast<Out>(table[static_cast<Index>(in[i])]);
  }
}

void StepMap::apply(const Array& input, Array& output) {
  visit_stored_type(input.type(), [&]<typename In>(In) {
    visit_stored_type(output.type(), [&]<typename Out>(Out) {
      if (input.is_outline()) return output.announce(input.shape());
      map(input.values<In>(), output.allocate<Out>(input.shape()));
    });
  });
}

KernelFactory mapping_steps(std::function<StepFunction(const Node&)> make_function) {
  return [make_function = std::move(make_function)](Node& node) {
    const auto map = std::make_shared<StepMap>(make_function(node));
    return stateless([map](Node& current) { map->apply(current.input(0), current.output()); })(
        node);
  };
}

template <typename Real>
Polyline::Polyline(Real scale, std::int32_t zero_point, Real output_scale,
                   const std::function<Real(Real)>& function) {
  const Real first = scale * static_cast<Real>(-32768 - zero_point);
  const Real last = scale * static_cast<Real>(32767 - zero_point);
  const Real width = (last - first) / 512;
  const Real to_steps = 65536 / (output_scale * 32767 - output_scale * -32768);
  const auto steps_at = [&](Real x) { return function(x) * to_steps; };
  for (int piece = 0; piece < 512; ++piece) {
    // Each corner takes half of the error that the straight piece makes at its middle.
    const Real x = first + static_cast<Real>(piece) * width;
    const Real start = std::round(steps_at(x));
    const Real end = steps_at(first + static_cast<Real>(piece + 1) * width);
    const Real error = std::round((end + start) / 2) - std::round(steps_at(x + width / 2));
    corners_[piece] = saturate<std::int16_t>(round_to_int(start - std::round(error / 2)));
  }
  corners_.back() = saturate<std::int16_t>(round_to_int(steps_at(last)));
}

template Polyline::Polyline(float, std::int32_t, float, const std::function<float(float)>&);
template Polyline::Polyline(double, std::int32_t, double, const std::function<double(double)>&);

}  // namespace litelens::quantized
