#pragma once

#include "ui/actions/source_settings_editor.hpp"
#include "ui/state/dialogs.hpp"

namespace filterscope {

// Asks where and how to export the source, its marked part, or every file of its folder. It does
// nothing if there is nothing to export.
void ask_to_export(Engine& engine, const EngineSnapshot& snapshot, SourceSettingsEditor& input,
                   const Pipeline& pipeline, Dialogs& dialogs);

}  // namespace filterscope
