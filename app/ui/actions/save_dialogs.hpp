// The dialogs that write a file. Each does nothing if there is nothing to write.
#pragma once

#include "engine/engine.hpp"
#include "ui/state/dialogs.hpp"
#include "ui/state/engine_snapshot.hpp"
#include "ui/state/view_state.hpp"

namespace filterscope {

SinkRequest request_for(const FileChoice& choice);
// The suggested name of a file that is made from the source.
std::string suggested_stem(const EngineSnapshot& snapshot, std::string_view suffix);

void ask_to_save_frame(Engine& engine, const EngineSnapshot& snapshot, const CanvasState& canvas,
                       FileDialog& dialog);
void ask_to_record(Engine& engine, const EngineSnapshot& snapshot, FileDialog& dialog);
void ask_to_save_boxes(Engine& engine, const EngineSnapshot& snapshot, FileDialog& dialog);
void ask_to_save_preset(const Pipeline& pipeline, const Detection& detection, Dialogs& dialogs);

}  // namespace filterscope
