/* Part of library.h: what only device code has. __ldg and its kin already take any type. */
#pragma GCC system_header

#define __HEDDLE_FUNCTION(name, ...)                                        \
    __HEDDLE_YIELDING __HEDDLE_DEVICE __HEDDLE_ONE h##name(__HEDDLE_ONE a)  \
    {                                                                       \
        float x = __heddle::widen(a);                                       \
        return __HEDDLE_NARROWED(__VA_ARGS__);                              \
    }                                                                       \
    __HEDDLE_YIELDING __HEDDLE_DEVICE __HEDDLE_TWO h2##name(__HEDDLE_TWO a) \
    {                                                                       \
        return {h##name(a.x), h##name(a.y)};                                \
    }
__HEDDLE_FUNCTION(ceil, ceilf(x))
__HEDDLE_FUNCTION(floor, floorf(x))
__HEDDLE_FUNCTION(rint, rintf(x))
__HEDDLE_FUNCTION(trunc, truncf(x))
__HEDDLE_FUNCTION(rcp, 1 / x)
__HEDDLE_FUNCTION(sqrt, sqrtf(x))
__HEDDLE_FUNCTION(rsqrt, rsqrtf(x))
__HEDDLE_FUNCTION(exp, expf(x))
__HEDDLE_FUNCTION(exp2, exp2f(x))
__HEDDLE_FUNCTION(exp10, exp10f(x))
__HEDDLE_FUNCTION(log, logf(x))
__HEDDLE_FUNCTION(log2, log2f(x))
__HEDDLE_FUNCTION(log10, log10f(x))
__HEDDLE_FUNCTION(sin, sinf(x))
__HEDDLE_FUNCTION(cos, cosf(x))
__HEDDLE_FUNCTION(tanh, tanhf(x))
__HEDDLE_FUNCTION(tanh_approx, tanhf(x))
#undef __HEDDLE_FUNCTION

#define __HEDDLE_SHUFFLED(name, Type, Lane)                                    \
    __HEDDLE_DEVICE Type name##_sync(unsigned int mask, Type value, Lane lane, \
                                     int width = warpSize)                     \
    {                                                                          \
        unsigned int code = __heddle::code_of(value);                          \
        return __heddle::bits_as<Type, decltype(__heddle::code_of(value))>(    \
            name##_sync(mask, code, lane, width));                             \
    }                                                                          \
    __HEDDLE_SHUFFLE_UNMASKED(name, Type, Lane)
#define __HEDDLE_SHUFFLES(Type)                        \
    __HEDDLE_SHUFFLED(__shfl, Type, int)               \
    __HEDDLE_SHUFFLED(__shfl_up, Type, unsigned int)   \
    __HEDDLE_SHUFFLED(__shfl_down, Type, unsigned int) \
    __HEDDLE_SHUFFLED(__shfl_xor, Type, int)
__HEDDLE_SHUFFLES(__HEDDLE_ONE)
__HEDDLE_SHUFFLES(__HEDDLE_TWO)
#undef __HEDDLE_SHUFFLES
#undef __HEDDLE_SHUFFLED

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < __HEDDLE_ADDS_FROM
#define __HEDDLE_ADD_ATOMICALLY(Type, Code, add, type, kind)                                  \
    __HEDDLE_YIELDING __HEDDLE_DEVICE Type atomicAdd(Type *address, Type value)               \
    {                                                                                         \
        Code expected, found = __atomic_load_n((Code *)address, __ATOMIC_RELAXED);            \
        do {                                                                                  \
            expected = found;                                                                 \
            found = atomicCAS((Code *)address, expected,                                      \
                              __heddle::code_of(add(__heddle::bits_as<Type>(found), value))); \
        } while (found != expected);                                                          \
        return __heddle::bits_as<Type>(found);                                                \
    }
#else
#define __HEDDLE_ADD_ATOMICALLY(Type, Code, add, type, kind)                    \
    __HEDDLE_YIELDING __HEDDLE_DEVICE Type atomicAdd(Type *address, Type value) \
    {                                                                           \
        Code found;                                                             \
        __asm__ volatile("atom.add.noftz." type " %0, [%1], %2;"                \
                         : "=" kind(found)                                      \
                         : "l"(address), kind(__heddle::code_of(value))         \
                         : "memory");                                           \
        return __heddle::bits_as<Type>(found);                                  \
    }
#endif
__HEDDLE_ADD_ATOMICALLY(__HEDDLE_ONE, unsigned short, __hadd_rn, __HEDDLE_PTX, "h")
__HEDDLE_ADD_ATOMICALLY(__HEDDLE_TWO, unsigned int, __hadd2_rn, __HEDDLE_PTX "x2", "r")
#undef __HEDDLE_ADD_ATOMICALLY
