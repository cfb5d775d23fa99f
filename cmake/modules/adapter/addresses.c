/* The half of an adapter that sees the vendor's header: it takes the address of each inline function.
 * Compiled as C or as C++. */
#include ACCORD_OFFLOAD_HEADER

#include <accord/testing/functions.h>

/* The other half passes handles as void*. A negative array size here means that they do not fit. */
typedef char accord_handles_are_pointer_sized
    [sizeof(offloadStream_t) == sizeof(void*) && sizeof(offloadEvent_t) == sizeof(void*) ? 1 : -1];

#ifdef __cplusplus
extern "C" {
#endif

#define ACCORD_ADDRESS(result, name, parameters, arguments) \
  void (*accord_inline_##name)(void) = (void (*)(void))(name);
ACCORD_OFFLOAD_FUNCTIONS(ACCORD_ADDRESS)

#ifdef __cplusplus
}
#endif
