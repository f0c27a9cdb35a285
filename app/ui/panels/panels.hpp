// The parts of the window. Each is a function of the state that it shows and edits.
#pragma once

#include "ui/actions/camera_control_editor.hpp"
#include "ui/actions/canvas_modes.hpp"
#include "ui/actions/commands.hpp"
#include "ui/actions/kernel_editor.hpp"
#include "ui/actions/preset_loader.hpp"
#include "ui/actions/track_editor.hpp"
#include "ui/render/texture_cache.hpp"
#include "ui/render/thumbnail_cache.hpp"
#include "ui/state/device_state.hpp"
#include "ui/state/recent_files.hpp"
#include "ui/teaching/blur_comparison.hpp"
#include "ui/teaching/kernel_tools.hpp"

namespace filterscope {

struct RenderContext {
  const BackendChoice& backend;
  Presenter& presenter;
  TextureCache& textures;
  ThumbnailCache& thumbnails;
  std::optional<BlurComparison>& blur_comparison;  // Made when that mode is entered.
  KernelTools& kernel_tools;
};

// Lays out and draws them all.
void draw_panels(WindowState& window, const RenderContext& render_context);

// The toolbar.
void draw_open_menu(SourceSettingsEditor& input, const RecentFiles& recent,
                    CommandRunner& commands);
void draw_camera_menu(SourceSettingsEditor& input, std::vector<Camera>& cameras,
                      CameraControlEditor& controls, Toasts& toasts, const EngineSnapshot& snapshot,
                      CommandRunner& commands);
void draw_camera_controls(CameraControlEditor& editor, Toasts& toasts,
                          const EngineSnapshot& snapshot);
void draw_presets_menu(PresetLoader& presets, std::vector<std::filesystem::path>& files,
                       CommandRunner& commands, bool is_wide);
void draw_tools_menu(const UndoHistory& history, const CanvasState& canvas, CommandRunner& commands,
                     bool is_wide);
void draw_learn_menu(Document& document, ViewState& view, KernelEditor& editor,
                     CommandRunner& commands, bool is_wide);
void draw_output_controls(Engine& engine, const EngineSnapshot& snapshot, CommandRunner& commands,
                          bool is_wide);
// They stand at the right. Returns their left edge.
double draw_view_controls(const ViewState& view, CommandRunner& commands, const Rect& area);
void draw_virtual_camera_button(Engine& engine, Toasts& toasts, const EngineStatus& status,
                                const Rect& room);

// The side panel's tabs.
void draw_stage_cards(Document& document, ViewState& view, KernelEditor& editor, Dialogs& dialogs,
                      const EngineSnapshot& snapshot);
void draw_box_settings(SourceSettingsEditor& input, Dialogs& dialogs, const Pipeline& pipeline,
                       const CanvasState& canvas, const EngineSnapshot& snapshot,
                       CommandRunner& commands);
void draw_track_list(TrackEditor& review, const EngineSnapshot& snapshot,
                     ThumbnailCache& thumbnails, CommandRunner& commands);
void draw_measures(SourceSettingsEditor& input, FileDialog& dialog, const EngineSnapshot& snapshot);
void draw_frame_times(const EngineSnapshot& snapshot, Document& document);
void draw_device(const EngineSnapshot& snapshot, DeviceState& device,
                 const RenderContext& render_context);

// The panes around the canvas. The view bar has the controls of a comparison or a canvas mode.
void draw_view_bar(Document& document, ViewState& view, Toasts& toasts,
                   const EngineSnapshot& snapshot, CommandRunner& commands, const Rect& area);
void draw_editor(KernelEditor& editor, Document& document, CanvasState& canvas, KernelTools& tools,
                 const EngineSnapshot& snapshot, const Rect& area);
// The editor shows this in place of its text field. `is_wrong` takes the number of a line.
void draw_warp_listing(std::string_view text, WarpInspection& warp,
                       const std::function<bool(int)>& is_wrong, float height);
void draw_transport(Engine& engine, const EngineSnapshot& snapshot, const ViewState& view,
                    CommandRunner& commands, const Rect& area);
void draw_status_bar(const EngineSnapshot& snapshot, const RenderContext& render_context,
                     const Rect& area);

// The canvas's modes, which need a frame to show.
void draw_picture(ViewState& view, SourceSettingsEditor& input, const EngineSnapshot& snapshot,
                  TextureCache& textures, const Rect& area);
void draw_sweep(const EngineSnapshot& snapshot, Document& document, CanvasState& canvas,
                TextureCache& textures, const Rect& area);
void draw_inspector(const EngineSnapshot& snapshot, CanvasState& canvas, TextureCache& textures,
                    const Rect& area);
void draw_ladder(const WindowSettings& settings, const EngineSnapshot& snapshot,
                 CanvasState& canvas, TextureCache& textures, const Rect& area);
void draw_two_blurs(const WindowSettings& settings, const EngineSnapshot& snapshot,
                    CanvasState& canvas, const RenderContext& render_context, const Rect& area);
void draw_warp_picture(const EngineSnapshot& snapshot, CanvasState& canvas,
                       const RenderContext& render_context, const Rect& area);
void draw_exercise_check(const EngineSnapshot& snapshot, const CanvasState& canvas,
                         const RenderContext& render_context, const Rect& area);
// The picture must be the last item.
void edit_own_boxes(SourceSettingsEditor& input, CanvasState& canvas,
                    const EngineSnapshot& snapshot);
void draw_track_outlines(TrackEditor& review, const CanvasState& canvas,
                         const EngineSnapshot& snapshot);
// `last_stage` is the one that the picture stops at, or null.
void draw_canvas_message(const EngineSnapshot& snapshot, const DeviceState& device,
                         const StageConfig* last_stage, const Rect& area);

// The dialogs, other than that for files.
void draw_key_list(bool& is_wanted);
void draw_consent(std::optional<UnconfirmedPreset>& preset, Pipeline& pipeline);
void draw_device_lost(DeviceState& device, CommandRunner& commands);

}  // namespace filterscope
