#include "detect/inference/network.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/error.hpp"
#include "detect/inference/model_file.hpp"
#include "media/names.hpp"

namespace filterscope {
namespace {

class NetworkDetector final : public Detector {
 public:
  NetworkDetector(std::unique_ptr<inference::Network> network, ClassNames names)
      : network_(std::move(network)), names_(std::move(names)) {
    if (names_.empty()) names_ = network_->class_names();
    if (names_.empty() && network_->class_count() == std::ssize(coco_names()))
      names_ = coco_names();
  }

  Annotations detect(const Frame& frame, bool /*is_discontinuous*/,
                     const Detection& settings) override {
    const inference::Network::Options options{settings.number("confidence"),
                                              settings.number("overlap"), settings.search(),
                                              settings.is_real_time};
    Annotations found{.boxes = network_->find(frame.image->view(), options),
                      .class_count = network_->class_count()};
    for (Box& box : found.boxes) box.name = name_of_class(names_, box.class_id);
    return found;
  }

 private:
  std::unique_ptr<inference::Network> network_;
  ClassNames names_;
};

}  // namespace

std::unique_ptr<Detector> open_network(const std::filesystem::path& model, ClassNames names,
                                       Backend& backend) {
  constexpr std::string_view kChoices =
      "--detect takes motion, faces, a darknet .cfg or an .onnx file";
  inference::require_file(model, kChoices);
  const std::string extension = media::extension_of(model);
  if (extension != ".onnx" && extension != ".cfg" && extension != ".weights")
    throw Error(fmt::format("{} is no model that we can run; {}", model.string(), kChoices));

  const std::filesystem::path beside = std::filesystem::path(model).replace_extension(".names");
  std::error_code absent;
  if (names.empty() && exists(beside, absent)) names = read_class_names(beside);
  const auto open = extension == ".onnx" ? inference::open_onnx_network : inference::open_darknet;
  return std::make_unique<NetworkDetector>(open(model, backend), std::move(names));
}

}  // namespace filterscope
