#include "checkers/modules.hpp"

#include <dlfcn.h>
#include <elf.h>
#include <link.h>
#include <sys/mman.h>

#include <algorithm>
#include <span>

#include "checkers/trap.hpp"

namespace accord::mock {
namespace {

struct LoadedModule {
  std::string name;
  std::uintptr_t base;
  std::span<const Elf64_Phdr> headers;

  Span range_of(const Elf64_Phdr& header) const {
    return span_of(reinterpret_cast<void*>(base + header.p_vaddr), header.p_memsz);
  }

  const Elf64_Phdr* header_at(const void* address, Elf64_Word type) const {
    const auto found = std::ranges::find_if(headers, [&](const Elf64_Phdr& header) {
      return header.p_type == type &&
             boost::icl::contains(range_of(header), static_cast<const std::byte*>(address));
    });
    return found != headers.end() ? &*found : nullptr;
  }
};

// visit(info) returns true to stop.
template <class Visit>
void visit_modules(Visit visit) {
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t, void* data) -> int { return (*static_cast<Visit*>(data))(*info); },
      &visit);
}

void write_import(const LoadedModule& module, void** slot, void* replacement) {
  const Elf64_Phdr* segment = module.header_at(slot, PT_LOAD);
  if (segment == nullptr || (segment->p_flags & PF_W) == 0) return;
  // The loader has made the whole pages of this part read-only.
  std::byte* page = page_of(reinterpret_cast<std::byte*>(slot));
  const bool sealed = module.header_at(page + page_size() - 1, PT_GNU_RELRO) != nullptr;
  if (sealed && mprotect(page, page_size(), PROT_READ | PROT_WRITE) != 0) return;
  __atomic_store_n(slot, replacement, __ATOMIC_RELAXED);
  if (sealed) mprotect(page, page_size(), PROT_READ);
}

void redirect_in(const LoadedModule& module, const Elf64_Dyn* dynamic,
                 std::span<const Redirection> redirections) {
  const auto value = [dynamic](Elf64_Sxword tag) {
    const Elf64_Dyn* entry = dynamic;
    while (entry->d_tag != DT_NULL && entry->d_tag != tag) ++entry;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
  };
  // The loader has added the base, unless the section is read-only.
  const auto address = [&](Elf64_Sxword tag) {
    return value(tag) + (value(tag) < module.base ? module.base : 0);
  };
  const auto table = [&](Elf64_Sxword start, Elf64_Sxword bytes) {
    return std::span(reinterpret_cast<const Elf64_Rela*>(address(start)), value(bytes) / sizeof(Elf64_Rela));
  };
  const auto* symbols = reinterpret_cast<const Elf64_Sym*>(address(DT_SYMTAB));
  const auto* names = reinterpret_cast<const char*>(address(DT_STRTAB));
  for (const auto relocations :
       {table(DT_JMPREL, DT_PLTRELSZ), table(DT_RELA, DT_RELASZ).subspan(value(DT_RELACOUNT))}) {
    for (const Elf64_Rela& relocation : relocations) {
      const Elf64_Sym& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
      // With a value, this module stands for the function everywhere, and so for the replacement's call of
      // it.
      if (symbol.st_shndx != SHN_UNDEF || symbol.st_value != 0) continue;
      const auto wanted =
          std::ranges::find(redirections, std::string_view(names + symbol.st_name), &Redirection::name);
      if (wanted == redirections.end()) continue;
      auto** slot = reinterpret_cast<void**>(module.base + relocation.r_offset);
      // Otherwise it is a variable of the program's, which may have been set to something else since.
      const bool import = relocations.data() == table(DT_JMPREL, DT_PLTRELSZ).data() ||
                          module.header_at(slot, PT_GNU_RELRO) != nullptr;
      if (import) write_import(module, slot, wanted->replacement);
    }
  }
}

}  // namespace

LoadedSegment segment_at(const void* address) {
  LoadedSegment found;
  visit_modules([&](const dl_phdr_info& info) {
    const LoadedModule module{{}, info.dlpi_addr, {info.dlpi_phdr, info.dlpi_phnum}};
    const Elf64_Phdr* header = module.header_at(address, PT_LOAD);
    if (header != nullptr) found = {module.range_of(*header), (header->p_flags & PF_W) != 0};
    return header != nullptr;
  });
  return found;
}

void ImportRedirector::apply() {
  std::vector<LoadedModule> fresh;
  std::uint64_t loads = loads_done_;
  visit_modules([&](const dl_phdr_info& info) {
    loads = info.dlpi_adds;
    if (loads != loads_done_ && done_.emplace(info.dlpi_addr, info.dlpi_name).second) {
      fresh.push_back({info.dlpi_name, info.dlpi_addr, {info.dlpi_phdr, info.dlpi_phnum}});
    }
    return loads == loads_done_;
  });
  loads_done_ = loads;
  for (const LoadedModule& module : fresh) {
    // This waits for a thread that is still loading the module, and keeps others from unloading it.
    void* handle = dlopen(module.name.empty() ? nullptr : module.name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) continue;
    link_map* map = nullptr;
    const bool same = dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 && map->l_addr == module.base;
    if (same && module.header_at(redirections_.front().replacement, PT_LOAD) == nullptr) {
      redirect_in(module, map->l_ld, redirections_);
    }
    dlclose(handle);
  }
}

}  // namespace accord::mock
