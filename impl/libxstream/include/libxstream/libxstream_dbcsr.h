/* Stands in for LIBXSTREAM's header of this name: DBCSR's ACC interface. */
#ifndef ACCORD_LIBXSTREAM_DBCSR_H
#define ACCORD_LIBXSTREAM_DBCSR_H

#include <accord/acc.h>

#endif
