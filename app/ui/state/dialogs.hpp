#pragma once

#include "ui/widgets/file_dialog.hpp"
#include "ui/widgets/toasts.hpp"

namespace filterscope {

// A preset whose stages that run code are off until the user agrees.
struct UnconfirmedPreset {
  std::string name;
  Pipeline pipeline;
};

// What lies over the panels.
struct Dialogs {
  FileDialog file;
  std::string encoder;  // As it was last typed for an export.
  Toasts toasts;
  bool opens_key_list = false;
  std::optional<UnconfirmedPreset> unconfirmed;
};

}  // namespace filterscope
