/* The functions that MPFR lacks, built from those it has. Each sets r. */
#ifndef REFERENCE_H
#define REFERENCE_H

#include <mpfr.h>

#define NEAREST MPFR_RNDN
enum { REFERENCE_BITS = 128 };

void reference_rsqrt(mpfr_t r, mpfr_t x);
void reference_length(mpfr_t r, mpfr_t x, mpfr_t y, mpfr_t z, mpfr_t w, int power);
void reference_erfcx(mpfr_t r, mpfr_t x);
void reference_normcdf(mpfr_t r, mpfr_t x);
void reference_erfinv(mpfr_t r, mpfr_t x);
void reference_erfcinv(mpfr_t r, mpfr_t x);
void reference_normcdfinv(mpfr_t r, mpfr_t x);
void reference_bessel_i(mpfr_t r, int order, mpfr_t x);

/* The sign and three low bits of remquo's quotient. */
void reference_quotient(mpfr_t r, mpfr_t x, mpfr_t y);

#endif
