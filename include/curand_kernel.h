/* cuRAND's device API: the distributions. All of it works on the host too. */
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include "heddle/random/states.h"

/* Programs rely on getting these. */
#ifndef __CUDACC_RTC__
#ifndef __CUDACC_RTC__
#include <stdlib.h>
#include <string.h>
#endif
#endif

#define CURAND_2POW32_INV (2.3283064e-10f)
#define CURAND_2POW32_INV_DOUBLE (2.3283064365386963e-10)
#define CURAND_2POW53_INV_DOUBLE (1.1102230246251565e-16)
#define CURAND_2PI (6.2831855f)
#define CURAND_PI_DOUBLE (3.1415926535897932)

namespace __heddle
{
typedef curandStatePhilox4_32_10_t philox;
typedef sobol_state<unsigned int> sobol32;
typedef sobol_state<unsigned long long> sobol64;

template <class _State> __HEDDLE_RANDOM unsigned draw_32_bits(_State *state)
{
    auto bits = curand(state);
    return (unsigned)(bits >> (8 * sizeof bits - 32));
}

template <class _State> __HEDDLE_RANDOM double draw_fine_double(_State *state)
{
    unsigned first = curand(state);
    return __random_double(first, curand(state));
}

__HEDDLE_RANDOM double draw_fine_double(curandStateMRG32k3a_t *state)
{
    return __mrg_double(__mrg_step(state->s1, state->s2));
}
} // namespace __heddle

/* Philox without a state. */
__HEDDLE_RANDOM uint4 curand_Philox4x32_10(uint4 counter, uint2 key)
{
    return __philox_block(counter, key);
}

/* Uniform values, above 0 and at most 1 */

template <class _State> __HEDDLE_RANDOM float curand_uniform(_State *state)
{
    return __random_float(__heddle::draw_32_bits(state));
}

__HEDDLE_RANDOM float curand_uniform(curandStateMRG32k3a_t *state)
{
    return (float)__heddle::draw_fine_double(state);
}

__HEDDLE_RANDOM float4 curand_uniform4(__heddle::philox *state)
{
    uint4 bits = curand4(state);
    return make_float4(__random_float(bits.x), __random_float(bits.y), __random_float(bits.z),
                       __random_float(bits.w));
}

__HEDDLE_RANDOM double curand_uniform_double(curandStateXORWOW_t *state)
{
    return __heddle::draw_fine_double(state);
}

__HEDDLE_RANDOM double curand_uniform_double(curandStateMRG32k3a_t *state)
{
    return __heddle::draw_fine_double(state);
}

__HEDDLE_RANDOM double curand_uniform_double(__heddle::philox *state)
{
    return __random_coarse_double(curand(state));
}

__HEDDLE_RANDOM double curand_uniform_double(__heddle::sobol32 *state)
{
    return __random_coarse_double(curand(state));
}

__HEDDLE_RANDOM double curand_uniform_double(__heddle::sobol64 *state)
{
    return __random_double_of_53(curand(state) >> 11);
}

__HEDDLE_RANDOM double2 curand_uniform2_double(__heddle::philox *state)
{
    uint4 bits = curand4(state);
    return make_double2(__random_double(bits.x, bits.y), __random_double(bits.z, bits.w));
}

__HEDDLE_RANDOM double4 curand_uniform4_double(__heddle::philox *state)
{
    double2 first = curand_uniform2_double(state), second = curand_uniform2_double(state);
    return make_double4(first.x, first.y, second.x, second.y);
}

/* Normal values, several at once */

template <class _State> __HEDDLE_RANDOM float2 curand_normal2(_State *state)
{
    float first = curand_uniform(state);
    return __random_normals(first, curand_uniform(state));
}

template <class _State> __HEDDLE_RANDOM double2 curand_normal2_double(_State *state)
{
    double first = __heddle::draw_fine_double(state);
    return __random_normal_doubles(first, __heddle::draw_fine_double(state));
}

__HEDDLE_RANDOM double2 curand_normal2_double(__heddle::philox *state)
{
    double2 uniform = curand_uniform2_double(state);
    return __random_normal_doubles(uniform.x, uniform.y);
}

__HEDDLE_RANDOM float4 curand_normal4(__heddle::philox *state)
{
    float4 u = curand_uniform4(state);
    float2 first = __random_normals(u.x, u.y), second = __random_normals(u.z, u.w);
    return make_float4(first.x, first.y, second.x, second.y);
}

__HEDDLE_RANDOM double4 curand_normal4_double(__heddle::philox *state)
{
    double2 first = curand_normal2_double(state), second = curand_normal2_double(state);
    return make_double4(first.x, first.y, second.x, second.y);
}

#define __HEDDLE_LOG_NORMALS(Real, ending, f)                                                    \
    template <class _State>                                                                      \
    __HEDDLE_RANDOM Real##2 curand_log_normal2##ending(_State *state, Real mean, Real deviation) \
    {                                                                                            \
        Real##2 z = curand_normal2##ending(state);                                               \
        return make_##Real##2(exp##f(mean + deviation * z.x), exp##f(mean + deviation * z.y));   \
    }                                                                                            \
    __HEDDLE_RANDOM Real##4 curand_log_normal4##ending(__heddle::philox *state, Real mean,       \
                                                       Real deviation)                           \
    {                                                                                            \
        Real##4 z = curand_normal4##ending(state);                                               \
        return make_##Real##4(exp##f(mean + deviation * z.x), exp##f(mean + deviation * z.y),    \
                              exp##f(mean + deviation * z.z), exp##f(mean + deviation * z.w));   \
    }
__HEDDLE_LOG_NORMALS(float, , f)
__HEDDLE_LOG_NORMALS(double, _double, )
#undef __HEDDLE_LOG_NORMALS

/* Normal values, one at a time. A pseudorandom state keeps the second of each pair. */

#define __HEDDLE_FROM_PAIR(Real, ending, flag, draw_pair) \
    if (state->boxmuller_flag##ending == flag) {          \
        state->boxmuller_flag##ending = 0;                \
        return state->boxmuller_extra##ending;            \
    }                                                     \
    Real##2 pair = draw_pair;                             \
    state->boxmuller_flag##ending = flag;                 \
    state->boxmuller_extra##ending = pair.y;              \
    return pair.x

#define __HEDDLE_NORMALS(Real, ending, f)                                                          \
    template <class _State, class = decltype(_State::boxmuller_flag)>                              \
    __HEDDLE_RANDOM Real curand_normal##ending(_State *state)                                      \
    {                                                                                              \
        __HEDDLE_FROM_PAIR(Real, ending, 1, curand_normal2##ending(state));                        \
    }                                                                                              \
    template <class _State, class = decltype(_State::boxmuller_flag)>                              \
    __HEDDLE_RANDOM Real curand_log_normal##ending(_State *state, Real mean, Real deviation)       \
    {                                                                                              \
        __HEDDLE_FROM_PAIR(Real, ending, 2, curand_log_normal2##ending(state, mean, deviation));   \
    }                                                                                              \
    template <class _Word>                                                                         \
    __HEDDLE_RANDOM Real curand_log_normal##ending(__heddle::sobol_state<_Word> *state, Real mean, \
                                                   Real deviation)                                 \
    {                                                                                              \
        return exp##f(mean + deviation * curand_normal##ending(state));                            \
    }

template <class _Word> __HEDDLE_RANDOM float curand_normal(__heddle::sobol_state<_Word> *state)
{
    return __random_normal_of_32(__heddle::draw_32_bits(state));
}

__HEDDLE_RANDOM double curand_normal_double(__heddle::sobol32 *state)
{
    return __random_normal_double_of_32(curand(state));
}

__HEDDLE_RANDOM double curand_normal_double(__heddle::sobol64 *state)
{
    return __random_normal_double_of_64(curand(state));
}

__HEDDLE_NORMALS(float, , f)
__HEDDLE_NORMALS(double, _double, )
#undef __HEDDLE_NORMALS
#undef __HEDDLE_FROM_PAIR

/* Poisson values. Each takes one draw. */

template <class _State> __HEDDLE_RANDOM unsigned int curand_poisson(_State *state, double lambda)
{
    return __random_poisson(__heddle::draw_32_bits(state), lambda, __poisson_peak(lambda));
}

__HEDDLE_RANDOM uint4 curand_poisson4(__heddle::philox *state, double lambda)
{
    uint4 bits = curand4(state);
    double peak = __poisson_peak(lambda);
    return make_uint4(
        __random_poisson(bits.x, lambda, peak), __random_poisson(bits.y, lambda, peak),
        __random_poisson(bits.z, lambda, peak), __random_poisson(bits.w, lambda, peak));
}

namespace __heddle
{
__HEDDLE_RANDOM double lambda_of(curandDiscreteDistribution_t distribution)
{
    double lambda;
    __builtin_memcpy(&lambda, &distribution, sizeof lambda);
    return lambda;
}
} // namespace __heddle

template <class _State>
__HEDDLE_RANDOM unsigned int curand_discrete(_State *state,
                                             curandDiscreteDistribution_t distribution)
{
    return curand_poisson(state, __heddle::lambda_of(distribution));
}

__HEDDLE_RANDOM uint4 curand_discrete4(__heddle::philox *state,
                                       curandDiscreteDistribution_t distribution)
{
    return curand_poisson4(state, __heddle::lambda_of(distribution));
}

#endif
