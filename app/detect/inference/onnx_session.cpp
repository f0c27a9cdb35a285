#include "detect/inference/onnx_session.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <onnxruntime_cxx_api.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "detect/inference/input_tensor.hpp"
#include "detect/inference/model_file.hpp"

namespace filterscope::inference {
namespace {

// Some builds upload telemetry unless this is set before they start. It is set before main(), since
// setenv is not safe once there are threads.
[[maybe_unused]] const int kTelemetryOff = setenv("ORT_DISABLE_TELEMETRY", "1", 1);

// It is never destroyed. At exit the CUDA provider's own statics go first, since it was loaded
// later, and releasing the environment would then corrupt the heap.
Ort::Env& environment() {
  static Ort::Env* const shared = [] {
    auto* env =
        new Ort::Env(ORT_LOGGING_LEVEL_FATAL, "filterscope");  // Failures come as exceptions.
    env->DisableTelemetryEvents();
    return env;
  }();
  return *shared;
}

// ONNX Runtime's messages can start with a place in its source, and run over many lines.
std::string reason_of(const Ort::Exception& error) {
  std::string_view reason = error.what();
  constexpr std::string_view kEndOfPlace = "FAIL : ";
  if (const std::size_t at = reason.find(kEndOfPlace); at != std::string_view::npos)
    reason.remove_prefix(at + kEndOfPlace.size());
  return printable(std::string(trimmed(reason.substr(0, 400))));
}

void add_cuda_provider(Ort::SessionOptions& options, Stream stream) {
  const OrtApi& api = Ort::GetApi();
  OrtCUDAProviderOptionsV2* cuda = nullptr;
  Ort::ThrowOnError(api.CreateCUDAProviderOptions(&cuda));
  const auto release = [&](auto* owned) { api.ReleaseCUDAProviderOptions(owned); };
  const std::unique_ptr<OrtCUDAProviderOptionsV2, decltype(release)> owner(cuda, release);
  // Full floats agree with the CPU and are no slower here. Timing every algorithm takes seconds.
  const std::array keys{"use_tf32", "cudnn_conv_algo_search"}, values{"0", "HEURISTIC"};
  Ort::ThrowOnError(api.UpdateCUDAProviderOptions(cuda, keys.data(), values.data(), keys.size()));
  Ort::ThrowOnError(api.UpdateCUDAProviderOptionsWithValue(cuda, "user_compute_stream", stream));
  options.AppendExecutionProvider_CUDA_V2(*cuda);
}

// Empty if the CUDA provider can be used.
const std::string& cuda_provider_problem() {
  static const std::string problem = []() -> std::string {
    environment();
    if (std::ranges::count(Ort::GetAvailableProviders(), "CUDAExecutionProvider") == 0)
      return "its CUDA provider is not installed";
    // The provider would miss it only at the first convolution.
    if (dlopen("libcudnn.so.9", RTLD_LAZY) == nullptr) return "its CUDA provider needs cuDNN 9";
    try {
      Ort::SessionOptions options;
      add_cuda_provider(options, nullptr);
    } catch (const Ort::Exception& error) {
      return "its CUDA provider does not load: " + reason_of(error);
    }
    return "";
  }();
  return problem;
}

Stream stream_of(Queue& queue) {
  Stream stream = nullptr;
  queue.dispatch([&](auto& context) {
    if constexpr (requires { context.stream(); }) stream = context.stream();
  });
  return stream;
}

Ort::MemoryInfo memory_info(Memory memory) {
  return memory == Memory::device
             ? Ort::MemoryInfo("Cuda", OrtArenaAllocator, 0, OrtMemTypeDefault)
             : Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
}

Tensor tensor_of(const Ort::Value& value) {
  if (!value.IsTensor()) return {};
  const auto info = value.GetTensorTypeAndShapeInfo();
  if (info.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT) return {info.GetShape()};
  return {info.GetShape(), {value.GetTensorData<float>(), info.GetElementCount()}};
}

}  // namespace

bool runs_on_gpu(const Backend& backend) {
  return backend.kind() == BackendKind::cuda && cuda_provider_problem().empty();
}

std::string describe_onnx_runtime(const Backend& backend) {
  const std::string name = "ONNX Runtime " + Ort::GetVersionString();
  if (runs_on_gpu(backend)) return name + ", on the GPU";
  if (backend.kind() == BackendKind::cpu) return name + ", on the CPU";
  return fmt::format("our face model on the GPU, and others in {}, on the CPU, since {}", name,
                     cuda_provider_problem());
}

// An input or an output, as the model declares it.
struct Port {
  Port(const char* port_name, const Ort::TypeInfo& type) : name(port_name) {
    if (type.GetONNXType() != ONNX_TYPE_TENSOR) return;
    const auto tensor = type.GetTensorTypeAndShapeInfo();
    shape = tensor.GetShape();
    is_float = tensor.GetElementType() == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT;
  }

  bool takes_picture() const {
    const auto allows = [](std::int64_t side, int wanted) { return side < 0 || side == wanted; };
    return is_float && shape.size() == 4 && allows(shape[0], 1) && allows(shape[1], 3);
  }

  std::string describe() const {
    std::string sides;
    for (const std::int64_t side : shape)
      sides += (sides.empty() ? "" : "x") + (side < 0 ? "?" : std::to_string(side));
    return fmt::format("{} {}{}", printable(name), sides, is_float ? "" : " (not float32)");
  }

  std::string name;
  Shape shape;
  bool is_float = false;
};

struct OnnxSession::State {
  std::filesystem::path path;
  Backend& backend;
  Memory memory;
  InputTensor input;
  std::unique_ptr<Queue> queue;
  Ort::Session session{nullptr};
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::vector<Ort::Value> values;  // Of the last run. They own what `tensors` points to.
  std::vector<Tensor> tensors;

  void load(int cpu_threads) {
    Ort::Env& env = environment();
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(memory == Memory::device ? 1 : cpu_threads);
    // Spinning between frames would take cores from the filters.
    options.AddConfigEntry("session.force_spinning_stop", "1");
    if (memory == Memory::device) add_cuda_provider(options, stream_of(*queue));
    session = Ort::Session(env, path.c_str(), options);

    const Ort::AllocatorWithDefaultOptions heap;
    for (std::size_t i = 0; i < session.GetInputCount(); ++i)
      inputs.emplace_back(session.GetInputNameAllocated(i, heap).get(),
                          session.GetInputTypeInfo(i));
    for (std::size_t i = 0; i < session.GetOutputCount(); ++i) {
      outputs.emplace_back(session.GetOutputNameAllocated(i, heap).get(),
                           session.GetOutputTypeInfo(i));
    }
  }

  void run(std::span<const float> planes, Size size, Memory results) {
    const std::array<std::int64_t, 4> shape{1, 3, size.height, size.width};
    const Ort::Value picture =
        Ort::Value::CreateTensor(memory_info(memory), const_cast<float*>(planes.data()),
                                 planes.size(), shape.data(), shape.size());
    Ort::IoBinding binding(session);
    binding.BindInput(inputs.front().name.c_str(), picture);
    for (const Port& output : outputs)
      binding.BindOutput(output.name.c_str(), memory_info(results));

    tensors.clear();
    values.clear();  // Back to the session's arena, where this run finds them.
    session.Run(Ort::RunOptions(), binding);
    queue->finish();
    values = binding.GetOutputValues();
    for (const Ort::Value& value : values) tensors.push_back(tensor_of(value));
  }

  Error failure(const Ort::Exception& error) const {
    return Error(
        fmt::format("ONNX Runtime {} cannot run {} ({}); check the file, or export it again",
                    Ort::GetVersionString(), path.string(), reason_of(error)));
  }
};

OnnxSession::OnnxSession(const std::filesystem::path& path, Backend& backend, int cpu_threads)
    : state_(new State{path, backend, runs_on_gpu(backend) ? Memory::device : Memory::host,
                       InputTensor(backend), backend.make_queue()}) {
  check_file_size(path, kMaxModelBytes);
  try {
    state_->load(cpu_threads);
  } catch (const Ort::Exception& error) {
    throw state_->failure(error);
  }
  if (state_->inputs.size() == 1 && state_->inputs.front().takes_picture()) return;
  throw Error(fmt::format("{} does not take one picture as 1x3xHxW in float32; it has {}",
                          path.string(), describe_shapes()));
}

OnnxSession::~OnnxSession() = default;

const std::filesystem::path& OnnxSession::path() const {
  return state_->path;
}

Backend& OnnxSession::backend() {
  return state_->backend;
}

Memory OnnxSession::memory() const {
  return state_->memory;
}

Queue& OnnxSession::queue() {
  return *state_->queue;
}

std::optional<Size> OnnxSession::input_size() const {
  const Shape& shape = state_->inputs.front().shape;
  if (shape[2] < 0 || shape[3] < 0) return std::nullopt;
  return checked_input_size(state_->path, shape[3], shape[2]);
}

std::vector<std::string> OnnxSession::output_names() const {
  std::vector<std::string> names(state_->outputs.size());
  std::ranges::transform(state_->outputs, names.begin(), &Port::name);
  return names;
}

std::string OnnxSession::metadata(const char* key) const {
  const Ort::AllocatorWithDefaultOptions heap;
  const auto value = state_->session.GetModelMetadata().LookupCustomMetadataMapAllocated(key, heap);
  return value ? value.get() : "";
}

std::string OnnxSession::describe_shapes() const {
  std::string text;
  const auto add = [&](const char* role, const Port& port) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", role, port.describe());
  };
  for (const Port& input : state_->inputs) add("input", input);
  for (const Port& output : state_->outputs) add("output", output);
  return text;
}

std::span<const Tensor> OnnxSession::run(ConstImageView picture, const TensorParams& params,
                                         Memory results) {
  try {
    state_->run(state_->input.fill(picture, params, memory(), queue()), params.size, results);
  } catch (const Ort::Exception& error) {
    queue().finish();  // A kernel may still be reading the picture.
    throw state_->failure(error);
  }
  return state_->tensors;
}

std::span<const Tensor> OnnxSession::run_blank(Size size, Memory results) {
  return run({}, {.size = size, .levels = {.padding = 114}}, results);  // All of it is padding.
}

}  // namespace filterscope::inference
