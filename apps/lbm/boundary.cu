/*
 * Boundaries. After each step, a thread for each link that crosses one supplies the population that
 * no fluid node sent. Links read only what fluid nodes wrote, so their order does not matter.
 */
#include "lbm/node.cuh"

template <int Q, typename Real>
static __global__ void cross_sides(Real *populations, LbmGrid grid, const LbmSideLink *links,
                                   int count, int parity, Real ramp, Real first_temperature,
                                   Real second_temperature)
{
    int n = blockIdx.x * blockDim.x + threadIdx.x;
    if (n >= count)
        return;
    const LbmSideLink *link = &links[n];
    int kind = link->kind;
    Real first = 0, second = 0;
    if (kind != LBM_LINK_COPY) {
        int at[3] = {link->at[0], link->at[1], link->at[2]};
#pragma unroll 1
        for (int species = 0; species < grid.species; species++) {
            const Real *own = populations + lbm_species_offset(&grid, species);
            Real density = moments_at<Q>(grid, own, at, parity).density;
            first = species ? first : density;
            second = species ? density : second;
        }
    }
    Real pressure = first * first_temperature + second * second_temperature;
#pragma unroll 1
    for (int species = 0; species < grid.species; species++) {
        Real *own = populations + lbm_species_offset(&grid, species);
        Real f = own[link->from];
        if (kind == LBM_LINK_OUTLET) {
            /* Beyond it lies a copy of the last node, at the pressure that makes their mean right.
             */
            f += (f + Real(link->value[1])) * 2 * (Real(link->value[0]) - pressure) / pressure;
        } else if (kind != LBM_LINK_COPY) {
            Real amount = kind == LBM_LINK_INLET ? pressure : species ? second : first;
            f += ramp * Real(link->value[species]) * amount;
        }
        own[link->to] = f;
    }
}

void lbm_apply_sides(const LbmMemory *memory, const LbmPhysics *physics, const LbmSideLink *links,
                     int count, int parity, double ramp)
{
    with_lattice(memory, [&](auto lattice) {
        typedef typename decltype(lattice)::Real Real;
        cross_sides<decltype(lattice)::Q, Real><<<blocks_for(count), LBM_BLOCK>>>(
            (Real *)memory->populations, memory->grid, links, count, parity, ramp,
            physics->temperature[0], physics->temperature[1]);
    });
}

template <typename Real>
static __global__ void bounce_back(Real *populations, LbmGrid grid, const LbmObstacleLink *links,
                                   int count, Real absorption, double *exchange)
{
    int n = blockIdx.x * blockDim.x + threadIdx.x;
    if (n >= count)
        return;
    LbmObstacleLink link = links[n];
    Real momentum = 0;
#pragma unroll 1
    for (int species = 0; species < grid.species; species++) {
        Real *own = populations + lbm_species_offset(&grid, species);
        Real in = own[link.from], out = in + Real(link.other_share) * (own[link.other] - in);
        if (species == 1)
            out -= absorption * (out + Real(link.weight));
        own[link.to] = out;
        momentum += in + out;
    }
    exchange[n] = momentum;
}

void lbm_apply_obstacles(const LbmMemory *memory, const LbmObstacleLink *links, int count,
                         double absorption, double *exchange)
{
    with_lattice(memory, [&](auto lattice) {
        typedef typename decltype(lattice)::Real Real;
        bounce_back<Real><<<blocks_for(count), LBM_BLOCK>>>(
            (Real *)memory->populations, memory->grid, links, count, absorption, exchange);
    });
}
