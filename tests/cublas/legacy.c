/* cublas.h, which cannot share a file with cublas_v2.h. */
#include "legacy.h"

#include "../runtime/check.h"

#include <cublas.h>

void test_legacy(void)
{
    float host[] = {1, 2, 3, 4}, *a, *c;
    EQUAL(cublasInit(), 0);
    EQUAL(cublasAlloc(4, sizeof *a, (void **)&a) | cublasAlloc(4, sizeof *c, (void **)&c), 0);
    EQUAL(cublasSetVector(4, sizeof *a, host, 1, a, 1), 0);
    cublasSgemm('t', 'N', 2, 2, 2, 2, a, 2, a, 2, 0, c, 2);
    cublasStrmm('L', 'U', 'N', 'U', 2, 2, 1, a, 2, c, 2);
    cublasCscal(2, make_cuComplex(0, 1), (cuComplex *)c, 1);
    EQUAL(cublasGetError(), 0);
    EQUAL(cublasGetVector(4, sizeof *c, c, 1, host, 1), 0);
    CHECK(host[0] == -22 && host[1] == 76 && host[2] == -50 && host[3] == 172);
    CHECK(cublasSdot(4, a, 1, a, 1) == 30 && cublasIsamax(4, c, 1) == 4);
    CHECK(cublasCdotu(2, (cuComplex *)a, 1, (cuComplex *)a, 1).y == 28);
    cublasSgemm('x', 'N', 2, 2, 2, 2, a, 2, a, 2, 0, c, 2);
    EQUAL(cublasGetError(), CUBLAS_STATUS_INVALID_VALUE);
    EQUAL(cublasGetError(), 0);
    EQUAL(cublasFree(a) | cublasFree(c) | cublasShutdown(), 0);
}
