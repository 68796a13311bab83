/* The kernels for phase space, cuts and observables. They always work in double. */
#include "events/kernels.h"

#include <math.h>

enum { BLOCK = 128, MOST_NEWTON_STEPS = 40 };

struct Four {
    double t, x, y, z;
};

/* One event's column of a batch. */
struct Event {
    double *column;
    size_t stride;

    __device__ double &row(int index) const
    {
        return column[index * stride];
    }

    __device__ Four get(int particle) const
    {
        const int at = ROW_MOMENTA + 4 * particle;
        return {row(at), row(at + 1), row(at + 2), row(at + 3)};
    }

    __device__ void set(int particle, Four p) const
    {
        const int at = ROW_MOMENTA + 4 * particle;
        row(at) = p.t;
        row(at + 1) = p.x;
        row(at + 2) = p.y;
        row(at + 3) = p.z;
    }
};

static __device__ Four operator+(Four a, Four b)
{
    return {a.t + b.t, a.x + b.x, a.y + b.y, a.z + b.z};
}

static __device__ double space_product(Four a, Four b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static __device__ double pt_squared(Four p)
{
    return p.x * p.x + p.y * p.y;
}

static __device__ double mass_of(Four p)
{
    return sqrt(fmax(p.t * p.t - space_product(p, p), 0.0));
}

/* exp(2 eta), with no cancellation along either beam. */
static __device__ double eta_ratio(Four p)
{
    const double large = sqrt(space_product(p, p)) + fabs(p.z);
    return p.z < 0 ? pt_squared(p) / (large * large) : large * large / pt_squared(p);
}

static __device__ double separation_squared(Four a, Four b)
{
    const double eta = log(eta_ratio(a) / eta_ratio(b)) / 2;
    const double phi = atan2(a.x * b.y - a.y * b.x, a.x * b.x + a.y * b.y);
    return eta * eta + phi * phi;
}

/* Four numbers strictly between 0 and 1, by Philox4x32-10 (Salmon et al., SC11). They depend on
 * nothing but the arguments. */
static __device__ Four draw(uint64_t seed, uint64_t event, unsigned purpose)
{
    uint32_t a = (uint32_t)event, b = (uint32_t)(event >> 32), c = purpose, d = 0;
#pragma unroll
    for (uint32_t round = 0; round < 10; round++) {
        const uint64_t first = (uint64_t)a * 0xD2511F53U, second = (uint64_t)c * 0xCD9E8D57U;
        a = (uint32_t)(second >> 32) ^ b ^ ((uint32_t)seed + round * 0x9E3779B9U);
        c = (uint32_t)(first >> 32) ^ d ^ ((uint32_t)(seed >> 32) + round * 0xBB67AE85U);
        b = (uint32_t)second;
        d = (uint32_t)first;
    }
    const auto unit = [](uint32_t bits) { return (int)bits * 0x1p-32 + (0.5 + 0x1p-33); };
    return {unit(a), unit(b), unit(c), unit(d)};
}

struct Rambo {
    Collider collider;
    double beam;                 /* the size of each incoming momentum */
    double volume;               /* of massless phase space */
    double pair_mass, shrinking; /* of particles 3 and 4; the first guess at what that does */
};

/* RAMBO (Kleiss, Stirling and Ellis, Comput. Phys. Commun. 40, 359): isotropic massless momenta,
 * boosted and scaled to the collision's. */
static __device__ void massless_momenta(const Rambo &rambo, uint64_t number, int particles,
                                        Event event)
{
    Four total = {};
#pragma unroll 1
    for (int i = 2; i < particles; i++) {
        const Four r = draw(rambo.collider.seed, number, i);
        const double energy = -log(r.t * r.x), across = 2 * energy * sqrt(r.y * (1 - r.y));
        double sine, cosine;
        sincospi(2 * r.z, &sine, &cosine);
        const Four q = {energy, across * cosine, across * sine, energy * (2 * r.y - 1)};
        event.set(i, q);
        total = total + q;
    }
    const double mass = mass_of(total), inverse = 1 / mass, scale = rambo.collider.energy * inverse;
    const double bend = 1 / (total.t + mass);
#pragma unroll 1
    for (int i = 2; i < particles; i++) {
        const Four q = event.get(i);
        const double along = space_product(total, q), shift = (along * bend - q.t) * inverse;
        event.set(i, {scale * inverse * (total.t * q.t - along), scale * (q.x + shift * total.x),
                      scale * (q.y + shift * total.y), scale * (q.z + shift * total.z)});
    }
}

/*
 * Two nearly parallel vectors need a huge boost, which leaves few digits. So the antiparticle of
 * the pair takes whatever balances the others, and all are scaled until the energy is right: that
 * also gives the pair its mass. Returns the factor for the weight.
 */
static __device__ double give_masses(const Rambo &rambo, int particles, Event event)
{
    const Four first = event.get(2);
    Four others = first;
    double gluons = 0;
#pragma unroll 1
    for (int i = FIRST_FINAL_GLUON; i < particles; i++) {
        const Four p = event.get(i);
        others = others + p;
        gluons += sqrt(space_product(p, p));
    }
    event.set(3, {0, -others.x, -others.y, -others.z});
    const double a = space_product(first, first), b = space_product(others, others);
    const double mass_squared = rambo.pair_mass * rambo.pair_mass, energy = rambo.collider.energy;
    double z = rambo.shrinking, energy_a, energy_b, slope;
    bool close = false;
#pragma unroll 1
    for (int step = 0;; step++) {
        energy_a = sqrt(mass_squared + z * z * a);
        energy_b = sqrt(mass_squared + z * z * b);
        slope = z * (a * energy_b + b * energy_a) / (energy_a * energy_b) + gluons;
        if (close || step == MOST_NEWTON_STEPS)
            break;
        const double excess = energy_a + energy_b + z * gluons - energy;
        close = fabs(excess) <= 1e-8 * (energy - 2 * rambo.pair_mass); /* this step squares that */
        z -= excess / slope;
    }
    double weight = z * z * sqrt(a * b) / (energy_a * energy_b) * energy / slope;
#pragma unroll 1
    for (int i = 2; i < particles; i++) {
        const Four p = event.get(i);
        const double own = i == 2 ? energy_a : i == 3 ? energy_b : z * sqrt(space_product(p, p));
        event.set(i, {own, z * p.x, z * p.y, z * p.z});
        weight *= i < FIRST_FINAL_GLUON ? 1 : z * z;
    }
    return weight;
}

static __device__ bool passes_cuts(const Collider &collider, int particles, Event event)
{
    bool passes = true;
#pragma unroll 1
    for (int i = FIRST_FINAL_GLUON; i < particles; i++) {
        const Four p = event.get(i);
        passes &= pt_squared(p) >= collider.least_pt * collider.least_pt;
#pragma unroll 1
        for (int j = FIRST_FINAL_GLUON; j < i; j++)
            passes &= separation_squared(p, event.get(j)) >=
                      collider.least_separation * collider.least_separation;
    }
    return passes;
}

static __global__ void __launch_bounds__(BLOCK)
    phase_space(Rambo rambo, uint64_t first, Batch batch)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= batch.count)
        return;
    const Event event = {batch.rows + i, batch.stride};
    const Four draws = draw(rambo.collider.seed, first + i, 0);
    event.row(ROW_KEEP_DRAW) = draws.t;
    event.row(ROW_ORDER_DRAW) = draws.x;
    event.set(0, {rambo.collider.energy / 2, 0, 0, rambo.beam});
    event.set(1, {rambo.collider.energy / 2, 0, 0, -rambo.beam});
    massless_momenta(rambo, first + i, batch.particles, event);
    const double weight = rambo.volume * give_masses(rambo, batch.particles, event);
    event.row(ROW_WEIGHT) = passes_cuts(rambo.collider, batch.particles, event) ? weight : 0;
}

static __global__ void gather(Batch from, const int *__restrict__ indices, Batch to)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < to.count)
        to.rows[blockIdx.y * to.stride + i] = from.rows[blockIdx.y * from.stride + indices[i]];
}

static __device__ double observe(const Axis &axis, Event event)
{
    Four p = {};
#pragma unroll 1
    for (unsigned left = axis.particles; left; left &= left - 1)
        p = p + event.get(__ffs(left) - 1);
    switch (axis.quantity) {
    case PT: return sqrt(pt_squared(p));
    case MASS: return mass_of(p);
    case ENERGY: return p.t;
    case RAPIDITY: return log((p.t + p.z) / (p.t - p.z)) / 2;
    case ETA: return log(eta_ratio(p)) / 2;
    case COSINE: return p.z / sqrt(space_product(p, p));
    case AZIMUTH: return atan2(p.y, p.x);
    default:
        return sqrt(separation_squared(event.get(__ffs(axis.particles) - 1),
                                       event.get(31 - __clz(axis.particles))));
    }
}

static __global__ void find_bins(Axis axis, Batch batch, int *__restrict__ bins)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= batch.count)
        return;
    const double value = observe(axis, {batch.rows + i, batch.stride});
    const double position = (value - axis.low) * (axis.bins / (axis.high - axis.low));
    bins[i] = position >= axis.bins ? axis.bins + 1 : position >= 0 ? 1 + (int)position : 0;
}

static int blocks_for(Batch batch)
{
    return (batch.count + BLOCK - 1) / BLOCK;
}

void kernels_phase_space(const Physics *physics, const Collider *collider, uint64_t first,
                         Batch batch)
{
    const int n = batch.particles - 2;
    const double energy = collider->energy,
                 mass = model_mass(&physics->model, physics->process->ids[2]);
    const Rambo rambo = {*collider, model_beam(&physics->model, physics->process, energy),
                         pow(2 * M_PI, 4 - 3 * n) * pow(M_PI / 2, n - 1) * pow(energy, 2 * n - 4) /
                             (tgamma(n) * tgamma(n - 1)),
                         mass, sqrt(1 - pow(2 * mass / energy, 2))};
    phase_space<<<blocks_for(batch), BLOCK>>>(rambo, first, batch);
    DEVICE_CHECK(cudaGetLastError());
}

void kernels_gather(Batch from, const int *indices, Batch to)
{
    gather<<<dim3(blocks_for(to), ROW_MOMENTA + 4 * to.particles), BLOCK>>>(from, indices, to);
    DEVICE_CHECK(cudaGetLastError());
}

void kernels_bin(const Axis *axis, Batch batch, int *bins)
{
    find_bins<<<blocks_for(batch), BLOCK>>>(*axis, batch, bins);
    DEVICE_CHECK(cudaGetLastError());
}
