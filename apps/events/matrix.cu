/* The kernels for matrix elements. */
#include "events/kernels.h"

#include <math.h>

#define ROUTINE static __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

template <typename Real, typename Wide> struct Amplitudes {
    typedef Real real;
    typedef Wide wide;
#include "events/amplitudes/electroweak.h"
#include "events/amplitudes/gluons.h"
};

enum { BLOCK = 128 };

/* Threads past the end repeat the last event, so that only the final stores need a mask. */
static __device__ int column_of(Batch batch, int thread)
{
    return min(thread, batch.count - 1);
}

template <typename A, ProcessKind KIND>
static __global__ void __launch_bounds__(BLOCK)
    electroweak_elements(Batch batch, Model model, double factor, double *__restrict__ elements)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const typename A::Point point = {batch.rows + ROW_MOMENTA * batch.stride + column_of(batch, i),
                                     batch.stride};
    const double sum = KIND == EE_MUMU ? A::ee_mumu(point, &model) : A::ww_zz(point, &model);
    if (i < batch.count)
        elements[i] = factor * sum;
}

template <typename A, int WORKSPACE>
static __global__ void __launch_bounds__(BLOCK)
    gluon_elements(Batch batch, Model model, double factor, const Schedule *__restrict__ schedule,
                   int gauge_gluon, double *__restrict__ elements, int *__restrict__ orders)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const double *column = batch.rows + column_of(batch, i);
    const typename A::Point point = {column + ROW_MOMENTA * batch.stride, batch.stride};
    typename A::real space[WORKSPACE];
    const double sum = A::gg_tt_gluons(space, schedule, point, &model, gauge_gluon);
    const int order = A::choose_order(space, schedule, column[ROW_ORDER_DRAW * batch.stride]);
    if (i < batch.count) {
        elements[i] = factor * sum;
        orders[i] = order;
    }
}

template <typename Real, typename Wide>
static void launch(const Physics *physics, const Schedule *schedule, Batch batch, double *elements,
                   int *orders)
{
    typedef Amplitudes<Real, Wide> A;
    const Process *process = physics->process;
    const double factor = model_factor(&physics->model, process);
    const int blocks = (batch.count + BLOCK - 1) / BLOCK;
    if (process->gluons) {
        /* A GPU sets a workspace aside for every thread that it can hold. */
        auto kernel = process->gluons < MOST_GLUONS ? gluon_elements<A, SMALL_WORKSPACE>
                                                    : gluon_elements<A, LARGE_WORKSPACE>;
        kernel<<<blocks, BLOCK>>>(batch, physics->model, factor, schedule, physics->gauge_gluon - 1,
                                  elements, orders);
    } else {
        /* The diagrams of W+ W- > Z Z cancel each other, so nothing in them can be left to float.
         */
        auto kernel = process->kind == EE_MUMU
                          ? electroweak_elements<A, EE_MUMU>
                          : electroweak_elements<Amplitudes<Wide, Wide>, WW_ZZ>;
        kernel<<<blocks, BLOCK>>>(batch, physics->model, factor, elements);
    }
    DEVICE_CHECK(cudaGetLastError());
}

void kernels_matrix_elements(const Physics *physics, const Schedule *schedule, Batch batch,
                             double *elements, int *orders)
{
    auto chosen = physics->precision == IN_DOUBLE  ? launch<double, double>
                  : physics->precision == IN_FLOAT ? launch<float, float>
                                                   : launch<float, double>;
    chosen(physics, schedule, batch, elements, orders);
}

int kernels_full_batch(void)
{
    int processors;
    DEVICE_CHECK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
    return 16 * BLOCK * processors;
}
