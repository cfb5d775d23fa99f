/* Includes the headers of all four interfaces as C99, and prints one product. */
#include <accord/acc.h>
#include <accord/accord.h>
#include <accord/dbm.h>
#include <accord/libsmm.h>
#include <accord/offload.h>
#include <stdio.h>

#include "product.h"

int main(void) {
  OFFLOAD_CHECK(libxstream_init());
  printf("%g on %s\n", dot_product_on_device(2), accord_active_backend());
  return 0;
}
