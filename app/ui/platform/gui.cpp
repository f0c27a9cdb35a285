#include "ui/platform/gui.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <span>

#include "core/error.hpp"
#include "ui/widgets/theme.hpp"

// FreeType's hinting makes small text crisper, but not every build of ImGui has it.
#if __has_include(<imgui_freetype.h>)
#include <imgui_freetype.h>
#endif

namespace filterscope {
namespace embedded {
std::span<const unsigned char> window_font();
std::span<const unsigned char> window_font_strong();
std::span<const unsigned char> code_font();
std::span<const unsigned char> icon_font();
}  // namespace embedded
namespace {

// In the order of Font.
constexpr std::array kFontHeights{16.0F, 15.0F, 16.0F, 20.0F, 15.0F, 14.0F};

ImFont* add_font(Font font, float scale) {
  // Latin with its extensions, Greek, Cyrillic, punctuation, arrows, and the replacement character.
  static constexpr std::array<ImWchar, 15> kRanges{0x20,   0x24F,  0x370,  0x52F,  0x1E00,
                                                   0x1EFF, 0x2010, 0x203A, 0x2190, 0x2193,
                                                   0x2212, 0x2212, 0xFFFD, 0xFFFD, 0};
  static constexpr std::array<ImWchar, 3> kIconRanges{0xF000, 0xF1FF, 0};
  const auto file = font == Font::icon     ? embedded::icon_font()
                    : font == Font::code   ? embedded::code_font()
                    : font >= Font::strong ? embedded::window_font_strong()
                                           : embedded::window_font();
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(
      const_cast<unsigned char*>(file.data()), static_cast<int>(file.size()),
      std::round(kFontHeights.at(static_cast<int>(font)) * scale), &config,
      font == Font::icon ? kIconRanges.data() : kRanges.data());
}

// GLFW names keys by their place on a US keyboard; shortcuts go by the letter that is on them.
int key_in_layout(const input::Key& key) {
  const char* const name = glfwGetKeyName(key.key, key.scancode);
  const bool is_ascii = name != nullptr && name[0] != '\0' && name[1] == '\0';
  return is_ascii ? std::toupper(static_cast<unsigned char>(name[0])) : key.key;
}

}  // namespace

Gui::Gui(Window& window) : window_(window) {
  IMGUI_CHECKVERSION();
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.UserData = this;
#if __has_include(<imgui_freetype.h>) && IMGUI_VERSION_NUM >= 19200
  io.Fonts->SetFontLoader(ImGuiFreeType::GetFontLoader());
  io.Fonts->FontLoaderFlags = ImGuiFreeTypeLoaderFlags_LightHinting;
#elif __has_include(<imgui_freetype.h>)
  io.Fonts->FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
  io.Fonts->FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
#endif
#if IMGUI_VERSION_NUM >= 18700
  io.ConfigInputTrickleEventQueue = false;  // take_events() does that for every version.
#endif
  if (!ImGui_ImplOpenGL3_Init("#version 330 core")) {
    ImGui::DestroyContext();
    throw Error("Dear ImGui could not load OpenGL; reinstall the graphics driver");
  }
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), /*install_callbacks=*/false);
}

Gui::~Gui() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

const Gui& Gui::current() {
  return *static_cast<const Gui*>(ImGui::GetIO().UserData);
}

void Gui::begin_frame() {
  if (window_.scale() != scale_) rescale(window_.scale());
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  take_events();

  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = ImVec2(window_.size().width, window_.size().height);
  io.DisplayFramebufferScale = {1, 1};
#if IMGUI_VERSION_NUM >= 18700
  io.AddMousePosEvent(pointer_.x, pointer_.y);
#else
  io.MousePos = pointer_;
  std::ranges::copy(buttons_, io.MouseDown);
#endif
  ImGui::NewFrame();
}

void Gui::end_frame() {
  // The veil behind a dialog would fade in over frames that an idle window never draws.
  if (ImGui::GetTopMostPopupModal() != nullptr) ImGui::GetCurrentContext()->DimBgRatio = 1;
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

float Gui::hover_seconds() const {
  return ImGui::GetCurrentContext()->HoveredIdNotActiveTimer;
}

float Gui::last_child_scroll() const {
  const auto& children = ImGui::GetCurrentWindow()->DC.ChildWindows;
  return children.empty() ? 0 : children.back()->Scroll.y;
}

float advance_of(ImWchar character) {
#if IMGUI_VERSION_NUM >= 19200
  return ImGui::GetFontBaked()->GetCharAdvance(character);
#else
  return ImGui::GetFont()->GetCharAdvance(character);
#endif
}

void Gui::push_font(Font font) const {
  ImFont* const face = fonts_.at(static_cast<int>(font));
#if IMGUI_VERSION_NUM >= 19200
  ImGui::PushFont(face, face->LegacySize);
#else
  ImGui::PushFont(face);
#endif
}

void Gui::rescale(float scale) {
  scale_ = scale;
  ImGui::GetStyle() = dark_style(scale);
#if IMGUI_VERSION_NUM >= 19200
  ImGui::GetIO().Fonts->ClearFonts();
#else
  ImGui_ImplOpenGL3_DestroyDeviceObjects();  // The next frame makes them again, with the new fonts.
  ImGui::GetIO().Fonts->Clear();
#endif
  for (std::size_t i = 0; i < fonts_.size(); ++i) fonts_[i] = add_font(static_cast<Font>(i), scale);
}

void Gui::take_events() {
  key_.reset();
  std::deque<input::Event>& events = window_.events();
  bool has_moved = false;
  for (bool takes_more = true; takes_more && !events.empty(); events.pop_front()) {
    // A click is delivered one frame after the move before it, so that widgets see both.
    const input::Event& event = events.front();
    const bool acts = std::holds_alternative<input::Button>(event) ||
                      std::holds_alternative<input::Scroll>(event);
    if (acts && has_moved) return;
    has_moved |= std::holds_alternative<input::Move>(event);
    takes_more = std::visit([this](const auto& each) { return take(each); }, event);
  }
}

bool Gui::take(const input::Move& move) {
  pointer_ = ImVec2(move.x, move.y);
  return true;
}

bool Gui::take(const input::Button& button) {
  if (button.button >= ImGuiMouseButton_COUNT) return true;
  buttons_.at(button.button) = button.action == GLFW_PRESS;
  ImGui_ImplGlfw_MouseButtonCallback(window_.handle(), button.button, button.action, button.mods);
  return false;
}

bool Gui::take(const input::Scroll& scroll) {
  ImGui_ImplGlfw_ScrollCallback(window_.handle(), scroll.x, scroll.y);
  const std::deque<input::Event>& events = window_.events();
  return events.size() > 1 && std::holds_alternative<input::Scroll>(events[1]);
}

bool Gui::take(const input::Key& key) {
  const bool control = (key.mods & GLFW_MOD_CONTROL) != 0;
  const bool is_down = key.action != GLFW_RELEASE;
  const bool is_modifier = key.key >= GLFW_KEY_LEFT_SHIFT && key.key <= GLFW_KEY_RIGHT_SUPER;
  ImGui_ImplGlfw_KeyCallback(window_.handle(), key.key, key.scancode, key.action, key.mods);
  if (is_down) key_repeats_ = key.action == GLFW_REPEAT;
  if (key.action == GLFW_PRESS && !control) held_.insert(key_in_layout(key));
  if (!is_down) held_.erase(key_in_layout(key));
  // A printable key is handled when its Text event arrives.
  if (is_modifier || (key.key < GLFW_KEY_ESCAPE && !control)) return true;
  if (is_down) key_ = KeyPress{key_in_layout(key), control, (key.mods & GLFW_MOD_SHIFT) != 0};
  return false;
}

bool Gui::take(const input::Text& text) {
  ImGui_ImplGlfw_CharCallback(window_.handle(), text.codepoint);
  if (ImGui::GetIO().WantTextInput) return true;
  if (text.codepoint < 0x80) key_ = KeyPress{std::toupper(static_cast<int>(text.codepoint))};
  return false;
}

bool Gui::take(const input::Enter& enter) {
  const bool is_dragging = std::ranges::count(buttons_, true) > 0;
  if (!enter.entered && !is_dragging) pointer_ = {-FLT_MAX, -FLT_MAX};
  return true;
}

bool Gui::take(const input::Focus& focus) {
  ImGui_ImplGlfw_WindowFocusCallback(window_.handle(), focus.focused ? GLFW_TRUE : GLFW_FALSE);
  return true;
}

}  // namespace filterscope
