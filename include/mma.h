/* nvcuda::wmma: a warp multiplies small matrices, whose elements are spread over its threads. */
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#include "cuda_bf16.h"

#ifdef __CUDA__
#pragma clang system_header

namespace nvcuda
{
namespace wmma
{
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision
{
struct tf32;
}

namespace experimental
{
namespace precision
{
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental
} // namespace wmma
} // namespace nvcuda

#include "heddle/matrix_instructions.h"

namespace nvcuda
{
namespace wmma
{
template <class _Use, int _M, int _N, int _K, class _Type, class _Layout = void>
struct alignas(typename __heddle::matrix<_Use, _M, _N, _K, _Type>::registers) fragment {
    typedef __heddle::matrix<_Use, _M, _N, _K, _Type> __matrix;
    typedef __heddle::matrix_element<_Type> __element;
    typedef typename __element::stored storage_element_type;
    typedef _Type element_type;
    static_assert(__is_same(_Use, accumulator) == __is_void(_Layout),
                  "matrix_a and matrix_b need a layout, and an accumulator has none");

    enum {
        num_storage_elements = sizeof(typename __matrix::registers) / sizeof(storage_element_type),
        num_elements = num_storage_elements * __element::packed
    };
    storage_element_type x[num_storage_elements];

    __HEDDLE_METHOD typename __matrix::registers __get() const
    {
        return __builtin_bit_cast(typename __matrix::registers, x);
    }
    __HEDDLE_METHOD void __set(typename __matrix::registers registers)
    {
        __builtin_memcpy((void *)x, &registers, sizeof x);
    }
};

#define __HEDDLE_SHAPE int _M, int _N, int _K
#define __HEDDLE_FRAGMENT(Use, ...) fragment<Use, _M, _N, _K, __VA_ARGS__>

template <class _Use, __HEDDLE_SHAPE, class _Type, class _Layout>
__HEDDLE_DEVICE void fill_fragment(__HEDDLE_FRAGMENT(_Use, _Type, _Layout) & matrix,
                                   const typename __heddle::matrix_element<_Type>::stored &value)
{
#pragma unroll
    for (auto &element : matrix.x)
        element = __heddle::matrix_element<_Type>::repeated(value);
}

template <class _Use, __HEDDLE_SHAPE, class _Type, class _Layout>
__HEDDLE_DEVICE void
load_matrix_sync(__HEDDLE_FRAGMENT(_Use, _Type, _Layout) & matrix,
                 const typename __heddle::matrix_element<_Type>::in_memory *from,
                 unsigned int stride)
{
    static_assert(!__is_void(_Layout), "loading an accumulator needs a layout");
    matrix.__set(__heddle::matrix<_Use, _M, _N, _K, _Type>::load(from, stride, (_Layout *)nullptr));
}

template <__HEDDLE_SHAPE, class _Type>
__HEDDLE_DEVICE void load_matrix_sync(__HEDDLE_FRAGMENT(accumulator, _Type) & matrix,
                                      const __heddle::converted<_Type> *from, unsigned int stride,
                                      layout_t layout)
{
    typedef __heddle::matrix<accumulator, _M, _N, _K, _Type> _Matrix;
    matrix.__set(layout == mem_row_major ? _Matrix::load(from, stride, (row_major *)nullptr)
                                         : _Matrix::load(from, stride, (col_major *)nullptr));
}

template <__HEDDLE_SHAPE, class _Type>
__HEDDLE_DEVICE void store_matrix_sync(__heddle::converted<_Type> *to,
                                       const __HEDDLE_FRAGMENT(accumulator, _Type) & matrix,
                                       unsigned int stride, layout_t layout)
{
    typedef __heddle::matrix<accumulator, _M, _N, _K, _Type> _Matrix;
    if (layout == mem_row_major)
        _Matrix::store(to, matrix.__get(), stride, (row_major *)nullptr);
    else
        _Matrix::store(to, matrix.__get(), stride, (col_major *)nullptr);
}

/* d = a * b + c. To saturate is to keep the result finite, and to make NaN zero. */
template <__HEDDLE_SHAPE, class _D, class _Factor, class _LayoutA, class _LayoutB, class _C>
__HEDDLE_DEVICE void mma_sync(__HEDDLE_FRAGMENT(accumulator, _D) & d,
                              const __HEDDLE_FRAGMENT(matrix_a, _Factor, _LayoutA) & a,
                              const __HEDDLE_FRAGMENT(matrix_b, _Factor, _LayoutB) & b,
                              const __HEDDLE_FRAGMENT(accumulator, _C) & c, bool saturates = false)
{
    d.__set(__heddle::matrix_product<_M, _N, _K, _D, _Factor, _C>::multiply(
        a.__get(), b.__get(), c.__get(), (_LayoutA *)nullptr, (_LayoutB *)nullptr, saturates));
    if (saturates)
#pragma unroll
        for (_D &element : d.x)
            element = __heddle::made_finite(element);
}

template <int = 0>
__HEDDLE_DEVICE void
bmma_sync(fragment<accumulator, 8, 8, 128, int> &d,
          const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major> &a,
          const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major> &b,
          const fragment<accumulator, 8, 8, 128, int> &c,
          experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
          experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC)
{
    d.__set(__heddle::matrix_product<8, 8, 128, int, experimental::precision::b1, int>::multiply(
        a.__get(), b.__get(), c.__get(), (row_major *)nullptr, (col_major *)nullptr,
        operation == experimental::bmmaBitOpAND));
}

#undef __HEDDLE_FRAGMENT
#undef __HEDDLE_SHAPE

__HEDDLE_DEVICE __HEDDLE_FROM_SM_80 float __float_to_tf32(float x)
{
    unsigned int bits;
    __asm__("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(x));
    return __uint_as_float(bits);
}
} // namespace wmma
} // namespace nvcuda

#endif
#endif
