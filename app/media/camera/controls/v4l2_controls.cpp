#include "media/camera/controls/v4l2_controls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "media/camera/device.hpp"

namespace filterscope::media {
namespace {

// How the driver's integer stands for a Value.
enum class ControlCoding : std::uint8_t {
  number,
  tenths_of_ms,
  on_off,
  off_on,         // The driver's control says the opposite of ours.
  exposure_mode,  // A menu, of which we use "manual" and one automatic mode.
};

struct ControlSpec {
  std::uint32_t id;
  const char* key;
  const char* label;
  ControlCoding coding;
  const char* help;
  const char* unit = "";
};

// Each automatic switch comes before the value that it replaces.
constexpr auto kControlSpecs = std::to_array<ControlSpec>({
    {V4L2_CID_EXPOSURE_AUTO, "auto_exposure", "Auto exposure", ControlCoding::exposure_mode,
     "The camera chooses its exposure time."},
    {V4L2_CID_EXPOSURE_ABSOLUTE, "exposure", "Exposure", ControlCoding::tenths_of_ms,
     "Longer is brighter, but blurs motion. Past 33 ms, the rate falls below 30 fps.", "ms"},
    {V4L2_CID_EXPOSURE_AUTO_PRIORITY, kSteadyRateKey, "Keep the frame rate", ControlCoding::off_on,
     "In dim light the picture gets darker, instead of slower."},
    {V4L2_CID_AUTOGAIN, "auto_gain", "Auto gain", ControlCoding::on_off,
     "The camera chooses its gain."},
    {V4L2_CID_GAIN, "gain", "Gain", ControlCoding::number, "More is brighter, but noisier."},
    {V4L2_CID_BRIGHTNESS, "brightness", "Brightness", ControlCoding::number,
     "Lightens or darkens the picture, also with auto exposure."},
    {V4L2_CID_AUTO_WHITE_BALANCE, "auto_white_balance", "Auto white balance", ControlCoding::on_off,
     "The camera judges the colour of the light."},
    {V4L2_CID_WHITE_BALANCE_TEMPERATURE, "white_balance", "White balance", ControlCoding::number,
     "The colour of the light: about 2800 K for a warm lamp, and 6500 K for daylight.", "K"},
    {V4L2_CID_FOCUS_AUTO, "auto_focus", "Autofocus", ControlCoding::on_off,
     "The camera keeps refocusing."},
    {V4L2_CID_FOCUS_ABSOLUTE, "focus", "Focus", ControlCoding::number, "Higher focuses closer."},
    {V4L2_CID_ZOOM_ABSOLUTE, "zoom", "Zoom", ControlCoding::number, "The camera's own zoom."},
});

// A control that the device has, as it stands at this moment.
class DriverControl {
 public:
  static std::optional<DriverControl> find(const V4l2Controls::Ioctl& ioctl,
                                           const ControlSpec& spec) {
    v4l2_queryctrl query{.id = spec.id};
    constexpr std::uint32_t kUnusable = V4L2_CTRL_FLAG_DISABLED | V4L2_CTRL_FLAG_READ_ONLY;
    if (!ioctl(VIDIOC_QUERYCTRL, &query) || (query.flags & kUnusable) != 0 ||
        query.minimum >= query.maximum) {
      return std::nullopt;
    }
    return DriverControl(ioctl, spec, query);
  }

  Param param() const {
    Param param{.key = spec_.key, .label = spec_.label, .help = spec_.help, .idle = is_idle()};
    const Value initial = decode(query_.default_value);
    if (const bool* const is_on = std::get_if<bool>(&initial)) {
      param.kind = Switch{*is_on || param.key == kSteadyRateKey};
      return param;
    }
    const bool is_time = spec_.coding == ControlCoding::tenths_of_ms;
    const double min = std::get<double>(decode(query_.minimum));
    const double max = std::get<double>(decode(query_.maximum));
    param.kind = Number{.min = min,
                        .max = max,
                        .initial = std::clamp(std::get<double>(initial), min, max),
                        .whole = !is_time,
                        .logarithmic = is_time,
                        .unit = spec_.unit};
    return param;
  }

  bool is_idle() const { return (query_.flags & V4L2_CTRL_FLAG_INACTIVE) != 0; }

  std::optional<Value> get() const {
    v4l2_control control{.id = spec_.id};
    return ioctl_(VIDIOC_G_CTRL, &control) ? std::optional(decode(control.value)) : std::nullopt;
  }

  // False if it failed, with the cause in errno.
  bool set(const Value& value) const {
    v4l2_control control{.id = spec_.id, .value = encode(param().conform(value))};
    return ioctl_(VIDIOC_S_CTRL, &control);
  }

 private:
  DriverControl(const V4l2Controls::Ioctl& ioctl, const ControlSpec& spec,
                const v4l2_queryctrl& query)
      : ioctl_(ioctl), spec_(spec), query_(query) {}

  Value decode(std::int32_t raw) const {
    switch (spec_.coding) {
      case ControlCoding::on_off:
        return raw != 0;
      case ControlCoding::off_on:
        return raw == 0;
      case ControlCoding::exposure_mode:
        return raw == V4L2_EXPOSURE_AUTO || raw == V4L2_EXPOSURE_APERTURE_PRIORITY;
      case ControlCoding::tenths_of_ms:
        return raw / 10.0;
      case ControlCoding::number:
        break;
    }
    return static_cast<double>(raw);
  }

  // The driver rounds a number to its own step.
  std::int32_t encode(const Value& value) const {
    switch (spec_.coding) {
      case ControlCoding::on_off:
        return std::get<bool>(value) ? 1 : 0;
      case ControlCoding::off_on:
        return std::get<bool>(value) ? 0 : 1;
      case ControlCoding::exposure_mode:
        return std::get<bool>(value) ? automatic_exposure_mode() : V4L2_EXPOSURE_MANUAL;
      case ControlCoding::tenths_of_ms:
        return static_cast<std::int32_t>(std::lround(std::get<double>(value) * 10));
      case ControlCoding::number:
        break;
    }
    return static_cast<std::int32_t>(std::get<double>(value));
  }

  // A webcam has no iris, so most call their automatic mode "aperture priority".
  v4l2_exposure_auto_type automatic_exposure_mode() const {
    v4l2_querymenu item{.id = spec_.id, .index = V4L2_EXPOSURE_APERTURE_PRIORITY};
    const bool has_item = ioctl_(VIDIOC_QUERYMENU, &item);
    return has_item && query_.default_value != V4L2_EXPOSURE_AUTO ? V4L2_EXPOSURE_APERTURE_PRIORITY
                                                                  : V4L2_EXPOSURE_AUTO;
  }

  const V4l2Controls::Ioctl& ioctl_;
  const ControlSpec& spec_;
  v4l2_queryctrl query_;
};

}  // namespace

V4l2Controls::V4l2Controls(const Device& device) : ioctl_(std::bind_front(&Device::ask, &device)) {}

std::vector<CameraControl> V4l2Controls::list() const {
  std::vector<CameraControl> controls;
  for (const ControlSpec& spec : kControlSpecs) {
    const std::optional<DriverControl> control = DriverControl::find(ioctl_, spec);
    if (!control) continue;
    // Some cameras refuse to tell a value while they are setting it automatically.
    const Param param = control->param();
    const std::optional<Value> value = control->get();
    if (value || param.idle) controls.push_back({param, value.value_or(param.initial())});
  }
  return controls;
}

GivenValues V4l2Controls::values() const {
  GivenValues values;
  for (const CameraControl& control : list()) {
    if (!control.param.idle) values[control.param.key] = control.value;
  }
  return values;
}

GivenValues V4l2Controls::defaults() const {
  GivenValues values;
  for (const CameraControl& control : list()) values[control.param.key] = control.param.initial();
  return values;
}

void V4l2Controls::set(std::string_view key, const Value& value) const {
  const auto* const spec = std::ranges::find(kControlSpecs, key, &ControlSpec::key);
  const std::optional<DriverControl> control =
      spec == kControlSpecs.end() ? std::nullopt : DriverControl::find(ioctl_, *spec);
  if (!control) throw Error(fmt::format("the camera has no control '{}'", key));
  if (!control->set(value)) {
    const std::string cause = error_text(AVERROR(errno));
    throw Error(fmt::format("the camera refuses to change its {}: {}", key, cause));
  }
}

void V4l2Controls::apply(const GivenValues& values) const {
  for (const ControlSpec& spec : kControlSpecs) {
    const auto wanted = values.find(spec.key);
    if (wanted == values.end()) continue;
    const std::optional<DriverControl> control = DriverControl::find(ioctl_, spec);
    if (control && !control->is_idle() && control->get() != wanted->second) {
      control->set(wanted->second);
    }
  }
}

}  // namespace filterscope::media
