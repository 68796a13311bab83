/* One time step for the nodes of the fluid: streaming and collision in one kernel. */
#include "lbm/collision.cuh"

/* arrays[species][i] is where population i arrives: at the node itself on even steps. */
template <typename Model> struct Arrays {
    typename Model::Real *of[Model::SPECIES][Model::Q];
};

template <typename Model>
static __global__ void __launch_bounds__(LBM_WIDEST_BLOCK)
    stream_and_collide(Arrays<Model> arrays, LbmGrid grid, const unsigned char *solid,
                       Model collide, int step, int *failed_step)
{
    int at[3] = {int(blockIdx.x * blockDim.x + threadIdx.x), int(blockIdx.y), int(blockIdx.z)};
    int own = lbm_index(&grid, at[0], at[1], at[2]);
    if (at[0] >= grid.size[0] || (solid && solid[own]))
        return;

    int index[Model::Q];
    typename Model::Real f[Model::SPECIES][Model::Q];
#pragma unroll
    for (int i = 0; i < Model::Q; i++) {
        index[i] = lbm_neighbour(&grid, at, lbm_opposite(i), step & 1);
#pragma unroll
        for (int species = 0; species < Model::SPECIES; species++)
            f[species][i] = arrays.of[species][i][index[i]];
    }
    bool finite = isfinite(collide(f, grid, at));
#pragma unroll
    for (int i = 0; i < Model::Q; i++) {
#pragma unroll
        for (int species = 0; species < Model::SPECIES; species++)
            arrays.of[species][i][index[i]] = f[species][lbm_opposite(i)];
    }
    if (!finite)
        atomicMin(failed_step, step);
}

template <typename Model> static void launch(const LbmMemory *memory, Model model, int step)
{
    const LbmGrid *grid = &memory->grid;
    const int origin[3] = {};
    Arrays<Model> arrays;
    for (int species = 0; species < Model::SPECIES; species++) {
        for (int i = 0; i < Model::Q; i++)
            arrays.of[species][i] = (typename Model::Real *)memory->populations +
                                    lbm_species_offset(grid, species) +
                                    lbm_arriving(grid, origin, step & 1 ? lbm_opposite(i) : i, 0);
    }
    /* On odd steps, two blocks share the cache line where they meet. An H100 moves rows of 256
     * nodes 3% faster in one block than in two. */
    const int *size = grid->size;
    int block = size[0] <= 64 ? 64 : size[0] <= 128 ? 128 : LBM_WIDEST_BLOCK;
    stream_and_collide<<<blocks_for(size[0], size[1], size[2], block), block>>>(
        arrays, *grid, memory->solid, model, step, memory->failed_step);
}

void lbm_collide(const LbmMemory *memory, const LbmPhysics *physics, int step)
{
    bool forced = physics->force[0] != 0 || physics->force[1] != 0 || physics->force[2] != 0;
    with_lattice(memory, [&](auto lattice) {
        typedef decltype(lattice) L;
        if (physics->model == LBM_BGK && !forced)
            launch(memory, Bgk<L, UNFORCED>(memory, physics), step);
        else if (physics->model == LBM_BGK)
            launch(memory, Bgk<L, BODY_FORCE>(memory, physics), step);
        else if (physics->model == LBM_TWO_PHASE)
            launch(memory, Bgk<L, TWO_PHASES>(memory, physics), step);
        else if constexpr (L::Q == 19)
            app_fail("D3Q19 has no equilibrium that is a product over the axes");
        else if (physics->model == LBM_ENTROPIC)
            launch(memory, Entropic<L>(physics, forced), step);
        else
            launch(memory, Mixture<L>(physics, forced), step);
    });
}
