/* The routines that are plain loops: those that OpenBLAS lacks, and the smallest products. */
#include "libs/cublas/compute.h"

#include "support/diagnostic.h"

#include <cblas.h>

/* Each product of OpenBLAS takes a lock that all threads share, and packs its inputs. */
enum { MOST_LOOPED = 16 };

/* The side of a tile, and a pitch that spreads its columns over the cache. */
#define TILE ((int64_t)(512 / sizeof(T)))
#define PITCH (TILE + 4)

/* A matrix after its operation. Steps of 0 repeat an element. */
typedef struct {
    const void *data;
    int64_t down, across;
    bool conjugates;
} Term;

static Term term_of(const Operand *matrix, int operation)
{
    return (Term){matrix->data, operation ? matrix->ld : 1, operation ? 1 : matrix->ld,
                  operation == CUBLAS_OP_C};
}

/* What a factor of 0 scales is not read. */
static Term scaled_term(const Operand *matrix, int operation, const Operand *factor)
{
    static const double complex zero;
    return operand_value(factor, 0, 0) == 0 ? (Term){.data = &zero} : term_of(matrix, operation);
}

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

typedef struct {
    void (*add)(const Call *part, Term a, Term b);
    void (*multiply)(const Operand *to, Term a, Term b);
    void (*product)(const Call *part, Term a, Term b);
} Loops;

#define T float
#define OF_TYPE(name) name##_s
#define CONJUGATE (T)
#include "libs/cublas/loops.def"
#define T double
#define OF_TYPE(name) name##_d
#define CONJUGATE (T)
#include "libs/cublas/loops.def"
#define T float complex
#define OF_TYPE(name) name##_c
#define CONJUGATE conjf
#include "libs/cublas/loops.def"
#define T double complex
#define OF_TYPE(name) name##_z
#define CONJUGATE conj
#include "libs/cublas/loops.def"

static const Loops *loops_for(const Call *part)
{
    static const Loops *const loops[] = {&loops_s, &loops_d, &loops_c, &loops_z};
    return loops[type_index(part->type)];
}

bool loops_geam(const Call *part)
{
    Term a = scaled_term(&part->A, part->transa, &part->alpha);
    Term b = scaled_term(&part->B, part->transb, &part->beta);
    if (!a.data || !b.data) {
        diagnostic_say("%s: %s is null, but its factor is not 0", part->name, a.data ? "B" : "A");
        return false;
    }
    loops_for(part)->add(part, a, b);
    return true;
}

bool loops_dgmm(const Call *part)
{
    int64_t down = part->side == CUBLAS_SIDE_LEFT ? part->x.ld : 0;
    Term diagonal = {operand_at(&part->x, 0, 0), down, part->x.ld - down, false};
    loops_for(part)->multiply(&part->C, term_of(&part->A, CUBLAS_OP_N), diagonal);
    return true;
}

/* OpenBLAS takes a factor of 0 to mean zeros, which would hide a NaN. */
bool loops_scal(const Call *part)
{
    double complex alpha = operand_value(&part->alpha, 0, 0);
    int n = (int)part->n, increment = (int)part->x.ld;
    Operand x = increment == 1 ? (Operand){.data = part->x.data, .rows = n, .columns = 1} : part->x;
    if (alpha == 0)
        loops_for(part)->multiply(&x, term_of(&x, CUBLAS_OP_N), (Term){.data = part->alpha.data});
    else if (part->type == CUDA_C_32F && cimag(alpha) == 0)
        cblas_csscal(n, (float)creal(alpha), x.data, increment);
    else if (part->type == CUDA_C_64F && cimag(alpha) == 0)
        cblas_zdscal(n, creal(alpha), x.data, increment);
    else
        openblas_call(part);
    return true;
}

bool loops_gemm(const Call *part)
{
    if (part->m > MOST_LOOPED || part->n > MOST_LOOPED || part->k > MOST_LOOPED ||
        operand_value(&part->alpha, 0, 0) == 0)
        return openblas_call(part);
    loops_for(part)->product(part, term_of(&part->A, part->transa),
                             term_of(&part->B, part->transb));
    return true;
}
