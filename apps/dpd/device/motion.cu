/* Velocity Verlet, and sums over beads. */
#include "dpd/device/beads.cuh"

enum { WARP = 32, TOTAL_TERMS = sizeof(Totals) / sizeof(double), LEAST_PER_BLOCK = 1024 };

template <typename Real> INLINE Real yield_of(const double *masses, uint32_t tag, Real time)
{
    Real mass = (Real)masses[TAG_SPECIES(tag)];
    return mass > 0 ? time / mass : 0;
}

/* Spelled with fma, so that a kick has the same bits in whichever kernel it is given. */
template <typename Real> INLINE Velocity<Real> kicked(Velocity<Real> v, Quad<Real> f, Real yield)
{
    return {fma(yield, f.x, v.x), fma(yield, f.y, v.y), fma(yield, f.z, v.z), v.key};
}

template <typename Real>
static __global__ void advance(Beads<Real> beads, const Quad<Real> *force, int count,
                               const double *masses, Real half_dt, bool kick_owed,
                               Vector<Real> stride, Real fastest, Alarms *alarms)
{
    int i = thread_index();
    if (i >= count)
        return;
    Position<Real> x = beads.position[i];
    Quad<Real> f = force[i];
    Real yield = yield_of(masses, x.tag, half_dt);
    Velocity<Real> v = kicked(kicked(beads.velocity[i], f, kick_owed ? yield : 0), f, yield);
    beads.velocity[i] = v;
    /* A bead that would jump over the range of its forces stays, so no exchange can lose it. */
    if (v.x * v.x + v.y * v.y + v.z * v.z < fastest * fastest)
        beads.position[i] = {Share<Real>::moved(x.x, v.x * stride.x),
                             Share<Real>::moved(x.y, v.y * stride.y),
                             Share<Real>::moved(x.z, v.z * stride.z), x.tag};
    else
        alarms->blown_up = 1;
}

template <typename Real>
static void start_advance(const Model *model, const BeadSet *set, bool owed)
{
    const double step = model->dt * Share<Real>::whole, *box = model->box;
    Vector<Real> stride = {(Real)(step / box[0]), (Real)(step / box[1]), (Real)(step / box[2])};
    advance<<<FOR_EACH(set->count, QUEUE_MAIN)>>>(
        Beads<Real>(set->now), (const Quad<Real> *)set->force, set->count, model->masses,
        (Real)(model->dt / 2), owed, stride, (Real)(0.999 * model->range / model->dt),
        model->alarms);
}

void motion_advance(const Model *model, const BeadSet *set, bool kick_owed)
{
    IN_PRECISION(model, start_advance, model, set, kick_owed);
}

template <typename Real>
static __global__ void adjust(Beads<Real> beads, const Quad<Real> *force, int count,
                              const double *masses, Real time, Vector<Real> drift, Real factor)
{
    int i = thread_index();
    if (i >= count)
        return;
    uint32_t tag = beads.position[i].tag;
    Velocity<Real> v = kicked(beads.velocity[i], force[i], yield_of(masses, tag, time));
    Real scale = masses[TAG_SPECIES(tag)] > 0 ? factor : 0;
    beads.velocity[i] = {(v.x - drift.x) * scale, (v.y - drift.y) * scale, (v.z - drift.z) * scale,
                         v.key};
}

template <typename Real>
static void start_adjust(const Model *model, const BeadSet *set, double time, const double *drift,
                         double factor)
{
    adjust<<<FOR_EACH(set->count, QUEUE_MAIN)>>>(
        Beads<Real>(set->now), (const Quad<Real> *)set->force, set->count, model->masses,
        (Real)time, Vector<Real>{(Real)drift[0], (Real)drift[1], (Real)drift[2]}, (Real)factor);
}

void motion_adjust(const Model *model, const BeadSet *set, double time, const double drift[3],
                   double factor)
{
    IN_PRECISION(model, start_adjust, model, set, time, drift, factor);
}

/* A warp for each stretch of beads. */
template <typename Real>
static __global__ void total(Beads<Real> beads, Results<Real> measured, int count, int stretch,
                             const double *masses, double *partial)
{
    double sums[TOTAL_TERMS] = {};
    int end = min(count, (int)(blockIdx.x + 1) * stretch);
    for (int i = blockIdx.x * stretch + threadIdx.x; i < end; i += WARP) {
        Velocity<Real> v = beads.velocity[i];
        Quad<Real> a = measured.first[i], b = measured.second[i];
        double mass = masses[TAG_SPECIES(beads.position[i].tag)];
        double x = mass * v.x, y = mass * v.y, z = mass * v.z;
        double terms[TOTAL_TERMS] = {x * v.x, y * v.y, z * v.z, x * v.y, x * v.z, y * v.z,
                                     x,       y,       z,       a.x,     a.y,     a.z,
                                     b.x,     b.y,     b.z,     a.w,     b.w};
#pragma unroll
        for (int term = 0; term < TOTAL_TERMS; term++)
            sums[term] += terms[term];
    }
    __shared__ double lanes[TOTAL_TERMS][WARP];
#pragma unroll
    for (int term = 0; term < TOTAL_TERMS; term++)
        lanes[term][threadIdx.x] = sums[term];
    __syncthreads();
    if (threadIdx.x < TOTAL_TERMS) {
        double sum = 0;
#pragma unroll 1
        for (int lane = 0; lane < WARP; lane++)
            sum += lanes[threadIdx.x][lane];
        partial[blockIdx.x * TOTAL_TERMS + threadIdx.x] = sum;
    }
}

template <typename Real> static int start_total(const Model *model, const BeadSet *set, Totals *out)
{
    int stretch = LEAST_PER_BLOCK * (set->count / (LEAST_PER_BLOCK * TOTAL_BLOCKS) + 1);
    int blocks = set->count / stretch + 1;
    total<<<blocks, WARP, 0, queue_stream(QUEUE_MAIN)>>>(
        Beads<Real>(set->now), Results<Real>(PASS_MEASURE, set), set->count, stretch, model->masses,
        (double *)out);
    return blocks;
}

int motion_total(const Model *model, const BeadSet *set, Totals *partial)
{
    return IN_PRECISION(model, start_total, model, set, partial);
}

template <typename Real>
static __global__ void profile(Beads<Real> beads, int count, uint32_t *counts)
{
    int i = thread_index();
    if (i >= count)
        return;
    Position<Real> x = beads.position[i];
    atomicAdd(&counts[__umulhi(Share<Real>::mark(x.x), PROFILE_BINS)], 1);
    atomicAdd(&counts[__umulhi(Share<Real>::mark(x.y), PROFILE_BINS) + PROFILE_BINS], 1);
    atomicAdd(&counts[__umulhi(Share<Real>::mark(x.z), PROFILE_BINS) + 2 * PROFILE_BINS], 1);
}

template <typename Real> static void start_profile(const BeadSet *set, uint32_t *counts)
{
    profile<<<FOR_EACH(set->count, QUEUE_MAIN)>>>(Beads<Real>(set->now), set->count, counts);
}

void motion_profile(const Model *model, const BeadSet *set, uint32_t *counts)
{
    IN_PRECISION(model, start_profile, set, counts);
}
