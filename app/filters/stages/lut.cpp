#include <optional>

#include "core/error.hpp"
#include "filters/runtime/files.hpp"
#include "filters/runtime/pipeline.hpp"
#include "filters/stages/cube.hpp"

namespace filterscope {
namespace {

std::vector<Param> lut_params(const GivenValues& /*given*/) {
  return {{"file", "File", File{".cube"},
           "A 1D or 3D table. The window reads it again whenever it is saved."}};
}

class LutStage final : public Stage {
 public:
  void run(const StageCall& call) override {
    const std::string path = to_text(call.config.value("file"));
    if (path != path_ || call.config.revision() != revision_) load(path, call.config.revision());
    if (!call.again && path.empty()) check_files({call.config});
    if (!call.again && !problem_.empty()) throw Error(problem_);

    call.report.problem = problem_;
    if (!file_) {
      if (path.empty()) call.report.remark = "choose a .cube file";
      return call.pass_through();
    }
    call.report.remark = problem_.empty() ? file_->shape : "the last good table";
    call.dispatch([&](auto in, auto out, auto& context) { lut(in, out, file_->table, context); });
  }

 private:
  // A bad file is not read again until it changes, and leaves the last good table in use.
  void load(const std::string& path, std::uint64_t revision) {
    problem_.clear();
    try {
      file_ = path.empty() ? std::nullopt : std::optional(read_cube(path));
    } catch (const Error& error) {
      problem_ = error.what();
    }
    path_ = path;
    revision_ = revision;
  }

  std::string path_;
  std::uint64_t revision_ = 0;
  std::optional<CubeFile> file_;
  std::string problem_;
};

}  // namespace

StageType lut_stage() {
  return {"lut", "Colour table", "Grades the colours with a .cube look-up table.", lut_params,
          create_stage<LutStage>};
}

}  // namespace filterscope
