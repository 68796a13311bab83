/*
 * Pair forces, densities and virials. A thread sums for one bead, over nine stretches of the sorted
 * beads: one in each neighbouring row of bins. Two kernels share that search and the physics.
 *
 *   by rows    Eight neighbours in a row meet every bead in range of any of them, with no branch.
 *              All eight read the same bead at once, which on a CPU is a broadcast and no gather.
 *   by beads   A thread first lists the beads in its own range, about one in five, and then
 *              computes those. On a GPU, a warp's threads are then nearly all busy.
 */
#include "dpd/device/beads.cuh"
#include "dpd/noise.h"

enum { GROUP = 8, LISTED = 24 };

enum Job { DENSITY, PLAIN_FORCE, MIXED_FORCE, MANY_BODY_FORCE, MEASURE, MANY_BODY_MEASURE };

template <typename Real> struct Coefficients {
    Real a, inverse_rc, gamma, sigma, b;
};

template <typename Real> BOTH Coefficients<Real> rounded(const PairTerm &term)
{
    return {(Real)term.a, (Real)term.inverse_rc, (Real)term.gamma, (Real)term.sigma, (Real)term.b};
}

template <typename Real> struct Task {
    Grid grid;
    Beads<Real> own, others;
    const uint32_t *own_start, *other_start;
    Real *own_density;
    const Real *other_density;
    Results<Real> results;
    int count, species;
    bool adds; /* the others are ghosts */
    Vector<Real> units;
    Real range, inverse_cutoff, inverse_rd, density_scale;
    Coefficients<Real> plain;
    const PairTerm *pairs;
};

template <typename Real> struct Subject {
    Position<Real> position;
    Velocity<Real> velocity;
    Real density;
    int self; /* its index among the others, or -1 */
    Sums<Real> sums;
};

template <Job JOB> constexpr bool many_body = JOB == MANY_BODY_FORCE || JOB == MANY_BODY_MEASURE;
template <Job JOB> constexpr bool measures = JOB == MEASURE || JOB == MANY_BODY_MEASURE;

template <Job JOB, typename Real> INLINE Subject<Real> subject_at(const Task<Real> &task, int i)
{
    return {task.own.position[i],
            task.own.velocity[i],
            many_body<JOB> ? task.own_density[i] : 0,
            task.adds ? -1 : i,
            {}};
}

/* Bead j, as the subject sees it. */
template <typename Real> struct Sighting {
    int j;
    Vector<Real> r;
    Real inverse; /* of the distance; finite, even for a bead and itself */
};

template <typename Real>
INLINE Sighting<Real> sight(const Task<Real> &task, const Subject<Real> &me, int j)
{
    Vector<Real> r = separation(me.position, task.others.position[j], task.units);
    return {j, r, inverse_root(fma(r.x, r.x, fma(r.y, r.y, fma(r.z, r.z, (Real)1e-30))))};
}

/* (1 - r / range) / r, which is exactly 0 out of range. */
template <typename Real> INLINE Real slope(Real inverse, Real inverse_range)
{
    Real difference = inverse - inverse_range;
    return difference > 0 ? difference : 0;
}

template <Job JOB, typename Real, typename Lookup>
INLINE void interact(const Task<Real> &task, Subject<Real> &me, Sighting<Real> seen, Lookup lookup)
{
    int j = seen.j;
    Vector<Real> r = seen.r;
    Real square = j != me.self ? dot(r, r) + (Real)1e-30 : 0;
    Real sd = slope(seen.inverse, task.inverse_rd);
    if (JOB == DENSITY) {
        me.sums.first.x += sd * square * sd;
        return;
    }
    Coefficients<Real> pair =
        JOB == PLAIN_FORCE ? task.plain : lookup(TAG_SPECIES(task.others.position[j].tag));
    Real sc = slope(seen.inverse, pair.inverse_rc);
    Real crowding = many_body<JOB> ? pair.b * (me.density + task.other_density[j]) * sd : 0;
    Real size = many_body<JOB> ? pair.a * sc + crowding : pair.a * sc; /* the force over r */
    if (measures<JOB>) {
        Real energy = pair.a * sc * square * sc / pair.inverse_rc;
        if (many_body<JOB>)
            energy += crowding * square * sd * ((Real)0.5 / task.inverse_rd);
        me.sums.add_virial(r, {size / 2 * r.x, size / 2 * r.y, size / 2 * r.z});
        me.sums.first.w += energy / 4;
        return;
    }
    Velocity<Real> v = task.others.velocity[j];
    Real drag =
        pair.gamma * dot(r, {me.velocity.x - v.x, me.velocity.y - v.y, me.velocity.z - v.z});
    Real noise = (Real)noise_of_pair(me.velocity.key, v.key);
    Real s = slope(seen.inverse, task.inverse_cutoff);
    size = JOB == PLAIN_FORCE ? s * fma(-drag, s, fma(pair.sigma, noise, pair.a))
                              : fma(s, fma(-drag, s, pair.sigma * noise), size);
    me.sums.first.x += size * r.x, me.sums.first.y += size * r.y, me.sums.first.z += size * r.z;
}

template <Job JOB, typename Real> INLINE void store(const Task<Real> &task, int i, Sums<Real> sums)
{
    if (JOB == DENSITY)
        task.own_density[i] =
            sums.first.x * task.density_scale + (task.adds ? task.own_density[i] : 0);
    else
        deposit(task.results.first + i, sums.first, task.adds);
    if (measures<JOB>)
        deposit(task.results.second + i, sums.second, task.adds);
}

INLINE bool is_inner(const Grid &grid, int first, int last, int y, int z)
{
    return first >= grid.inner_low[0] && last <= grid.inner_high[0] && y >= grid.inner_low[1] &&
           y <= grid.inner_high[1] && z >= grid.inner_low[2] && z <= grid.inner_high[2];
}

INLINE int wrapped(int bin, int size)
{
    return bin < 0 ? bin + size : bin >= size ? bin - size : bin;
}

/* Visits once each bead that may be in range of the bins from first to last of a row. */
template <typename Visit>
INLINE void search(const Grid &grid, const uint32_t *start, int first, int last, int y, int z,
                   Visit visit)
{
    int length = grid.size[0], low = wrapped(first - grid.reach, length);
    int left = min(last - first + 1 + 2 * grid.reach, length);
    low = left == length ? 0 : low;
#pragma unroll 1
    for (int bins; left > 0; left -= bins, low = 0) {
        bins = min(left, length - low);
#pragma unroll 1
        for (int dz = 0; dz < min(3, grid.size[2]); dz++) {
            int layer = wrapped(z + dz - 1, grid.size[2]) * grid.size[1];
#pragma unroll 1
            for (int dy = 0; dy < min(3, grid.size[1]); dy++) {
                int bin = (layer + wrapped(y + dy - 1, grid.size[1])) * length + low;
#pragma unroll 1
                for (int j = start[bin], end = start[bin + bins]; j < end; j++)
                    visit(j);
            }
        }
    }
}

/* A block for each row. */
template <Job JOB, typename Real> static __global__ void by_rows(Task<Real> task)
{
    const Grid &grid = task.grid;
    int y = blockIdx.x % grid.size[1], z = blockIdx.x / grid.size[1];
    int end = task.own_start[(blockIdx.x + 1) * grid.size[0]];
    for (int group = task.own_start[blockIdx.x * grid.size[0]]; group < end; group += GROUP) {
        int first = bin_along<Real>(grid, 0, task.own.position[group].x);
        int last = bin_along<Real>(grid, 0, task.own.position[min(group + GROUP, end) - 1].x);
        if (task.adds && is_inner(grid, first, last, y, z))
            continue;
        /* Lanes past the row's end compute for other beads, or for padding, and store nothing. */
        int i = group + threadIdx.x;
        Subject<Real> me = subject_at<JOB>(task, i);
        /* With a copy of its own row of the table, a thread's index is the same as its neighbours'.
         */
        Coefficients<Real> mine[JOB == DENSITY || JOB == PLAIN_FORCE ? 1 : MOST_SPECIES];
        if (JOB != DENSITY && JOB != PLAIN_FORCE) {
            int species = i < end ? TAG_SPECIES(me.position.tag) : 0;
#pragma unroll 1
            for (int other = 0; other < task.species; other++)
                mine[other] = rounded<Real>(task.pairs[other * task.species + species]);
        }
        search(grid, task.other_start, first, last, y, z, [&](int j) {
            interact<JOB>(task, me, sight(task, me, j), [&](int other) { return mine[other]; });
        });
        if (i < end)
            store<JOB>(task, i, me.sums);
    }
}

template <Job JOB, typename Real> static __global__ void by_beads(Task<Real> task)
{
    __shared__ int near[LISTED][BLOCK];
    const Grid &grid = task.grid;
    int i = thread_index(), listed = 0;
    if (i >= task.count)
        return;
    Position<Real> position = task.own.position[i];
    int x = bin_along<Real>(grid, 0, position.x), y = bin_along<Real>(grid, 1, position.y),
        z = bin_along<Real>(grid, 2, position.z);
    if (task.adds && is_inner(grid, x, x, y, z))
        return;
    Subject<Real> me = subject_at<JOB>(task, i);
    const PairTerm *mine = task.pairs + TAG_SPECIES(position.tag) * task.species;
    auto lookup = [&](int other) { return rounded<Real>(mine[other]); };
    search(grid, task.other_start, x, x, y, z, [&](int j) {
        Vector<Real> r = separation(position, task.others.position[j], task.units);
        if (dot(r, r) < task.range * task.range) {
            if (listed < LISTED)
                near[listed++][threadIdx.x] = j;
            else
                interact<JOB>(task, me, sight(task, me, j), lookup);
        }
    });
#pragma unroll 1
    for (int n = 0; n < listed; n++)
        interact<JOB>(task, me, sight(task, me, near[n][threadIdx.x]), lookup);
    store<JOB>(task, i, me.sums);
}

template <Job JOB, typename Real> static void launch(const Model *model, const Task<Real> &task)
{
    int rows = task.grid.size[1] * task.grid.size[2];
    if (model->by_rows)
        by_rows<JOB><<<rows, GROUP, 0, queue_stream(QUEUE_MAIN)>>>(task);
    else
        by_beads<JOB><<<FOR_EACH(task.count, QUEUE_MAIN)>>>(task);
}

template <typename Real>
static void run(Pass pass, const Model *model, const Grid *grid, const BeadSet *own,
                const BeadSet *others)
{
    double rd = model->rd ? model->rd : 1;
    Task<Real> task = {*grid,
                       Beads<Real>(own->now),
                       Beads<Real>(others->now),
                       own->start,
                       others->start,
                       (Real *)own->density,
                       (const Real *)others->density,
                       Results<Real>(pass, own),
                       own->count,
                       model->species,
                       own != others,
                       units_of<Real>(model),
                       (Real)(pass == PASS_DENSITY ? rd : model->range),
                       (Real)(1 / model->cutoff),
                       (Real)(1 / rd),
                       (Real)(15 / (2 * M_PI * rd * rd * rd)),
                       rounded<Real>(model->first_pair),
                       model->pairs};
    if (pass == PASS_DENSITY)
        launch<DENSITY>(model, task);
    else if (pass == PASS_MEASURE)
        model->rd ? launch<MANY_BODY_MEASURE>(model, task) : launch<MEASURE>(model, task);
    else if (model->rd)
        launch<MANY_BODY_FORCE>(model, task);
    else
        model->is_plain ? launch<PLAIN_FORCE>(model, task) : launch<MIXED_FORCE>(model, task);
}

void pairs_run(Pass pass, const Model *model, const Grid *grid, const BeadSet *own,
               const BeadSet *others)
{
    IN_PRECISION(model, run, pass, model, grid, own, others);
}
