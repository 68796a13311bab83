/*
 * A gang's atomics on global memory. Neighbouring lanes with one address are applied in order
 * inside one compare-and-swap, and one that changes nothing (most minima and maxima) only reads.
 */
#include "engine/vector.h"
#include "ir/eval.h"

IR_INLINE uint64_t load(const void *address, unsigned bits)
{
    switch (bits) {
    case 16: return __atomic_load_n((const uint16_t *)address, __ATOMIC_SEQ_CST);
    case 32: return __atomic_load_n((const uint32_t *)address, __ATOMIC_SEQ_CST);
    default: return __atomic_load_n((const uint64_t *)address, __ATOMIC_SEQ_CST);
    }
}

IR_INLINE bool swap(void *address, unsigned bits, uint64_t old, uint64_t new)
{
    switch (bits) {
    case 16: return __sync_bool_compare_and_swap((uint16_t *)address, (uint16_t)old, (uint16_t)new);
    case 32: return __sync_bool_compare_and_swap((uint32_t *)address, (uint32_t)old, (uint32_t)new);
    default: return __sync_bool_compare_and_swap((uint64_t *)address, old, new);
    }
}

IR_INLINE uint64_t flush(uint64_t bits)
{
    return bits & 0x7f800000 ? bits : bits & 0x80000000;
}

IR_INLINE uint64_t combine(IrAtomic atomic, unsigned bits, uint64_t old, uint64_t a, uint64_t b)
{
    if (atomic == IR_ATOMIC_FADD_FLUSH)
        return flush(ir_float_bits(ir_as_float(flush(old)) + ir_as_float(flush(a))));
    if (atomic == IR_ATOMIC_ADD || atomic == IR_ATOMIC_FADD)
        return ir_eval(atomic == IR_ATOMIC_ADD ? IR_ADD : IR_FADD, bits, bits, old, a, 0);
    return ir_eval_atomic(atomic, bits, old, a, b);
}

IR_INLINE void apply(VectorRunner *runner, uint32_t lanes, IrAtomic atomic, unsigned bits,
                     IrOrder order)
{
    SimdMailbox *mailbox = &runner->mailbox;
    /* A locked instruction waits for its line alone; asked for first, the lines come together. */
    EACH_LANE (lane, lanes & (lanes - 1))
        __builtin_prefetch((const void *)(uintptr_t)mailbox->operands[0][lane]);
    while (lanes) {
        uint64_t address = mailbox->operands[0][__builtin_ctz(lanes)], old, new;
        void *place = (void *)(uintptr_t)address;
        if (address % (bits / 8))
            vector_fault(runner, IR_FAULT_MISALIGNED, NULL);
        uint32_t rest;
        do {
            old = new = load(place, bits);
            for (rest = lanes; rest && mailbox->operands[0][__builtin_ctz(rest)] == address;
                 rest &= rest - 1) {
                int lane = __builtin_ctz(rest);
                mailbox->results[lane] = new;
                new = combine(atomic, bits, new, mailbox->operands[1][lane],
                              mailbox->operands[2][lane]);
            }
        } while ((new != old || order > IR_ORDER_ACQUIRE) && !swap(place, bits, old, new));
        lanes = rest;
    }
}

void vector_atomics(VectorRunner *runner, uint32_t lanes, IrAtomic atomic, unsigned bits,
                    IrOrder order)
{
    /* The common kinds get code of their own. */
    if (atomic == IR_ATOMIC_ADD && bits == 32)
        apply(runner, lanes, IR_ATOMIC_ADD, 32, order);
    else if (atomic == IR_ATOMIC_FADD_FLUSH)
        apply(runner, lanes, IR_ATOMIC_FADD_FLUSH, 32, order);
    else if (atomic == IR_ATOMIC_FADD && bits == 64)
        apply(runner, lanes, IR_ATOMIC_FADD, 64, order);
    else
        apply(runner, lanes, atomic, bits, order);
}
