#include "core/error.hpp"
#include "media/camera/virtual/pipewire_output.hpp"

#if !FILTERSCOPE_WITH_PIPEWIRE

namespace filterscope::media {

std::unique_ptr<PipeWireOutput> open_pipewire_output(const YuyvFormat& /*format*/) {
  throw Error("this filterscope was built without PipeWire");
}

}  // namespace filterscope::media

#endif
