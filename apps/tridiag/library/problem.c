/* Sizes, layouts and statuses. */
#include "tridiag/library/plan.h"

enum { TILE = 32 };

size_t tridiag_element_size(const TridiagProblem *problem)
{
    return problem->precision == TRIDIAG_FLOAT ? sizeof(float) : sizeof(double);
}

size_t tridiag_tile_width(const TridiagProblem *problem)
{
    switch (problem->layout) {
    case TRIDIAG_INTERLEAVED: return problem->systems;
    case TRIDIAG_TILED: return TILE;
    default: return 1;
    }
}

size_t tridiag_length(const TridiagProblem *problem)
{
    if (!problem || !problem->systems || problem->systems > TRIDIAG_MOST_UNKNOWNS ||
        (unsigned)problem->precision > TRIDIAG_FLOAT || (unsigned)problem->layout > TRIDIAG_TILED ||
        (unsigned)problem->method > TRIDIAG_PCR)
        return 0;
    size_t width = tridiag_tile_width(problem);
    size_t systems = (problem->systems + width - 1) / width * width;
    return problem->size <= TRIDIAG_MOST_UNKNOWNS / systems ? problem->size * systems : 0;
}

size_t tridiag_index(const TridiagProblem *problem, size_t system, size_t row)
{
    size_t width = tridiag_tile_width(problem);
    return (system / width * problem->size + row) * width + system % width;
}

bool tridiag_is_complete(const TridiagArrays *arrays)
{
    return arrays && arrays->a && arrays->b && arrays->c && arrays->d && arrays->x;
}

TridiagStatus tridiag_status_of(cudaError_t error)
{
    if (error != cudaErrorMemoryAllocation)
        return error ? TRIDIAG_DEVICE_FAILED : TRIDIAG_OK;
    /* Otherwise the next launch would report it again. */
    cudaGetLastError();
    return TRIDIAG_OUT_OF_MEMORY;
}

const char *tridiag_status_text(TridiagStatus status)
{
    static const char *const texts[] = {
        [TRIDIAG_OK] = "solved",
        [TRIDIAG_SINGULAR] = "the matrix is singular, or within rounding of it",
        [TRIDIAG_INACCURATE] = "the solution overflows or underflows, even with pivoting",
        [TRIDIAG_NOT_FINITE] = "a coefficient is not finite in this precision",
        [TRIDIAG_INVALID] = "an argument is null or out of range",
        [TRIDIAG_OUT_OF_MEMORY] = "there is not enough memory",
        [TRIDIAG_DEVICE_FAILED] = "the CUDA device failed, or there is none",
    };
    return (unsigned)status <= TRIDIAG_DEVICE_FAILED ? texts[status] : "unknown status";
}
