/* For LD_PRELOAD: makes the n-th step that saves something under one folder fail as on a full disk. The steps
 * of all processes are counted together. failing_writes.hpp drives it. */
#define _GNU_SOURCE
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#define REAL(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

static const char* folder;
static long* steps;
static long chosen;
static int from_then_on, cut_short;

__attribute__((constructor)) static void start(void) {
  const char* counter = getenv("FAILING_WRITES_COUNTER");
  const char* step = getenv("FAILING_WRITES_STEP");
  const char* mode = getenv("FAILING_WRITES_MODE");
  folder = getenv("FAILING_WRITES_FOLDER");
  if (!counter || !step || !mode || !folder) abort();
  chosen = atol(step);
  cut_short = strcmp(mode, "short") == 0;
  from_then_on = strcmp(mode, "once") != 0;
  const int file = (int)syscall(SYS_openat, AT_FDCWD, counter, O_RDWR);
  void* shared = mmap(NULL, sizeof *steps, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (shared == MAP_FAILED) abort();
  syscall(SYS_close, file);
  steps = shared;
}

enum fate { works, fails_first, fails_again };

static int is_watched_path(const char* path) { return steps && strncmp(path, folder, strlen(folder)) == 0; }

static enum fate fate_of_path(const char* path) {
  if (!is_watched_path(path)) return works;
  const long step = __atomic_add_fetch(steps, 1, __ATOMIC_SEQ_CST);
  if (step != chosen && !(from_then_on && step > chosen)) return works;
  errno = ENOSPC;
  return step == chosen ? fails_first : fails_again;
}

static int is_watched(int file) {
  char link[32], path[PATH_MAX] = "";
  const int before = errno;
  snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  const int writable =
      readlink(link, path, sizeof path - 1) > 0 && (fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY;
  errno = before;
  return writable && is_watched_path(path);
}

static enum fate fate_of(int file) { return is_watched(file) ? fate_of_path(folder) : works; }

/* How many of `size` bytes may be written, or -1. */
static ssize_t room_in(int file, size_t size) {
  const enum fate fate = fate_of(file);
  if (fate == works) return (ssize_t)size;
  return fate == fails_first && cut_short && size > 1 ? (ssize_t)size / 2 : -1;
}

ssize_t write(int file, const void* bytes, size_t size) {
  const ssize_t room = room_in(file, size);
  return room < 0 ? -1 : REAL(write)(file, bytes, room);
}

ssize_t pwrite(int file, const void* bytes, size_t size, off_t offset) {
  const ssize_t room = room_in(file, size);
  return room < 0 ? -1 : REAL(pwrite)(file, bytes, room, offset);
}

ssize_t writev(int file, const struct iovec* pieces, int count) {
  return fate_of(file) != works ? -1 : REAL(writev)(file, pieces, count);
}

/* Line counters are written a word at a time, which is too often to look the file up. */
static __thread FILE* unwatched;

size_t fwrite(const void* items, size_t size, size_t count, FILE* file) {
  static __thread __typeof__(&fwrite) real;
  if (!real) real = REAL(fwrite);
  if (file != unwatched && !is_watched(fileno(file))) unwatched = file;
  if (file == unwatched) return real(items, size, count, file);
  const ssize_t room = room_in(fileno(file), count);
  return room < 0 ? 0 : real(items, size, room, file);
}

int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const int permissions = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, int) : 0;
  va_end(rest);
  if ((flags & O_ACCMODE) != O_RDONLY && fate_of_path(path) != works) return -1;
  return REAL(open)(path, flags, permissions);
}

FILE* fopen(const char* path, const char* mode) {
  return mode[0] != 'r' && fate_of_path(path) != works ? NULL : REAL(fopen)(path, mode);
}

FILE* fopen64(const char* path, const char* mode) { return fopen(path, mode); }

/* A network file system reports only now that it could not keep the data. */
static int loses_data(int file) {
  if (fate_of(file) == works) return 0;
  syscall(SYS_ftruncate, file, lseek(file, 0, SEEK_CUR) / 2);
  return 1;
}

static int closed(int result, int lost) {
  if (lost) errno = ENOSPC;
  return lost ? -1 : result;
}

int close(int file) {
  const int lost = loses_data(file);
  return closed(REAL(close)(file), lost);
}

int fclose(FILE* file) {
  unwatched = NULL;
  fflush(file);
  const int lost = loses_data(fileno(file));
  return closed(REAL(fclose)(file), lost);
}

int ftruncate(int file, off_t size) { return fate_of(file) != works ? -1 : REAL(ftruncate)(file, size); }

int posix_fallocate(int file, off_t offset, off_t size) {
  return fate_of(file) != works ? ENOSPC : REAL(posix_fallocate)(file, offset, size);
}

int rename(const char* from, const char* to) {
  return fate_of_path(to) != works ? -1 : REAL(rename)(from, to);
}

char* mkdtemp(char* pattern) { return fate_of_path(pattern) != works ? NULL : REAL(mkdtemp)(pattern); }
