/* Loads, stores and atomics. A wild address outside the checked spaces raises the host's signal. */
#include "interp/machine.h"
#include "ir/eval.h"

#include <inttypes.h>

static const char *const space_names[] = {
    [IR_SPACE_GENERIC] = "",       [IR_SPACE_GLOBAL] = " global", [IR_SPACE_CONSTANT] = " constant",
    [IR_SPACE_SHARED] = " shared", [IR_SPACE_LOCAL] = " local",   [IR_SPACE_PARAM] = " parameter",
};

typedef struct {
    uintptr_t base;  /* for lane 0 */
    uint32_t stride; /* between lanes */
    uint32_t limit;
} Window;

static Window window_of(const InterpGroup *group, IrSpace space)
{
    const InterpMachine *machine = group->machine;
    if (space == IR_SPACE_SHARED)
        return (Window){(uintptr_t)machine->shared, 0, machine->shared_limit};
    if (space == IR_SPACE_PARAM)
        return (Window){(uintptr_t)machine->launch->parameters, 0,
                        machine->program->kernel->entry->parameter_size};
    return (Window){(uintptr_t)machine->local +
                        (size_t)group->warp->first_thread * machine->local_size,
                    machine->local_size, machine->local_size};
}

_Noreturn static void refuse(const InterpGroup *group, uint32_t lane, uint64_t address,
                             uint32_t size)
{
    const IrValue *value = group->step->value;
    IrSpace space = value->access.space;
    const char *action = ir_op_info[value->op].text;
    if (address % size)
        interp_fault(group, lane, IR_FAULT_MISALIGNED, "%u-byte%s %s at 0x%" PRIx64, size,
                     space_names[space], action, address);
    interp_fault(group, lane, IR_FAULT_ADDRESS,
                 "%u-byte%s %s at offset %" PRId64 ", outside the %u bytes of that memory", size,
                 space_names[space], action, ir_signed(address, 32), window_of(group, space).limit);
}

static void check_with_host(const InterpGroup *group, uint32_t size, const InterpRow places)
{
    const InterpMachine *machine = group->machine;
    const IrLaunch *launch = machine->launch;
    const IrValue *value = group->step->value;
    uint32_t parameter_size = machine->program->kernel->entry->parameter_size;
    EACH_LANE (lane, group->lanes) {
        uint64_t place = places[lane];
        if (place >> IR_DEVICE_SHIFT != IR_DEVICE_PREFIX &&
            place - (uintptr_t)machine->memory >= machine->capacity &&
            place - (uintptr_t)launch->parameters >= parameter_size &&
            !launch->host->allows(launch, place))
            interp_fault(group, lane, IR_FAULT_ADDRESS,
                         "%u-byte %s at 0x%" PRIx64 ", which is not memory that CUDA allocated",
                         size, ir_op_info[value->op].text, place);
    }
}

/* An offset below zero stays just below its window. */
static bool observer_vouches(const InterpGroup *group, uint32_t size, InterpRow places)
{
    const IrValue *value = group->step->value;
    const uint64_t *addresses = interp_input(group, 0);
    uint64_t offset = value->imm;
    if (ir_space_is_offset(value->access.space)) {
        Window window = window_of(group, value->access.space);
        for (uint64_t lane = 0; lane < IR_WARP_SIZE; lane++)
            places[lane] =
                window.base + lane * window.stride + (uint64_t)(int32_t)(addresses[lane] + offset);
    } else {
        for (unsigned lane = 0; lane < IR_WARP_SIZE; lane++)
            places[lane] = addresses[lane] + offset;
    }
    return group->machine->observer->access(group, places, size);
}

/* Gives each lane's checked host address. Every access passes through here. */
static void locate(const InterpGroup *group, uint32_t size, InterpRow places)
{
    const IrValue *value = group->step->value;
    const uint64_t *addresses = interp_input(group, 0);
    uint64_t offset = value->imm;
    if (group->machine->observer && observer_vouches(group, size, places))
        return;
    if (!ir_space_is_offset(value->access.space)) {
        EACH_LANE (lane, group->lanes) {
            places[lane] = addresses[lane] + offset;
            if (places[lane] & (size - 1))
                refuse(group, lane, places[lane], size);
        }
        if (group->machine->launch->host->allows)
            check_with_host(group, size, places);
        return;
    }
    Window window = window_of(group, value->access.space);
    EACH_LANE (lane, group->lanes) {
        uint64_t address = (uint32_t)(addresses[lane] + offset);
        if (address & (size - 1) || address + size > window.limit)
            refuse(group, lane, address, size);
        places[lane] = window.base + (uint64_t)lane * window.stride + address;
    }
}

/* All accesses are atomic for the host, because kernels race on purpose. */
IR_INLINE uint64_t read_memory(uint64_t place, unsigned bits, int order)
{
    switch (bits) {
    case 8: return __atomic_load_n((uint8_t *)place, order);
    case 16: return __atomic_load_n((uint16_t *)place, order);
    case 32: return __atomic_load_n((uint32_t *)place, order);
    default: return __atomic_load_n((uint64_t *)place, order);
    }
}

IR_INLINE void write_memory(uint64_t place, unsigned bits, uint64_t word, int order)
{
    switch (bits) {
    case 8: __atomic_store_n((uint8_t *)place, (uint8_t)word, order); break;
    case 16: __atomic_store_n((uint16_t *)place, (uint16_t)word, order); break;
    case 32: __atomic_store_n((uint32_t *)place, (uint32_t)word, order); break;
    default: __atomic_store_n((uint64_t *)place, word, order); break;
    }
}

static bool swap_memory(uint64_t place, unsigned bits, uint64_t old, uint64_t word)
{
    switch (bits) {
    case 8: return __sync_bool_compare_and_swap((uint8_t *)place, (uint8_t)old, (uint8_t)word);
    case 16: return __sync_bool_compare_and_swap((uint16_t *)place, (uint16_t)old, (uint16_t)word);
    case 32: return __sync_bool_compare_and_swap((uint32_t *)place, (uint32_t)old, (uint32_t)word);
    default: return __sync_bool_compare_and_swap((uint64_t *)place, old, word);
    }
}

static void note_poll(const InterpGroup *group, const InterpRow places, const uint64_t *words)
{
    InterpWatch *watch = &group->warp->watch;
    EACH_LANE (lane, group->lanes)
        watch->seen = (watch->seen ^ places[lane]) * 0x9e3779b97f4a7c15U + words[lane];
    watch->polled = true;
}

/* Holds the elements of an indivisible access, which moves between here and memory in one piece. */
typedef uint64_t Record __attribute__((vector_size(16), may_alias));

static void move_record(uint64_t to, uint64_t from, unsigned bits)
{
    atomic_thread_fence(memory_order_acq_rel);
    if (bits == 128)
        *(volatile Record *)to = *(volatile Record *)from;
    else
        write_memory(to, bits, read_memory(from, bits, __ATOMIC_SEQ_CST), __ATOMIC_RELEASE);
    atomic_thread_fence(memory_order_acq_rel);
}

static void load_element(const InterpGroup *group, const InterpRow places, const InterpRow sources,
                         uint32_t index, uint64_t *result)
{
    unsigned bits = group->step->bits, offset = index * bits / 8;
    if (group->step->value->access.order != IR_ORDER_PLAIN) {
        EACH_LANE (lane, group->lanes)
            result[lane] = read_memory(sources[lane] + offset, bits, __ATOMIC_SEQ_CST);
    } else {
        EACH_LANE (lane, group->lanes)
            result[lane] = read_memory(sources[lane] + offset, bits, __ATOMIC_RELAXED);
    }
    if (group->step->polls)
        note_poll(group, places, result);
}

void interp_load(const InterpGroup *group)
{
    const InterpStep *step = group->step;
    InterpRow places;
    locate(group, step->value->access.count * step->bits / 8U, places);
    if (!step->lists) {
        load_element(group, places, places, 0, interp_output(group));
        return;
    }
    Record records[IR_WARP_SIZE];
    InterpRow copies;
    bool indivisible = ir_is_indivisible(step->value->access, step->bits);
    if (indivisible)
        EACH_LANE (lane, group->lanes) {
            copies[lane] = (uint64_t)&records[lane];
            move_record(copies[lane], places[lane], step->value->access.count * step->bits);
        }
    for (uint32_t i = 0; i < step->lists->parts.count; i++) {
        InterpPart part = step->lists->parts.items[i];
        load_element(group, places, indivisible ? copies : places, part.index,
                     group->warp->rows[part.row]);
    }
}

static void store_records(const InterpGroup *group, const InterpRow places)
{
    unsigned count = group->step->value->access.count, bits = group->step->from;
    EACH_LANE (lane, group->lanes) {
        Record record;
        for (unsigned i = 0; i < count; i++)
            write_memory((uint64_t)&record + i * bits / 8, bits,
                         interp_listed_input(group, 1 + i)[lane], __ATOMIC_RELAXED);
        move_record(places[lane], (uint64_t)&record, count * bits);
    }
}

static void store_elements(const InterpGroup *group, const InterpRow places)
{
    IrAccess access = group->step->value->access;
    unsigned bits = group->step->from;
    for (unsigned i = 0; i < access.count; i++) {
        const uint64_t *words = interp_listed_input(group, 1 + i);
        unsigned offset = i * bits / 8;
        if (access.order == IR_ORDER_PLAIN) {
            EACH_LANE (lane, group->lanes)
                write_memory(places[lane] + offset, bits, words[lane], __ATOMIC_RELAXED);
        } else {
            EACH_LANE (lane, group->lanes)
                write_memory(places[lane] + offset, bits, words[lane], __ATOMIC_RELEASE);
        }
    }
}

void interp_store(const InterpGroup *group)
{
    IrAccess access = group->step->value->access;
    unsigned bits = group->step->from;
    InterpRow places;
    locate(group, access.count * bits / 8, places);
    if (ir_is_indivisible(access, bits))
        store_records(group, places);
    else
        store_elements(group, places);
    if (access.order != IR_ORDER_PLAIN)
        group->machine->spins = 0;
    if (access.order == IR_ORDER_SEQUENTIAL)
        atomic_thread_fence(memory_order_seq_cst);
}

void interp_atomic(const InterpGroup *group)
{
    IrAtomic atomic = group->step->value->access.atomic;
    unsigned bits = group->step->bits;
    const uint64_t *first = interp_input(group, 1), *second = interp_input(group, 2);
    uint64_t *result = interp_output(group);
    InterpRow places;
    locate(group, bits / 8, places);
    EACH_LANE (lane, group->lanes) {
        uint64_t old, word;
        do {
            old = read_memory(places[lane], bits, __ATOMIC_RELAXED);
            word = ir_eval_atomic(atomic, bits, old, first[lane], second[lane]);
        } while (!swap_memory(places[lane], bits, old, word));
        result[lane] = old;
        if (word != old)
            group->machine->spins = 0;
    }
    if (group->step->polls)
        note_poll(group, places, result);
}
