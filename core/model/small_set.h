#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <initializer_list>

namespace litelens {

// A set of numbers or enumerators below 63, for constant tables.
template <typename T>
class SmallSet {
 public:
  constexpr SmallSet() = default;
  constexpr SmallSet(std::initializer_list<T> members) {
    for (const T member : members) bits_ |= bit(member);
  }

  // This member and all higher ones, without end.
  static constexpr SmallSet from(T lowest) {
    SmallSet set;
    set.bits_ = ~(bit(lowest) - 1);
    return set;
  }

  constexpr bool contains(T member) const { return (bits_ & bit(member)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr bool has_one() const { return std::has_single_bit(bits_); }

  // -1 if it is empty.
  constexpr int first() const { return empty() ? -1 : std::countr_zero(bits_); }

 private:
  static constexpr std::uint64_t bit(T member) {
    return std::uint64_t{1} << std::min<std::uint64_t>(static_cast<std::uint64_t>(member), 63);
  }

  std::uint64_t bits_ = 0;
};

}  // namespace litelens
