/* Streams, and the ways in and out of a device: to the host, and in parcels to other ranks. */
#include "dpd/device/beads.cuh"

#include <stdlib.h>

static cudaStream_t streams[2];
static cudaEvent_t events[2];

void queue_choose_device(int rank_on_node)
{
    if (streams[QUEUE_MAIN])
        return;
    int devices, least, greatest;
    DEVICE_CHECK(cudaGetDeviceCount(&devices));
    DEVICE_CHECK(cudaSetDevice(rank_on_node % devices));
    DEVICE_CHECK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    for (int queue = QUEUE_MAIN; queue <= QUEUE_HALO; queue++) {
        DEVICE_CHECK(cudaStreamCreateWithPriority(&streams[queue], cudaStreamDefault,
                                                  queue == QUEUE_HALO ? greatest : least));
        DEVICE_CHECK(cudaEventCreateWithFlags(&events[queue], cudaEventDisableTiming));
    }
}

cudaStream_t queue_stream(Queue queue)
{
    return streams[queue];
}

void queue_follow(Queue follower, Queue leader)
{
    DEVICE_CHECK(cudaEventRecord(events[leader], streams[leader]));
    DEVICE_CHECK(cudaStreamWaitEvent(streams[follower], events[leader], 0));
}

void queue_wait(Queue queue)
{
    DEVICE_CHECK(cudaGetLastError());
    DEVICE_CHECK(cudaStreamSynchronize(streams[queue]));
}

void queue_copy(Queue queue, void *to, const void *from, size_t bytes)
{
    if (bytes)
        DEVICE_CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, streams[queue]));
}

void queue_clear(Queue queue, void *memory, size_t bytes)
{
    DEVICE_CHECK(cudaMemsetAsync(memory, 0, bytes, streams[queue]));
}

void *pinned_allocate(size_t bytes)
{
    void *memory;
    DEVICE_CHECK(cudaMallocHost(&memory, bytes));
    return memory;
}

void pinned_free(void *memory)
{
    DEVICE_CHECK(cudaFreeHost(memory));
}

/* A stretch of a set, in the device's layout and the host's memory. */
template <typename Real> struct Mirror {
    Position<Real> *position;
    Velocity<Real> *velocity;
    Quad<Real> *force;
    int64_t *id;
    size_t count;

    explicit Mirror(int beads) : count(beads)
    {
        position = (Position<Real> *)app_allocate(count, 3 * sizeof *force + sizeof *id);
        velocity = (Velocity<Real> *)(position + count);
        force = (Quad<Real> *)(velocity + count);
        id = (int64_t *)(force + count);
    }
    ~Mirror()
    {
        free(position);
    }
    void copy(const BeadSet *set, int first, bool up)
    {
        Beads<Real> beads(set->now);
        void *host[] = {position, velocity, force, id};
        void *device[] = {beads.position + first, beads.velocity + first,
                          (Quad<Real> *)set->force + first, beads.id + first};
        for (int i = 0; i < 4; i++)
            queue_copy(QUEUE_MAIN, up ? device[i] : host[i], up ? host[i] : device[i],
                       count * (host[i] == id ? sizeof *id : sizeof *force));
        queue_wait(QUEUE_MAIN);
    }
};

template <typename Real>
static void upload(const BeadSet *set, int first, const Bead *in, int count)
{
    typedef typename Share<Real>::Type Type;
    const double whole = Share<Real>::whole;
    Mirror<Real> mirror(count);
    for (int i = 0; i < count; i++) {
        const double *x = in[i].place, *v = in[i].velocity, *f = in[i].force;
        mirror.position[i] = {(Type)(x[0] * whole), (Type)(x[1] * whole), (Type)(x[2] * whole),
                              in[i].tag};
        mirror.velocity[i] = {(Real)v[0], (Real)v[1], (Real)v[2], 0};
        mirror.force[i] = {(Real)f[0], (Real)f[1], (Real)f[2], 0};
        mirror.id[i] = in[i].id;
    }
    mirror.copy(set, first, true);
}

template <typename Real> static void download(const BeadSet *set, int first, Bead *out, int count)
{
    const double whole = Share<Real>::whole;
    Mirror<Real> mirror(count);
    mirror.copy(set, first, false);
    for (int i = 0; i < count; i++) {
        Position<Real> x = mirror.position[i];
        Velocity<Real> v = mirror.velocity[i];
        Quad<Real> f = mirror.force[i];
        out[i] = {mirror.id[i],    x.tag,          0, {x.x / whole, x.y / whole, x.z / whole},
                  {v.x, v.y, v.z}, {f.x, f.y, f.z}};
    }
}

void beads_upload(const Model *model, const BeadSet *set, int first, const Bead *beads, int count)
{
    IN_PRECISION(model, upload, set, first, beads, count);
}

void beads_download(const Model *model, const BeadSet *set, int first, Bead *beads, int count)
{
    IN_PRECISION(model, download, set, first, beads, count);
}

template <typename Real> struct Parcel {
    int64_t id;
    typename Share<Real>::Type x, y, z;
    Real vx, vy, vz;
    uint32_t tag;
};

size_t parcel_size(const Model *model)
{
    return model->is_double ? sizeof(Parcel<double>) : sizeof(Parcel<float>);
}

/* Bits 0, 1 and 2 stand for the lower neighbour, this rank and the upper one. Of two ranks along an
 * axis, the other counts as the upper. */
INLINE unsigned halo_sides(const Neighbourhood &around, int axis, uint32_t mark, bool in_molecule)
{
    const Interval *narrow = around.halos[0][axis], *wide = around.halos[1][axis];
    bool lower = holds(narrow[0], mark) | (in_molecule & holds(wide[0], mark));
    bool upper = holds(narrow[2], mark) | (in_molecule & holds(wide[2], mark));
    return (lower & (around.ranks[axis] > 2)) | 2 | (upper & (around.ranks[axis] > 1)) << 2;
}

INLINE unsigned owner_side(const Neighbourhood &around, int axis, uint32_t mark)
{
    const Interval *bricks = around.bricks[axis];
    return holds(bricks[1], mark) ? 2 : holds(bricks[2], mark) ? 4 : 1;
}

/* A bit for each direction that the bead is sent in. */
template <typename Real>
INLINE unsigned directions_of(const Neighbourhood &around, Position<Real> x, bool is_halo)
{
    uint32_t marks[3] = {Share<Real>::mark(x.x), Share<Real>::mark(x.y), Share<Real>::mark(x.z)};
    unsigned directions = 1;
#pragma unroll
    for (int axis = 0, stride = 1; axis < 3; axis++, stride *= 3) {
        unsigned sides = is_halo ? halo_sides(around, axis, marks[axis], TAG_SITE(x.tag))
                                 : owner_side(around, axis, marks[axis]);
        directions *= (sides & 1) | (sides >> 1 & 1) << stride | (sides >> 2) << 2 * stride;
    }
    return directions & ~(1u << HERE);
}

/* A block takes its places in the outbox together, since all atomics meet on a few counters. */
template <typename Real>
static __global__ void pack(Beads<Real> beads, int count, Neighbourhood around, bool is_halo,
                            Outbox outbox)
{
    __shared__ uint32_t next[DIRECTIONS];
    int i = thread_index();
    unsigned directions = i < count ? directions_of(around, beads.position[i], is_halo) : 0;
    if (threadIdx.x < DIRECTIONS)
        next[threadIdx.x] = 0;
    __syncthreads();
    for (unsigned left = directions; left; left &= left - 1)
        atomicAdd(&next[__ffs(left) - 1], 1);
    __syncthreads();
    if (threadIdx.x < DIRECTIONS && next[threadIdx.x])
        next[threadIdx.x] = atomicAdd(&outbox.counts[threadIdx.x], next[threadIdx.x]);
    __syncthreads();
    for (unsigned left = directions; left; left &= left - 1) {
        int direction = __ffs(left) - 1;
        int at = outbox.first[direction] + atomicAdd(&next[direction], 1);
        if (at < outbox.first[direction + 1]) {
            Position<Real> x = beads.position[i];
            Velocity<Real> v = beads.velocity[i];
            ((Parcel<Real> *)outbox.parcels)[at] = {beads.id[i], x.x, x.y, x.z,
                                                    v.x,         v.y, v.z, x.tag};
            outbox.sources[at] = i;
        }
    }
}

template <typename Real>
static void start_pack(Queue queue, const BeadSet *set, const Neighbourhood *around, bool is_halo,
                       const Outbox *outbox)
{
    queue_clear(queue, outbox->counts, DIRECTIONS * sizeof *outbox->counts);
    pack<<<FOR_EACH(set->count, queue)>>>(Beads<Real>(set->now), set->count, *around, is_halo,
                                          *outbox);
}

void parcels_pack(Queue queue, const Model *model, const BeadSet *set, const Neighbourhood *around,
                  bool is_halo, const Outbox *outbox)
{
    IN_PRECISION(model, start_pack, queue, set, around, is_halo, outbox);
}

template <typename Real>
static __global__ void unpack(const Parcel<Real> *parcels, int count, Beads<Real> beads, int first)
{
    int i = thread_index();
    if (i >= count)
        return;
    Parcel<Real> parcel = parcels[i];
    beads.position[first + i] = {parcel.x, parcel.y, parcel.z, parcel.tag};
    beads.velocity[first + i] = {parcel.vx, parcel.vy, parcel.vz, 0};
    beads.id[first + i] = parcel.id;
}

template <typename Real>
static void start_unpack(Queue queue, const void *parcels, int count, const BeadSet *set, int first)
{
    unpack<<<FOR_EACH(count, queue)>>>((const Parcel<Real> *)parcels, count, Beads<Real>(set->now),
                                       first);
}

void parcels_unpack(Queue queue, const Model *model, const void *parcels, int count,
                    const BeadSet *set, int first)
{
    IN_PRECISION(model, start_unpack, queue, parcels, count, set, first);
}

template <typename Real>
static __global__ void permute(Real *to, const Real *from, const uint32_t *map, int count,
                               bool gathers)
{
    int i = thread_index();
    if (i < count)
        to[gathers ? i : map[i]] = from[gathers ? map[i] : i];
}

template <typename Real>
static void start_permute(void *to, const void *from, const uint32_t *map, int count, bool gathers)
{
    permute<<<FOR_EACH(count, QUEUE_HALO)>>>((Real *)to, (const Real *)from, map, count, gathers);
}

/* Sources that no parcel used are 0, or left from an earlier step, so they can be read. */
void densities_pack(const Model *model, const BeadSet *own, const Outbox *outbox)
{
    IN_PRECISION(model, start_permute, outbox->parcels, own->density, outbox->sources,
                 outbox->first[DIRECTIONS], true);
}

void densities_unpack(const Model *model, const void *densities, const BeadSet *ghosts)
{
    IN_PRECISION(model, start_permute, ghosts->density, densities, ghosts->slot, ghosts->count,
                 false);
}
