/*
 * Functions that pass any arguments on to another, which is found at the first call.
 *
 * TRAMPOLINE(name) exports one. TRAMPOLINE_BINDER(find) must stand once in the same file, with
 * `void *find(const char *name)`. It keeps the integer and the scalar floating-point arguments.
 */
#ifndef HEDDLE_SUPPORT_TRAMPOLINE_H
#define HEDDLE_SUPPORT_TRAMPOLINE_H

#ifndef __x86_64__
#error "trampolines are written for x86-64 only"
#endif

/* r11 holds the address of a slot: the target, and then the name. */
#define TRAMPOLINE(name)                                                           \
    __asm__(".pushsection .data\n.balign 8\n"                                      \
            "1: .quad trampoline_bind\n.asciz \"" #name "\"\n"                     \
            ".section .text\n.globl " #name "\n.type " #name ", @function\n" #name \
            ": lea 1b(%rip), %r11\njmp *(%r11)\n.size " #name ", . - " #name "\n"  \
            ".popsection");

#define TRAMPOLINE_BINDER(find)                                                       \
    __asm__(".pushsection .text\ntrampoline_bind:\n.cfi_startproc\n"                  \
            ".irp r, rdi, rsi, rdx, rcx, r8, r9, r11\n"                               \
            "push %\\r\n.cfi_adjust_cfa_offset 8\n.endr\n"                            \
            "sub $128, %rsp\n.cfi_adjust_cfa_offset 128\n"                            \
            ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\nmovups %xmm\\n, 16 * \\n(%rsp)\n.endr\n" \
            "lea 8(%r11), %rdi\ncall " #find "\n"                                     \
            ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\nmovups 16 * \\n(%rsp), %xmm\\n\n.endr\n" \
            "add $128, %rsp\n.cfi_adjust_cfa_offset -128\n"                           \
            ".irp r, r11, r9, r8, rcx, rdx, rsi, rdi\n"                               \
            "pop %\\r\n.cfi_adjust_cfa_offset -8\n.endr\n"                            \
            "mov %rax, (%r11)\njmp *%rax\n.cfi_endproc\n.popsection");

#endif
