/* A mirror is found by its ELF note, so that it needs nothing of whoever links the program. */
#include "tools/debug/units.h"

#include <link.h>
#include <string.h>

typedef struct {
    void (*visit)(const MirrorUnit *unit, void *context);
    void *context;
} Visitor;

static uint32_t built_ins[MIRROR_BUILT_INS][3];

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static void visit_notes(const Visitor *visitor, const char *at, const char *end)
{
    while (at + sizeof(ElfW(Nhdr)) <= end) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)at;
        const char *name = (const char *)(note + 1), *body = name + round_up(note->n_namesz, 4);
        if (note->n_type == MIRROR_VERSION && note->n_namesz == sizeof MIRROR_NOTE_NAME &&
            strcmp(name, MIRROR_NOTE_NAME) == 0)
            visitor->visit((const MirrorUnit *)(body + *(const int32_t *)body), visitor->context);
        at = body + round_up(note->n_descsz, 4);
    }
}

static int visit_object(struct dl_phdr_info *object, size_t size, void *visitor)
{
    (void)size;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        const char *start = (const char *)(object->dlpi_addr + segment->p_vaddr);
        if (segment->p_type == PT_NOTE && segment->p_align == 4)
            visit_notes(visitor, start, start + segment->p_memsz);
    }
    return 0;
}

typedef struct {
    uint32_t id;
    const MirrorUnit *found;
} Search;

static void compare(const MirrorUnit *unit, void *context)
{
    Search *search = context;
    if (unit->id == search->id)
        search->found = unit;
}

const MirrorUnit *units_find(uint32_t id)
{
    Search search = {id, NULL};
    dl_iterate_phdr(visit_object, &(Visitor){compare, &search});
    return search.found;
}

static uint64_t address_of(const InterpMachine *machine, const char *name)
{
    const IrKernel *kernel = machine->program->kernel;
    for (uint32_t i = 0; i < kernel->module->variables.count; i++) {
        const IrVariable *variable = &kernel->module->variables.items[i];
        if (strcmp(variable->name, name) == 0)
            return variable->space == IR_SPACE_SHARED
                       ? (uintptr_t)machine->shared + kernel->shared_offsets[i]
                       : machine->launch->symbols[i];
    }
    return 0;
}

static void fill_cells(const MirrorUnit *unit, void *machine)
{
    for (uint32_t i = 0; i < unit->cell_count; i++)
        *unit->cells[i].address = i < MIRROR_BUILT_INS ? (uintptr_t)built_ins[i]
                                                       : address_of(machine, unit->cells[i].name);
}

void units_bind(const InterpMachine *machine, uint32_t thread)
{
    static uint64_t grid_id;
    static const void *shared;
    const IrLaunch *launch = machine->launch;
    for (int axis = 0; axis < 3; axis++) {
        built_ins[0][axis] =
            machine->warps[thread / IR_WARP_SIZE].thread_index[axis][thread % IR_WARP_SIZE];
        built_ins[1][axis] = machine->block_index[axis];
        built_ins[2][axis] = launch->block[axis];
        built_ins[3][axis] = launch->grid[axis];
    }
    if (grid_id != launch->grid_id || shared != machine->shared)
        dl_iterate_phdr(visit_object, &(Visitor){fill_cells, (void *)machine});
    grid_id = launch->grid_id;
    shared = machine->shared;
}
