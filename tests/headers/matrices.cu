/* wmma in every shape and type, against products that each thread works out for itself. */
#include "expect.cuh"

#include <mma.h>

using namespace nvcuda::wmma;
typedef experimental::precision::s4 s4;
typedef experimental::precision::u4 u4;
typedef experimental::precision::b1 b1;

/* Longer than any line, and a multiple of 16 bytes in any type. */
constexpr int STRIDE = 256, LINES = 32;

template <class Type> struct Element {
    static constexpr bool is_signed = !std::is_unsigned<Type>::value;
    static constexpr int range = 7;
    static __device__ void put(void *matrix, int index, int value)
    {
        ((Type *)matrix)[index] = Type(value);
    }
};
template <> struct Element<precision::tf32> : Element<float> {
};
template <int Bits, bool Signed> struct Packed {
    static constexpr bool is_signed = Signed;
    static constexpr int range = Bits == 1 ? 2 : 15;
    static __device__ void put(void *matrix, int index, int value)
    {
        unsigned int *word = (unsigned int *)matrix + index * Bits / 32, at = index * Bits % 32;
        atomicAnd(word, ~(((1u << Bits) - 1) << at));
        atomicOr(word, (value & ((1u << Bits) - 1)) << at);
    }
};
template <> struct Element<s4> : Packed<4, true> {
};
template <> struct Element<u4> : Packed<4, false> {
};
template <> struct Element<b1> : Packed<1, false> {
};

template <class Type> static __device__ int entry(int row, int column, int seed)
{
    int value = (row * row * 3 + column * seed + row * column / 5) % Element<Type>::range;
    return value - (Element<Type>::is_signed ? Element<Type>::range / 2 : 0);
}

alignas(32) static __device__ double memory[3][LINES * STRIDE];

template <class Type, class Layout> static __device__ void *filled(int which, int rows, int columns)
{
    for (int i = threadIdx.x; i < rows * columns; i += 32) {
        int row = i / columns, column = i % columns;
        int index =
            std::is_same<Layout, row_major>::value ? row * STRIDE + column : column * STRIDE + row;
        Element<Type>::put(memory[which], index, entry<Type>(row, column, which + 1));
    }
    __syncwarp();
    return memory[which];
}

template <int M, int N, int K, class Factor, class C, class D = C, class OfA = row_major,
          class OfB = col_major>
static __device__ __noinline__ void multiplies(bool counts_both = false)
{
    fragment<matrix_a, M, N, K, Factor, OfA> a;
    fragment<matrix_b, M, N, K, Factor, OfB> b;
    fragment<accumulator, M, N, K, C> c;
    fragment<accumulator, M, N, K, D> d;
    typedef typename decltype(a)::storage_element_type Stored;
    static_assert(d.num_elements == M * N / 32, "");
    load_matrix_sync(a, (Stored *)filled<Factor, OfA>(0, M, K), STRIDE);
    load_matrix_sync(b, (Stored *)filled<Factor, OfB>(1, K, N), STRIDE);
    load_matrix_sync(c, (C *)filled<C, col_major>(2, M, N), STRIDE, mem_col_major);
    if constexpr (std::is_same<Factor, b1>::value)
        bmma_sync(d, a, b, c,
                  counts_both ? experimental::bmmaBitOpAND : experimental::bmmaBitOpXOR);
    else
        mma_sync(d, a, b, c);
    __syncwarp();
    store_matrix_sync((D *)memory[2], d, STRIDE, mem_row_major);
    __syncwarp();

    for (int i = threadIdx.x; i < M * N; i += 32) {
        int row = i / N, column = i % N, sum = entry<C>(row, column, 3);
#pragma unroll 1
        for (int k = 0; k < K; k++) {
            int left = entry<Factor>(row, k, 1), right = entry<Factor>(k, column, 2);
            sum += std::is_same<Factor, b1>::value && !counts_both ? left ^ right : left * right;
        }
        EXPECT((int)((D *)memory[2])[row * STRIDE + column] == sum);
    }
    __syncwarp();
}

template <int M, int N, class OfA, class OfB> static __device__ void common_shape()
{
    multiplies<M, N, 16, half, float, float, OfA, OfB>();
    multiplies<M, N, 16, half, half, half, OfB, OfA>();
    multiplies<M, N, 16, half, half, float, OfA, OfA>();
    multiplies<M, N, 16, half, float, half, OfB, OfB>();
    multiplies<M, N, 16, nv_bfloat16, float, float, OfA, OfB>();
    multiplies<M, N, 16, signed char, int, int, OfB, OfA>();
    multiplies<M, N, 16, unsigned char, int, int, OfA, OfB>();
}

static __device__ void saturates()
{
    fragment<matrix_a, 8, 8, 32, s4, row_major> a;
    fragment<matrix_b, 8, 8, 32, s4, col_major> b;
    fragment<accumulator, 8, 8, 32, int> sum;
    fill_fragment(a, -3);
    fill_fragment(b, 2);
    fill_fragment(sum, INT_MIN + 200);
    mma_sync(sum, a, b, sum, true);
    EXPECT(sum.x[1] == INT_MIN + 8);
    mma_sync(sum, a, b, sum, true);
    EXPECT(sum.x[1] == INT_MIN);
}

/* The whole list takes minutes to compile into vector code. */
static __global__ void checks()
{
#ifdef FEW
    multiplies<16, 16, 16, half, float, float, col_major, col_major>();
    multiplies<8, 8, 128, b1, int>();
#else
    common_shape<16, 16, row_major, col_major>();
    common_shape<32, 8, col_major, row_major>();
    common_shape<8, 32, row_major, col_major>();
    multiplies<16, 16, 8, precision::tf32, float>();
    multiplies<16, 16, 8, precision::tf32, float, float, col_major, row_major>();
    multiplies<8, 8, 4, double, double>();
    multiplies<8, 8, 4, double, double, double, col_major, row_major>();
    multiplies<8, 8, 32, s4, int>();
    multiplies<8, 8, 32, u4, int>();
    multiplies<8, 8, 128, b1, int>();
    multiplies<8, 8, 128, b1, int>(true);
#endif
    saturates();
    EXPECT(__float_to_tf32(hidden(1 + 0x1p-11f)) == 1 + 0x1p-10f);
}

int main()
{
    return run_checks(32);
}
