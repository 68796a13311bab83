/* The types of elements, which of them go together, and copies from one to another. */
#include "libs/cublas/types.h"

#include <string.h>

static const struct {
    uint8_t size;
    cudaDataType real;
} types[] = {
    [CUDA_R_32F] = {4, CUDA_R_32F}, [CUDA_C_32F] = {8, CUDA_R_32F},
    [CUDA_R_64F] = {8, CUDA_R_64F}, [CUDA_C_64F] = {16, CUDA_R_64F},
    [CUDA_R_16F] = {2, CUDA_R_16F}, [CUDA_R_16BF] = {2, CUDA_R_16BF},
    [CUDA_R_8I] = {1, CUDA_R_8I},   [CUDA_C_8I] = {2, CUDA_R_8I},
    [CUDA_R_32I] = {4, CUDA_R_32I}, [CUDA_R_64I] = {8, CUDA_R_64I},
};

size_t type_size(cudaDataType type)
{
    return (size_t)type < sizeof types / sizeof *types ? types[type].size : 0;
}

bool type_is_complex(cudaDataType type)
{
    return types[type].real != type;
}

cudaDataType type_real(cudaDataType type)
{
    return types[type].real;
}

/* ---- Which go together ---- */

/* A product's inputs, output and scalars, and the type that we compute it in. */
static const struct {
    cudaDataType in, out, scalar, computed;
} products[] = {
    {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
    {CUDA_C_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
    {CUDA_C_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
    {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_32F},
    {CUDA_R_16F, CUDA_R_16F, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_16F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_8I, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
    {CUDA_C_8I, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
    {CUDA_R_8I, CUDA_R_32I, CUDA_R_32I, CUDA_R_64F}, /* exact: the sums stay below 2^53 */
};

static bool computes_in(cublasComputeType_t type, cudaDataType real)
{
    switch (type) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC: return real == CUDA_R_16F;
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32: return real == CUDA_R_32F;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC: return real == CUDA_R_64F;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC: return real == CUDA_R_32I;
    default: /* before CUDA 11, a data type named the precision */
        return type_size((cudaDataType)type) && type_real((cudaDataType)type) == real;
    }
}

static bool settle_product(Call *call)
{
    for (size_t i = 0; i < sizeof products / sizeof *products; i++) {
        cudaDataType scalar = products[i].scalar;
        if (call->A.type != products[i].in || call->B.type != products[i].in ||
            call->C.type != products[i].out ||
            (call->alpha.is_typed && call->alpha.type != scalar) ||
            ((call->computeType || !call->alpha.is_typed) &&
             !computes_in(call->computeType, type_real(scalar))))
            continue;
        call->alpha.type = call->beta.type = scalar;
        call->type = products[i].computed;
        return true;
    }
    return false;
}

static bool is_floating(cudaDataType type)
{
    return type_size(type) && type_real(type) != CUDA_R_8I && type != CUDA_R_32I &&
           type != CUDA_R_64I;
}

/* A scalar or a result is as precise as the vectors or as the sums, and real if the vectors are. */
static bool suits_vectors(const Call *call, const Operand *scalar)
{
    return !scalar->name || scalar->type == call->x.type || scalar->type == call->type ||
           scalar->type == type_real(call->type);
}

bool type_settle(Call *call)
{
    if (call->routine == &routine_gemm || call->routine == &routine_matmul)
        return settle_product(call);
    cudaDataType type = call->A.name ? call->A.type : call->x.type;
    if (!is_floating(type))
        return false;
    call->type = type_size(type) == 2 ? CUDA_R_32F : type;
    if (!(call->routine->flags & ROUTINE_LEVEL_1))
        return true;
    if (call->c.name && !call->c.is_typed)
        call->c.type = type_size(call->s.type) ? type_real(call->s.type) : call->s.type;
    bool gives_index = call->routine == &routine_amax || call->routine == &routine_amin;
    return (!call->y.name || call->y.type == type) && suits_vectors(call, &call->alpha) &&
           suits_vectors(call, &call->beta) && suits_vectors(call, &call->param) &&
           (gives_index || suits_vectors(call, &call->result)) &&
           (!call->param.name || !type_is_complex(type));
}

/* ---- Conversions ---- */

typedef union {
    float value;
    uint32_t bits;
} Float;

enum { HALF_SHIFT = 13, NARROW_NAN = 0x7fff, HALF_INFINITY = 0x7c00, FLOAT_INFINITY = 0x7f800000 };

static inline float widen_half(uint16_t half)
{
    uint32_t magnitude = half & 0x7fffU;
    Float normal = {.bits = (magnitude << HALF_SHIFT) + ((127 - 15) << 23)};
    Float tiny = {.value = (float)(int)magnitude * 0x1p-24F};
    uint32_t bits = magnitude < 0x400 ? tiny.bits : normal.bits;
    bits |= magnitude >= HALF_INFINITY ? FLOAT_INFINITY : 0;
    return (Float){.bits = bits | (half & 0x8000U) << 16}.value;
}

static inline uint32_t shift_to_nearest(uint32_t bits, int shift)
{
    return (bits + (1U << (shift - 1)) - 1 + (bits >> shift & 1)) >> shift;
}

static inline uint16_t narrow_half(float value)
{
    Float whole = {value}, magnitude = {.bits = whole.bits & INT32_MAX};
    /* Beside one half, the last place of a float is that of a subnormal half. */
    Float tiny = {magnitude.value + 0.5F};
    uint32_t bits = magnitude.value < 0x1p-14F
                        ? tiny.bits - (Float){0.5F}.bits
                        : shift_to_nearest(magnitude.bits - ((127 - 15) << 23), HALF_SHIFT);
    bits = (bits < HALF_INFINITY ? bits : HALF_INFINITY) | (whole.bits >> 16 & 0x8000);
    return magnitude.bits > FLOAT_INFINITY ? NARROW_NAN : (uint16_t)bits;
}

static inline float widen_bfloat(uint16_t bits)
{
    return (Float){.bits = (uint32_t)bits << 16}.value;
}

static inline uint16_t narrow_bfloat(float value)
{
    uint32_t bits = (Float){value}.bits;
    return (bits & INT32_MAX) > FLOAT_INFINITY ? NARROW_NAN : (uint16_t)shift_to_nearest(bits, 16);
}

/* Each real type: how it is stored, and how it is read and written. */
#define EACH_REAL(ROW)                                      \
    ROW(CUDA_R_32F, float, (double), (float))               \
    ROW(CUDA_R_64F, double, (double), (double))             \
    ROW(CUDA_R_16F, uint16_t, widen_half, narrow_half)      \
    ROW(CUDA_R_16BF, uint16_t, widen_bfloat, narrow_bfloat) \
    ROW(CUDA_R_8I, int8_t, (double), (int8_t)(int64_t))     \
    ROW(CUDA_R_32I, int32_t, (double), (int32_t)(int64_t))  \
    ROW(CUDA_R_64I, int64_t, (double), (int64_t))

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and casts */
static void load(cudaDataType real, const void *restrict from, double *restrict to, size_t count)
{
    switch (real) {
#define LOAD(type, Stored, widen, narrow)             \
    case type:                                        \
        for (size_t i = 0; i < count; i++)            \
            to[i] = widen(((const Stored *)from)[i]); \
        break;
        EACH_REAL(LOAD)
    default: break;
    }
}

static void store(cudaDataType real, const double *restrict from, void *restrict to, size_t count)
{
    switch (real) {
#define STORE(type, Stored, widen, narrow)       \
    case type:                                   \
        for (size_t i = 0; i < count; i++)       \
            ((Stored *)to)[i] = narrow(from[i]); \
        break;
        EACH_REAL(STORE)
    default: break;
    }
}
/* NOLINTEND(bugprone-macro-parentheses) */

double complex type_load(cudaDataType type, const void *from)
{
    double parts[2] = {0};
    load(type_real(type), from, parts, 1 + type_is_complex(type));
    return __builtin_complex(parts[0], parts[1]);
}

void type_store(cudaDataType type, void *to, double complex value)
{
    store(type_real(type), (double[]){creal(value), cimag(value)}, to, 1 + type_is_complex(type));
}

static void convert(cudaDataType to_type, char *to, cudaDataType from_type, const char *from,
                    size_t count)
{
    enum { CHUNK = 256 };
    if (to_type == from_type) {
        memmove(to, from, count * type_size(to_type));
        return;
    }
    if (type_is_complex(to_type) != type_is_complex(from_type)) {
        for (size_t i = 0; i < count; i++)
            type_store(to_type, to + (i * type_size(to_type)),
                       type_load(from_type, from + (i * type_size(from_type))));
        return;
    }
    count <<= type_is_complex(to_type);
    to_type = type_real(to_type);
    from_type = type_real(from_type);
    for (size_t at = 0; at < count; at += CHUNK) {
        double values[CHUNK];
        size_t length = count - at < CHUNK ? count - at : CHUNK;
        load(from_type, from + (at * type_size(from_type)), values, length);
        store(to_type, values, to + (at * type_size(to_type)), length);
    }
}

void operand_copy(const Operand *to, const Operand *from)
{
    bool is_dense = to->ld == to->rows && from->ld == to->rows;
    for (int64_t column = 0; column < (is_dense ? 1 : to->columns); column++)
        convert(to->type, operand_at(to, 0, column), from->type, operand_at(from, 0, column),
                (size_t)(is_dense ? to->rows * to->columns : to->rows));
}
