// The format of a preset. named_presets.cpp has the rest of preset.hpp.
#include "filters/presets/preset.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "filters/runtime/files.hpp"
#include "filters/runtime/registry.hpp"

namespace filterscope {
namespace {

namespace fs = std::filesystem;

constexpr int kVersion = 1;

// A user's kernel may call a parameter `name` or `enabled`, but no parameter has a hyphen.
constexpr std::string_view kOwnPrefix = "own-";

bool is_reserved(std::string_view key) {
  return key == "name" || key == "enabled";
}

std::string spelled(const toml::node& node) {
  if (node.is_table()) return "a table";
  if (node.is_array()) return "a list";
  // The library would write 0.3 with 17 digits.
  if (const auto* number = node.as_floating_point()) return fmt::to_string(number->get());
  std::ostringstream text;
  text << toml::toml_formatter(node, toml::format_flags::allow_unicode_strings);
  return std::move(text).str();
}

std::string stored_path(const std::string& given, const fs::path& folder) {
  if (given.empty()) return {};
  fs::path path = anchored(given);
  if (!folder.empty()) {
    const fs::path within = path.lexically_relative(anchored(folder / ""));
    if (!within.empty() && *within.begin() != "..") path = within;
  }
  if (!is_utf8(path.string())) {
    throw Error(fmt::format("a preset cannot name {}, which is not UTF-8; rename it", given));
  }
  return path;
}

std::string stored_value(const Param& param, const Value& value, const fs::path& folder) {
  if (const auto* number = std::get_if<double>(&value)) return fmt::to_string(*number);
  if (const auto* on = std::get_if<bool>(&value)) return fmt::to_string(*on);
  const auto& text = std::get<std::string>(value);
  return spelled(
      toml::value(std::holds_alternative<File>(param.kind) ? stored_path(text, folder) : text));
}

bool is_built_in_detector(std::string_view name) {
  return name == "faces" || name == "motion";
}

struct PresetContent {
  Pipeline pipeline;
  PresetDetector detector;
};

class PresetReader {
 public:
  PresetReader(std::string_view name, fs::path folder) : name_(name), folder_(std::move(folder)) {}

  PresetContent read(std::string_view text) const {
    if (std::ssize(text) > kMaxPresetBytes) {
      throw Error(fmt::format("{} is past the limit of {} MB", name_, kMaxPresetBytes >> 20));
    }
    if (std::ranges::count(text, '.') > kMaxPresetDots) {
      throw Error(fmt::format("{} has more than {} dots, as no preset has", name_, kMaxPresetDots));
    }
    toml::table root;
    try {
      root = toml::parse(text);
    } catch (const toml::parse_error& error) {
      fail(error.source(), fmt::format("this is not TOML ({})", error.description()));
    }
    check_version(root);  // First, since a later version may have other keys.
    Pipeline pipeline;
    for (const auto& [key, node] : root) {
      if (key == "version" || key == "detector") continue;
      if (key != "stage") {
        fail(key.source(),
             fmt::format("unknown key '{}'; a stage's values follow its [[stage]]", key.str()));
      }
      if (!node.is_array()) fail(key.source(), "start each stage with [[stage]]");
      for (const toml::node& stage : *node.as_array()) {
        if (!stage.is_table()) fail(stage.source(), "start each stage with [[stage]]");
        if (std::ssize(pipeline) == kMaxStages) {
          fail(stage.source(), fmt::format("this stage is past the limit of {}", kMaxStages));
        }
        pipeline.push_back(read_stage(*stage.as_table()));
      }
    }
    const toml::node* const detector = root.get("detector");
    return {std::move(pipeline), detector != nullptr ? read_detector(*detector) : PresetDetector{}};
  }

 private:
  struct Entry {
    std::string key;
    const toml::node* node;
  };

  [[noreturn]] void fail(const toml::source_region& where, std::string_view why) const {
    throw Error(fmt::format("{}, line {}: {}", name_, where.begin.line, why));
  }

  void check_version(const toml::table& root) const {
    const toml::node* const node = root.get("version");
    if (node == nullptr) {
      throw Error(fmt::format("{} has no version; a preset starts with the line version = {}",
                              name_, kVersion));
    }
    // As a double, since the library's conversion of a huge one to an integer is undefined.
    const double version = node->is_number() ? node->value_or(0.0) : 0;
    if (version > kVersion) {
      fail(node->source(),
           fmt::format("this preset is of version {}, and this filterscope reads up to {}; update "
                       "filterscope",
                       version, kVersion));
    }
    if (version != kVersion) {
      fail(node->source(), fmt::format("version must be {}, not {}", kVersion, spelled(*node)));
    }
  }

  PresetDetector read_detector(const toml::node& node) const {
    const toml::table* const table = node.as_table();
    const std::string name = table != nullptr ? (*table)["name"].value_or("") : "";
    if (name.empty()) fail(node.source(), "write [detector], and under it name = \"faces\", say");
    PresetDetector detector{is_built_in_detector(name) ? name : (folder_ / name).string()};
    for (const auto& [key, value] : *table) {
      if (key == "name") continue;
      if (!value.is_number() && !value.is_string())
        fail(value.source(), fmt::format("{} must be a number, or a choice in quotes", key.str()));
      detector.options.emplace(key.str(), value.is_number() ? Value(value.value_or(0.0))
                                                            : Value(value.as_string()->get()));
    }
    return detector;
  }

  const StageType& read_type(const toml::table& table) const {
    const toml::node* const name = table.get("name");
    if (name == nullptr) fail(table.source(), "this stage has no name; add name = \"blur\", say");
    if (!name->is_string()) fail(name->source(), "name must be a stage's name in quotes");
    try {
      return find_stage_type(name->as_string()->get());
    } catch (const UsageError& error) {
      fail(name->source(), error.what());
    }
  }

  StageConfig read_stage(const toml::table& table) const {
    StageConfig config(read_type(table));
    std::vector<Entry> entries;
    for (const auto& [key, node] : table) {
      if (is_reserved(key)) continue;
      const bool is_own = key.str().starts_with(kOwnPrefix);
      entries.push_back({std::string(key.str().substr(is_own ? kOwnPrefix.size() : 0)), &node});
    }
    std::ranges::sort(entries, {}, [](const Entry& entry) { return entry.node->source().begin; });
    if (const toml::node* const enabled = table.get("enabled")) {
      config.enabled = text_for({.key = "enabled", .kind = Switch{}}, *enabled) == "1";
    }

    const auto turn = [&](const Entry& entry) { return config.turn_of(entry.key); };
    const auto is_unreadable = [](const std::string& path) {
      return !why_unreadable(path).empty();
    };
    while (!entries.empty()) {
      const auto next = std::ranges::min_element(entries, {}, turn);
      // A file that cannot be read may have declared the keys that are left.
      if (turn(*next) == StageConfig::Turn::unknown &&
          std::ranges::any_of(files_of(config), is_unreadable))
        break;
      assign(*next, config);
      entries.erase(next);
    }

    // A value that equals its default counts as not given, so the stage may still choose it.
    for (const auto& [key, value] : GivenValues(config.given())) {
      const Param& param = config.param(key);
      if (param.automatic || value != param.initial()) continue;
      StageConfig without = config;
      without.unset(key);
      // A given radius or size turns `adaptive` off, so that one has to stay.
      const auto keeps_value = [&](const Param& other) {
        return without.value(other.key) == config.value(other.key);
      };
      if (std::ranges::all_of(without.params(), keeps_value)) config = std::move(without);
    }
    return config;
  }

  void assign(const Entry& entry, StageConfig& config) const {
    try {
      const Param& param = config.param(entry.key);
      config.set(entry.key, param.parse(text_for(param, *entry.node)));
    } catch (const UsageError& error) {
      fail(entry.node->source(), fmt::format("{}: {}", config.type().name, error.what()));
    }
  }

  // The value as -f would spell it, if it is of the parameter's type.
  std::string text_for(const Param& param, const toml::node& node) const {
    std::string wanted = param.allowed();
    if (std::holds_alternative<Number>(param.kind)) {
      if (node.is_number()) return spelled(node);
    } else if (std::holds_alternative<Switch>(param.kind)) {
      const std::string word = spelled(node);
      if (word == "true" || word == "1") return "1";
      if (word == "false" || word == "0") return "0";
      wanted = "true or false";
    } else if (const auto* text = node.as_string()) {
      const bool is_path = std::holds_alternative<File>(param.kind) && !text->get().empty();
      return is_path ? (folder_ / text->get()).string() : text->get();
    } else {
      wanted += ", in quotes";
    }
    fail(node.source(), fmt::format("{} must be {}, not {}", param.key, wanted, spelled(node)));
  }

  std::string_view name_;
  fs::path folder_;
};

}  // namespace

std::string preset_text(const Pipeline& pipeline, const fs::path& folder,
                        const PresetDetector& detector) {
  std::string text = fmt::format(
      "# A preset for filterscope -p. The stages run in this order.\nversion = {}\n", kVersion);
  if (const std::string& name = detector.name; !name.empty()) {
    text += fmt::format(
        "\n[detector]\nname = {}\n",
        spelled(toml::value(is_built_in_detector(name) ? name : stored_path(name, folder))));
    for (const auto& [key, value] : detector.options)
      text += fmt::format("{} = {}\n", key, stored_value({}, value, folder));
  }
  for (const StageConfig& config : pipeline) {
    text += fmt::format("\n[[stage]]\nname = \"{}\"\nenabled = {}\n", config.type().name,
                        config.enabled);
    for (const Param& param : config.params()) {
      if (config.chooses(param)) continue;
      text += fmt::format("{}{} = {}\n", is_reserved(param.key) ? kOwnPrefix : "", param.key,
                          stored_value(param, config.value(param.key), folder));
    }
  }
  return text;
}

Pipeline parse_preset(std::string_view text, std::string_view name, const fs::path& folder) {
  return PresetReader(name, folder).read(text).pipeline;
}

fs::path folder_of_preset(const fs::path& file) {
  std::error_code absent;
  const fs::path target = fs::canonical(file, absent);
  return (absent ? anchored(file) : target).parent_path();
}

Pipeline read_preset(const fs::path& file) {
  const std::string text = read_text(file, kMaxPresetBytes);
  return parse_preset(text, file.string(), folder_of_preset(file));
}

PresetDetector read_preset_detector(const fs::path& file) {
  return PresetReader(file.native(), folder_of_preset(file))
      .read(read_text(file, kMaxPresetBytes))
      .detector;
}

}  // namespace filterscope
