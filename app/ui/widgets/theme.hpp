// The window's colours. Its greys are nearly neutral, so that they do not tint the picture.
#pragma once

#include <imgui.h>

#include "filterscope/view.hpp"

namespace filterscope {

namespace colour {
inline constexpr Rgba kCanvas{14, 15, 17, 255};
inline constexpr ImU32 kPanel = IM_COL32(24, 25, 29, 255);
inline constexpr ImU32 kCard = IM_COL32(34, 36, 41, 255);
inline constexpr ImU32 kPopup = IM_COL32(42, 44, 51, 255);
inline constexpr ImU32 kField = IM_COL32(22, 23, 27, 255);
inline constexpr ImU32 kRaised = IM_COL32(55, 58, 66, 255);
inline constexpr ImU32 kLine = IM_COL32(44, 46, 53, 255);
inline constexpr ImU32 kHover = IM_COL32(255, 255, 255, 16);
inline constexpr ImU32 kPress = IM_COL32(255, 255, 255, 28);
inline constexpr ImU32 kVeil = IM_COL32(10, 11, 13, 185);  // Behind text that lies on the picture.
inline constexpr ImU32 kText = IM_COL32(230, 232, 236, 255);
inline constexpr ImU32 kMuted = IM_COL32(156, 161, 172, 255);
inline constexpr ImU32 kFaint = IM_COL32(96, 100, 111, 255);
inline constexpr ImU32 kAccent = IM_COL32(104, 164, 255, 255);
inline constexpr ImU32 kAccentSolid = IM_COL32(52, 112, 214, 255);
inline constexpr ImU32 kAccentSoft = IM_COL32(40, 62, 99, 255);
inline constexpr ImU32 kGood = IM_COL32(92, 204, 140, 255);
inline constexpr ImU32 kWarning = IM_COL32(240, 184, 84, 255);
inline constexpr ImU32 kError = IM_COL32(246, 104, 104, 255);
inline constexpr ImU32 kErrorLine = IM_COL32(246, 104, 104, 48);
}  // namespace colour

ImGuiStyle dark_style(float scale);

}  // namespace filterscope
