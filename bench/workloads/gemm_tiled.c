#include "gemm_tiled.h"

#include "gemm_c.h"

static void run(void)
{
    gemm(ALPHA, on_device(data.a), on_device(data.b), BETA, on_device(data.c));
}
