#pragma once

#include "core/kernels/support/operands.h"

namespace litelens::kernels {

// For bools, Max is "any" and Min is "all".
enum class Fold { Sum, Product, Max, Min };

// One way of combining values of one type, so that its users need no templates. Integers wrap.
struct Folder {
  Folder(Fold fold, Type type);

  std::int64_t width = 0;  // Bytes per element.
  Element identity{};

  // Combines each row of in[rows][columns] into total[columns].
  void (*add_rows)(const std::byte* in, std::int64_t rows, std::int64_t columns,
                   std::byte* total) = nullptr;
};

}  // namespace litelens::kernels
