// Allocation inside a kernel. The heap starts with a count of bitmap words and the bitmap, in which a bit
// stands for one of the 256-byte pages that follow. Nothing here waits for another work-item, since OpenCL
// does not promise that one makes progress.

#define ACCORD_HEAP_PAGE 256

global uchar* accord_heap_pages(global uint* heap) {
  const ulong header = (heap[0] + 1UL) * sizeof(uint);
  return (global uchar*)heap + (header + ACCORD_HEAP_PAGE - 1) / ACCORD_HEAP_PAGE * ACCORD_HEAP_PAGE;
}

// Claims up to 32 adjacent pages within one word. Returns the first of them, or -1.
long accord_heap_claim_pages(volatile global uint* bitmap, uint words, uint pages) {
  const uint run = 0xffffffffu >> (32 - pages);
  for (uint word = 0; word < words; ++word) {
    uint seen = 0;
    for (uint bit = 0; bit + pages <= 32;) {
      if (seen & (run << bit)) {
        ++bit;
        continue;
      }
      const uint before = atomic_cmpxchg(bitmap + word, seen, seen | (run << bit));
      if (before == seen) return word * 32L + bit;
      seen = before;
    }
  }
  return -1;
}

// Claims adjacent whole words. Returns their first page, or -1.
long accord_heap_claim_words(volatile global uint* bitmap, uint words, uint needed) {
  uint claimed = 0;
  for (uint word = 0; word - claimed + needed <= words; ++word) {
    if (atomic_cmpxchg(bitmap + word, 0u, 0xffffffffu) != 0) {
      for (; claimed > 0; --claimed) atomic_xchg(bitmap + word - claimed, 0u);
    } else if (++claimed == needed) {
      return (word + 1 - needed) * 32L;
    }
  }
  return -1;
}

global void* accord_malloc(global uint* heap, ulong bytes) {
  const uint words = heap[0];
  if (bytes == 0 || bytes > words * 32UL * ACCORD_HEAP_PAGE) return 0;
  const ulong pages = (bytes + ACCORD_HEAP_PAGE - 1) / ACCORD_HEAP_PAGE;
  const long first = pages <= 32 ? accord_heap_claim_pages(heap + 1, words, (uint)pages)
                                 : accord_heap_claim_words(heap + 1, words, (uint)((pages + 31) / 32));
  return first < 0 ? 0 : accord_heap_pages(heap) + first * ACCORD_HEAP_PAGE;
}

void accord_free(global uint* heap, global void* block, ulong bytes) {
  if (!block) return;
  const ulong first = ((global uchar*)block - accord_heap_pages(heap)) / ACCORD_HEAP_PAGE;
  const ulong pages = (bytes + ACCORD_HEAP_PAGE - 1) / ACCORD_HEAP_PAGE;
  volatile global uint* word = heap + 1 + first / 32;
  mem_fence(CLK_GLOBAL_MEM_FENCE);  // The next owner must not see this one's writes arrive late.
  if (pages <= 32) {
    atomic_and(word, ~(0xffffffffu >> (32 - pages) << (first % 32)));
  } else {
    for (ulong i = 0; i < (pages + 31) / 32; ++i) atomic_xchg(word + i, 0u);
  }
}
