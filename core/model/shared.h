#pragma once

#include <atomic>
#include <ranges>
#include <utility>

namespace litelens {

// A part of a tensor or operator that most of them lack or have alike. It takes one word, where a
// shared_ptr takes two, and a graph can have millions. Without a value it reads as T(). Copies
// share the value until one is edited; a reference to it ends with the next assignment.
template <typename T>
class Shared {
 public:
  Shared() = default;
  Shared(T value) : box_(new Box{std::move(value)}) {}
  Shared(const Shared& other) : box_(other.box_) {
    if (box_ != nullptr) box_->owners.fetch_add(1, std::memory_order_relaxed);
  }
  Shared(Shared&& other) noexcept : box_(std::exchange(other.box_, nullptr)) {}
  Shared& operator=(Shared other) noexcept {
    std::swap(box_, other.box_);
    return *this;
  }
  ~Shared() {
    if (box_ != nullptr && box_->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) delete box_;
  }

  bool has_value() const { return box_ != nullptr; }
  explicit operator bool() const { return has_value(); }
  void reset() { *this = Shared(); }

  const T& operator*() const { return box_ != nullptr ? box_->value : kNothing; }
  const T* operator->() const { return &**this; }
  operator const T&() const { return **this; }

  T& edit() {
    if (box_ == nullptr || box_->owners.load(std::memory_order_acquire) > 1) *this = T(**this);
    return box_->value;
  }

  // A list or a map reads as itself.
  template <typename Key>
  decltype(auto) operator[](const Key& key) const {
    return (**this)[key];
  }
  auto begin() const
    requires std::ranges::range<T>
  {
    return (*this)->begin();
  }
  auto end() const
    requires std::ranges::range<T>
  {
    return (*this)->end();
  }
  auto size() const
    requires std::ranges::range<T>
  {
    return (*this)->size();
  }
  bool empty() const
    requires std::ranges::range<T>
  {
    return (*this)->empty();
  }

 private:
  struct Box {
    T value;
    std::atomic<int> owners = 1;
  };
  static inline const T kNothing{};

  Box* box_ = nullptr;
};

}  // namespace litelens
