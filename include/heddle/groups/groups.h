/* The group of any kind, and those that a launch makes: the block, the cluster and the grid. */
#ifndef HEDDLE_GROUPS_GROUPS_H
#define HEDDLE_GROUPS_GROUPS_H
#pragma clang system_header

#include "primitives.h"

#define __HEDDLE_STATIC static __HEDDLE_METHOD

namespace __heddle
{
enum class group_kind { tile, coalesced, warps, block, cluster, grid };

/* Of a group's kind, what its class alone does not tell. */
struct group_state {
    group_kind kind;
    unsigned int members; /* a mask of lanes, or for `warps` a count of threads */
    unsigned int *barrier;
    unsigned int meta_rank, meta_size;
};

template <class _Count> __HEDDLE_DEVICE _Count volume(dim3 size)
{
    return (_Count)size.x * (size.y * size.z);
}
template <class _Count> __HEDDLE_DEVICE _Count position(dim3 index, dim3 size)
{
    return ((_Count)index.z * size.y + index.y) * size.x + index.x;
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
#define __HEDDLE_FROM_SM_90(value, otherwise) otherwise
#else
#define __HEDDLE_FROM_SM_90(value, otherwise) value
#endif

#define __HEDDLE_AXES(special)                                                       \
    dim3(__nvvm_read_ptx_sreg_##special##_x(), __nvvm_read_ptx_sreg_##special##_y(), \
         __nvvm_read_ptx_sreg_##special##_z())
} // namespace __heddle

namespace cooperative_groups
{
class thread_group
{
  public:
    __heddle::group_state __state;

    __HEDDLE_METHOD explicit thread_group(__heddle::group_state state) : __state(state)
    {
    }
    inline __HEDDLE_METHOD unsigned long long thread_rank() const;
    inline __HEDDLE_METHOD unsigned long long num_threads() const;
    inline __HEDDLE_METHOD void sync() const;
    __HEDDLE_METHOD unsigned long long size() const
    {
        return num_threads();
    }
};

class thread_block : public thread_group
{
  public:
    struct arrival_token {
    };

    __HEDDLE_METHOD explicit thread_block() : thread_group({__heddle::group_kind::block})
    {
    }
    /* Unlike at __syncthreads, threads may meet here from different places in the code. */
    __HEDDLE_STATIC void sync()
    {
        __barrier_sync(0);
    }
    __HEDDLE_STATIC arrival_token barrier_arrive()
    {
        return {};
    }
    __HEDDLE_STATIC void barrier_wait(arrival_token &&)
    {
        sync();
    }
    __HEDDLE_STATIC unsigned int thread_rank()
    {
        return __heddle::rank_in_block();
    }
    __HEDDLE_STATIC unsigned int num_threads()
    {
        return __heddle::threads_in_block();
    }
    __HEDDLE_STATIC unsigned int size()
    {
        return num_threads();
    }
    __HEDDLE_STATIC dim3 group_index()
    {
        return __HEDDLE_AXES(ctaid);
    }
    __HEDDLE_STATIC dim3 thread_index()
    {
        return __HEDDLE_AXES(tid);
    }
    __HEDDLE_STATIC dim3 dim_threads()
    {
        return __HEDDLE_AXES(ntid);
    }
    __HEDDLE_STATIC dim3 group_dim()
    {
        return dim_threads();
    }
};

/* Before sm_90 each block is a cluster of its own. */
class cluster_group : public thread_group
{
  public:
    struct arrival_token {
    };

    __HEDDLE_METHOD explicit cluster_group() : thread_group({__heddle::group_kind::cluster})
    {
    }
    __HEDDLE_STATIC arrival_token barrier_arrive()
    {
        if (num_blocks() > 1)
            __HEDDLE_FROM_SM_90(__nvvm_barrier_cluster_arrive(), (void)0);
        return {};
    }
    __HEDDLE_STATIC void barrier_wait(arrival_token && = {})
    {
        if (num_blocks() > 1)
            __HEDDLE_FROM_SM_90(__nvvm_barrier_cluster_wait(), (void)0);
        else
            thread_block::sync();
    }
    __HEDDLE_STATIC void sync()
    {
        barrier_wait(barrier_arrive());
    }
    __HEDDLE_STATIC dim3 block_index()
    {
        return __HEDDLE_FROM_SM_90(__HEDDLE_AXES(cluster_ctaid), dim3(0, 0, 0));
    }
    __HEDDLE_STATIC dim3 dim_blocks()
    {
        return __HEDDLE_FROM_SM_90(__HEDDLE_AXES(cluster_nctaid), dim3(1, 1, 1));
    }
    __HEDDLE_STATIC dim3 dim_threads()
    {
        dim3 blocks = dim_blocks();
        return dim3(blocks.x * blockDim.x, blocks.y * blockDim.y, blocks.z * blockDim.z);
    }
    __HEDDLE_STATIC unsigned int block_rank()
    {
        return __heddle::position<unsigned int>(block_index(), dim_blocks());
    }
    __HEDDLE_STATIC unsigned int num_blocks()
    {
        return __heddle::volume<unsigned int>(dim_blocks());
    }
    __HEDDLE_STATIC unsigned int thread_rank()
    {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    __HEDDLE_STATIC unsigned int num_threads()
    {
        return num_blocks() * thread_block::size();
    }
    __HEDDLE_STATIC unsigned int size()
    {
        return num_threads();
    }
    template <class _Type> __HEDDLE_STATIC _Type *map_shared_rank(_Type *address, int rank)
    {
        return (_Type *)__HEDDLE_FROM_SM_90(__nvvm_mapa((void *)address, rank), address);
    }
    __HEDDLE_STATIC unsigned int query_shared_rank(const void *address)
    {
        return __HEDDLE_FROM_SM_90(__nvvm_getctarank((void *)address), 0);
    }
};

class grid_group : public thread_group
{
  public:
    typedef unsigned int arrival_token;

    __HEDDLE_METHOD explicit grid_group() : thread_group({__heddle::group_kind::grid})
    {
    }
    __HEDDLE_STATIC bool is_valid()
    {
        return __heddle::grid_workspace();
    }
    __HEDDLE_STATIC arrival_token barrier_arrive()
    {
        return __heddle::arrive_in_grid();
    }
    __HEDDLE_STATIC void barrier_wait(arrival_token &&token)
    {
        __heddle::wait_in_grid(token);
    }
    __HEDDLE_STATIC void sync()
    {
        barrier_wait(barrier_arrive());
    }
    __HEDDLE_STATIC dim3 block_index()
    {
        return __HEDDLE_AXES(ctaid);
    }
    __HEDDLE_STATIC dim3 dim_blocks()
    {
        return __HEDDLE_AXES(nctaid);
    }
    __HEDDLE_STATIC dim3 group_dim()
    {
        return dim_blocks();
    }
    __HEDDLE_STATIC dim3 thread_index()
    {
        return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                    blockIdx.z * blockDim.z + threadIdx.z);
    }
    __HEDDLE_STATIC dim3 dim_threads()
    {
        return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
    }
    __HEDDLE_STATIC dim3 cluster_index()
    {
        return __HEDDLE_FROM_SM_90(__HEDDLE_AXES(clusterid), block_index());
    }
    __HEDDLE_STATIC dim3 dim_clusters()
    {
        return __HEDDLE_FROM_SM_90(__HEDDLE_AXES(nclusterid), dim_blocks());
    }
    __HEDDLE_STATIC unsigned long long cluster_rank()
    {
        return __heddle::position<unsigned long long>(cluster_index(), dim_clusters());
    }
    __HEDDLE_STATIC unsigned long long num_clusters()
    {
        return __heddle::volume<unsigned long long>(dim_clusters());
    }
    __HEDDLE_STATIC unsigned long long block_rank()
    {
        return __heddle::position<unsigned long long>(block_index(), dim_blocks());
    }
    __HEDDLE_STATIC unsigned long long num_blocks()
    {
        return __heddle::volume<unsigned long long>(dim_blocks());
    }
    __HEDDLE_STATIC unsigned long long thread_rank()
    {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    __HEDDLE_STATIC unsigned long long num_threads()
    {
        return num_blocks() * thread_block::size();
    }
    __HEDDLE_STATIC unsigned long long size()
    {
        return num_threads();
    }
};

inline __HEDDLE_METHOD unsigned long long thread_group::thread_rank() const
{
    switch (__state.kind) {
    case __heddle::group_kind::tile:
    case __heddle::group_kind::coalesced: return __popc(__state.members & __heddle::lanes_below());
    case __heddle::group_kind::warps: return thread_block::thread_rank() & (__state.members - 1);
    case __heddle::group_kind::block: return thread_block::thread_rank();
    case __heddle::group_kind::cluster: return cluster_group::thread_rank();
    default: return grid_group::thread_rank();
    }
}

inline __HEDDLE_METHOD unsigned long long thread_group::num_threads() const
{
    switch (__state.kind) {
    case __heddle::group_kind::tile:
    case __heddle::group_kind::coalesced: return __popc(__state.members);
    case __heddle::group_kind::warps: return __state.members;
    case __heddle::group_kind::block: return thread_block::size();
    case __heddle::group_kind::cluster: return cluster_group::size();
    default: return grid_group::size();
    }
}

inline __HEDDLE_METHOD void thread_group::sync() const
{
    switch (__state.kind) {
    case __heddle::group_kind::tile:
    case __heddle::group_kind::coalesced: return __syncwarp(__state.members);
    case __heddle::group_kind::warps: return __heddle::sync_warps(__state.barrier, __state.members);
    case __heddle::group_kind::block: return thread_block::sync();
    case __heddle::group_kind::cluster: return cluster_group::sync();
    default: return grid_group::sync();
    }
}

/* Tiles larger than a warp find room of their own, so this one stays empty. */
template <unsigned int _MostThreads = 1024> struct block_tile_memory {
};

__HEDDLE_DEVICE thread_block this_thread_block()
{
    return thread_block();
}
template <unsigned int _MostThreads>
__HEDDLE_DEVICE thread_block this_thread_block(block_tile_memory<_MostThreads> &)
{
    return thread_block();
}
__HEDDLE_DEVICE cluster_group this_cluster()
{
    return cluster_group();
}
__HEDDLE_DEVICE grid_group this_grid()
{
    return grid_group();
}

template <class _Group> __HEDDLE_DEVICE void sync(const _Group &group)
{
    group.sync();
}
template <class _Group> __HEDDLE_DEVICE void synchronize(const _Group &group)
{
    group.sync();
}
template <class _Group>
__HEDDLE_DEVICE auto thread_rank(const _Group &group) -> decltype(group.thread_rank())
{
    return group.thread_rank();
}
template <class _Group>
__HEDDLE_DEVICE auto group_size(const _Group &group) -> decltype(group.num_threads())
{
    return group.num_threads();
}

template <class _Group, class _Function, class... _Arguments>
__HEDDLE_DEVICE void invoke_one(const _Group &group, _Function &&function,
                                _Arguments &&...arguments)
{
    if (group.thread_rank() == 0)
        function(static_cast<_Arguments &&>(arguments)...);
}

template <class _Group, class _Function, class... _Arguments>
__HEDDLE_DEVICE auto invoke_one_broadcast(const _Group &group, _Function &&function,
                                          _Arguments &&...arguments) ->
    typename __heddle::decayed<decltype(function(static_cast<_Arguments &&>(arguments)...))>::type
{
    typename __heddle::decayed<decltype(function(static_cast<_Arguments &&>(arguments)...))>::type
        result{};
    if (group.thread_rank() == 0)
        result = function(static_cast<_Arguments &&>(arguments)...);
    return group.shfl(result, 0);
}
} // namespace cooperative_groups

#undef __HEDDLE_AXES
#undef __HEDDLE_FROM_SM_90

#endif
