/* CP2K's plane-wave interface: Fourier transforms between real-space grids and lists of plane waves.
 *
 * A name spells the steps: c converts from or to real numbers, f transforms one axis, g gathers, s scatters.
 * A complex number is two doubles, and indices count numbers, from 0. No transform is normalised. Forward,
 * X[k] is the sum of x[j] exp(-2 pi i j k / n), and backward the exponent is positive. Any length is allowed.
 * Below, nx, ny and nz are npts[0], npts[1] and npts[2]. A real grid has (x, y, z) at (z * ny + y) * nx + x.
 *
 * To gather from an array is to set out[i] = scale * array[map[i]] for each i below ngpts. To scatter is to
 * fill an array with zeros, and set array[map[i]] = scale * in[i]. If nmaps is 2 rather than 1, the conjugate
 * of that value then goes to array[map[ngpts + i]], and replaces what the first half of the map put there.
 * Neither half of a scatter's map names a place twice, and ngpts is at most the array's length.
 *
 * All pointers are to host memory, pinned or not, and `out` overlaps no other. The calls block, come from one
 * thread at a time, and run on the active device. Afterwards the caller may change or free anything that it
 * passed. A call with a size of 0, ngpts included, touches none of in, out and map. The calls have no result,
 * so a failure prints its reason and aborts.
 */
#ifndef ACCORD_PW_H
#define ACCORD_PW_H

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Transforms come between these two. A repeat of either does nothing, and init may follow finalize. */
void pw_gpu_init(void);
void pw_gpu_finalize(void);

/* ---- Whole grids, for one rank ---- */

/* Transforms a real grid forward along all axes, and gathers from the result, which is laid out like it. */
void pw_gpu_cfffg(const double* in, double* out, const int* map, const int* npts, int ngpts, double scale);

/* Scatters into a complex grid, transforms it backward along all axes, and keeps the real parts. The
 * imaginary parts need not be zero. */
void pw_gpu_sfffc(const double* in, double* out, const int* map, const int* npts, int ngpts, int nmaps,
                  double scale);

/* ---- Steps between the exchanges of several ranks ---- */

/* Transforms a real grid forward along z and y, and puts (x, ky, kz) at (x * nz + kz) * ny + ky. */
void pw_gpu_cff(const double* in, double* out, const int* npts);
/* From that layout, transforms backward along y and z, and keeps the real parts as a real grid. */
void pw_gpu_ffc(const double* in, double* out, const int* npts);

/* Transforms a real grid forward along z, and puts (x, y, kz) at (y * nx + x) * nz + kz. */
void pw_gpu_cf(const double* in, double* out, const int* npts);
/* From that layout, transforms backward along z, and keeps the real parts as a real grid. */
void pw_gpu_fc(const double* in, double* out, const int* npts);

/* Transforms m complex lines of length n, and transposes. If dir > 0 it goes forward, and reads element k of
 * line j from in[k * m + j] and writes it to out[j * n + k]. Otherwise it goes backward, from in[j * n + k]
 * to out[k * m + j]. */
void pw_gpu_f(const double* in, double* out, int dir, int n, int m);

/* Is pw_gpu_f forward with n = nx and m = mmax, and then a gather from the result. It ignores ny and nz. */
void pw_gpu_fg(const double* in, double* out, const int* map, const int* npts, int mmax, int ngpts,
               double scale);
/* Scatters into nx * mmax numbers, and is then pw_gpu_f backward with n = nx and m = mmax. */
void pw_gpu_sf(const double* in, double* out, const int* map, const int* npts, int mmax, int ngpts, int nmaps,
               double scale);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
