// Darknet's .cfg and .weights, which only OpenCV 4 reads. They run on the CPU.
#include <fmt/core.h>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/dnn.hpp>

#include <algorithm>
#include <array>
#include <fstream>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "detect/formats/lines.hpp"
#include "detect/inference/input_tensor.hpp"
#include "detect/inference/letterbox.hpp"
#include "detect/inference/model_file.hpp"
#include "detect/inference/network.hpp"
#include "detect/inference/outputs.hpp"

namespace filterscope::inference {
namespace {

namespace fs = std::filesystem;

std::string bytes_of(const fs::path& path) {
  check_file_size(path, kMaxModelBytes);
  std::string bytes(fs::file_size(path), '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    throw Error(fmt::format("cannot read all of {}; copy it again", path.string()));
  }
  return bytes;
}

// Returns its lines with plain line ends, for OpenCV, and finds the size of the input.
std::string read_configuration(const fs::path& path, Size& input) {
  check_file_size(path, kMaxModelCfgBytes);
  std::string text;
  formats::read_lines(path, [&](std::string_view line, const formats::Place& place) {
    text.append(line).push_back('\n');
    const std::string_view key = trimmed(line.substr(0, line.find('=')));
    if (key != "width" && key != "height") return;
    const std::string_view value = line.substr(line.find('=') + 1);
    int& side = key == "width" ? input.width : input.height;
    const auto pixels = to_number(trimmed(value.substr(0, value.find('#'))));
    if (side == 0) side = formats::checked_whole(pixels.value_or(0), 1, key, place);
  });
  if (input.width == 0 || input.height == 0) {
    throw Error(
        fmt::format("{} gives no width and height; it is not a darknet network", path.string()));
  }
  input = checked_input_size(path, input.width, input.height);
  return text;
}

// OpenCV reads on past the end of the weights, and would then detect nonsense.
void check_weights(cv::dnn::Net& net, const fs::path& weights) {
  std::int64_t needed = 0;
  for (const std::string& name : net.getLayerNames()) {
    const cv::Ptr<cv::dnn::Layer> layer = net.getLayer(net.getLayerId(name));
    if (layer->type != "Convolution" && layer->type != "BatchNorm" && layer->type != "InnerProduct")
      continue;
    for (const cv::Mat& blob : layer->blobs) needed += blob.total() * sizeof(float);
  }
  constexpr std::int64_t kLongestHeader = 20;
  const auto bytes = static_cast<std::int64_t>(fs::file_size(weights));
  if (bytes > needed && bytes <= needed + kLongestHeader) return;
  throw Error(
      fmt::format("{} has {} bytes where its .cfg needs {}; it is cut short or another network's",
                  weights.string(), bytes, needed + kLongestHeader));
}

cv::dnn::Net read_net([[maybe_unused]] std::string_view configuration,
                      [[maybe_unused]] std::string_view weights) {
#if CV_VERSION_MAJOR >= 5
  throw Error("OpenCV " CV_VERSION
              " cannot read darknet models; use an .onnx file, or build with OpenCV 4");
#else
  return cv::dnn::readNetFromDarknet(configuration.data(), configuration.size(), weights.data(),
                                     weights.size());
#endif
}

class Darknet final : public Network {
 public:
  Darknet(const fs::path& configuration, const fs::path& weights, Backend& backend)
      : path_(configuration), tensor_(backend), queue_(backend.make_queue()) {
    const std::string text = read_configuration(configuration, input_);
    try {
      net_ = read_net(text, bytes_of(weights));
      check_weights(net_, weights);
    } catch (const cv::Exception& error) {
      throw failure(error);
    }
    // A trial on padding alone shows now whether it runs, and how many classes it has.
    const std::vector<Table> tables = run({}, {.size = input_});
    const auto has_boxes = [](const Table& table) { return table.columns > 5; };
    if (tables.empty() || !std::ranges::all_of(tables, has_boxes))
      throw Error(fmt::format("{} is not a detector: it has no [yolo] layer", path_.string()));
    classes_ = tables.front().columns - 5;
  }

  std::vector<Box> find(ConstImageView picture, const Options& options) override {
    const Letterbox letterbox(picture.size(), input_, {{.padding = 127.5F}});
    BoxDecoder decoder(input_, options.min_confidence);
    for (const Table& table : run(picture, letterbox.tensor())) decoder.read_darknet(table);
    std::vector<Box> boxes = decoder.take();
    suppress_duplicates(boxes, options.max_overlap);
    letterbox.to_picture(boxes);
    return boxes;
  }

  int class_count() const override { return classes_; }

 private:
  // The tables last until the next call.
  std::vector<Table> run(ConstImageView picture, const TensorParams& params) {
    const std::span<const float> planes = tensor_.fill(picture, params, Memory::host, *queue_);
    const std::array shape{1, 3, input_.height, input_.width};
    try {
      net_.setInput(cv::Mat(shape.size(), shape.data(), CV_32F, const_cast<float*>(planes.data())));
      net_.forward(outputs_, net_.getUnconnectedOutLayersNames());
    } catch (const cv::Exception& error) {
      throw failure(error);
    }
    std::vector<Table> tables;
    tables.reserve(outputs_.size());
    // An output of more than two dimensions has -1 rows, and gives an empty table.
    for (const cv::Mat& output : outputs_)
      tables.emplace_back(
          Tensor{{output.rows, output.cols}, {output.ptr<float>(), output.total()}});
    return tables;
  }

  // OpenCV nests its messages, over many lines.
  Error failure(const cv::Exception& error) const {
    return Error(fmt::format("OpenCV {} cannot run {} ({}); check the file", CV_VERSION,
                             path_.string(),
                             printable(std::string(trimmed(error.err.substr(0, 300))))));
  }

  fs::path path_;
  Size input_;
  int classes_ = 0;
  cv::dnn::Net net_;
  std::vector<cv::Mat> outputs_;
  InputTensor tensor_;
  std::unique_ptr<Queue> queue_;
};

}  // namespace

std::unique_ptr<Network> open_darknet(const fs::path& path, Backend& backend) {
  const fs::path configuration = fs::path(path).replace_extension(".cfg");
  const fs::path weights = fs::path(path).replace_extension(".weights");
  for (const fs::path& part : {configuration, weights})
    require_file(part, "a darknet model is a .cfg and a .weights of one name, side by side");
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  return std::make_unique<Darknet>(configuration, weights, backend);
}

}  // namespace filterscope::inference
