#include "cli/options.hpp"

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <array>
#include <functional>
#include <vector>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "engine/preset_detection.hpp"
#include "filters/presets/preset.hpp"
#include "media/camera.hpp"

namespace filterscope {
namespace {

constexpr const char* kExamples = R"(Examples:
  filterscope                                        the window as it was left, or the demo
  filterscope camera -p call -o camera               a virtual camera for a call
  filterscope in.mp4 -f nlm:search=10:patch=3 -f blur:radius=6 -o out.mp4
  filterscope in.mp4 -p privacy -o hidden.mp4
  filterscope in.mp4 --start 1:30 --end 2:00 --encoder libx265 -o part.mp4
  filterscope clips/ -f nlm:auto=1 -o 'out/{name}.mp4'

Exit status: 0 for success, 1 for a failure, 2 for a wrong call.)";

// Declares options under a heading of --help. Numbers and choices are read as a stage's are.
class OptionGroup {
 public:
  OptionGroup(CLI::App& app, std::string heading) : app_(app), heading_(std::move(heading)) {}

  void flag(const std::string& names, const std::string& help, std::function<void()> take) {
    app_.add_flag_callback(names, std::move(take), help)->group(heading_);
  }

  CLI::Option* value(const std::string& names, const std::string& form, const std::string& help,
                     const std::function<void(const std::string&)>& take) {
    const CLI::callback_t take_each = [=](const CLI::results_t& texts) {
      for (const std::string& text : texts) {
        if (text.empty()) {
          throw UsageError(fmt::format("{} is empty; give {}", long_name(names), form));
        }
        take(text);
      }
      return true;
    };
    return app_.add_option(names, take_each, help)->type_name(form)->group(heading_);
  }

  void text(const std::string& names, const std::string& form, const std::string& help,
            std::string& result) {
    value(names, form, help, [&result](const std::string& given) { result = given; });
  }

  template <typename Integer>
  void whole(const std::string& names, const std::string& form, const std::string& help,
             Number range, std::optional<Integer>& result) {
    range.whole = true;
    const Param param{.key = long_name(names), .kind = range};
    value(names, form, help, [param, &result](const std::string& given) {
      result = static_cast<Integer>(std::get<double>(param.parse(given)));
    });
  }

  template <typename Meaning>
  void choice(const std::string& names, const std::string& help,
              const std::vector<std::pair<std::string, Meaning>>& meanings, Meaning& result) {
    Choice words;
    for (const auto& meaning : meanings) words.options.push_back(meaning.first);
    const Param param{.key = long_name(names), .kind = words};
    value(names, CLI::detail::join(words.options, "|"), help,
          [param, meanings, &result](const std::string& given) {
            param.parse(given);
            for (const auto& [word, meaning] : meanings) {
              if (word == given) result = meaning;
            }
          });
  }

 private:
  static std::string long_name(const std::string& names) {
    return names.substr(names.find(',') + 1);
  }

  CLI::App& app_;
  std::string heading_;
};

double parse_time(const char* option, const std::string& text) {
  if (const std::optional<double> seconds = to_seconds(text)) return *seconds;
  throw UsageError(fmt::format("{} must be seconds or [HH:]MM:SS[.F], not '{}'", option, text));
}

void declare_input(OptionGroup section, Options& options) {
  SourceSettings& input = options.input;
  section
      .value("SOURCE", "",
             "An image, a video, a folder of images, camera, /dev/videoN, a stream URL, - for "
             "standard input, or demo. Several make a batch",
             [&](const std::string& name) { options.sources.push_back(name); })
      ->expected(1, -1)
      ->allow_extra_args();
  section.value("--start", "T", "Use the clip from this time on: seconds or [HH:]MM:SS[.F]",
                [&](const std::string& text) { input.part.start = parse_time("--start", text); });
  section.value("--end", "T", "Use the clip up to this time",
                [&](const std::string& text) { input.part.end = parse_time("--end", text); });
  section.value(
      "--camera-mode", "WxH[@FPS][:FORMAT]", "Choose the camera's mode",
      [&](const std::string& text) { input.source.camera_mode = parse_camera_mode(text); });
  section.text("--reference", "FILE", "The clean picture or video that PSNR and SSIM compare with",
               input.reference);
  section.text("--person-model", "FILE",
               "The ONNX model that gives the person mask, in place of the default one",
               input.person_model);
  section.flag("--mirror", "Flip left and right", [&] { input.mirror = true; });
}

std::set<int> parse_ids(const std::string& list) {
  const Param id{.key = "each id of --spare", .kind = Number{.max = INT32_MAX, .whole = true}};
  std::set<int> ids;
  for (const std::string& text : CLI::detail::split(list, ','))
    ids.insert(static_cast<int>(std::get<double>(id.parse(text))));
  return ids;
}

void declare_boxes(OptionGroup section, Options& options, std::optional<int>& offset) {
  SourceSettings& input = options.input;
  section
      .value("--boxes", "FROM",
             "Read detections from a file, a folder, a URL or -: darknet, YOLO, MOT or COCO; may "
             "be repeated",
             [&](const std::string& from) {
               (input.boxes.from.empty() ? input.boxes.from : input.more_boxes.emplace_back()) =
                   from;
             })
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  section.value("--names", "FILE", "Class names, one on each line",
                [&](const std::string& path) { input.boxes.names = input.detection.names = path; });
  section.whole("--box-offset", "N", "Show the boxes that were read N frames later",
                {.min = -999'999'999, .max = 999'999'999}, offset);
  section.text("--detect", "motion|faces|MODEL",
               "Find boxes; a model is a darknet .cfg or an .onnx", input.detection.detector);
  section.flag("--track", "Track boxes that were read; detected ones are tracked anyway",
               [&] { input.detection.track = true; });
  section
      .value("--detect-option", "KEY=VALUE", "Tune the detector or the tracker; see --list-filters",
             [&](const std::string& text) { input.detection.assign(text); })
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  section
      .value("--spare", "ID[,ID]...", "Leave these tracks out of every region=boxes",
             [&](const std::string& list) { input.edits.spared_ids.merge(parse_ids(list)); })
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  section.text("--save-boxes", "FILE", "Write the boxes as darknet's JSON, or as MOT for .txt",
               options.save_boxes);
}

void declare_filters(OptionGroup section, Options& options, std::vector<std::string>& stages) {
  section
      .value("-f,--filter", "NAME[:KEY=VALUE]...", "Add a stage; repeat it, in order",
             [&](const std::string& text) { stages.push_back(text); })
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  std::string names;
  for (const BuiltInPreset& preset : built_in_presets()) names += fmt::format(", {}", preset.name);
  section.text("-p,--preset", "FILE-OR-NAME",
               "Start with a preset's stages: a .toml file, one of your own by name" + names,
               options.preset);
  section.text("--save-preset", "FILE",
               "Write the stages in use as a preset at exit; - for standard output",
               options.save_preset);
  section.choice("--backend", "Where the filters run",
                 {{"auto", std::nullopt}, {"cuda", BackendKind::cuda}, {"cpu", BackendKind::cpu}},
                 options.backend);
}

void declare_output(OptionGroup section, Options& options) {
  section.text("-o,--output", "TARGET",
               "Write every frame, with no window: a video, an image, out/%04d.png, camera for a "
               "virtual camera, /dev/videoN, - for Y4M, or null. In a batch, {name} and {ext} are "
               "each source's",
               options.output);
  section.flag("-y,--overwrite", "Allow replacing a file", [&] { options.overwrite = true; });
  section.whole("--quality", "0..100", "Quality of a lossy output", {.max = 100}, options.quality);
  section.value("--encoder", "NAME[:KEY=VALUE]...",
                "Any video encoder of FFmpeg, such as libsvtav1:preset=8",
                [&](const std::string& text) { options.encoder = parse_encoder(text); });
  section.flag("--sdr", "Filter and write 8-bit sRGB, with HDR tone-mapped",
               [&] { options.input.sdr = true; });
  section.whole("--frames", "N", "Stop after N frames", {.min = 1, .max = 999'999'999},
                options.frames);
  section.text("--stats", "FILE", "Write counts and times as JSON at exit; - for standard output",
               options.stats);
}

void declare_window(OptionGroup section, Options& options) {
  section.flag("--window", "Show the window as well as writing", [&] { options.window = true; });
  section.choice(
      "--interop", "Whether CUDA writes straight to the window's framebuffer",
      {{"auto", InteropMode::automatic}, {"on", InteropMode::on}, {"off", InteropMode::off}},
      options.interop);
  section.text("--screenshot", "FILE", "Save the whole window when it closes", options.screenshot);
}

void declare_reports(OptionGroup section, Options& options) {
  const auto choose = [&options](Task chosen) {
    if (options.task != Task::filter) throw UsageError("two reports are asked for; ask for one");
    options.task = chosen;
  };
  const auto report = [&](const std::string& name, const std::string& help, Task chosen) {
    section.flag(name, help, [=] { choose(chosen); });
  };
  section.value("--check-kernel", "FILE", "Compile a kernel and print its errors; needs no GPU",
                [choose, &options](const std::string& path) {
                  choose(Task::check_kernel);
                  options.kernel_to_check = path;
                });
  report("--info", "Describe this build and the back end that it would use", Task::info);
  report("--list-filters", "List the stages and their keys", Task::list_filters);
  report("--list-cameras", "List the cameras and their modes", Task::list_cameras);
}

// CLI11's own layout changes with its version, and the scripts in packaging/ read this one.
std::string help_of(const CLI::App& app) {
  std::string help = app.get_description() + "\nUsage: filterscope [OPTIONS] [SOURCE]...\n";
  std::string heading;
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group() != heading) help += fmt::format("\n{}:\n", option->get_group());
    heading = option->get_group();
    const std::string call = option->get_name(true, true) + " " + option->get_type_name();
    help += fmt::format("  {:<32}  {}\n", call, option->get_description());
  }
  return fmt::format("{}\n{}\n", help, kExamples);
}

void refuse_contradictions(const Options& options) {
  const auto refuse = [](bool is_wrong, const char* message) {
    if (is_wrong) throw UsageError(message);
  };
  refuse(!options.window && !options.screenshot.empty(),
         "--screenshot needs the window, which -o hides; add --window");
  refuse(!options.window && options.interop == InteropMode::on,
         "--interop on needs the window, which -o hides; add --window");
  refuse(options.quality && options.output.empty(), "--quality is that of an output; add -o");
  refuse(options.encoder && options.output.empty(), "--encoder is that of an output; add -o");
  const TimeRange& part = options.input.part;
  refuse(part.end && *part.end <= part.start,
         "--end must be later than --start, which is 0 unless it is given");
  refuse(!part.is_whole() && is_camera(options.input.source),
         "--start and --end need a clip, and a camera is live; use --frames");
  refuse(options.is_batch() && options.output.empty(),
         "a batch needs an output; add -o 'out/{name}.mp4', or -o null");
  refuse(options.is_batch() && options.window, "a batch has no window; leave out --window");
  refuse(options.is_batch() && (options.output == "-" || is_virtual_camera(options.output)),
         "a batch writes files; use -o 'out/{name}.mp4'");
  refuse(options.input.source.camera_mode && !is_camera(options.input.source),
         "--camera-mode needs a camera; give camera or /dev/videoN as the source");
  const auto piped_boxes =
      std::ranges::count(options.input.more_boxes, "-") + (options.input.boxes.from == "-" ? 1 : 0);
  refuse(piped_boxes > 1, "two of --boxes are standard input; read one from a file");
  refuse(piped_boxes > 0 && options.is_batch(),
         "a batch cannot share standard input; use --boxes 'boxes/{name}.json'");
  refuse(piped_boxes > 0 && options.input.source.name == "-",
         "the source and --boxes are both standard input; read one from a file");
  const std::array written{options.output, options.stats, options.save_boxes, options.save_preset};
  refuse(std::ranges::count(written, "-") > 1,
         "two of -o, --stats, --save-boxes and --save-preset are standard output; write one to a "
         "file");
  const bool reads = !options.input.boxes.from.empty();
  refuse(!reads && options.input.boxes.offset != 0,
         "--box-offset shifts boxes that were read; add --boxes");
}

std::vector<std::string> default_stages(const Options& options) {
  if (options.output.empty()) return kDefaultWindowStages;
  if (options.input.asks_for_boxes()) return {"boxes"};
  return {};
}

void choose_stages(const std::vector<std::string>& stages, Options& options) {
  options.names_stages = !stages.empty() || !options.preset.empty();
  Pipeline& pipeline = options.pipeline;
  if (!options.preset.empty()) pipeline = load_preset(options.preset, BackendKind::cpu);
  if (!options.preset.empty() && !options.input.has_boxes()) {
    options.input.detection = with_preset_detector(
        options.input.detection, detector_of_preset(options.preset), options.preset);
  }
  options.preset_runs_code = runs_code(pipeline);
  const Pipeline added = parse_pipeline(options.names_stages ? stages : default_stages(options));
  if (std::ssize(pipeline) + std::ssize(added) > kMaxStages) {
    throw UsageError(fmt::format("the preset's {} stages and {} more are past the limit of {}",
                                 pipeline.size(), added.size(), kMaxStages));
  }
  pipeline.insert(pipeline.end(), added.begin(), added.end());
  if (needs_faces(pipeline) && !options.input.has_boxes()) {
    options.input.detection.detector = "faces";
  }
  if (!options.input.edits.spared_ids.empty() && !options.input.has_boxes())
    throw UsageError("--spare names tracks, but there are no boxes; add --detect faces or --boxes");
}

}  // namespace

Options suited_to(BackendKind backend, Options options) {
  if (!options.preset.empty() && preset_file(options.preset).empty())
    std::ranges::copy(load_preset(options.preset, backend), options.pipeline.begin());
  return options;
}

std::variant<Options, HelpText> parse_options(int argc, const char* const* argv) {
  Options options;
  std::vector<std::string> stages;
  std::optional<int> box_offset;

  CLI::App app("Blurs, denoises and draws detections on images, video and cameras, as they play.",
               "filterscope");
  declare_input({app, "Input"}, options);
  declare_filters({app, "Filters"}, options, stages);
  declare_boxes({app, "Boxes"}, options, box_offset);
  declare_output({app, "Output"}, options);
  declare_window({app, "Window"}, options);
  declare_reports({app, "Reports"}, options);
  app.set_version_flag("--version", "filterscope " FILTERSCOPE_VERSION, "Print the version")
      ->group("Reports");
  app.set_help_flag("-h,--help", "Print this help")->group("Reports");

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return HelpText{help_of(app)};
  } catch (const CLI::CallForVersion& version) {
    return HelpText{fmt::format("{}\n", version.what())};
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; see filterscope --help", error.what()));
  }

  options.names_source = !options.sources.empty();
  if (!options.names_source) options.sources = {options.input.source.name};
  options.input.source.name = options.sources.front();
  options.window = options.window || options.output.empty();
  options.input.boxes.offset = box_offset.value_or(0);
  refuse_contradictions(options);
  choose_stages(stages, options);
  return options;
}

}  // namespace filterscope
