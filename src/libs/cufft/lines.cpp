/* pocketfft is a C++ header. This file alone sees it. */
#include "libs/cufft/lines.h"

#define POCKETFFT_NO_MULTITHREADING /* the device's workers share the lines */
#include <gemmi/third_party/pocketfft_hdronly.h>

template <class Real> static void transform(const Lines &lines)
{
    using Complex = std::complex<Real>;
    pocketfft::shape_t shape(lines.shape, lines.shape + AXES);
    pocketfft::stride_t from(lines.from.strides, lines.from.strides + AXES);
    pocketfft::stride_t to(lines.to.strides, lines.to.strides + AXES);
    void *input = lines.from.start, *output = lines.to.start;
    if (lines.kind == COMPLEX_TO_COMPLEX)
        pocketfft::c2c(shape, from, to, {lines.axis}, lines.is_forward, (Complex *)input,
                       (Complex *)output, Real(1));
    else if (lines.kind == REAL_TO_COMPLEX)
        pocketfft::r2c(shape, from, to, lines.axis, true, (Real *)input, (Complex *)output,
                       Real(1));
    else
        pocketfft::c2r(shape, from, to, lines.axis, false, (Complex *)input, (Real *)output,
                       Real(1));
}

bool heddle_transform_lines(const Lines *lines)
{
    try {
        lines->is_double ? transform<double>(*lines) : transform<float>(*lines);
        return true;
    } catch (const std::bad_alloc &) {
        return false;
    }
}
