// Vectors of steps. Highway includes this once for each instruction set.
#if defined(LITELENS_QUANTIZED_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LITELENS_QUANTIZED_LANES_INL_H
#undef LITELENS_QUANTIZED_LANES_INL_H
#else
#define LITELENS_QUANTIZED_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <cstring>

#include "core/kernels/quantized/integer_math.h"

HWY_BEFORE_NAMESPACE();
namespace litelens::quantized::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<std::int32_t> kInts;
constexpr hn::ScalableTag<float> kFloats;
using IntTag = hn::ScalableTag<std::int32_t>;
using Ints = hn::Vec<IntTag>;
using Floats = hn::Vec<hn::ScalableTag<float>>;
constexpr auto kLanes = static_cast<std::int64_t>(hn::MaxLanes(kInts));

HWY_INLINE Ints splat(std::int32_t value) { return hn::Set(kInts, value); }
HWY_INLINE Floats splat(float value) { return hn::Set(kFloats, value); }

HWY_INLINE Ints load_steps(const std::int16_t* in) {
  return hn::PromoteTo(kInts, hn::LoadU(hn::Rebind<std::int16_t, IntTag>(), in));
}

// Zeros stand in for the values past the end.
HWY_INLINE Floats load_floats(const float* in, std::int64_t available) {
  if (available >= kLanes) return hn::LoadU(kFloats, in);
  float last[kLanes] = {};
  std::memcpy(last, in, available * sizeof(float));
  return hn::LoadU(kFloats, last);
}

class Writer {
 public:
  HWY_INLINE Writer(const Destination& out, std::int64_t count)
      : min_(splat(out.min - out.zero_point)),
        max_(splat(out.max - out.zero_point)),
        zero_point_(splat(out.zero_point)),
        data_(out.data),
        value_bytes_(out.value_bytes),
        count_(std::max(count, out.room)) {}

  HWY_INLINE void write(Ints steps, std::int64_t index) const {
    const Ints values = hn::Add(hn::Min(hn::Max(steps, min_), max_), zero_point_);
    if (index + kLanes <= count_) [[likely]] {
      store(values, data_ + index * value_bytes_);
      return;
    }
    std::uint16_t last[kLanes];
    store(values, last);
    std::memcpy(data_ + index * value_bytes_, last, (count_ - index) * value_bytes_);
  }

 private:
  HWY_INLINE void store(Ints values, void* to) const {
    const auto bits = hn::BitCast(hn::RebindToUnsigned<IntTag>(), values);
    if (value_bytes_ == 1) {
      const hn::Rebind<std::uint8_t, IntTag> bytes;
      hn::StoreU(hn::TruncateTo(bytes, bits), bytes, static_cast<std::uint8_t*>(to));
    } else {
      const hn::Rebind<std::uint16_t, IntTag> words;
      hn::StoreU(hn::TruncateTo(words, bits), words, static_cast<std::uint16_t*>(to));
    }
  }

  Ints min_;
  Ints max_;
  Ints zero_point_;
  std::byte* data_;
  std::int64_t value_bytes_;
  std::int64_t count_;
};

HWY_INLINE Ints high_products(Ints a, Ints b) {
#if HWY_TARGET == HWY_SCALAR
  return splat(high_product(a.raw, b.raw));
#else
  const hn::Repartition<std::uint64_t, IntTag> wide;
  const auto half = hn::Set(wide, 1U << 30);
  const Ints odd_a = hn::BitCast(kInts, hn::ShiftRight<32>(hn::BitCast(wide, a)));
  const Ints odd_b = hn::BitCast(kInts, hn::ShiftRight<32>(hn::BitCast(wide, b)));
  const auto even = hn::Add(hn::BitCast(wide, hn::MulEven(a, b)), half);
  const auto odd = hn::Add(hn::BitCast(wide, hn::MulEven(odd_a, odd_b)), half);
  return hn::OddEven(hn::BitCast(kInts, hn::Add(odd, odd)),
                     hn::BitCast(kInts, hn::ShiftRight<31>(even)));
#endif
}

// rescale(), lane by lane.
struct Multipliers {
  Ints value;
  Ints left;
  Ints right;

  HWY_INLINE Ints operator()(Ints x) const {
    const Ints product = high_products(hn::Shl(x, left), value);
    // Comparing the dropped bits, unlike adding a half, cannot overflow on a saturated bias.
    const Ints dropped = hn::Not(hn::Shl(splat(-1), right));
    const Ints threshold = hn::Sub(hn::ShiftRight<1>(dropped), hn::BroadcastSignBit(product));
    const Ints round_up = hn::VecFromMask(kInts, hn::Gt(hn::And(product, dropped), threshold));
    return hn::Sub(hn::Shr(product, right), round_up);
  }
};

HWY_INLINE Multipliers splat(Multiplier by, int headroom = 0) {
  return {splat(by.value), splat(std::max(by.shift, 0) + headroom), splat(std::max(-by.shift, 0))};
}

}  // namespace litelens::quantized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
