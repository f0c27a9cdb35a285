// The calls between the emulator and a kernel that the host's compiler has built. Both include this
// file, and the kernel has no standard headers.
#pragma once

#include "kernels/user_kernel/arguments.hpp"

namespace filterscope::user_kernel {

constexpr int kWarpLanes = 32;
// The dynamic shared memory that a block gets on a recent GeForce card.
constexpr int kMostDynamicSharedBytes = 99 * 1024;
// What a kernel asks for is followed by this many bytes, in which a stray write shows.
constexpr int kCanaryBytes = 4096;
constexpr int kDynamicSharedRoom = kMostDynamicSharedBytes + kCanaryBytes;

using LaneMask = unsigned;        // Lane 0 is the lowest bit.
using Bits = unsigned long long;  // A value of up to eight bytes.

struct Index {
  unsigned x;
  unsigned y;
};

// Where a thread stands in its launch.
struct ThreadPlace {
  Index thread;
  Index block;
  Index block_size;
  Index grid_size;
  unsigned shared_bytes;
};

// Runs one thread of a pass. `arguments` points at each of the kernel's arguments.
using RunThread = void (*)(const ThreadPlace& place, void* const* arguments);

enum class Access : unsigned char { read, write, atomic, texture };

// Of the threads that met at a barrier.
struct Votes {
  int yes;
  int all;
};

// What the lanes that met in a shuffle or a vote brought with them.
struct Gathered {
  LaneMask lanes;
  Bits values[kWarpLanes];
};

// The emulator fills in this table when it loads a kernel.
struct Runtime {
  void (*give_up)(MistakeKind why, int line);
  Votes (*barrier)(bool vote, int line);
  // With no `lanes`, it waits for whichever lanes reach this line.
  Gathered (*gather)(LaneMask lanes, Bits value, int line);
  void (*fetch)(unsigned long long texture, const float (&at)[3], float (&rgba)[4]);

  // The traced build calls these on entering and leaving a function, at each basic block, and
  // before each access to memory. `code` is the address that the call returns to, or null.
  void (*enter)(const void* code);
  void (*leave)();
  void (*step)(const void* code);
  void (*access)(const void* code, const volatile void* at, unsigned long bytes, Access kind);
};

}  // namespace filterscope::user_kernel
