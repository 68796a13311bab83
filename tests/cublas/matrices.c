/* See matrices.h. The same program runs on NVIDIA's cuBLAS, which checks the tests. */
#include "matrices.h"

#include <string.h>

cublasHandle_t handle;
cudaDataType type;
int failures;

enum { MOST_MATRICES = 64, ROOM = 32 << 20 };
static Number *plains[MOST_MATRICES];
static int plain_count;
static char *room;
static size_t used;
static bool scalars_on_device;

int pick(int count)
{
    static unsigned long long state = 1;
    state = (state * 6364136223846793005ULL) + 1442695040888963407ULL;
    return (int)((state >> 33) % (unsigned)count);
}

bool is_complex(void)
{
    return type == CUDA_C_32F || type == CUDA_C_64F;
}

void begin(void)
{
    OK(cudaDeviceSynchronize());
    while (plain_count)
        free(plains[--plain_count]);
    used = 0;
    scalars_on_device = pick(2);
    EQUAL(cublasSetPointerMode(handle, (cublasPointerMode_t)scalars_on_device), 0);
}

static Number exchange(const Matrix *matrix, size_t i, const Number *value)
{
#define AS(Type) (value ? ((Type *)matrix->data)[i] = (Type)(*value) : ((Type *)matrix->data)[i])
    switch (matrix->type) {
    case CUDA_R_32F: return AS(float);
    case CUDA_R_64F: return AS(double);
    case CUDA_C_32F: return AS(float complex);
    case CUDA_C_64F: return AS(Number);
    case CUDA_R_16F: return AS(_Float16);
    case CUDA_R_8I: return AS(int8_t);
    case CUDA_R_32I: return AS(int32_t);
    default: break;
    }
    union {
        float value;
        uint16_t halves[2];
    } wide = {value ? (float)*value : 0};
    if (value)
        ((uint16_t *)matrix->data)[i] = wide.halves[1];
    wide.halves[1] = ((uint16_t *)matrix->data)[i];
    return wide.value;
}

void upload(const Matrix *matrix)
{
    for (size_t i = 0; i < matrix->count; i++)
        exchange(matrix, i, &matrix->plain[i]);
}

void download(const Matrix *matrix)
{
    OK(cudaDeviceSynchronize());
    for (size_t i = 0; i < matrix->count; i++)
        matrix->plain[i] = exchange(matrix, i, NULL);
}

Number *place(const Matrix *matrix, int row, int column)
{
    int n = matrix->columns;
    bool is_upper = matrix->uplo == CUBLAS_FILL_MODE_UPPER;
    if (matrix->structure != GENERAL && (is_upper ? row > column : row < column))
        return NULL;
    if (matrix->storage == PACKED)
        return &matrix->plain[row +
                              (is_upper ? column * (column + 1) : column * ((2 * n) - column - 1)) /
                                  2];
    if (matrix->storage == BAND && (row - column > matrix->below || column - row > matrix->above))
        return NULL;
    row += matrix->storage == BAND ? matrix->above - column : 0;
    return &matrix->plain[row + ((matrix->ld < 0 ? column + 1 - n : column) * matrix->ld)];
}

Matrix make(Matrix matrix)
{
    int height = matrix.storage == BAND ? matrix.below + matrix.above + 1 : matrix.rows;
    matrix.ld = matrix.ld ? matrix.ld : (height + !height + pick(3));
    matrix.type = type;
    matrix.count = ((size_t)abs(matrix.ld) * (size_t)matrix.columns) + 4;
    matrix.data = room + used;
    used += (matrix.count * sizeof(Number)) + (-(matrix.count * sizeof(Number)) % 256);
    CHECK(used <= ROOM && plain_count < MOST_MATRICES);
    matrix.plain = plains[plain_count++] = malloc(matrix.count * sizeof(Number));
    for (size_t i = 0; i < matrix.count; i++)
        matrix.plain[i] = pick(5) - 2 + (is_complex() ? (pick(5) - 2) * I : 0);
    for (int i = 0; matrix.structure >= HERMITIAN && i < matrix.rows; i++)
        *place(&matrix, i, i) = pick(2) ? 2 : -1;
    upload(&matrix);
    return matrix;
}

Matrix general(int rows, int columns, cublasOperation_t op)
{
    return make((Matrix){op ? columns : rows, op ? rows : columns, .op = op});
}

Matrix vector(int length, int increment)
{
    return make((Matrix){1, length, increment, .op = CUBLAS_OP_T});
}

Matrix scalar(Number value)
{
    Matrix one = vector(1, 1);
    if (!scalars_on_device)
        one.data = plains[plain_count++] = malloc(one.count * sizeof(Number));
    one.plain[0] = value;
    upload(&one);
    return one;
}

Matrix factor(bool is_real)
{
    return scalar(pick(4) - 1 + (is_real || !is_complex() ? 0 : (pick(3) - 1) * I));
}

Matrix with_op(Matrix matrix, cublasOperation_t op)
{
    matrix.op = op;
    return matrix;
}

Number get(const Matrix *matrix, int row, int column)
{
    int i = matrix->op ? column : row, j = matrix->op ? row : column;
    const Number *stored = place(matrix, i, j);
    Number value = stored ? *stored : 0;
    bool is_mirrored = matrix->structure == SYMMETRIC || matrix->structure == HERMITIAN;
    if (!stored && is_mirrored && (stored = place(matrix, j, i)))
        value = matrix->structure == HERMITIAN ? conj(*stored) : *stored;
    if (i == j && matrix->diag == CUBLAS_DIAG_UNIT)
        value = 1;
    return matrix->op == CUBLAS_OP_C ? conj(value) : value;
}

void multiply(Number alpha, Matrix a, Matrix b, Number beta, Matrix c)
{
    int m = c.op ? c.columns : c.rows, n = c.op ? c.rows : c.columns, k = a.op ? a.rows : a.columns;
    Number *sums = calloc(((size_t)m * (size_t)n) + 1, sizeof *sums);
    for (int j = 0; j < n; j++)
        for (int l = 0; l < k; l++) {
            Number right = get(&b, l, j);
            for (int i = 0; i < m; i++)
                sums[i + (j * m)] += get(&a, i, l) * right;
        }
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++) {
            Number *out = c.op ? place(&c, j, i) : place(&c, i, j);
            if (out)
                *out = (alpha * sums[i + (j * m)]) + (beta * *out);
        }
    free(sums);
}

void gives(cublasStatus_t status, cublasStatus_t wanted, const char *test, int line)
{
    if (status != wanted)
        fprintf(stderr, "%s:%d: type %d, %s, not %s\n", test, line, type,
                cublasGetStatusName(status), cublasGetStatusName(wanted));
    failures += status != wanted;
}

void agrees(const Matrix *matrix, const char *test, int line)
{
    OK(cudaDeviceSynchronize());
    for (size_t i = 0; i < matrix->count; i++) {
        Number got = exchange(matrix, i, NULL), wanted = matrix->plain[i];
        if (got == wanted || cabs(got - wanted) <= 1e-3 + (1e-6 * cabs(wanted)))
            continue;
        fprintf(stderr, "%s:%d: type %d, %d x %d, element %zu is %g%+gi, not %g%+gi\n", test, line,
                matrix->type, matrix->rows, matrix->columns, i, creal(got), cimag(got),
                creal(wanted), cimag(wanted));
        failures++;
        return;
    }
}

/* An argument names the part to run; by default, all. */
int main(int count, char **words)
{
    static const cudaDataType types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
    static const struct {
        const char *name;
        void (*run)(void);
        int type_count;
    } parts[] = {{"1", test_level_1, 4},         {"2", test_level_2, 4},
                 {"3", test_level_3, 4},         {"extensions", test_extensions, 4},
                 {"mixed", test_mixed_types, 1}, {"interfaces", test_interfaces, 1}};
    cudaStream_t stream;
    EQUAL(cublasCreate(&handle), 0);
    OK(cudaStreamCreate(&stream));
    EQUAL(cublasSetStream(handle, stream), 0);
    OK(cudaMallocManaged((void **)&room, ROOM, cudaMemAttachGlobal));
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        for (int k = 0; k < parts[i].type_count && (count < 2 || !strcmp(words[1], parts[i].name));
             k++) {
            type = types[k];
            parts[i].run();
        }
    OK(cudaFree(room));
    return cublasDestroy(handle) || failures;
}
