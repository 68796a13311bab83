/*
 * Marks spread backwards from each access, through sums, choices and calls, to the parameters. A
 * pointer that a kernel reads from memory is not followed. A wrong mark costs only speed.
 */
#include "device/pointers.h"

#include "device/memory.h"
#include "device/pages.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { WORD = 8, FOLLOWED_ARGUMENTS = 64, LEAST_ADDRESS = 1 << 16 };

typedef struct {
    bool **values;       /* by function, then by value */
    uint64_t *arguments; /* by function: a bit for each */
    bool *words;         /* by offset in the parameters */
    uint32_t parameter_size;
    bool changed;
} Marks;

static void mark(Marks *marks, const IrFunction *function, const IrValue *value)
{
    bool *marked = &marks->values[function->index][value->id];
    if (*marked || value->type.bits != 64)
        return;
    *marked = marks->changed = true;
    if (value->op == IR_ARGUMENT && value->imm < FOLLOWED_ARGUMENTS)
        marks->arguments[function->index] |= UINT64_C(1) << value->imm;

    const IrValue *load = value->op == IR_PART ? value->operands[0] : value;
    if (load->op != IR_LOAD || load->access.space != IR_SPACE_PARAM ||
        load->operands[0]->op != IR_CONST)
        return;
    uint32_t offset = load->operands[0]->imm + load->imm + (load == value ? 0 : value->imm * WORD);
    if (offset % WORD == 0 && offset / WORD < marks->parameter_size / WORD)
        marks->words[offset / WORD] = true;
}

/* A bit for each operand that is, or goes into, an address. The last stands for any after it. */
static uint64_t address_operands(const Marks *marks, const IrFunction *function,
                                 const IrValue *value)
{
    bool marked = marks->values[function->index][value->id];
    switch (value->op) {
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMIC: return !ir_space_is_offset(value->access.space);
    case IR_CALL: return value->callee ? marks->arguments[value->callee->index] : 0;
    case IR_SUB: return marked;
    case IR_ADD:
    case IR_SELECT:
    case IR_PHI: return marked ? UINT64_MAX : 0;
    default: return 0;
    }
}

static void spread(Marks *marks, const IrFunction *function)
{
    for (uint32_t block = function->blocks.count; block-- > 0;) {
        for (const IrValue *value = function->blocks.items[block]->last; value;
             value = value->previous) {
            uint64_t operands = address_operands(marks, function, value);
            for (uint32_t i = 0; operands && i < value->count; i++)
                if (operands >> (i < FOLLOWED_ARGUMENTS ? i : FOLLOWED_ARGUMENTS - 1) & 1)
                    mark(marks, function, value->operands[i]);
        }
    }
}

static void find(Arena *arena, const IrKernel *kernel, Pointers *pointers)
{
    const IrFunctionList *functions = &kernel->functions;
    uint32_t words = kernel->entry->parameter_size / WORD;
    Marks marks = {.values = ARENA_NEW(arena, bool *, kernel->module->functions.count),
                   .arguments = ARENA_NEW(arena, uint64_t, kernel->module->functions.count),
                   .words = ARENA_NEW(arena, bool, words),
                   .parameter_size = kernel->entry->parameter_size,
                   .changed = true};
    for (uint32_t i = 0; i < functions->count; i++)
        marks.values[functions->items[i]->index] =
            ARENA_NEW(arena, bool, functions->items[i]->value_count);
    while (marks.changed) {
        marks.changed = false;
        for (uint32_t i = functions->count; i-- > 0;)
            spread(&marks, functions->items[i]);
    }
    pointers->offsets = calloc(words + 1, sizeof *pointers->offsets);
    for (uint32_t i = 0; pointers->offsets && i < words; i++)
        if (marks.words[i])
            pointers->offsets[pointers->count++] = i * WORD;
}

bool pointers_find(const IrKernel *kernel, Pointers *pointers)
{
    *pointers = (Pointers){0};
    Arena *arena = arena_create();
    if (!arena)
        return false;
    jmp_buf failure;
    arena_on_failure(arena, &failure);
    if (setjmp(failure) == 0)
        find(arena, kernel, pointers);
    arena_destroy(arena);
    return pointers->offsets != NULL;
}

/* What is not mapped faults by itself, and is more often an offset than an address. */
static bool is_hosts(uint64_t address)
{
    if (address < LEAST_ADDRESS || pages_cover(address) || memory_holds(address))
        return false;
    return msync((void *)(address - (address % (uint64_t)getpagesize())), 1, MS_ASYNC) == 0;
}

uint64_t pointers_to_host(const Pointers *pointers, const void *parameters)
{
    for (uint32_t i = 0; i < pointers->count; i++) {
        uint64_t address;
        memcpy(&address, (const char *)parameters + pointers->offsets[i], sizeof address);
        if (is_hosts(address))
            return address;
    }
    return 0;
}
