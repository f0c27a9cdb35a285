#include "backend/user_kernel/cpu/library.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "core/error.hpp"

namespace filterscope::user_kernel {
namespace {

constexpr const char* kDynamicShared = "filterscope_dynamic_shared";

template <typename Record>
std::span<const Record> records_in(const std::string& image, std::size_t offset,
                                   std::size_t count) {
  return {reinterpret_cast<const Record*>(image.data() + offset), count};
}

// Not the emulator's own, nor a flag by which the compiler constructs a variable only once.
bool is_users(std::string_view symbol) {
  return symbol.find("filterscope") == std::string_view::npos && !symbol.starts_with("_ZGV") &&
         symbol != "__tls_guard";
}

}  // namespace

Library::Library(const std::string& image, const Runtime& runtime)
    : file_(fdopen(memfd_create("kernel", MFD_CLOEXEC), "w"), std::fclose),
      handle_(nullptr, dlclose) {
  if (!file_ || std::fwrite(image.data(), image.size(), 1, file_.get()) != 1 ||
      std::fflush(file_.get()) != 0) {
    throw Error(fmt::format("cannot load the kernel: {}", std::strerror(errno)));
  }
  handle_.reset(dlopen(fmt::format("/proc/self/fd/{}", fileno(file_.get())).c_str(), RTLD_NOW));
  if (!handle_) throw Error(fmt::format("cannot load the kernel: {}", dlerror()));
  *find<Runtime>("filterscope_runtime") = runtime;
  read_symbols(image);
}

void* Library::address_of(const char* symbol) const {
  return dlsym(handle_.get(), symbol);
}

// The dynamic loader knows only the few symbols that are exported.
void Library::read_symbols(const std::string& image) {
  link_map* map = nullptr;
  dlinfo(handle_.get(), RTLD_DI_LINKMAP, &map);
  auto* const base = reinterpret_cast<std::byte*>(map->l_addr);
  const Elf64_Ehdr& header = records_in<Elf64_Ehdr>(image, 0, 1).front();
  for (const Elf64_Phdr& segment : records_in<Elf64_Phdr>(image, header.e_phoff, header.e_phnum)) {
    if (segment.p_type == PT_LOAD) segments_ = {base, segment.p_vaddr + segment.p_memsz};
    if (segment.p_type == PT_TLS) thread_local_bytes_ = segment.p_memsz;
  }

  const std::span sections = records_in<Elf64_Shdr>(image, header.e_shoff, header.e_shnum);
  const Elf64_Shdr& table = *std::ranges::find(sections, SHT_SYMTAB, &Elf64_Shdr::sh_type);
  const auto text_at = [&](std::size_t section, std::size_t offset) {
    return std::string(&image.at(sections[section].sh_offset + offset));
  };
  for (const Elf64_Sym& symbol :
       records_in<Elf64_Sym>(image, table.sh_offset, table.sh_size / sizeof(Elf64_Sym))) {
    const std::string name = text_at(table.sh_link, symbol.st_name);
    if (name == kDynamicShared) dynamic_shared_offset_ = symbol.st_value;
    if (name == "filterscope_mailbox")
      mailbox_ = reinterpret_cast<Mailbox*>(base + symbol.st_value);
    if (symbol.st_size == 0 || !is_users(name)) continue;

    if (ELF64_ST_TYPE(symbol.st_info) == STT_TLS) {
      const bool is_dynamic = symbol.st_size == kDynamicSharedRoom;
      if (!is_dynamic) shared_.push_back({name, symbol.st_value, symbol.st_size});
    } else if (ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT) {
      const std::string section = text_at(header.e_shstrndx, sections[symbol.st_shndx].sh_name);
      if (section == ".data" || section == ".bss")
        globals_.push_back({name, {base + symbol.st_value, symbol.st_size}});
    }
  }
}

std::string Library::Variable::name() const {
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  const std::string whole = demangled && symbol.starts_with("_Z") ? demangled.get() : symbol;
  return whole.substr(whole.rfind(':') + 1);
}

std::size_t Library::static_shared_bytes() const {
  std::size_t bytes = 0;
  for (const ThreadLocal& each : shared_) bytes += each.bytes;
  return bytes;
}

std::span<std::byte> Library::dynamic_shared() const {
  return {find<std::byte>(kDynamicShared), kDynamicSharedRoom};
}

std::span<std::byte> Library::thread_locals() const {
  return {dynamic_shared().data() - dynamic_shared_offset_, thread_local_bytes_};
}

std::vector<Library::Variable> Library::shared_variables() const {
  std::vector<Variable> variables;
  variables.reserve(shared_.size());
  for (const auto& [symbol, offset, bytes] : shared_)
    variables.push_back({symbol, thread_locals().subspan(offset, bytes)});
  return variables;
}

void Library::copy_globals_from(const Library& other) const {
  for (const Variable& own : globals_) {
    const auto twin = std::ranges::find(other.globals_, own.symbol, &Variable::symbol);
    if (twin != other.globals_.end() && twin->memory.size() == own.memory.size())
      std::ranges::copy(twin->memory, own.memory.begin());
  }
}

}  // namespace filterscope::user_kernel
