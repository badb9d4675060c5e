#pragma once

#include <cstddef>
#include <cstdint>

// Far above what scenarios need, and low enough that a file beyond them is refused before it exhausts memory.
// docs/scenarios.md states them.
namespace fauxlet::sim {

inline constexpr std::int64_t kMostNodes = 10'000;
inline constexpr std::size_t kMostNodesInFile = 100'000;
inline constexpr std::size_t kMostPlugins = 100;
inline constexpr std::size_t kMostDisks = 256;
inline constexpr std::size_t kMostNodeFileMebibytes = 128;
/// What an empty file counts towards that.
inline constexpr std::size_t kBytesPerNodeFile = 128;
inline constexpr std::size_t kMostSteps = 100'000;
inline constexpr std::size_t kMostManifestValues = 4'000'000;

}  // namespace fauxlet::sim
