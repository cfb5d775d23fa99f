/* The half of an adapter that exports the inline functions under their own names. It cannot see the vendor's
 * header, which has taken those names. Compiled as C or as C++. */
#include <accord/testing/functions.h>

#if defined(ACCORD_OFFLOAD_HEADER)

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): parameters and arguments bring their own */
#define ACCORD_FORWARD(keyword, result, name, parameters, arguments) \
  extern void (*accord_inline_##name)(void);                         \
  result name parameters { keyword((result(*) parameters)accord_inline_##name) arguments; }
/* NOLINTEND(bugprone-macro-parentheses) */
#define ACCORD_PROCEDURE(...) ACCORD_FORWARD(, __VA_ARGS__)
#define ACCORD_QUERY(...) ACCORD_FORWARD(return, __VA_ARGS__)

ACCORD_OFFLOAD_PROCEDURES(ACCORD_PROCEDURE)
ACCORD_OFFLOAD_QUERIES(ACCORD_QUERY)

#ifdef __cplusplus
}
#endif

#endif
