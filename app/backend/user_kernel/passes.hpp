// How the passes of a build follow each other, on either back end.
#pragma once

#include <algorithm>
#include <vector>

#include "backend/user_kernel/launcher.hpp"
#include "kernels/user_kernel/support.hpp"

namespace filterscope::user_kernel {

// Gives a new frame its slot.
inline void turn_ring(Stack& ring, Past past) {
  if (past == Past::forget) ring.earlier = 0;
  if (past != Past::advance) return;
  ring.newest = (ring.newest + 1) % ring.slots;
  ring.earlier = std::min(ring.earlier + 1, ring.slots - 1);
}

// Two pictures in scratch memory, which alternate as input and output.
class PingPong {
 public:
  PingPong(const Build& build, Size size, Context& context) : size_(size) {
    const bool has_floats = std::ranges::any_of(build.passes, [](const Pass& pass) {
      return pass.takes(input_float) || pass.takes(output_float);
    });
    const std::size_t bytes = std::size_t{1} * pitch(has_floats) * size.height;
    next_ = reinterpret_cast<char*>(context.scratch(2 * bytes));
    other_ = next_ + bytes;
    range_ = {next_, 2 * bytes};
  }

  Range range() const { return range_; }

  // `from` is the last picture that this returned, or none of its own.
  Pixels copy(Pixels from, bool as_float, auto& context) {
    const Pixels to{{next_, pitch(as_float), size_.width, size_.height}, as_float};
    std::swap(next_, other_);
    convert(from, to, context);
    return to;
  }

 private:
  int pitch(bool is_float) const {
    return is_float ? aligned_pitch<float[4]>(size_.width) : aligned_pitch<Rgba>(size_.width);
  }

  Size size_;
  char* next_;
  char* other_;
  Range range_;
};

struct PassCall {
  std::size_t index;
  Pixels in;
  Pixels out;
  std::vector<void*> arguments;  // The address of each.
};

// Calls `launch(PassCall&)` for each pass, and leaves the result in work.out.
void run_passes(const Work& work, const Stack* history, PingPong& pictures, auto& context,
                const auto& launch) {
  const Pixels first = pixels_of(work.in);
  Pixels in = first;
  for (std::size_t index = 0; const Pass& pass : work.build->passes) {
    if (pass.takes(in.is_float ? input_8 : input_float)) {
      in = pictures.copy(in, !in.is_float, context);
    }
    // The output starts as a copy, so that a pixel which no thread writes stays as it was.
    PassCall call{index++, in, pictures.copy(in, pass.takes(output_float), context)};

    const auto address_of = [&](Argument argument) -> const void* {
      if (argument == input_8 || argument == input_float) return &call.in.plane;
      if (argument == output_8 || argument == output_float) return &call.out.plane;
      if (argument == original) return &first.plane;
      if (argument == params) return work.settings.params.data();
      if (argument == time) return &work.moment;
      return history;
    };
    for (const Argument argument : pass.arguments()) {
      call.arguments.push_back(const_cast<void*>(address_of(argument)));
    }
    launch(call);
    in = call.out;
  }
  convert(in, work.in, work.out, context);
}

}  // namespace filterscope::user_kernel
