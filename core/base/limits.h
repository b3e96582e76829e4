#pragma once

#include <cstdint>

// Bounds on what a file may ask of us, each far above what real models need.
namespace litelens::limits {

inline constexpr int kTensorRank = 32;
inline constexpr std::int64_t kTensorValues = std::int64_t{1} << 40;
inline constexpr std::uint64_t kActivationBytes = std::uint64_t{16} << 30;
inline constexpr int kSubgraphDepth = 64;
inline constexpr int kFlexBufferDepth = 32;
inline constexpr int kArchiveDepth = 8;
inline constexpr std::uint64_t kUnpackedBytes = std::uint64_t{4} << 30;
inline constexpr std::int64_t kWhileIterations = 1'000'000;
inline constexpr int kHistogramBins = 65'536;

}  // namespace litelens::limits
