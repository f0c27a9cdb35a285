#pragma once

#include <optional>
#include <string>
#include <vector>

namespace filterscope {

// By class id.
using ClassNames = std::vector<std::string>;

// Reads a name from each line. Throws Error.
ClassNames read_class_names(const std::string& path);

// The 80 classes of the COCO data set, which most published detectors know.
const ClassNames& coco_names();
// The class of one of COCO's category ids, which run from 1 to 90 with gaps.
std::optional<int> coco_class(int category);

// "class 7" if the list is too short.
std::string name_of_class(const ClassNames& names, int class_id);

}  // namespace filterscope
