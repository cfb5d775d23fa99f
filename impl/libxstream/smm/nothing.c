/* DBCSR's build compiles a file of this name, but libaccord holds the code. ISO C forbids an empty file. */
#include <accord/libsmm.h>
