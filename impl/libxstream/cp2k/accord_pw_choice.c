/* Compiled into CP2K, which has no choice of its own once its transforms are offloaded. These functions
 * choose between libaccord_pw and the FFTW that CP2K is built with. */
#include <accord/accord.h>
#include <accord/pw.h>
#include <complex.h>
#include <fftw3.h>
#include <string.h>

#include "../offload/offload_library.h"

#define ON_DEVICE(name) extern __typeof__(pw_gpu_##name) accord_pw_##name
ON_DEVICE(finalize);
ON_DEVICE(cfffg);
ON_DEVICE(sfffc);
ON_DEVICE(cff);
ON_DEVICE(ffc);
ON_DEVICE(cf);
ON_DEVICE(fc);
ON_DEVICE(f);
ON_DEVICE(fg);
ON_DEVICE(sf);

static int on_device(void) {
  offload_activate_chosen_device();
  const int offloads = accord_offloads("pw");
  if (offloads < 0) accord_abort("a plane-wave transform", accord_error_message());
  return offloads;
}

/* The numbers on their way, and room for the next step's. */
static fftw_complex *current, *spare;
static size_t capacity;

static void make_room(size_t count) {
  if (count <= capacity && count > 0) return;
  fftw_free(current);
  fftw_free(spare);
  current = count > 0 ? fftw_alloc_complex(count) : NULL;
  spare = count > 0 ? fftw_alloc_complex(count) : NULL;
  capacity = count;
  if (count > 0 && (current == NULL || spare == NULL))
    accord_abort("a plane-wave transform", "the host is out of memory");
}

/* As pw_gpu_f. */
static void transform_lines(int forward, int n, size_t count) {
  const int m = (int)(count / n);
  fftw_plan plan = forward ? fftw_plan_many_dft(1, &n, m, current, NULL, m, 1, spare, NULL, 1, n,
                                                FFTW_FORWARD, FFTW_ESTIMATE)
                           : fftw_plan_many_dft(1, &n, m, current, NULL, 1, n, spare, NULL, m, 1,
                                                FFTW_BACKWARD, FFTW_ESTIMATE);
  if (plan == NULL) accord_abort("a plane-wave transform", "FFTW has no plan for it");
  fftw_execute(plan);
  fftw_destroy_plan(plan);
  fftw_complex* const results = spare;
  spare = current;
  current = results;
}

/* Without a map, all `count` numbers come or go. */
typedef struct {
  const int* map;
  int ngpts, nmaps;
  double scale;
} Waves;

static const Waves whole = {NULL, 1, 1, 1};

/* `lengths` has those of the slowest axes, which are transformed. */
static void forward_on_host(const double* in, double* out, size_t count, const int* lengths, int axes,
                            int real, Waves waves) {
  if (count == 0 || waves.ngpts == 0) return;
  make_room(count);
  if (!real) memcpy(current, in, count * sizeof *current);
  for (size_t i = 0; real && i < count; ++i) current[i] = in[i];
  for (int axis = axes; axis-- > 0;) transform_lines(1, lengths[axis], count);
  if (waves.map == NULL) memcpy(out, current, count * sizeof *current);
  for (int i = 0; waves.map != NULL && i < waves.ngpts; ++i)
    ((fftw_complex*)out)[i] = waves.scale * current[waves.map[i]];
}

static void backward_on_host(const double* in, double* out, size_t count, const int* lengths, int axes,
                             int real, Waves waves) {
  if (count == 0 || waves.ngpts == 0) return;
  make_room(count);
  const fftw_complex* const numbers = (const fftw_complex*)in;
  if (waves.map == NULL) {
    memcpy(current, in, count * sizeof *current);
  } else {
    memset(current, 0, count * sizeof *current);
    for (int i = 0; i < waves.ngpts; ++i) current[waves.map[i]] = waves.scale * numbers[i];
    for (int i = 0; waves.nmaps == 2 && i < waves.ngpts; ++i)
      current[waves.map[(size_t)waves.ngpts + i]] = waves.scale * conj(numbers[i]);
  }
  for (int axis = 0; axis < axes; ++axis) transform_lines(0, lengths[axis], count);
  if (!real) memcpy(out, current, count * sizeof *current);
  for (size_t i = 0; real && i < count; ++i) out[i] = creal(current[i]);
}

static size_t points(const int* npts) { return (size_t)npts[0] * npts[1] * npts[2]; }

void pw_gpu_init(void) {}

void pw_gpu_finalize(void) {
  accord_pw_finalize();
  make_room(0);
}

void pw_gpu_cfffg(const double* in, double* out, const int* map, const int* npts, int ngpts, double scale) {
  on_device() ? accord_pw_cfffg(in, out, map, npts, ngpts, scale)
              : forward_on_host(in, out, points(npts), npts, 3, 1, (Waves){map, ngpts, 1, scale});
}

void pw_gpu_sfffc(const double* in, double* out, const int* map, const int* npts, int ngpts, int nmaps,
                  double scale) {
  on_device() ? accord_pw_sfffc(in, out, map, npts, ngpts, nmaps, scale)
              : backward_on_host(in, out, points(npts), npts, 3, 1, (Waves){map, ngpts, nmaps, scale});
}

void pw_gpu_cff(const double* in, double* out, const int* npts) {
  on_device() ? accord_pw_cff(in, out, npts) : forward_on_host(in, out, points(npts), npts + 1, 2, 1, whole);
}

void pw_gpu_ffc(const double* in, double* out, const int* npts) {
  on_device() ? accord_pw_ffc(in, out, npts) : backward_on_host(in, out, points(npts), npts + 1, 2, 1, whole);
}

void pw_gpu_cf(const double* in, double* out, const int* npts) {
  on_device() ? accord_pw_cf(in, out, npts) : forward_on_host(in, out, points(npts), npts + 2, 1, 1, whole);
}

void pw_gpu_fc(const double* in, double* out, const int* npts) {
  on_device() ? accord_pw_fc(in, out, npts) : backward_on_host(in, out, points(npts), npts + 2, 1, 1, whole);
}

void pw_gpu_f(const double* in, double* out, int dir, int n, int m) {
  on_device() ? accord_pw_f(in, out, dir, n, m)
              : (dir > 0 ? forward_on_host : backward_on_host)(in, out, (size_t)n * m, &n, 1, 0, whole);
}

void pw_gpu_fg(const double* in, double* out, const int* map, const int* npts, int mmax, int ngpts,
               double scale) {
  on_device() ? accord_pw_fg(in, out, map, npts, mmax, ngpts, scale)
              : forward_on_host(in, out, (size_t)npts[0] * mmax, npts, 1, 0, (Waves){map, ngpts, 1, scale});
}

void pw_gpu_sf(const double* in, double* out, const int* map, const int* npts, int mmax, int ngpts, int nmaps,
               double scale) {
  on_device()
      ? accord_pw_sf(in, out, map, npts, mmax, ngpts, nmaps, scale)
      : backward_on_host(in, out, (size_t)npts[0] * mmax, npts, 1, 0, (Waves){map, ngpts, nmaps, scale});
}
