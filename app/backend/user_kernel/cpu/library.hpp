#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kernels/user_kernel/cpu/interface.hpp"

namespace filterscope::user_kernel {

// One of the host's builds of a kernel, loaded into this process.
class Library {
 public:
  // Throws Error if it cannot be loaded.
  Library(const std::string& image, const Runtime& runtime);

  template <typename Object>
  Object* find(const char* symbol) const {
    return static_cast<Object*>(address_of(symbol));
  }
  RunThread pass(std::size_t index) const { return find<RunThread>("filterscope_passes")[index]; }
  Mailbox& mailbox() const { return *mailbox_; }

  struct Variable {
    std::string symbol;
    std::span<std::byte> memory;

    // As the source spells it.
    std::string name() const;
  };
  // The user's `__device__` variables.
  const std::vector<Variable>& globals() const { return globals_; }
  std::size_t static_shared_bytes() const;
  // The user's `__shared__` variables of fixed size, as the calling thread has them.
  std::vector<Variable> shared_variables() const;
  // These two are the calling thread's.
  std::span<std::byte> dynamic_shared() const;
  std::span<std::byte> thread_locals() const;
  // All else: its code, its constants and its variables.
  std::span<std::byte> segments() const { return segments_; }

  // Gives each of its globals the value that it has in another build of the same source.
  void copy_globals_from(const Library& other) const;

 private:
  struct ThreadLocal {
    std::string symbol;
    std::size_t offset;
    std::size_t bytes;
  };

  void* address_of(const char* symbol) const;
  void read_symbols(const std::string& image);

  std::unique_ptr<FILE, int (*)(FILE*)> file_;  // While it is open, no other library has its path.
  std::unique_ptr<void, int (*)(void*)> handle_;
  Mailbox* mailbox_ = nullptr;
  std::vector<Variable> globals_;
  std::vector<ThreadLocal> shared_;
  std::span<std::byte> segments_;
  std::size_t dynamic_shared_offset_ = 0;
  std::size_t thread_local_bytes_ = 0;
};

}  // namespace filterscope::user_kernel
