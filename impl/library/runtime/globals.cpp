#include "runtime/globals.hpp"

#include <algorithm>

#include "runtime/state.hpp"
#include "runtime/transfer.hpp"

namespace accord::impl {
namespace {

// The heap's layout, as in heap.cl: a count of bitmap words, the bitmap, and then the pages.
constexpr size_t kHeapPage = 256;
constexpr size_t kHeapBytesPerWord = 32 * kHeapPage;

size_t heap_header_bytes(size_t words) {
  return ((words + 1) * sizeof(cl_uint) + kHeapPage - 1) / kHeapPage * kHeapPage;
}

struct Global {
  OwnedMemory pointer;
  size_t size = 0;
};

struct Globals {
  std::mutex mutex;  ///< Held while waiting, but only these rare set-up calls take it.
  std::map<std::pair<int, const void*>, Global> symbols;
  std::map<int, Global> heaps;
};

Globals& globals() {
  static auto* const instance = new Globals;
  return *instance;
}

Global new_global(size_t bytes, size_t size) {
  return {OwnedMemory(library().memory().allocate(library().active(), Place::device, bytes, Owner::library)),
          size};
}

bool heap_in_use(const Global& heap) {
  std::vector<cl_uint> header(heap.size / kHeapBytesPerWord + 1);
  download(nullptr, header.data(), heap.pointer.get(), header.size() * sizeof(cl_uint));
  return std::any_of(header.begin() + 1, header.end(), [](cl_uint word) { return word != 0; });
}

}  // namespace

void copy_to_symbol(const void* symbol, const void* source, size_t size) {
  if (size == 0) return;
  if (symbol == nullptr) throw Error(CL_INVALID_VALUE, "the symbol is NULL");
  const std::lock_guard lock(globals().mutex);
  Global& current = globals().symbols[{library().active().number(), symbol}];
  if (size <= current.size) return upload(nullptr, current.pointer.get(), source, size);
  Global larger = new_global(size, size);
  upload(nullptr, larger.pointer.get(), source, size);
  current = std::move(larger);
}

Location locate_symbol(const void* symbol) {
  const int device = library().active().number();
  const std::lock_guard lock(globals().mutex);
  const auto found = globals().symbols.find({device, symbol});
  if (found == globals().symbols.end() || !found->second.pointer) {
    throw Error(CL_INVALID_VALUE,
                text("nothing has been copied to the symbol ", symbol, " on device ", device));
  }
  return library().memory().locate(found->second.pointer.get(), 0, "symbol");
}

void ensure_heap(size_t capacity) {
  if (capacity == 0) return;
  const Device& device = library().active();
  const std::lock_guard lock(globals().mutex);
  Global& current = globals().heaps[device.number()];
  if (capacity <= current.size) return;
  if (capacity > device.info().max_allocation) {
    throw Error(CL_MEM_OBJECT_ALLOCATION_FAILURE, text("a heap of ", capacity, " bytes exceeds the ",
                                                       device.info().max_allocation, " of one allocation"));
  }
  if (current.pointer && heap_in_use(current)) {
    throw Error(CL_INVALID_OPERATION, text("the heap cannot grow from ", current.size, " to ", capacity,
                                           " bytes while kernels hold blocks of it"));
  }
  const size_t words = (capacity + kHeapBytesPerWord - 1) / kHeapBytesPerWord;
  std::vector<cl_uint> header(words + 1);
  header[0] = static_cast<cl_uint>(words);
  Global larger = new_global(heap_header_bytes(words) + words * kHeapBytesPerWord, words * kHeapBytesPerWord);
  upload(nullptr, larger.pointer.get(), header.data(), header.size() * sizeof(cl_uint));
  current = std::move(larger);
}

Location locate_heap() {
  const int device = library().active().number();
  const std::lock_guard lock(globals().mutex);
  const Global& heap = globals().heaps[device];
  if (!heap.pointer) {
    throw Error(CL_INVALID_OPERATION,
                text("device ", device, " has no heap: call offloadEnsureMallocHeapSize"));
  }
  Location location = library().memory().locate(heap.pointer.get(), 0, "heap");
  location.available = heap.size;
  return location;
}

}  // namespace accord::impl
