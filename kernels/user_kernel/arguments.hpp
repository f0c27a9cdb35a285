// What the host hands to a user's kernel. It is compiled with that too, where there are no standard
// headers.
#pragma once

namespace filterscope::user_kernel {

constexpr int kMaxHistory = 32;

// The kinds of argument that a kernel can ask for. History<N> is `history` + N.
enum Argument : unsigned char {
  end_of_arguments,
  unknown,
  input_8,
  input_float,
  output_8,
  output_float,
  original,
  params,
  time,
  history,
};

// A kernel's arguments, a byte for each, with the first in the lowest.
using Signature = unsigned long long;

struct Plane {
  char* data;
  int pitch;  // Bytes from one row to the next.
  int width;
  int height;
};

// A 3D texture whose slices are a ring of frames.
struct Stack {
  unsigned long long texture;
  int width;
  int height;
  int slots;
  int newest;   // The slot of the present frame.
  int earlier;  // How many slots before it hold a frame.
};

struct Moment {
  int frame;
  float seconds;
};

// The kinds of mistake. Those before `input` end their thread.
enum class MistakeKind : unsigned char {
  pointer,
  assertion,
  loop,
  // Only the emulator finds these.
  division,
  missing_return,
  warp,  // A shuffle or a vote that one of its lanes never reaches.
  crash,
  // An access outside a view.
  input,
  output,
  tile,
  // Only the emulator finds these.
  race,
  barrier,
};

// Such a mistake as one number, so that atomicMin() picks the same one in every run.
// From the top it holds the MistakeKind, the line, y and x.
using Miss = unsigned long long;
constexpr Miss kNoMiss = ~Miss{0};
constexpr int kMissLineBits = 18;
constexpr int kMissCoordinateBits = 21;
static_assert(int(MistakeKind::barrier) < 1 << (64 - kMissLineBits - 2 * kMissCoordinateBits));
constexpr int kMissOrigin = 1 << (kMissCoordinateBits - 1);

struct Range {
  const void* begin;
  unsigned long long bytes;
};

// A global variable of each build, which the host fills before a run.
struct Mailbox {
  Miss miss;
  unsigned loops_may_run;
  Range pictures[2];  // All the memory that the views lead to.
};

}  // namespace filterscope::user_kernel
