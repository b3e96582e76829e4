#pragma once

#include <functional>

#include "core/base/bytes.h"
#include "core/base/progress.h"

namespace litelens {

// Hands over `content` as one gzip stream, in pieces.
void pack_gzip(Bytes content, const std::function<void(Bytes)>& take, const Progress& progress);

}  // namespace litelens
