/* The groups that a block is divided into: tiles, and any set of a warp's lanes. */
#ifndef HEDDLE_GROUPS_PARTITIONS_H
#define HEDDLE_GROUPS_PARTITIONS_H
#pragma clang system_header

#include "groups.h"

namespace __heddle
{
/* Votes and matches. _Group has __lanes(), and __by_rank() to renumber a mask of them. */
template <class _Group> class voting_group : public cooperative_groups::thread_group
{
    __HEDDLE_METHOD const _Group &self() const
    {
        return *static_cast<const _Group *>(this);
    }

  public:
    __HEDDLE_METHOD explicit voting_group(group_state state) : thread_group(state)
    {
    }
    __HEDDLE_METHOD void sync() const
    {
        __syncwarp(self().__lanes());
    }
    __HEDDLE_METHOD int any(int predicate) const
    {
        return __any_sync(self().__lanes(), predicate);
    }
    __HEDDLE_METHOD int all(int predicate) const
    {
        return __all_sync(self().__lanes(), predicate);
    }
    __HEDDLE_METHOD unsigned int ballot(int predicate) const
    {
        return self().__by_rank(__ballot_sync(self().__lanes(), predicate));
    }
    template <class _Type> __HEDDLE_METHOD unsigned int match_any(_Type value) const
    {
        return self().__by_rank(__match_any_sync(self().__lanes(), value));
    }
    template <class _Type> __HEDDLE_METHOD unsigned int match_all(_Type value, int &agree) const
    {
        return self().__by_rank(__match_all_sync(self().__lanes(), value, &agree));
    }
};

template <unsigned int _Size> class lane_tile : public voting_group<lane_tile<_Size>>
{
  public:
    __HEDDLE_METHOD lane_tile(unsigned int meta_rank, unsigned int meta_size)
        : voting_group<lane_tile>({group_kind::tile, __lanes(), nullptr, meta_rank, meta_size})
    {
    }
    __HEDDLE_STATIC unsigned int __lanes()
    {
        return tile_lanes(_Size);
    }
    __HEDDLE_STATIC unsigned int __by_rank(unsigned int lanes)
    {
        return (lanes & __lanes()) >> (lane() & -_Size);
    }

#define __HEDDLE_TILE_SHUFFLE(name, Lane)                                             \
    template <class _Type> __HEDDLE_METHOD _Type name(_Type value, Lane source) const \
    {                                                                                 \
        return by_words(value, [=](unsigned int word) {                               \
            return __##name##_sync(__lanes(), word, source, _Size);                   \
        });                                                                           \
    }
    __HEDDLE_TILE_SHUFFLE(shfl, int)
    __HEDDLE_TILE_SHUFFLE(shfl_up, unsigned int)
    __HEDDLE_TILE_SHUFFLE(shfl_down, unsigned int)
    __HEDDLE_TILE_SHUFFLE(shfl_xor, unsigned int)
#undef __HEDDLE_TILE_SHUFFLE
};

template <unsigned int _Size> class warp_tile : public cooperative_groups::thread_group
{
  public:
    __HEDDLE_METHOD warp_tile(unsigned int meta_rank, unsigned int meta_size)
        : thread_group({group_kind::warps, _Size, __barrier(), meta_rank, meta_size})
    {
    }
    __HEDDLE_STATIC unsigned int *__barrier()
    {
        return tile_barriers() + (1024 + rank_in_block()) / _Size;
    }
    __HEDDLE_STATIC void sync()
    {
        sync_warps(__barrier(), _Size);
    }

    /* One lane of each warp gives a value. `use` sees them all, in the order of the warps. */
    template <class _Type, class _Use>
    __HEDDLE_STATIC _Type __exchange(_Type value, unsigned int giver, _Use use)
    {
        _Type *slots = (_Type *)warp_slots<sizeof(_Type), alignof(_Type)>();
        if (lane() == giver)
            __builtin_memcpy((void *)&slots[rank_in_block() / 32], &value, sizeof value);
        sync();
        _Type result = use(slots + (rank_in_block() & -_Size) / 32);
        sync();
        return result;
    }

    /* All threads must name the same source. */
    template <class _Type> __HEDDLE_METHOD _Type shfl(_Type value, unsigned int source) const
    {
        return __exchange(value, source % 32,
                          [=](const _Type *given) { return given[source % _Size / 32]; });
    }
    __HEDDLE_METHOD int any(int predicate) const
    {
        return __exchange(__any_sync(all_lanes, predicate), 0, [](const int *given) {
            return __any_sync(all_lanes, given[lane() % (_Size / 32)]);
        });
    }
    __HEDDLE_METHOD int all(int predicate) const
    {
        return !any(!predicate);
    }
};

template <unsigned int _Size>
using tile = typename __heddle::either<(_Size > 32), warp_tile<_Size>, lane_tile<_Size>>::type;
} // namespace __heddle

namespace cooperative_groups
{
template <unsigned int _Size, class _Parent = void> class thread_block_tile;

template <unsigned int _Size> class thread_block_tile<_Size, void> : public __heddle::tile<_Size>
{
    static_assert(_Size && _Size <= 1024 && !(_Size & (_Size - 1)),
                  "a tile's size is a power of two, up to 1024");

  public:
    __HEDDLE_METHOD thread_block_tile(unsigned int meta_rank, unsigned int meta_size)
        : __heddle::tile<_Size>(meta_rank, meta_size)
    {
    }
    __HEDDLE_STATIC unsigned int thread_rank()
    {
        return (_Size > 32 ? __heddle::rank_in_block() : __heddle::lane()) % _Size;
    }
    __HEDDLE_BOTH constexpr unsigned int num_threads()
    {
        return _Size;
    }
    __HEDDLE_BOTH constexpr unsigned int size()
    {
        return _Size;
    }
    __HEDDLE_METHOD unsigned int meta_group_rank() const
    {
        return this->__state.meta_rank;
    }
    __HEDDLE_METHOD unsigned int meta_group_size() const
    {
        return this->__state.meta_size;
    }
};

template <unsigned int _Size, class _Parent>
class thread_block_tile : public thread_block_tile<_Size, void>
{
  public:
    __HEDDLE_METHOD thread_block_tile()
        : thread_block_tile<_Size, void>(meta_group_rank(), meta_group_size())
    {
    }
    __HEDDLE_STATIC unsigned int meta_group_rank()
    {
        return _Parent::thread_rank() / _Size;
    }
    __HEDDLE_STATIC unsigned int meta_group_size()
    {
        return (_Parent::num_threads() + _Size - 1) / _Size;
    }
};

class coalesced_group : public __heddle::voting_group<coalesced_group>
{
  public:
    __HEDDLE_METHOD coalesced_group(unsigned int members, unsigned int meta_rank,
                                    unsigned int meta_size)
        : voting_group({__heddle::group_kind::coalesced, members, nullptr, meta_rank, meta_size})
    {
    }
    __HEDDLE_METHOD unsigned int __lanes() const
    {
        return __state.members;
    }
    __HEDDLE_METHOD unsigned int __by_rank(unsigned int lanes) const
    {
        return __heddle::by_rank(lanes, __lanes());
    }
    __HEDDLE_METHOD unsigned int thread_rank() const
    {
        return __popc(__lanes() & __heddle::lanes_below());
    }
    __HEDDLE_METHOD unsigned int num_threads() const
    {
        return __popc(__lanes());
    }
    __HEDDLE_METHOD unsigned int size() const
    {
        return num_threads();
    }
    __HEDDLE_METHOD unsigned int meta_group_rank() const
    {
        return __state.meta_rank;
    }
    __HEDDLE_METHOD unsigned int meta_group_size() const
    {
        return __state.meta_size;
    }

    template <class _Type> __HEDDLE_METHOD _Type shfl(_Type value, unsigned int rank) const
    {
        unsigned int source = __builtin_constant_p(rank) && rank == 0
                                  ? __ffs(__lanes()) - 1
                                  : __heddle::lane_of_rank(__lanes(), rank);
        return __heddle::from_lane(__lanes(), value, source);
    }
    template <class _Type> __HEDDLE_METHOD _Type shfl_up(_Type value, unsigned int delta) const
    {
        return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
    }
    template <class _Type> __HEDDLE_METHOD _Type shfl_down(_Type value, unsigned int delta) const
    {
        return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0));
    }
};

__HEDDLE_DEVICE coalesced_group coalesced_threads()
{
    return coalesced_group(__activemask(), 0, 1);
}

__HEDDLE_DEVICE thread_block_tile<1> this_thread()
{
    return thread_block_tile<1>(0, 1);
}

template <unsigned int _Size, class _Parent>
__HEDDLE_DEVICE thread_block_tile<_Size, _Parent> tiled_partition(const _Parent &)
{
    /* A tile that is divided again finds the barriers ready. */
    if (_Size > 32 && __is_same(_Parent, thread_block))
        __heddle::prepare_tile_barriers();
    return thread_block_tile<_Size, _Parent>();
}

/* A size that is known only at run time is a power of two, up to 32. */
__HEDDLE_DEVICE coalesced_group tiled_partition(const coalesced_group &parent, unsigned int size)
{
    unsigned int index = parent.thread_rank() / size;
    return coalesced_group(__match_any_sync(parent.__lanes(), index), index,
                           (parent.size() + size - 1) / size);
}

__HEDDLE_DEVICE thread_group tiled_partition(const thread_group &parent, unsigned int size)
{
    using namespace __heddle;
    if (!size || size > 32 || (size & (size - 1)))
        __trap();
    if (parent.__state.kind == group_kind::coalesced)
        return tiled_partition(coalesced_group(parent.__state.members, 0, 1), size);
    unsigned int left = threads_in_block() - (rank_in_block() & -32);
    unsigned int present = parent.__state.kind == group_kind::tile ? parent.__state.members
                           : left < 32                             ? (1u << left) - 1
                                                                   : all_lanes;
    return thread_group({group_kind::tile, tile_lanes(size) & present});
}

template <class _Parent, class _Label>
__HEDDLE_DEVICE coalesced_group labeled_partition(const _Parent &parent, _Label label)
{
    using namespace __heddle;
    typedef
        typename __heddle::either<(sizeof label > 4), unsigned long long, unsigned int>::type _Key;
    unsigned int members = __match_any_sync(parent.__lanes(), (_Key)label);
    /* The parts are numbered in the order of their first threads. */
    unsigned int firsts =
        __ballot_sync(parent.__lanes(), !(members & lanes_below())) & parent.__lanes();
    return coalesced_group(members, __popc(firsts & ((members & -members) - 1)), __popc(firsts));
}

template <class _Parent>
__HEDDLE_DEVICE coalesced_group binary_partition(const _Parent &parent, bool predicate)
{
    unsigned int lanes = parent.__lanes(), ayes = __ballot_sync(lanes, predicate) & lanes;
    bool is_divided = ayes != 0 && ayes != lanes;
    return coalesced_group(predicate ? ayes : lanes & ~ayes, is_divided && predicate,
                           1 + is_divided);
}
} // namespace cooperative_groups

#endif
