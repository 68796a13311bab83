/* Between populations and what they stand for: density, velocity and composition. */
#include "lbm/node.cuh"

struct Box {
    int origin[3], extent[3];
};

template <int Q, typename Real>
static __global__ void measure(const Real *populations, LbmGrid grid, const unsigned char *solid,
                               Forces<Real> forces, double first_temperature,
                               double second_temperature, int parity, Box box, LbmNode *nodes)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    if (x >= box.extent[0])
        return;
    int at[3] = {box.origin[0] + x, box.origin[1] + int(blockIdx.y),
                 box.origin[2] + int(blockIdx.z)};
    LbmNode node = {};
    if (!solid || !solid[lbm_neighbour(&grid, at, 0, 0)]) {
        double pressure = 0;
#pragma unroll 1
        for (int species = 0; species < grid.species; species++) {
            Moments<Real> sums =
                moments_at<Q>(grid, populations + lbm_species_offset(&grid, species), at, parity);
            double density = 1.0 + sums.excess;
            node.density += density;
            pressure += density * (species ? second_temperature : first_temperature);
            node.share = species ? node.share : pressure;
#pragma unroll
            for (int axis = 0; axis < 3; axis++)
                node.velocity[axis] += sums.momentum[axis];
        }
        Real force[3];
        forces.template evaluate<Q>(force, forces.potential, grid, at, node.density);
        node.share /= pressure;
#pragma unroll
        for (int axis = 0; axis < 3; axis++)
            node.velocity[axis] = (node.velocity[axis] + force[axis] / 2) / node.density;
    }
    nodes[(blockIdx.z * box.extent[1] + blockIdx.y) * box.extent[0] + x] = node;
}

void lbm_measure(const LbmMemory *memory, const LbmPhysics *physics, int parity,
                 const int origin[3], const int extent[3], LbmNode *nodes)
{
    Box box = {{origin[0], origin[1], origin[2]}, {extent[0], extent[1], extent[2]}};
    with_lattice(memory, [&](auto lattice) {
        typedef typename decltype(lattice)::Real Real;
        measure<decltype(lattice)::Q><<<blocks_for(extent[0], extent[1], extent[2]), LBM_BLOCK>>>(
            (const Real *)memory->populations, memory->grid, memory->solid,
            Forces<Real>(memory, physics), physics->temperature[0], physics->temperature[1], parity,
            box, nodes);
    });
}

template <int Q, typename Real>
static __global__ void update_potential(const Real *populations, LbmGrid grid,
                                        const unsigned char *solid, int parity, Real *potential)
{
    int at[3] = {int(blockIdx.x * blockDim.x + threadIdx.x), int(blockIdx.y), int(blockIdx.z)};
    int index = lbm_neighbour(&grid, at, 0, 0);
    if (at[0] < grid.size[0] && !(solid && solid[index]))
        potential[index] = 1 - exp(-moments_at<Q>(grid, populations, at, parity).density);
}

void lbm_update_potential(const LbmMemory *memory, int parity)
{
    const int *size = memory->grid.size;
    with_lattice(memory, [&](auto lattice) {
        typedef typename decltype(lattice)::Real Real;
        update_potential<decltype(lattice)::Q>
            <<<blocks_for(size[0], size[1], size[2]), LBM_BLOCK>>>(
                (const Real *)memory->populations, memory->grid, memory->solid, parity,
                (Real *)memory->potential);
    });
}

template <typename Real>
static __global__ void seed(Real *populations, LbmGrid grid, double first_temperature,
                            double second_temperature, int z, const LbmNode *nodes)
{
    int at[3] = {int(blockIdx.x * blockDim.x + threadIdx.x), int(blockIdx.y), z};
    if (at[0] >= grid.size[0])
        return;
    LbmNode node = nodes[at[1] * grid.size[0] + at[0]];
    double first = node.share * second_temperature, second = (1 - node.share) * first_temperature;
#pragma unroll 1
    for (int species = 0; species < grid.species; species++) {
        Real *own = populations + lbm_species_offset(&grid, species);
        double density = node.density * (species ? second : first) / (first + second);
#pragma unroll 1
        for (int i = 0; i < grid.directions; i++)
            own[lbm_arriving(&grid, at, i, 0)] =
                lbm_weight(grid.directions, i) *
                (density - 1 - 3 * density * along(i, node.velocity));
    }
}

void lbm_seed(const LbmMemory *memory, const LbmPhysics *physics, int z, const LbmNode *nodes)
{
    const int *size = memory->grid.size;
    with_lattice(memory, [&](auto lattice) {
        typedef typename decltype(lattice)::Real Real;
        seed<<<blocks_for(size[0], size[1]), LBM_BLOCK>>>((Real *)memory->populations, memory->grid,
                                                          physics->temperature[0],
                                                          physics->temperature[1], z, nodes);
    });
}
