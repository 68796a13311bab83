/* What the edits of `heddle cc` refer to in device code. Part of remedies.h. */
#pragma clang system_header

extern "C" __device__ int vprintf(const char *format, const char *arguments);

namespace __heddle
{
/* Names that programs now use for their own functions, so they are not declared globally. */
#define __HEDDLE_RENAMED(old, name, Result, parameters, arguments)   \
    __HEDDLE_OLD("use " #name) __HEDDLE_DEVICE Result old parameters \
    {                                                                \
        return name arguments;                                       \
    }
__HEDDLE_RENAMED(saturate, __saturatef, float, (float __x), (__x))
__HEDDLE_RENAMED(int_as_float, __int_as_float, float, (int __x), (__x))
__HEDDLE_RENAMED(uint_as_float, __uint_as_float, float, (unsigned __x), (__x))
__HEDDLE_RENAMED(float_as_int, __float_as_int, int, (float __x), (__x))
__HEDDLE_RENAMED(float_as_uint, __float_as_uint, unsigned, (float __x), (__x))
__HEDDLE_RENAMED(mul24, __mul24, int, (int __x, int __y), (__x, __y))
__HEDDLE_RENAMED(umul24, __umul24, unsigned, (unsigned __x, unsigned __y), (__x, __y))
#undef __HEDDLE_RENAMED

/* printf with objects among its arguments. As with nvcc, each is passed as its bytes. */
template <class _Type> __device__ _Type promoted(_Type);
__device__ double promoted(float);
__device__ uint3 promoted(decltype(threadIdx)), promoted(decltype(blockIdx)),
    promoted(decltype(blockDim)), promoted(decltype(gridDim));
__device__ int promoted(bool), promoted(char), promoted(signed char), promoted(unsigned char),
    promoted(short), promoted(unsigned short);

template <class _Type> __device__ int pack(char *buffer, __SIZE_TYPE__ &used, const _Type &value)
{
    used += -used % alignof(_Type);
    __builtin_memcpy(buffer + used, &value, sizeof value);
    return used += sizeof value;
}

/* At least what the arguments take, with their padding. */
template <class... _Types> struct room {
    enum { bytes = 0 };
};
template <class _First, class... _Rest> struct room<_First, _Rest...> {
    enum { bytes = 2 * sizeof(_First) + 16 + room<_Rest...>::bytes };
};

template <class... _Types> __device__ int print_objects(const char *format, _Types... values)
{
    alignas(16) char buffer[room<_Types...>::bytes];
    __SIZE_TYPE__ used = 0;
    int in_order[] = {pack<decltype(promoted(values))>(buffer, used, values)...};
    return vprintf(format, buffer);
}

template <class... _Types> __host__ int print_objects(const char *format, _Types... values)
{
    return printf(format, values...);
}
} // namespace __heddle
