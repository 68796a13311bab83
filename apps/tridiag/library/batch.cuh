/* A batch of systems as the kernels see it. */
#pragma once

#include "tridiag/library/heddle_tridiag.h"

#include <cuda_runtime.h>

enum { WARP = 32, BLOCK = 128 };

template <typename Real> struct Row {
    Real a, b, c, d;
};

/* A thread's share of a batch: one of the parts into which each system is cut. */
struct Place {
    unsigned tile, lane, part;
};

/* The systems lie in tiles, and are interleaved within each. That covers all three layouts: a tile
 * has one system, all of them, or 32. */
template <typename Value, TridiagLayout LAYOUT> struct Batch {
    typedef Value Real;
    unsigned size, systems;
    Real *a, *b, *c, *d, *x;

    __host__ __device__ unsigned width() const
    {
        return LAYOUT == TRIDIAG_CONSECUTIVE ? 1
               : LAYOUT == TRIDIAG_TILED     ? (unsigned)WARP
                                             : systems;
    }

    /* For one of each in each system, and in those that would fill the last tile. */
    size_t count(unsigned each) const
    {
        return (size_t)each * ((systems + width() - 1) / width() * width());
    }

    unsigned blocks(unsigned parts) const
    {
        return (count(parts) + BLOCK - 1) / BLOCK;
    }

    /* Neighbouring threads get neighbouring memory. False for a thread with nothing to do. */
    __device__ bool find(unsigned thread, unsigned parts, Place *place) const
    {
        unsigned rest = thread / width();
        unsigned tile = LAYOUT == TRIDIAG_INTERLEAVED ? 0 : rest / parts;
        *place = {tile, thread - rest * width(), rest - tile * parts};
        return system(*place) < systems && place->part < parts;
    }

    __device__ Place place_of(unsigned system) const
    {
        unsigned tile = LAYOUT == TRIDIAG_INTERLEAVED ? 0 : system / width();
        return {tile, system - tile * width(), 0};
    }

    __device__ unsigned system(Place place) const
    {
        return place.tile * width() + place.lane;
    }

    __device__ size_t index(Place place, size_t row) const
    {
        return place.tile * size * width() + place.lane + row * width();
    }

    __device__ Row<Real> stored_row(Place place, size_t i) const
    {
        size_t at = index(place, i);
        return {__ldg(a + at), __ldg(b + at), __ldg(c + at), __ldg(d + at)};
    }

    /* A row outside the system is "x = 0", and so lets any size work. Row -1 is one of those. */
    __device__ Row<Real> row(Place place, size_t i) const
    {
        if (i >= size)
            return {0, 1, 0, 0};
        Row<Real> row = stored_row(place, i);
        return {i > 0 ? row.a : 0, row.b, i + 1 < size ? row.c : 0, row.d};
    }

    __device__ void set_row(Place place, size_t i, Row<Real> row) const
    {
        size_t at = index(place, i);
        a[at] = row.a;
        b[at] = row.b;
        c[at] = row.c;
        d[at] = row.d;
    }

    __device__ Real unknown(Place place, size_t i) const
    {
        return i < size ? x[index(place, i)] : 0;
    }
};

static __device__ inline unsigned thread_number()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}
