#include "filters/user_kernel/kernel_file.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "core/error.hpp"
#include "core/text.hpp"
#include "filters/runtime/files.hpp"
#include "filters/runtime/region.hpp"
#include "filters/user_kernel/compiler_log.hpp"

namespace filterscope {
namespace {

constexpr double kMostThreads = 1024;
// At this side a tile of Color8 with an apron of 16 still fits in the 48 KB that every GPU has.
constexpr double kLongestSide = 256;

int whole_of(const Param& param, const GivenValues& given) {
  return static_cast<int>(std::get<double>(param.value_in(given)));
}

Param file_param() {
  return {"file", "File", File{".cu"}, "It is compiled again whenever it is saved."};
}

Param pixel_param() {
  return {"pixel", "Pixels", Choice{{"uint8", "float"}},
          "What Pixel stands for in the kernel's templates: Color8 or Color."};
}

Param block_x_param() {
  return {"block_x", "Block width",
          Number{.min = 1, .max = kLongestSide, .initial = 32, .whole = true, .logarithmic = true},
          "Threads across a block. A warp is 32."};
}

Param block_y_param(const GivenValues& given) {
  const double most =
      std::min(kLongestSide, std::floor(kMostThreads / whole_of(block_x_param(), given)));
  return {"block_y", "Block height",
          Number{.min = 1,
                 .max = most,
                 .initial = std::min(8.0, most),
                 .whole = true,
                 .logarithmic = true},
          "Threads down a block, which holds 1024 at most."};
}

// Its key is no C++ name, so no kernel can declare it too.
Param unchecked_param() {
  return {"no-checks", "Unchecked", Switch{},
          "On a GPU, runs the kernel without its checks, to show its true time. A mistake that "
          "its trial missed can then stop the GPU."};
}

std::vector<Param> built_in_params() {
  std::vector<Param> params = region_params({}, {});
  params.insert(params.end(), {file_param(), pixel_param(), block_x_param(), block_y_param({})});
  return params;
}

// The definition of Params, where each member takes four bytes. The compiler blames what it cannot
// accept there on the line that declares it.
std::string params_struct(const Declarations& declarations) {
  std::string enums;
  std::string members;
  for (const auto& [param, line] : declarations.parameters) {
    const std::string place = fmt::format("#line {} \"{}\"\n", line, user_kernel::kSourceName);
    std::string type = "alignas(4) bool";
    if (const auto* number = std::get_if<Number>(&param.kind)) {
      type = number->whole ? "int" : "float";
    } else if (const auto* choice = std::get_if<Choice>(&param.kind)) {
      enums += fmt::format("{}enum class {} {{ {} }};\n", place, param.key,
                           fmt::join(choice->options, ", "));
      type = "enum " + param.key;
    }
    members += fmt::format("{}{} {} = {{}};\n", place, type, param.key);
  }
  return fmt::format("{}struct Params {{\n{}}};\n", enums, members);
}

std::uint32_t word_of(const Param& param, const Value& value) {
  if (const auto* choice = std::get_if<Choice>(&param.kind)) {
    return std::ranges::find(choice->options, to_text(value)) - choice->options.begin();
  }
  if (const auto* is_on = std::get_if<bool>(&value)) return *is_on ? 1 : 0;
  const double number = std::get<double>(value);
  return std::get<Number>(param.kind).whole
             ? static_cast<std::int32_t>(number)
             : std::bit_cast<std::uint32_t>(static_cast<float>(number));
}

// Why the host cannot supply a pass's arguments; empty if it can.
std::string argument_problem(const user_kernel::Pass& pass) {
  const std::vector<user_kernel::Argument> arguments = pass.arguments();
  const auto count = [&](user_kernel::Argument kind) {
    return std::ranges::count(arguments, kind);
  };
  if (count(user_kernel::unknown) > 0) {
    return "may take only Input, Output, Params, History, Original and Time, by value; declare a "
           "number with // @float or // @int";
  }
  if (count(user_kernel::output_8) + count(user_kernel::output_float) != 1)
    return "must take one Output";
  if (count(user_kernel::input_8) + count(user_kernel::input_float) > 1) {
    return "may take only one Input; earlier frames come as a History";
  }
  return "";
}

// NVRTC refuses these, but the host's compiler would let them keep their values from block to
// block.
Diagnostics initialised_shared(std::string_view text) {
  Diagnostics errors;
  for (int number = 1; const std::string_view line : lines_of(text)) {
    const std::string_view code = line.substr(0, std::min(line.find("//"), line.find("/*")));
    const std::size_t end = code.find_first_of(";=", code.find("__shared__"));
    if (end != std::string_view::npos && code[end] == '=') {
      errors.push_back({number,
                        "a __shared__ variable cannot have an initial value; let one thread set "
                        "it, before a barrier"});
    }
    ++number;
  }
  return errors;
}

}  // namespace

KernelFile::KernelFile(std::string path) : path_(std::move(path)) {
  const std::string saved = read_text(path_, kMaxKernelBytes);
  for (const std::string_view line : lines_of(saved)) text_.append(line).push_back('\n');
  declarations_ = read_declarations(text_, built_in_params());
}

user_kernel::Source KernelFile::source(const GivenValues& given) const {
  user_kernel::Source source{fmt::format("{}#line 1 \"{}\"\n{}", params_struct(declarations_),
                                         user_kernel::kSourceName, text_)};
  for (const auto& [name, type] : declarations_.entries) {
    source.entries.push_back(type.empty() ? name
                                          : fmt::format("{}<{}>", name, resolve(type, given)));
  }
  return source;
}

user_kernel::Settings KernelFile::settings(const GivenValues& given) const {
  user_kernel::Settings settings{
      {whole_of(block_x_param(), given), whole_of(block_y_param(given), given)}};
  settings.is_checked = !std::get<bool>(unchecked_param().value_in(given));
  std::map<std::string, std::int64_t> wholes;
  for (std::size_t i = 0; const auto& [param, line] : declarations_.parameters) {
    wholes[param.key] = settings.params[i++] = word_of(param, param.value_in(given));
  }
  if (declarations_.shared && declarations_.errors.empty()) {
    std::int64_t apron = 0;
    for (const std::string& term : declarations_.shared->apron) {
      apron += wholes.contains(term) ? wholes[term] : std::llround(std::stod(term));
    }
    apron = std::min<std::int64_t>(apron, 1 << 20);  // Too much for any GPU, but no overflow.
    settings.shared_bytes = (settings.block.width + 2 * apron) *
                            (settings.block.height + 2 * apron) *
                            (resolve(declarations_.shared->type, given) == "Color" ? 16 : 4);
  }
  return settings;
}

Diagnostics KernelFile::judge(const user_kernel::Build& build) const {
  const int line = declarations_.run_line;
  Diagnostics all = read_compiler_log(build, line);
  if (build.binary.empty() && !has_errors(all)) {
    all.push_back({line, "the compiler refused it: " + build.log});
  }
  if (build.kind == BackendKind::cpu)
    std::ranges::move(initialised_shared(text_), std::back_inserter(all));
  if (declarations_.entries.empty()) {
    all.push_back({line, "no kernel is named; add the line // @run NAME"});
  }
  for (const user_kernel::Pass& pass : build.passes) {
    const std::string fault = argument_problem(pass);
    if (!fault.empty()) all.push_back({line, fmt::format("{} {}", pass.entry, fault)});
  }
  return all;
}

Diagnostics KernelFile::errors_in(const user_kernel::Build& build) const {
  Diagnostics all = judge(build);
  std::erase_if(all, [](const Diagnostic& each) { return each.is_warning; });
  return all;
}

std::string_view KernelFile::resolve(std::string_view type, const GivenValues& given) const {
  if (type != "Pixel") return type;
  return declarations_.has_pixel_choice() && to_text(pixel_param().value_in(given)) == "float"
             ? "Color"
             : "Color8";
}

std::vector<Param> kernel_params(const GivenValues& given) {
  std::vector<Param> params{file_param()};
  try {
    const KernelFile file(to_text(params.front().value_in(given)));
    for (const auto& each : file.declarations().parameters) params.push_back(each.param);
    if (file.declarations().has_pixel_choice()) params.push_back(pixel_param());
  } catch (const Error&) {
    // The stage reports the error when it runs.
  }
  params.insert(params.end(), {block_x_param(), block_y_param(given), unchecked_param()});
  return params;
}

}  // namespace filterscope
