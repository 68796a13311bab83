/* Bessel functions of the first and second kinds, and modified ones of the first kind. */
#ifndef HEDDLE_MATH_BESSEL_H
#define HEDDLE_MATH_BESSEL_H
#pragma clang system_header

#include "bessel_polynomials.h"
#include "exponential.h"
#include "logarithm.h"
#include "trigonometric.h"

namespace __heddle
{

/* For x < 8, from the function's first piece. */
__HEDDLE_CALLED double __nv_bessel_near(int first, double x)
{
    const bessel_piece *piece = bessel_pieces() + first;
    while (x > piece->end)
        piece++;
    double sum = 0;
    for (double coefficient : piece->coefficients)
        sum = fused(sum, x - piece->centre, coefficient);
    return product((x - piece->zero_high) - piece->zero_low, sum);
}

/* Hankel's form, for x >= 8. The phase is x less an odd multiple of pi / 4. */
__HEDDLE_CALLED double __nv_bessel_far(int order, bool second_kind, double x)
{
    if (x == infinity)
        return 0;
    double inverse = 1 / x, z = 64 * inverse * inverse;
    double p = order ? hankel_p1_polynomial(z) : hankel_p0_polynomial(z);
    double q = (order ? hankel_q1_polynomial(z) : hankel_q0_polynomial(z)) * inverse;
    sine_and_cosine<double> of_x = __nv_sincos_pair(x);
    sine_and_cosine<double> phase =
        turned(sine_and_cosine<double>{of_x.sine - of_x.cosine, of_x.sine + of_x.cosine},
               -(order + second_kind));
    return fused(p, phase.cosine, -q * phase.sine) * (0.5641895835477563 / root(x));
}

/* Order n from orders 0 and 1. This is stable for y, and for j while n is below x. */
__HEDDLE_PART double recur_upward(int n, double x, double previous, double current)
{
    for (int k = 1; k < n && magnitude(current) < infinity; k++) {
        double next = fused(2.0 * k / x, current, -previous);
        previous = current;
        current = next;
    }
    return n == 0 ? previous : current;
}

/* For a >= 0: the power series, whose terms are all positive, then the asymptotic one. */
__HEDDLE_CALLED double __nv_bessel_modified(int order, double a)
{
    if (a < 25) {
        twofold<double> term = {1, 0}, sum = term, square = exact_product(a * 0.5, a * 0.5);
        for (int k = 1; term.high > sum.high * 1e-18; k++) {
            term = over(times(term, square), twofold<double>{double(k * (k + order)), 0});
            sum = plus(sum, term);
        }
        return order ? sum.high * a * 0.5 : sum.high;
    }
    a = at_most(a, 720.0);
    double sum = 1;
    for (int k = 22; k > 0; k--)
        sum = fused(((2 * k - 1) * (2 * k - 1) - 4 * order) / (8 * k * a), sum, 1.0);
    twofold<double> logarithm = precise_logarithm(a);
    twofold<double> exponent = plus(ordered_sum(a, -0.9189385332046728), times(logarithm, -0.5));
    return a != a ? a
                  : exponential(
                        plus(exponent, twofold<double>{__nv_log(sum), 3.8782941580672414e-17}));
}

} // namespace __heddle

__HEDDLE_CALLED double __nv_j0(double x)
{
    using namespace __heddle;
    double a = magnitude(x);
    return a < 1e-9 ? 1 : a < 8 ? __nv_bessel_near(bessel_j0, a) : __nv_bessel_far(0, false, a);
}

__HEDDLE_CALLED double __nv_j1(double x)
{
    using namespace __heddle;
    double a = magnitude(x);
    return sign_bit_onto(a < 8 ? __nv_bessel_near(bessel_j1, a) : __nv_bessel_far(1, false, a), x);
}

__HEDDLE_CALLED double __nv_y0(double x)
{
    using namespace __heddle;
    if (x < 0.5)
        return x < 0 ? not_a_number
                     : fused(__nv_log(x) * 0.6366197723675814, __nv_j0(x), y0_polynomial(x * x));
    return x < 8 ? __nv_bessel_near(bessel_y0, x) : __nv_bessel_far(0, true, x);
}

__HEDDLE_CALLED double __nv_y1(double x)
{
    using namespace __heddle;
    if (x <= 0)
        return x < 0 ? not_a_number : -infinity;
    if (x < 0.5)
        return fused(__nv_log(x) * 0.6366197723675814, __nv_j1(x), x * y1_polynomial(x * x)) -
               0.6366197723675814 / x;
    return x < 8 ? __nv_bessel_near(bessel_y1, x) : __nv_bessel_far(1, true, x);
}

/* Upward to the order x. The ratios of the orders above that are stable downward. */
__HEDDLE_CALLED double __nv_jn(int n, double x)
{
    using namespace __heddle;
    if (n < 0 || x != x)
        return not_a_number;
    double a = magnitude(x);
    int turn = a < n ? int(a) : n;
    double result = recur_upward(turn, a, __nv_j0(a), __nv_j1(a)), ratio = 0;
    for (double k = turn < n ? n + truncated(root(40.0 * n)) + 10 : 0; k > turn; k--) {
        ratio = a / fused(-a, ratio, k + k);
        result = k <= n ? result * ratio : result;
    }
    return n % 2 ? sign_bit_onto(result, x) : result;
}

__HEDDLE_CALLED double __nv_yn(int n, double x)
{
    return n < 0 ? __heddle::not_a_number : __heddle::recur_upward(n, x, __nv_y0(x), __nv_y1(x));
}

__HEDDLE_CALLED double __nv_cyl_bessel_i0(double x)
{
    return __heddle::__nv_bessel_modified(0, __heddle::magnitude(x));
}
__HEDDLE_CALLED double __nv_cyl_bessel_i1(double x)
{
    return __heddle::with_sign(__heddle::__nv_bessel_modified(1, __heddle::magnitude(x)), x);
}

__HEDDLE_CALLED float __nv_jnf(int n, float x)
{
    return __nv_jn(n, x);
}
__HEDDLE_CALLED float __nv_ynf(int n, float x)
{
    return __nv_yn(n, x);
}
__HEDDLE_THROUGH_DOUBLE(j0)
__HEDDLE_THROUGH_DOUBLE(j1)
__HEDDLE_THROUGH_DOUBLE(y0)
__HEDDLE_THROUGH_DOUBLE(y1)
__HEDDLE_THROUGH_DOUBLE(cyl_bessel_i0)
__HEDDLE_THROUGH_DOUBLE(cyl_bessel_i1)

#endif
