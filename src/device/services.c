/* All of these run inside guard_run(), on a kernel's behalf. */
#include "device/services.h"

#include "device/context.h"
#include "device/guard.h"
#include "device/memory.h"
#include "device/print.h"

enum { ASSERTION_SIZE = 4096, FIRST_PAGES = 1 << 16 };

static int print(const IrLaunch *launch, const char *format, const void *arguments)
{
    const Context *context = launch->owner;
    return print_format(format, arguments, context->limits[CU_LIMIT_PRINTF_FIFO_SIZE]);
}

static void assertion(const IrLaunch *launch, const uint32_t block[3], const uint32_t thread[3],
                      const char *text, const char *file, uint32_t line, const char *function)
{
    (void)launch;
    /* The strings are the kernel's and may be wild, so they are read before any lock is taken. */
    char message[ASSERTION_SIZE];
    snprintf(message, sizeof message,
             "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.", file, line,
             function, block[0], block[1], block[2], thread[0], thread[1], thread[2], text);
    guard_hold();
    fprintf(stderr, "%s\n", message);
    guard_release();
}

static void *allocate(const IrLaunch *launch, size_t size)
{
    Context *context = launch->owner;
    guard_hold();
    void *memory = heap_allocate(&context->heap, context, size);
    guard_release();
    return memory;
}

static void release(const IrLaunch *launch, void *memory)
{
    Context *context = launch->owner;
    guard_hold();
    if (memory && !heap_free(&context->heap, memory))
        guard_fail(CUDA_ERROR_LAUNCH_FAILED,
                   "free of memory that no kernel allocated, or that was freed already", NULL);
    guard_release();
}

static void fault(const IrLaunch *launch, IrFault kind, const char *detail)
{
    static const struct {
        CUresult code;
        const char *cause;
    } faults[] = {
        [IR_FAULT_TRAP] = {CUDA_ERROR_LAUNCH_FAILED, "trap"},
        [IR_FAULT_ASSERT] = {CUDA_ERROR_ASSERT, "an assertion did not hold"},
        [IR_FAULT_ADDRESS] = {CUDA_ERROR_ILLEGAL_ADDRESS, "illegal address"},
        [IR_FAULT_MISALIGNED] = {CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned address"},
        [IR_FAULT_STACK] = {CUDA_ERROR_ILLEGAL_ADDRESS,
                            "stack overflow (cudaLimitStackSize sets the size)"},
        [IR_FAULT_CALL] = {CUDA_ERROR_INVALID_PC, "call through a bad function pointer"},
        [IR_FAULT_DEADLOCK] = {CUDA_ERROR_LAUNCH_FAILED, "deadlock"},
        [IR_FAULT_MEMORY] = {CUDA_ERROR_OUT_OF_MEMORY, "out of memory"},
        [IR_FAULT_TEXTURE] =
            {CUDA_ERROR_ILLEGAL_ADDRESS,
             "a fetch from a texture that was never created, or has been destroyed"},
        [IR_FAULT_SURFACE] = {CUDA_ERROR_ILLEGAL_ADDRESS,
                              "an access outside a surface (x counts bytes)"},
    };
    (void)launch;
    guard_fail(faults[kind].code, faults[kind].cause, detail);
}

static bool allows(const IrLaunch *launch, uint64_t address)
{
    (void)launch;
    if (address < FIRST_PAGES) /* it faults by itself, and is then called a null pointer */
        return true;
    guard_hold();
    bool known = memory_holds(address);
    guard_release();
    return known;
}

IrHost services = {print, assertion, allocate, release, fault, allows, NULL};
