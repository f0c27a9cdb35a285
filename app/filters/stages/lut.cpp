#include "core/error.hpp"
#include "filters/pipeline.hpp"

namespace filterscope {
namespace {

std::vector<Param> lut_params(const GivenValues& /*given*/) {
  return {{"file", "File", File{".cube"}, "It is read again whenever it is saved."}};
}

class LutStage final : public Stage {
 public:
  void run(const StageCall& /*call*/) override { throw Error("lut is not built yet"); }
};

}  // namespace

StageType lut_stage() {
  return {"lut", "Colour table", "Looks each colour up in a table.", lut_params,
          create_stage<LutStage>};
}

}  // namespace filterscope
