// Fourier transforms as Stockham's passes over a whole array. The passes of a length n take line j from
// [k][j] to [j][k], so three axes in turn leave a grid as it was laid out. Going backward undoes each step.
// Transfers take ten times as long as all of this, so one program serves every length.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define INLINE static inline __attribute__((always_inline))

typedef double2 Complex;

INLINE Complex times(Complex a, Complex b) { return (Complex)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
INLINE Complex conjugate(Complex a) { return (Complex)(a.x, -a.y); }
INLINE Complex conjugate_if(bool wanted, Complex a) { return wanted ? conjugate(a) : a; }

// roots[k] is exp(-2 pi i k / n), and `done` the product of the radices that come first going forward.
#define PASS_PARAMETERS                                                                                      \
  global const Complex *in, global Complex *out, uint count, global const Complex *roots, uint n, uint done, \
      uint radix, int forward

// A work-item for each of `count` butterflies.
INLINE void butterfly(PASS_PARAMETERS) {
  const uint spread = get_global_id(0);
  if (spread >= count) return;
  const uint digit = spread % done, packed = (spread - digit) * radix + digit;
  const uint turn = digit * (n / (done * radix));
  Complex values[5], units[5];
#pragma unroll
  for (uint r = 0; r < radix; ++r) {
    units[r] = conjugate_if(!forward, roots[r * (n / radix)]);
    values[r] = forward ? times(in[spread + r * count], roots[r * turn]) : in[packed + r * done];
  }
#pragma unroll
  for (uint k = 0; k < radix; ++k) {
    Complex sum = values[0];
#pragma unroll
    for (uint r = 1; r < radix; ++r)
      sum += r * k % radix == 0 ? values[r] : times(values[r], units[r * k % radix]);
    if (forward) {
      out[packed + k * done] = sum;
    } else {
      out[spread + k * count] = times(sum, conjugate(roots[k * turn]));
    }
  }
}

kernel void pw_radix_2(PASS_PARAMETERS) { butterfly(in, out, count, roots, n, done, 2, forward); }
kernel void pw_radix_3(PASS_PARAMETERS) { butterfly(in, out, count, roots, n, done, 3, forward); }
kernel void pw_radix_4(PASS_PARAMETERS) { butterfly(in, out, count, roots, n, done, 4, forward); }
kernel void pw_radix_5(PASS_PARAMETERS) { butterfly(in, out, count, roots, n, done, 5, forward); }

// A work-item for each of `count` results.
kernel void pw_any_radix(PASS_PARAMETERS) {
  if (get_global_id(0) >= count) return;
  const uint butterflies = count / radix, spread = get_global_id(0) % butterflies;
  const uint k = get_global_id(0) / butterflies;
  const uint digit = spread % done, packed = (spread - digit) * radix + digit, unit = n / (done * radix);
  const uint turn = forward ? (digit + k * done) * unit : k * (n / radix);
  Complex sum = 0;
  for (uint r = 0, angle = forward ? 0 : k * digit * unit; r < radix; ++r, angle = (angle + turn) % n) {
    sum += times(in[forward ? spread + r * butterflies : packed + r * done],
                 conjugate_if(!forward, roots[angle]));
  }
  out[forward ? packed + k * done : spread + k * butterflies] = sum;
}

// Two real lines along z go through its transform as one complex line. `lines` is nx * ny.

INLINE uint pair_count(uint lines) { return (lines + 1) / 2; }
INLINE uint half_length(uint n) { return n / 2 + 1; }
INLINE uint opposite(uint k, uint n) { return k == 0 ? 0 : n - k; }

kernel void pw_pair_lines(global const double* grid, global Complex* pairs, uint count, uint lines, uint nz) {
  const uint i = get_global_id(0), line = i % pair_count(lines) * 2,
             at = i / pair_count(lines) * lines + line;
  if (i < count) pairs[i] = (Complex)(grid[at], line + 1 < lines ? grid[at + 1] : 0);
}

kernel void pw_unpair_lines(global const double* pairs, global double* grid, uint count, uint lines,
                            uint nz) {
  const uint i = get_global_id(0);
  if (i < count) grid[i] = pairs[(ulong)(i / lines) * 2 * pair_count(lines) + i % lines];
}

// From [pair][kz] to [line][kz], for the kz up to nz / 2.
kernel void pw_split_spectra(global const Complex* pairs, global Complex* halves, uint count, uint lines,
                             uint nz) {
  const uint i = get_global_id(0), line = i / half_length(nz), kz = i % half_length(nz);
  if (i >= count) return;
  const Complex own = pairs[line / 2 * nz + kz], other = conjugate(pairs[line / 2 * nz + opposite(kz, nz)]);
  halves[i] = line % 2 == 0 ? 0.5 * (own + other) : times(own - other, (Complex)(0, -0.5));
}

kernel void pw_join_spectra(global const Complex* halves, global Complex* pairs, uint count, uint lines,
                            uint nz) {
  const uint i = get_global_id(0), line = i / nz * 2, kz = i % nz;
  if (i >= count) return;
  const bool upper = kz >= half_length(nz);
  const uint at = line * half_length(nz) + (upper ? nz - kz : kz);
  const Complex second = line + 1 < lines ? conjugate_if(upper, halves[at + half_length(nz)]) : (Complex)(0);
  pairs[i] = conjugate_if(upper, halves[at]) + (Complex)(-second.y, second.x);
}

// A spectrum is laid out as [line][kz][ky][kx], and `n` has the last three lengths, or 1 for an axis that is
// not transformed. That of real data is kept only for the kz up to nz / 2.

INLINE uint4 place_at(uint index, uint4 n) {
  return (uint4)(index % n.x, index / n.x % n.y, index / (n.x * n.y) % n.z, index / (n.x * n.y * n.z));
}
INLINE uint index_of(uint4 k, uint4 n) { return ((k.w * n.z + k.z) * n.y + k.y) * n.x + k.x; }
INLINE uint4 mirrored(uint4 k, uint4 n) {
  return (uint4)(opposite(k.x, n.x), opposite(k.y, n.y), opposite(k.z, n.z), k.w);
}
INLINE uint4 halved(uint4 n) { return (uint4)(n.x, n.y, half_length(n.z), 0); }

kernel void pw_gather(global const Complex* halves, global Complex* out, uint count, uint4 n,
                      global const int* map, int mapped, double scale) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const uint4 k = place_at(mapped ? map[i] : i, n);
  const bool upper = k.z >= half_length(n.z);
  out[i] = scale * conjugate_if(upper, halves[index_of(upper ? mirrored(k, n) : k, halved(n))]);
}

// For each place, `sources` has 0 for none, i + 1 for in[i], or -i - 1 for its conjugate.
INLINE Complex scattered(global const Complex* in, global const int* sources, int mapped, uint place) {
  if (!mapped) return in[place];
  const int source = sources[place];
  return source == 0 ? (Complex)(0) : conjugate_if(source < 0, in[abs(source) - 1]);
}

// The real part of a backward transform is the transform of the spectrum's Hermitian part.
kernel void pw_scatter(global const Complex* in, global Complex* halves, uint count, uint4 n,
                       global const int* sources, int mapped, double scale, int real) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const uint4 k = place_at(i, halved(n));
  Complex value = scattered(in, sources, mapped, index_of(k, n));
  if (real) value = 0.5 * (value + conjugate(scattered(in, sources, mapped, index_of(mirrored(k, n), n))));
  halves[i] = scale * value;
}
