#include "media/camera/virtual/pipewire/camera_node.hpp"

#include <spa/param/video/format-utils.h>
#include <spa/pod/builder.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "media/virtual_camera.hpp"

namespace filterscope::media::pipewire {
namespace {

// Room to build a few of PipeWire's parameters, which it calls pods.
class PodBuilder {
 public:
  PodBuilder() { spa_pod_builder_init(&builder_, storage_.data(), sizeof storage_); }
  PodBuilder(const PodBuilder&) = delete;
  PodBuilder& operator=(const PodBuilder&) = delete;

  // `fields` are keys, each followed by one of the SPA_POD_ macros.
  template <typename... Fields>
  const spa_pod* object(std::uint32_t type, std::uint32_t id, Fields... fields) {
    return static_cast<const spa_pod*>(spa_pod_builder_add_object(&builder_, type, id, fields...));
  }

 private:
  std::array<std::uint64_t, 128> storage_{};
  spa_pod_builder builder_{};
};

// Browsers and the camera portal list a node only if it has this class, role and a description.
pw_properties* camera_properties() {
  return pw_properties_new(PW_KEY_MEDIA_CLASS, "Video/Source",           //
                           PW_KEY_MEDIA_ROLE, "Camera",                  //
                           PW_KEY_NODE_NAME, kVirtualCameraName,         //
                           PW_KEY_NODE_DESCRIPTION, kVirtualCameraName,  //
                           nullptr);
}

}  // namespace

CameraNode::CameraNode(pw_core* core, const YuyvFormat& format)
    : format_(format), stream_(own(pw_stream_new(core, kVirtualCameraName, camera_properties()))) {
  static constexpr pw_stream_events kEvents{
      .version = PW_VERSION_STREAM_EVENTS,
      .param_changed =
          [](void* self, std::uint32_t id, const spa_pod* value) {
            const bool is_agreed = id == SPA_PARAM_Format && value != nullptr;
            if (is_agreed) static_cast<CameraNode*>(self)->describe_buffers();
          },
      .add_buffer = [](void* self,
                       pw_buffer* buffer) { static_cast<CameraNode*>(self)->allocate(*buffer); },
      .remove_buffer =
          [](void* self, pw_buffer* buffer) {
            static_cast<CameraNode*>(self)->memory_.erase(buffer);
          }};
  pw_stream_add_listener(stream_.get(), listener_.hook(), &kEvents, this);
  connect();
}

void CameraNode::connect() {
  const spa_rectangle size{static_cast<std::uint32_t>(format_.size.width),
                           static_cast<std::uint32_t>(format_.size.height)};
  // A browser rounds the rate to a whole number, and then asks for exactly that.
  const spa_fraction rate{static_cast<std::uint32_t>(format_.fps), 1};
  PodBuilder pods;
  const spa_pod* offer =
      pods.object(SPA_TYPE_OBJECT_Format, SPA_PARAM_EnumFormat,                           //
                  SPA_FORMAT_mediaType, SPA_POD_Id(SPA_MEDIA_TYPE_video),                 //
                  SPA_FORMAT_mediaSubtype, SPA_POD_Id(SPA_MEDIA_SUBTYPE_raw),             //
                  SPA_FORMAT_VIDEO_format, SPA_POD_Id(SPA_VIDEO_FORMAT_YUY2),             //
                  SPA_FORMAT_VIDEO_size, SPA_POD_Rectangle(&size),                        //
                  SPA_FORMAT_VIDEO_framerate, SPA_POD_Fraction(&rate),                    //
                  SPA_FORMAT_VIDEO_colorRange, SPA_POD_Id(SPA_VIDEO_COLOR_RANGE_16_235),  //
                  SPA_FORMAT_VIDEO_colorMatrix, SPA_POD_Id(SPA_VIDEO_COLOR_MATRIX_BT601));
  // As the graph's driver, we decide when a frame is passed on.
  const auto flags =
      static_cast<pw_stream_flags>(PW_STREAM_FLAG_DRIVER | PW_STREAM_FLAG_ALLOC_BUFFERS);
  const int status =
      pw_stream_connect(stream_.get(), PW_DIRECTION_OUTPUT, PW_ID_ANY, flags, &offer, 1);
  if (status < 0) fail(-status);
}

void CameraNode::describe_buffers() {
  PodBuilder pods;
  std::array params{
      pods.object(SPA_TYPE_OBJECT_ParamBuffers, SPA_PARAM_Buffers,                //
                  SPA_PARAM_BUFFERS_buffers, SPA_POD_CHOICE_RANGE_Int(8, 2, 16),  //
                  SPA_PARAM_BUFFERS_blocks, SPA_POD_Int(1),                       //
                  SPA_PARAM_BUFFERS_size, SPA_POD_Int(format_.bytes()),           //
                  SPA_PARAM_BUFFERS_stride, SPA_POD_Int(format_.pitch()),         //
                  SPA_PARAM_BUFFERS_dataType, SPA_POD_CHOICE_FLAGS_Int(1 << SPA_DATA_MemFd)),
      pods.object(SPA_TYPE_OBJECT_ParamMeta, SPA_PARAM_Meta,         //
                  SPA_PARAM_META_type, SPA_POD_Id(SPA_META_Header),  //
                  SPA_PARAM_META_size, SPA_POD_Int(static_cast<int>(sizeof(spa_meta_header))))};
  pw_stream_update_params(stream_.get(), params.data(), params.size());
}

void CameraNode::allocate(pw_buffer& buffer) {
  SharedMemory memory{Descriptor(memfd_create(kVirtualCameraName, MFD_CLOEXEC))};
  if (memory.file && ftruncate(memory.file.get(), format_.bytes()) == 0) {
    memory.pixels = map_shared(memory.file, format_.bytes(), PROT_READ | PROT_WRITE);
  }
  if (!memory.pixels) {
    pw_stream_set_error(stream_.get(), -errno, "cannot allocate a buffer");
    return;
  }
  spa_data& data = buffer.buffer->datas[0];
  data.type = SPA_DATA_MemFd;
  data.flags = SPA_DATA_FLAG_READWRITE;
#ifdef SPA_DATA_FLAG_MAPPABLE  // Since PipeWire 1.0.
  data.flags |= SPA_DATA_FLAG_MAPPABLE;
#endif
  data.fd = memory.file.get();
  data.mapoffset = 0;
  data.maxsize = format_.bytes();
  data.data = memory.pixels.get();
  memory_[&buffer] = std::move(memory);
}

bool CameraNode::has_failed() const {
  const pw_stream_state state = pw_stream_get_state(stream_.get(), nullptr);
  return state == PW_STREAM_STATE_ERROR || state == PW_STREAM_STATE_UNCONNECTED;
}

void CameraNode::send(YuyvPicture picture) {
  if (pw_stream_get_state(stream_.get(), nullptr) != PW_STREAM_STATE_STREAMING) return;
  pw_buffer* const buffer = pw_stream_dequeue_buffer(stream_.get());
  if (const auto memory = memory_.find(buffer); memory != memory_.end()) {
    std::ranges::copy(picture, memory->second.pixels.get());
    *buffer->buffer->datas[0].chunk = {.size = static_cast<std::uint32_t>(picture.size()),
                                       .stride = format_.pitch()};
    if (void* const header =
            spa_buffer_find_meta_data(buffer->buffer, SPA_META_Header, sizeof(spa_meta_header))) {
      const std::chrono::nanoseconds now = Clock::now().time_since_epoch();
      *static_cast<spa_meta_header*>(header) = {.pts = now.count(), .seq = sequence_++};
    }
    pw_stream_queue_buffer(stream_.get(), buffer);
  }
  // Also without a buffer, since the watchers return theirs only when the graph runs.
  pw_stream_trigger_process(stream_.get());
}

}  // namespace filterscope::media::pipewire
