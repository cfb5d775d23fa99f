/* Breaks ERROR-NAME-FOR-ANY-CODE.
 * The table of names has no default. */
#include "mutant.h"

const char* offloadGetErrorName(int error) { return error > 0 ? NULL : REAL(offloadGetErrorName)(error); }
