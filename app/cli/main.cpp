#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>

#include "backend/heap.hpp"
#include "backend/user_kernel/child.hpp"
#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "cli/options.hpp"
#include "cli/reports.hpp"
#include "cli/run.hpp"
#include "core/error.hpp"
#include "filters/user_kernel/check.hpp"

namespace filterscope {
namespace {

enum ExitStatus : int { kSuccess = 0, kFailure = 1, kUsageError = 2 };

void report_on_kernel(const std::string& path, std::optional<BackendKind> backend) {
  const InterruptHandler interrupt;  // So that the compiler's files are removed.
  const KernelCheck check = check_kernel(path, backend, interrupt.token());
  if (!check.messages.empty()) std::fprintf(stderr, "%s\n", check.messages.c_str());
  if (!check.compiles) throw Error(path + " does not compile");
}

void perform(const Options& options, Console& console) {
  switch (options.task) {
    case Task::filter:
      return run_filters(options, console);
    case Task::info:
      return print(info_report(choose_backend(options.backend)));
    case Task::list_filters:
      return print(filters_report());
    case Task::list_cameras:
      return print(cameras_report(list_cameras()));
    case Task::check_kernel:
      return report_on_kernel(options.kernel_to_check, options.backend);
  }
}

ExitStatus run_program(int argc, const char* const* argv) {
  survive_failed_writes();
  setenv("SVT_LOG", "1", 0);  // SVT-AV1 prints its settings unless it is told to print only errors.
  Console console;
  try {
    const std::variant<Options, HelpText> call = parse_options(argc, argv);
    if (const auto* reply = std::get_if<HelpText>(&call)) {
      print(reply->text);
    } else {
      perform(std::get<Options>(call), console);
    }
    return kSuccess;
  } catch (const UsageError& error) {
    console.say(error.what());
    return kUsageError;
  } catch (const std::bad_alloc&) {
    console.say("out of memory; close other programs, or use a smaller picture");
  } catch (const std::exception& error) {
    console.say(error.what());
  }
  return kFailure;
}

}  // namespace
}  // namespace filterscope

int main(int argc, char** argv) {
  filterscope::user_kernel::serve_if_sandbox(argc, argv);
  filterscope::share_one_heap();
  return filterscope::run_program(argc, argv);
}
