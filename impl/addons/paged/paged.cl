// Views of paged vectors, as kernels see them. Indices count from the start of the view, and are not checked.

// In a parameter list: a view that is only read, and one that is written.
#define ACCORD_IN(type, view) \
  global const type *view##_pages, global const uint *view##_slots, ulong4 view##_shape
#define ACCORD_OUT(type, view) global type *view##_pages, global const uint *view##_slots, ulong4 view##_shape
// Passes a view on to a function that declares it in the same way.
#define ACCORD_PASS(view) view##_pages, view##_slots, view##_shape

#define ACCORD_SIZE(view) (view##_shape.y)
#define ACCORD_AT(view, index) \
  (view##_pages[accord_paged_place(view##_slots, view##_shape.z, view##_shape.x + (index))])

// shape: the first element's offset, the view's size, and the page size, or 0 if the pages lie in a row.
// Passing all of it to a function would draw a warning on a processor with narrower vectors.
ulong accord_paged_place(global const uint* slots, ulong page_size, ulong index) {
  return page_size == 0 ? index : slots[index / page_size] * page_size + index % page_size;
}
