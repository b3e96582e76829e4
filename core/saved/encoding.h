#pragma once

#include <functional>

#include "core/base/bytes.h"
#include "core/base/limits.h"
#include "core/base/progress.h"
#include "core/saved/saved_analysis.h"

// An analysis as a FlatBuffer of schema/analysis.fbs. Errors give the cause and leave it to the
// caller to name the file.
namespace litelens {

inline constexpr std::uint64_t kLargestAnalysis = (std::uint64_t{1} << 30) / limits::kWorkDivisor;

// The bytes last only for the call.
void encode_analysis(const SavedAnalysis& analysis, const std::function<void(Bytes)>& take,
                     const Progress& progress = {});

// Checks all that can be checked without the models: every index into the file's own lists holds.
SavedAnalysis decode_analysis(Bytes content, const Progress& progress = {});

}  // namespace litelens
