/* The functions that MPFR lacks, built from those it has. */
#include "reference.h"

#include <math.h>
#include <stdbool.h>

#define NUMBER(name) MPFR_DECL_INIT(name, REFERENCE_BITS)

/* MPFR's own gives +infinity for -0, where IEEE 754 and CUDA keep the sign. */
void reference_rsqrt(mpfr_t r, mpfr_t x)
{
    mpfr_sqrt(r, x, NEAREST);
    mpfr_ui_div(r, 1, r, NEAREST);
}

void reference_length(mpfr_t r, mpfr_t x, mpfr_t y, mpfr_t z, mpfr_t w, int power)
{
    mpfr_hypot(r, x, y, NEAREST);
    mpfr_hypot(r, r, z, NEAREST);
    mpfr_hypot(r, r, w, NEAREST);
    mpfr_pow_si(r, r, power, NEAREST);
}

void reference_erfcx(mpfr_t r, mpfr_t x)
{
    MPFR_DECL_INIT(square, 2 * REFERENCE_BITS);
    mpfr_sqr(square, x, NEAREST);
    if (mpfr_cmp_ui(x, 20000) < 0) {
        mpfr_exp(square, square, NEAREST);
        mpfr_erfc(r, x, NEAREST);
        mpfr_mul(r, r, square, NEAREST);
        return;
    }
    /* exp(x^2) would leave MPFR's range: (1 - 1 / (2 x^2) + 3 / (4 x^4)) / (x sqrt(pi)). */
    mpfr_d_div(r, 0.75, square, NEAREST);
    mpfr_sub_d(r, r, 0.5, NEAREST);
    mpfr_div(r, r, square, NEAREST);
    mpfr_add_ui(r, r, 1, NEAREST);
    mpfr_div(r, r, x, NEAREST);
    mpfr_const_pi(square, NEAREST);
    mpfr_sqrt(square, square, NEAREST);
    mpfr_div(r, r, square, NEAREST);
}

void reference_normcdf(mpfr_t r, mpfr_t x)
{
    mpfr_sqrt_ui(r, 2, NEAREST);
    mpfr_div(r, x, r, NEAREST);
    mpfr_neg(r, r, NEAREST);
    mpfr_erfc(r, r, NEAREST);
    mpfr_div_ui(r, r, 2, NEAREST);
}

/* Solves erf(r) = target, or erfc(r) = target, for r >= 0: by bisection, then a Newton step. */
static void invert(mpfr_t r, mpfr_t target, bool complement)
{
    long double goal = mpfr_get_ld(target, NEAREST), root = 0;
    for (int bit = 4; bit > -56; bit--) {
        long double trial = root + ldexpl(1, bit);
        if (complement ? erfcl(trial) >= goal : erfl(trial) <= goal)
            root = trial;
    }
    NUMBER(miss);
    NUMBER(factor);
    mpfr_set_ld(r, root, NEAREST);
    (complement ? mpfr_erfc : mpfr_erf)(miss, r, NEAREST);
    mpfr_sub(miss, target, miss, NEAREST);
    mpfr_const_pi(factor, NEAREST);
    mpfr_sqrt(factor, factor, NEAREST);
    mpfr_mul(miss, miss, factor, NEAREST);
    mpfr_set_ld(factor, expl(root * root) / (complement ? -2 : 2), NEAREST);
    mpfr_fma(r, miss, factor, r, NEAREST);
}

/* Takes the better conditioned of the two equations. */
static void inverse_error(mpfr_t r, mpfr_t error, mpfr_t complement)
{
    if (mpfr_nan_p(complement) || mpfr_sgn(complement) < 0)
        mpfr_set_nan(r);
    else if (mpfr_zero_p(complement))
        mpfr_set_inf(r, 1);
    else if (mpfr_cmp_d(error, 0.5) < 0)
        invert(r, error, false);
    else
        invert(r, complement, true);
}

void reference_erfinv(mpfr_t r, mpfr_t x)
{
    NUMBER(error);
    NUMBER(complement);
    mpfr_abs(error, x, NEAREST);
    mpfr_ui_sub(complement, 1, error, NEAREST);
    inverse_error(r, error, complement);
    mpfr_copysign(r, r, x, NEAREST);
}

void reference_erfcinv(mpfr_t r, mpfr_t x)
{
    NUMBER(error);
    mpfr_ui_sub(error, 1, x, NEAREST);
    if (mpfr_cmp_ui(x, 1) < 0)
        inverse_error(r, error, x);
    else
        reference_erfinv(r, error);
}

void reference_normcdfinv(mpfr_t r, mpfr_t x)
{
    NUMBER(number);
    mpfr_mul_ui(number, x, 2, NEAREST);
    reference_erfcinv(r, number);
    mpfr_sqrt_ui(number, 2, NEAREST);
    mpfr_mul(r, r, number, NEAREST);
    if (!mpfr_zero_p(r))
        mpfr_neg(r, r, NEAREST);
}

/* The power series. By 1000 the function has overflowed a double. */
void reference_bessel_i(mpfr_t r, int order, mpfr_t x)
{
    NUMBER(square);
    mpfr_sqr(square, x, NEAREST);
    double size = fabs(mpfr_get_d(x, NEAREST));
    if (size < 1000) {
        mpfr_set_ui(r, 1, NEAREST);
        for (long k = 30 + (long)size; k > 0; k--) {
            mpfr_mul(r, r, square, NEAREST);
            mpfr_div_si(r, r, 4 * k * (k + order), NEAREST);
            mpfr_add_ui(r, r, 1, NEAREST);
        }
    } else {
        mpfr_set_d(r, size * INFINITY, NEAREST);
    }
    if (order) {
        mpfr_mul(r, r, x, NEAREST);
        mpfr_div_ui(r, r, 2, NEAREST);
    }
}

void reference_quotient(mpfr_t r, mpfr_t x, mpfr_t y)
{
    long quotient = 0;
    mpfr_remquo(r, &quotient, x, y, NEAREST);
    mpfr_set_si(r, mpfr_nan_p(r) ? 0 : quotient % 8, NEAREST);
}
