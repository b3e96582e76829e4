#pragma once

#include <cstdint>

// Bounds on what a file may ask of us, each far above what real models need.
namespace litelens::limits {

// A fuzzer must meet the limits on work within its own few seconds and gigabytes.
#ifdef LITELENS_FUZZING
inline constexpr int kWorkDivisor = 1024;
#else
inline constexpr int kWorkDivisor = 1;
#endif

inline constexpr int kTensorRank = 32;
inline constexpr std::int64_t kTensorValues = std::int64_t{1} << 40;
inline constexpr std::uint64_t kActivationBytes = (std::uint64_t{16} << 30) / kWorkDivisor;
inline constexpr int kSubgraphDepth = 64;
inline constexpr int kFlexBufferDepth = 32;
inline constexpr int kAttributeDepth = 32;
inline constexpr int kNodeOutputs = 65'536;
inline constexpr std::uint64_t kRepeatedBytes = (std::uint64_t{16} << 30) / kWorkDivisor;
inline constexpr int kArchiveDepth = 8;
inline constexpr std::uint64_t kUnpackedBytes = (std::uint64_t{4} << 30) / kWorkDivisor;
inline constexpr std::int64_t kWhileIterations = 1'000'000 / kWorkDivisor;
inline constexpr std::size_t kLabels = 1'000'000;
inline constexpr std::uint64_t kLabelFileBytes = 16 << 20;
inline constexpr std::uint64_t kGroundTruthBytes = 256 << 20;
inline constexpr int kHistogramBins = 65'536;

}  // namespace litelens::limits
