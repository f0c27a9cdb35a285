// Every limit on input. Each is checked before memory is taken for what it limits.
// docs/limits.md lists them for users.
#pragma once

#include <cstdint>

#include "filterscope/view.hpp"

namespace filterscope {

inline constexpr int kMaxFrameSide = 16384;
inline constexpr std::int64_t kMaxFramePixels = 128'000'000;
inline constexpr int kMaxStages = 32;

inline constexpr std::int64_t kMaxBoxesInFrame = 100'000;
inline constexpr std::int64_t kMaxBoxes = 10'000'000;
inline constexpr std::int64_t kMaxFramesWithBoxes = 2'000'000;
inline constexpr int kMaxClasses = 100'000;
inline constexpr int kMaxLabelBytes = 256;
inline constexpr std::int64_t kMaxImageFileBytes = std::int64_t{2048}
                                                   << 20;  // HEIF, TIFF and animated WebP.
inline constexpr std::int64_t kMaxBoxFileBytes = std::int64_t{2048} << 20;
inline constexpr std::int64_t kMaxRecordBytes = 64 << 20;
inline constexpr int kMaxLineBytes = 65'536;
inline constexpr int kMaxJsonDepth = 32;
inline constexpr std::uint64_t kMaxModelBytes = 1024 << 20;
inline constexpr std::int64_t kMaxModelCfgBytes = 1 << 20;
inline constexpr int kMaxModelInputSide = 4096;

inline constexpr int kMaxCubeSide = 256;
inline constexpr int kMaxCurvePoints = 65'536;
inline constexpr std::int64_t kMaxCubeBytes = 1024 << 20;
inline constexpr std::int64_t kMaxPresetBytes = 1 << 20;
// The TOML library recurses at each dot of a key, with no limit of its own.
inline constexpr int kMaxPresetDots = 10'000;
inline constexpr std::int64_t kMaxSettingsBytes = 1 << 20;

inline constexpr std::int64_t kMaxKernelBytes = 256 << 10;
inline constexpr int kMaxKernelParams = 32;
inline constexpr int kMaxKernelOptions = 32;
inline constexpr int kMaxKernelPasses = 16;

// Throws Error if a frame of this size is empty or too large.
void check_frame_size(Size size);

}  // namespace filterscope
