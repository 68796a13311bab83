/* x86-64 by hand, since the portable way costs three system calls for each launch. */
#include "support/machine.h"

#include <string.h>
#include <ucontext.h>

#ifdef __x86_64__

#include <emmintrin.h>

enum { MODE_DEFAULT = 0x1f80, MODE_FLAGS = 0x3f, MODE_FLUSHING = 0x8040 };

void machine_relax(void)
{
    _mm_pause();
}

/* The target is not read first, which saves a third of the time. */
void machine_copy_uncached(char *to, const char *from, size_t size)
{
    size_t done = -(uintptr_t)to % MACHINE_CACHE_LINE;
    done = done < size ? done : size;
    memcpy(to, from, done);
    for (; size - done >= MACHINE_CACHE_LINE; done += MACHINE_CACHE_LINE) {
#pragma GCC unroll 4
        for (size_t i = 0; i < MACHINE_CACHE_LINE / sizeof(__m128i); i++)
            _mm_stream_si128((__m128i *)(to + done) + i,
                             _mm_loadu_si128((const __m128i_u *)(from + done) + i));
    }
    _mm_sfence();
    memcpy(to + done, from + done, size - done);
}

void machine_finish_uncached(void)
{
    _mm_sfence();
}

void machine_set_flushing(bool on)
{
    _mm_setcsr(on ? MODE_DEFAULT | MODE_FLUSHING : MODE_DEFAULT);
}

/* The frame pointer and the unwind notes let a debugger follow calls back to the first stack. */
void machine_switch_stack(void *argument, void (*body)(void *), void *top);
__asm__(".pushsection .text\n"
        ".globl machine_switch_stack\n"
        ".hidden machine_switch_stack\n"
        ".type machine_switch_stack, @function\n"
        "machine_switch_stack:\n"
        "    .cfi_startproc\n"
        "    push %rbp\n"
        "    .cfi_def_cfa_offset 16\n"
        "    .cfi_offset %rbp, -16\n"
        "    mov %rsp, %rbp\n"
        "    .cfi_def_cfa_register %rbp\n"
        "    mov %rdx, %rsp\n"
        "    call *%rsi\n"
        "    leave\n"
        "    .cfi_def_cfa %rsp, 8\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size machine_switch_stack, . - machine_switch_stack\n"
        ".popsection\n");

void machine_call_on_stack(void *stack, size_t size, void (*body)(void *), void *argument)
{
    unsigned mode = _mm_getcsr();
    if ((mode & ~(unsigned)MODE_FLAGS) != MODE_DEFAULT)
        _mm_setcsr(MODE_DEFAULT);
    machine_switch_stack(argument, body, (char *)stack + size);
    if (_mm_getcsr() != mode)
        _mm_setcsr(mode);
}

uintptr_t machine_interrupted_at(const void *signal_context)
{
    return (uintptr_t)((const ucontext_t *)signal_context)->uc_mcontext.gregs[REG_RIP];
}

#else

#include <fenv.h>

static _Thread_local void (*pending_body)(void *);
static _Thread_local void *pending_argument;

void machine_relax(void)
{
}

void machine_copy_uncached(char *to, const char *from, size_t size)
{
    memcpy(to, from, size);
}

void machine_set_flushing(bool on)
{
    (void)on;
}

static void enter(void)
{
    fesetenv(FE_DFL_ENV);
    pending_body(pending_argument);
}

void machine_call_on_stack(void *stack, size_t size, void (*body)(void *), void *argument)
{
    fenv_t mode;
    ucontext_t outside, inside;
    fegetenv(&mode);
    getcontext(&inside);
    inside.uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
    inside.uc_link = &outside;
    pending_body = body;
    pending_argument = argument;
    makecontext(&inside, enter, 0);
    swapcontext(&outside, &inside);
    fesetenv(&mode);
}

uintptr_t machine_interrupted_at(const void *signal_context)
{
#ifdef __aarch64__
    return ((const ucontext_t *)signal_context)->uc_mcontext.pc;
#else
    (void)signal_context;
    return 0;
#endif
}

#endif
