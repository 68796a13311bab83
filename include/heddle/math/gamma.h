/* lgamma and tgamma, both from the logarithm at twice the precision of a double. */
#ifndef HEDDLE_MATH_GAMMA_H
#define HEDDLE_MATH_GAMMA_H
#pragma clang system_header

#include "exponential.h"
#include "logarithm.h"
#include "trigonometric.h"

namespace __heddle
{

__HEDDLE_CALLED twofold<double> __nv_log_twofold(double high, double low)
{
    return plus(precise_logarithm(high), twofold<double>{low / high, 0});
}

/* Stirling's series from 10 up. Below that, steps of 1 lead into the polynomial's interval. */
__HEDDLE_PART twofold<double> log_gamma_of_positive(double x)
{
    if (x >= 10) {
        twofold<double> log_less_1 = plus(__nv_log_twofold(x, 0), twofold<double>{-1, 0});
        double inverse = 1 / x, series = product(inverse, stirling_polynomial(inverse * inverse));
        twofold<double> rest = plus(twofold<double>{0.4189385332046728, -3.8782941580672414e-17},
                                    twofold<double>{series, 0});
        return plus(times(log_less_1, ordered_sum(x, -0.5)), rest);
    }
    bool small = x < 1;
    twofold<double> steps = {small ? x : 1, 0};
    while (x >= 3)
        steps = times(steps, x -= 1);
    double from_1 = small ? x : x - 1, from_2 = small ? x - 1 : x - 2;
    twofold<double> logarithm = __nv_log_twofold(steps.high, steps.low);
    return plus(times(exact_product(from_1, from_2), lgamma_polynomial(from_2)),
                small ? negated(logarithm) : logarithm);
}

/* log(|gamma(x)|) where that is finite, by reflection for negative x. */
__HEDDLE_CALLED twofold<double> __nv_lgamma_twofold(double x)
{
    twofold<double> result = log_gamma_of_positive(magnitude(x));
    if (x > -1e-20)
        return result;
    twofold<double> factor = over(pi_times<double>(1), exact_product(-x, magnitude(__nv_sinpi(x))));
    return plus(__nv_log_twofold(factor.high, factor.low), negated(result));
}

} // namespace __heddle

__HEDDLE_CALLED double __nv_lgamma(double x)
{
    if (!(__heddle::magnitude(x) < __heddle::infinity))
        return __heddle::magnitude(x);
    if (x <= 0 && __heddle::truncated(x) == x)
        return __heddle::infinity;
    /* Here the twofold product could overflow, and its other terms are nothing. */
    if (x > 1e300)
        return x * (__nv_log(x) - 1);
    return __heddle::__nv_lgamma_twofold(x).high;
}

__HEDDLE_CALLED double __nv_tgamma(double x)
{
    if (x == 0)
        return 1 / x;
    if (x != x || (x < 0 && __heddle::truncated(x) == x))
        return __heddle::not_a_number;
    double size = __heddle::exponential(__heddle::__nv_lgamma_twofold(__heddle::at_most(x, 180.0)));
    return x < 0 ? __heddle::with_sign(size, __nv_sinpi(x)) : size;
}

__HEDDLE_THROUGH_DOUBLE(lgamma)
__HEDDLE_THROUGH_DOUBLE(tgamma)

#endif
