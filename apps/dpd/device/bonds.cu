/* Bonds and angles. Each bead finds its partners by their ids and computes its own force alone, so
 * there are no atomic sums, and no force has to travel back to another rank. */
#include "dpd/device/beads.cuh"

template <typename Real> struct Present {
    Beads<Real> own, ghosts;
    int own_count, count;
    Directory directory;

    Present(const BeadSet *own_set, const BeadSet *ghost_set, Directory table)
        : own(own_set->now), ghosts(ghost_set->now), own_count(own_set->count),
          count(own_set->count + ghost_set->count), directory(table)
    {
    }
    __device__ __forceinline__ int64_t id(int i) const
    {
        return *(i < own_count ? own.id + i : ghosts.id + (i - own_count));
    }
    __device__ __forceinline__ Position<Real> position(int i) const
    {
        return *(i < own_count ? own.position + i : ghosts.position + (i - own_count));
    }
};

/* Fibonacci hashing spreads consecutive ids with hardly a collision. */
INLINE uint32_t first_slot(Directory directory, int64_t id)
{
    return ((uint32_t)id + (uint32_t)(id >> 32) * 0x85EBCA6B) * 0x9E3779B9 >> (32 - directory.bits);
}

INLINE uint32_t next_slot(Directory directory, uint32_t slot)
{
    return (slot + 1) & (~0u >> (32 - directory.bits));
}

template <typename Real> static __global__ void enter(Present<Real> present)
{
    int i = thread_index();
    if (i >= present.count || !TAG_SITE(present.position(i).tag))
        return;
    uint32_t slot = first_slot(present.directory, present.id(i));
    while (atomicCAS(&present.directory.slots[slot], 0, i + 1))
        slot = next_slot(present.directory, slot);
}

/* -1 if the bead is neither the rank's own nor a ghost. */
template <typename Real> INLINE int find(const Present<Real> &present, int64_t id)
{
    for (uint32_t slot = first_slot(present.directory, id);;
         slot = next_slot(present.directory, slot)) {
        int i = (int)present.directory.slots[slot] - 1;
        if (i < 0 || present.id(i) == id)
            return i;
    }
}

template <typename Real> static void start_index(Present<Real> present)
{
    queue_clear(QUEUE_MAIN, present.directory.slots, sizeof(uint32_t) << present.directory.bits);
    enter<<<FOR_EACH(present.count, QUEUE_MAIN)>>>(present);
}

void bonds_index(const Model *model, const BeadSet *own, const BeadSet *ghosts, Directory directory)
{
    IN_PRECISION(model, start_index, {own, ghosts, directory});
}

template <typename Real> struct Effect {
    Vector<Real> force, arm; /* the bead's share of the virial is their product */
    Real energy;
};

/* The bead lies at r from its partner. */
template <typename Real> INLINE Effect<Real> bond(const BondedTerm &term, Vector<Real> r)
{
    Real square = dot(r, r) + (Real)1e-30, inverse = inverse_root(square);
    Real stretch = square * inverse - (Real)term.rest, pull = (Real)term.strength * stretch;
    Real size = -pull * inverse;
    return {{size * r.x, size * r.y, size * r.z}, {r.x / 2, r.y / 2, r.z / 2}, pull * stretch / 4};
}

/* The ends lie at u and v from the middle; an end that asks is the one at u. */
template <typename Real>
INLINE Effect<Real> angle(const BondedTerm &term, Vector<Real> u, Vector<Real> v)
{
    Real over_u = inverse_root(dot(u, u) + (Real)1e-12);
    Real over_v = inverse_root(dot(v, v) + (Real)1e-12);
    Real cosine = dot(u, v) * over_u * over_v, strength = (Real)term.strength;
    Real energy = strength * (1 + cosine), slope = strength; /* dU / d cosine */
    if (term.multiplicity != 1 || term.rest != 0) {
        Vector<Real> normal = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
        Real sine = sqrt(dot(normal, normal)) * over_u * over_v, m = (Real)term.multiplicity;
        Real half_turns = (m * atan2(sine, cosine) - (Real)term.rest) * (Real)M_1_PI, s, c;
        if constexpr (sizeof(Real) == sizeof(float))
            sincospif(half_turns, &s, &c);
        else
            sincospi(half_turns, &s, &c);
        energy = strength * (1 + c);
        slope = strength * m * s / fmax(sine, (Real)1e-6);
    }
    Real across = slope * over_u * over_v;
    Real along_u = slope * cosine * over_u * over_u, along_v = slope * cosine * over_v * over_v;
    bool is_middle = term.kind == TERM_ANGLE_MIDDLE;
    Real of_u = is_middle ? across - along_u : along_u;
    Real of_v = is_middle ? across - along_v : -across;
    return {{of_u * u.x + of_v * v.x, of_u * u.y + of_v * v.y, of_u * u.z + of_v * v.z},
            is_middle ? Vector<Real>{} : u,
            is_middle ? energy : 0};
}

template <typename Real>
static __global__ void bonded(Present<Real> present, const int *first_term, const BondedTerm *terms,
                              Vector<Real> units, bool measures, Results<Real> results,
                              Alarms *alarms)
{
    int i = thread_index();
    if (i >= present.own_count)
        return;
    Position<Real> me = present.own.position[i];
    if (!TAG_SITE(me.tag))
        return;
    int64_t id = present.own.id[i];
    Sums<Real> sums = {};
    Quad<Real> force = {};
#pragma unroll 1
    for (int n = first_term[TAG_SITE(me.tag)], end = first_term[TAG_SITE(me.tag) + 1]; n < end;
         n++) {
        const BondedTerm &term = terms[n];
        int one = find(present, id + term.partners[0]);
        int other = term.kind == TERM_BOND ? one : find(present, id + term.partners[1]);
        if (one < 0 || other < 0) {
            alarms->partner_missing = 1;
            continue;
        }
        Position<Real> first = present.position(one);
        Vector<Real> r = separation(me, first, units);
        bool is_middle = term.kind == TERM_ANGLE_MIDDLE;
        Effect<Real> effect =
            term.kind == TERM_BOND
                ? bond(term, r)
                : angle(term, is_middle ? Vector<Real>{-r.x, -r.y, -r.z} : r,
                        separation(present.position(other), is_middle ? me : first, units));
        force.x += effect.force.x, force.y += effect.force.y, force.z += effect.force.z;
        sums.add_virial(effect.arm, effect.force);
        sums.second.w += effect.energy;
    }
    deposit(results.first + i, measures ? sums.first : force, true);
    if (measures)
        deposit(results.second + i, sums.second, true);
}

template <typename Real>
static void run(Pass pass, const Model *model, const BeadSet *own, Present<Real> present)
{
    bonded<<<FOR_EACH(own->count, QUEUE_MAIN)>>>(present, model->first_term, model->terms,
                                                 units_of<Real>(model), pass == PASS_MEASURE,
                                                 Results<Real>(pass, own), model->alarms);
}

void bonds_run(Pass pass, const Model *model, const BeadSet *own, const BeadSet *ghosts,
               Directory directory)
{
    IN_PRECISION(model, run, pass, model, own, {own, ghosts, directory});
}
