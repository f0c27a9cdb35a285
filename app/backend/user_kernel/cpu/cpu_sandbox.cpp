#include "backend/user_kernel/cpu/cpu_sandbox.hpp"

#include "backend/user_kernel/cpu/emulator.hpp"
#include "backend/user_kernel/cpu/host_compiler.hpp"

namespace filterscope::user_kernel {
namespace {

// A request is a verb, this, the picture, and the build unless the child has it.
struct Order {
  Settings settings;
  Size size;
  Moment moment{};
  Past past = Past::forget;
  ThreadChoice thread;
};

class CpuHandler {
 public:
  Message answer(const std::string& verb, std::span<const std::string> parts) {
    if (verb == "greet") return {};
    const auto order = unpacked<Order>(parts[0]);
    if (!in_ || in_->size() != order.size) {
      in_ = std::make_unique<Image>(order.size);
      out_ = std::make_unique<Image>(order.size);
    }
    copy_rows(rows_in(parts[1], order.size), in_->bytes());
    if (parts.size() > 2) build_ = std::make_shared<const Build>(build_in(parts.subspan(2)));

    const Work work{build_, order.settings, in_->view(), out_->view(), order.moment, order.past};
    if (verb == "try") return {packed(emulator_.try_out(work))};
    if (verb == "run") return {packed(emulator_.run(work)), packed_rows(out_->view())};
    const WarpTrace trace = emulator_.trace(work, order.thread);
    return {packed(trace.mistake), packed_list(trace.lines), packed_list(trace.accesses),
            packed(trace.is_cut_short)};
  }

 private:
  std::unique_ptr<Image> in_;
  std::unique_ptr<Image> out_;
  std::shared_ptr<const Build> build_;
  Emulator emulator_;
};

std::optional<Mistake> mistake_in(const Message& reply) {
  return unpacked<std::optional<Mistake>>(reply.front());
}

Work work_on(const Sample& sample, const std::shared_ptr<const Build>& build,
             const Settings& settings, const std::stop_token& stop) {
  return {.build = build,
          .settings = settings,
          .in = sample.picture->view(),
          .moment = sample.moment,
          .past = Past::forget,
          .stop = stop};
}

}  // namespace

RequestHandler make_cpu_handler() {
  return [handler = std::make_shared<CpuHandler>()](std::span<const std::string> request) {
    return handler->answer(request.front(), request.subspan(1));
  };
}

Build CpuSandbox::compile(const Source& source) {
  return compile_for_cpu(source, stop_);
}

std::optional<Mistake> CpuSandbox::try_out(const std::shared_ptr<const Build>& build,
                                           const Settings& settings, const Sample& sample) {
  return mistake_in(ask("try", work_on(sample, build, settings, stop_)));
}

void CpuSandbox::warm_up() {
  if (child_.is_running()) return;
  loaded_.reset();
  try {
    child_.ask({"greet"}, {"starting"}, stop_);
  } catch (const std::exception&) {
    end();
  }
}

std::optional<Mistake> CpuSandbox::run(const Work& work, Queue& /*queue*/) {
  const Message reply = ask("run", work);
  copy_rows(rows_in(reply.back(), work.in.size()), bytes_of(work.out));
  return mistake_in(reply);
}

WarpTrace CpuSandbox::trace(const std::shared_ptr<const Build>& build, const Settings& settings,
                            const Sample& sample, ThreadChoice thread) {
  const Message reply = ask("trace", work_on(sample, build, settings, stop_), thread);
  return {unpacked_list<LineActivity>(reply[1]), unpacked_list<AccessSite>(reply[2]),
          mistake_in(reply), unpacked<bool>(reply[3])};
}

// The child watches over each block, so a large picture may take as long as it needs.
Message CpuSandbox::ask(std::string_view verb, const Work& work, ThreadChoice thread) {
  const Order order{work.settings, work.in.size(), work.moment, work.past, thread};
  Message request{std::string(verb), packed(order)};
  request.push_back(packed_rows(work.in));
  if (!child_.is_running() || loaded_ != work.build) append(request, *work.build);
  loaded_ = work.build;
  Message reply = child_.ask(request, {"the kernel"}, work.stop);
  if (is_fatal(mistake_in(reply))) child_.end();
  return reply;
}

}  // namespace filterscope::user_kernel
