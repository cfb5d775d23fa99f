#include "launcher/debug_info.hpp"

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include <cstring>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>

namespace accord::mock {
namespace {

// Entries of the debug information, by the addresses of their code.
class CodeRanges {
 public:
  void add(Dwarf_Die entry) {
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (std::ptrdiff_t at = 0; (at = dwarf_ranges(&entry, at, &base, &start, &end)) > 0;) {
      // The linker moves code that it has dropped to address 0.
      if (start != 0 && start < end) by_start_.insert({start, {end, entry}});
    }
  }

  std::optional<Dwarf_Die> find(Dwarf_Addr address) const {
    auto range = by_start_.upper_bound(address);
    if (range == by_start_.begin() || address >= (--range)->second.first) return std::nullopt;
    return range->second.second;
  }

 private:
  std::map<Dwarf_Addr, std::pair<Dwarf_Addr, Dwarf_Die>> by_start_;
};

template <class Visitor>
void for_each_inner_entry(Dwarf_Die entry, Visitor visit) {
  for (int more = dwarf_child(&entry, &entry); more == 0; more = dwarf_siblingof(&entry, &entry))
    visit(entry);
}

// dwarf_getscopes misses functions inside Fortran modules, other functions, and Clang's namespaces.
void add_functions(Dwarf_Die parent, CodeRanges& functions) {
  for_each_inner_entry(parent, [&functions](Dwarf_Die child) {
    if (dwarf_tag(&child) == DW_TAG_subprogram) functions.add(child);
    add_functions(child, functions);
  });
}

void add_inlined(Dwarf_Die parent, Dwarf_Addr address, std::vector<Dwarf_Die>& chain) {
  for_each_inner_entry(parent, [&](Dwarf_Die child) {
    if (dwarf_haspc(&child, address) <= 0) return;
    if (dwarf_tag(&child) == DW_TAG_inlined_subroutine) chain.push_back(child);
    add_inlined(child, address, chain);
  });
}

std::string text_attribute(Dwarf_Die entry, unsigned name) {
  Dwarf_Attribute attribute;
  const char* text = dwarf_formstring(dwarf_attr_integrate(&entry, name, &attribute));
  return text != nullptr ? text : "";
}

Dwarf_Word number_attribute(Dwarf_Die entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number);
  return number;
}

void set_line(SourcePlace& place, Dwarf_Die unit, const char* file, int line) {
  if (file == nullptr || line <= 0) return;
  place.file = std::filesystem::path(text_attribute(unit, DW_AT_comp_dir)) / file;
  place.line = line;
}

// `symbol` is empty for an inlined function. GCC gives C++ functions of one file no linkage name.
void set_function(SourcePlace& place, Dwarf_Die function, const std::string& symbol) {
  const std::string plain = text_attribute(function, DW_AT_name);
  const std::string linkage = text_attribute(function, DW_AT_linkage_name);
  place.function = linkage.starts_with("_Z")  ? function_name(linkage)
                   : symbol.starts_with("_Z") ? function_name(symbol)
                                              : plain;
  for (const std::string& other : {plain, function_name(linkage), function_name(symbol)}) {
    if (!other.empty() && other != place.function) place.symbols.push_back(other);
  }
}

// A separate debug file counts if it is on this machine. libdw would also ask the servers of this variable.
int find_local_debug_file(Dwfl_Module* module, void** data, const char* name, Dwarf_Addr base,
                          const char* file, const char* link, GElf_Word checksum, char** found) {
  constexpr const char* kServers = "DEBUGINFOD_URLS";
  const char* setting = std::getenv(kServers);
  const std::optional<std::string> servers = setting ? std::optional<std::string>(setting) : std::nullopt;
  unsetenv(kServers);
  const int result = dwfl_standard_find_debuginfo(module, data, name, base, file, link, checksum, found);
  if (servers) setenv(kServers, servers->c_str(), 1);
  return result;
}

class Module {
 public:
  explicit Module(const std::string& path) : session_(dwfl_begin(&kCallbacks), dwfl_end) {
    module_ = dwfl_report_elf(session_.get(), path.c_str(), path.c_str(), -1, 0, true);
    dwfl_report_end(session_.get(), nullptr, nullptr);
    // Not dwfl_module_addrdie, which needs a table of ranges that Clang leaves out.
    for (Dwarf_Die* unit = nullptr; module_ && (unit = dwfl_module_nextcu(module_, unit, &bias_));)
      units_.add(*unit);
  }

  const std::vector<SourcePlace>& places(std::uint64_t offset) {
    std::vector<SourcePlace>& known = places_[offset];
    if (known.empty()) known = look_up(offset);
    return known;
  }

 private:
  static constexpr Dwfl_Callbacks kCallbacks = {nullptr, find_local_debug_file, nullptr, nullptr};

  // In a stripped file, the nearest symbol is most often some other function's.
  std::string symbol_around(std::uint64_t offset) const {
    GElf_Off inside = 0;
    GElf_Sym symbol{};
    const char* name =
        module_ ? dwfl_module_addrinfo(module_, offset, &inside, &symbol, nullptr, nullptr, nullptr)
                : nullptr;
    return name != nullptr && inside < symbol.st_size ? std::string(name, std::strcspn(name, "@")) : "";
  }

  // Outermost first.
  std::vector<Dwarf_Die> functions_at(Dwarf_Die unit, Dwarf_Addr address) {
    const auto [functions, fresh] = functions_.try_emplace(dwarf_dieoffset(&unit));
    if (fresh) add_functions(unit, functions->second);
    const std::optional<Dwarf_Die> function = functions->second.find(address);
    if (!function) return {};
    std::vector<Dwarf_Die> chain = {*function};
    add_inlined(*function, address, chain);
    return chain;
  }

  std::vector<SourcePlace> look_up(std::uint64_t offset) {
    const std::string symbol = symbol_around(offset);
    std::vector<SourcePlace> places = {{function_name(symbol)}};
    const Dwarf_Addr address = offset - bias_;
    std::optional<Dwarf_Die> unit = units_.find(address);
    if (!unit) return places;
    if (Dwarf_Line* row = dwarf_getsrc_die(&*unit, address)) {
      int line = 0;
      dwarf_lineno(row, &line);
      set_line(places.back(), *unit, dwarf_linesrc(row, nullptr, nullptr), line);
    }
    Dwarf_Files* files = nullptr;
    dwarf_getsrcfiles(&*unit, &files, nullptr);
    for (std::vector<Dwarf_Die> chain = functions_at(*unit, address); !chain.empty(); chain.pop_back()) {
      set_function(places.back(), chain.back(), chain.size() == 1 ? symbol : "");
      if (chain.size() == 1) break;
      const char* file =
          dwarf_filesrc(files, number_attribute(chain.back(), DW_AT_call_file), nullptr, nullptr);
      set_line(places.emplace_back(), *unit, file, number_attribute(chain.back(), DW_AT_call_line));
    }
    return places;
  }

  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session_;
  Dwfl_Module* module_;  // null if the file cannot be read
  Dwarf_Addr bias_ = 0;
  CodeRanges units_;
  std::map<Dwarf_Off, CodeRanges> functions_;  // of the units that have been needed
  std::map<std::uint64_t, std::vector<SourcePlace>> places_;
};

}  // namespace

const std::vector<SourcePlace>& source_places(const std::string& module, std::uint64_t offset) {
  // Kept, since every run of a sweep asks about the same code.
  static std::map<std::string, Module> modules;
  return modules.try_emplace(module, module).first->second.places(offset);
}

std::string function_name(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> demangled(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr,
      std::free);
  if (!demangled) return symbol;
  std::string name = demangled.get();
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  for (size_t at = 0; (at = name.find(kAnonymous)) != std::string::npos;) name.erase(at, kAnonymous.size());
  return name.substr(0, name.find('('));
}

}  // namespace accord::mock
