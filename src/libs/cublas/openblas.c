/*
 * OpenBLAS, linked in as a copy of our own that has one thread. The device's workers share out the
 * work instead: a second set of threads would spin on their cores, and ignore --threads.
 */
#include "libs/cublas/compute.h"

#include "support/machine.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The linker sends OpenBLAS's getenv here. A release knows no processor that is newer than itself,
 * and gives those its slowest code. */
// NOLINTNEXTLINE(misc-use-internal-linkage)
const char *__wrap_getenv(const char *name)
{
    if (strcmp(name, "OPENBLAS_NUM_THREADS") == 0)
        return "1";
    const char *value = secure_getenv(name);
    return !value && strcmp(name, "OPENBLAS_CORETYPE") == 0 ? machine_family() : value;
}

static atomic_int users;
static atomic_bool is_closed;
static pid_t process;

bool openblas_enter(void)
{
    users++;
    return !is_closed;
}

void openblas_leave(void)
{
    users--;
}

__attribute__((constructor)) static void note_process(void)
{
    process = getpid();
}

__attribute__((destructor)) static void wait_for_users(void)
{
    is_closed = true;
    while (users && process == getpid())
        sched_yield();
}

void openblas_invoke(const Routine *routine, const Call *part, const void *const *arguments)
{
    typedef const void *P;
    const P *a = arguments;
    ((void (*)(P, P, P, P, P, P, P, P, P, P, P, P, P))routine->fortran[type_index(part->type)])(
        a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12]);
}

bool openblas_call(const Call *part)
{
    const void *arguments[OPENBLAS_MOST_ARGUMENTS] = {0}, **next = arguments;
    int integers[OPENBLAS_MOST_ARGUMENTS], *integer = integers;
    const char *operations = type_is_complex(part->type) ? "NTC" : "NTT";
    for (const char *letter = part->routine->arguments; *letter; letter++) {
        const Operand *operand = call_operand(part, *letter);
        const int64_t *size = operand ? &operand->ld : call_size(part, *letter);
        if (operand)
            *next++ = operand->data;
        if (size && !strchr("abpP", *letter)) {
            *integer = (int)*size;
            *next++ = integer++;
        }
        switch (*letter) {
        case 't': *next++ = &operations[part->trans]; break;
        case 'T': *next++ = &operations[part->transb]; break;
        case 'u': *next++ = &"LU"[part->uplo]; break;
        case 'd': *next++ = &"NU"[part->diag]; break;
        case 's': *next++ = &"LR"[part->side]; break;
        }
    }
    openblas_invoke(part->routine, part, arguments);
    return true;
}
