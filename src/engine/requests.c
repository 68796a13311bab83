/* What vector code leaves to C, through its mailbox. */
#include "engine/vector.h"

#include <inttypes.h>

static const char beyond_shared[] =
    "a store beyond the block's shared memory; a launch gives its dynamic size in bytes";

static void call_helper(VectorRunner *runner, uint32_t lanes, IrHelper helper, uint32_t block_x,
                        uint32_t first_thread)
{
    const uint32_t *index = runner->context->block_index;
    IrCaller caller = {runner->launch, {block_x, index[1], index[2]}, 0};
    EACH_LANE (lane, lanes) {
        uint64_t operands[IR_HELPER_OPERANDS];
        for (int i = 0; i < IR_HELPER_OPERANDS; i++)
            operands[i] = runner->mailbox.operands[i][lane];
        caller.thread = first_thread + lane;
        runner->mailbox.results[lane] = ir_helper_info[helper].call(&caller, operands);
    }
}

void vector_read_exchange(const SimdMailbox *mailbox, uint32_t lanes, IrExchange *exchange)
{
    EACH_LANE (lane, lanes) {
        exchange->members[lane] = (uint32_t)mailbox->operands[0][lane];
        exchange->value[lane] = mailbox->operands[1][lane];
        exchange->source[lane] = (uint32_t)mailbox->operands[2][lane];
    }
}

static void evaluate_warp(SimdMailbox *mailbox, uint32_t lanes, IrOp op, uint64_t imm)
{
    IrExchange exchange;
    vector_read_exchange(mailbox, lanes, &exchange);
    ir_warp_evaluate(&exchange, op, imm, lanes);
    EACH_LANE (lane, lanes)
        mailbox->results[lane] = exchange.result[lane];
}

static bool holds(const VectorArea *area, uint64_t address)
{
    return address - (uintptr_t)(area->start + area->guard) < area->size;
}

static void check_reach(VectorRunner *runner, uint64_t address)
{
    enum { PAGE = 4096 };
    const IrLaunch *launch = runner->launch;
    if (address >> IR_DEVICE_SHIFT == IR_DEVICE_PREFIX || address / PAGE == runner->allowed_page ||
        !launch->host->allows || holds(&runner->shared, address) ||
        holds(&runner->local, address) ||
        address - (uintptr_t)launch->parameters < runner->code->plan->parameter_size)
        return;
    if (launch->host->allows(launch, address)) {
        runner->allowed_page = address / PAGE;
        return;
    }
    Diagnostic detail;
    diagnostic_set(&detail,
                   "a pointer read from memory led to 0x%" PRIx64
                   ", which is not memory that CUDA allocated",
                   address);
    vector_fault(runner, IR_FAULT_ADDRESS, detail.text);
}

void vector_serve(SimdMailbox *mailbox, uint64_t request, uint64_t mask, uint64_t a, uint64_t b,
                  uint64_t c)
{
    VectorRunner *runner = (VectorRunner *)mailbox;
    uint32_t lanes = (uint32_t)mask;
    vector_set_mode(runner, false);
    switch ((SimdRequest)request) {
    case SIMD_FAULT: vector_fault(runner, (IrFault)a, a == IR_FAULT_ADDRESS ? beyond_shared : NULL);
    case SIMD_REACH:
        EACH_LANE (lane, lanes)
            check_reach(runner, mailbox->operands[0][lane]);
        break;
    case SIMD_HELPER: call_helper(runner, lanes, (IrHelper)a, (uint32_t)b, (uint32_t)c); break;
    case SIMD_ATOMIC: vector_atomics(runner, lanes, (IrAtomic)a, (unsigned)b, (IrOrder)c); break;
    case SIMD_WARP: evaluate_warp(mailbox, lanes, (IrOp)a, b); break;
    case SIMD_SYNC: steps_sync(runner, lanes, (uint32_t)c); break;
    case SIMD_PARK: steps_park(runner, lanes, (IrOp)a, (uint32_t)b, (uint32_t)c); break;
    }
    vector_set_mode(runner, true);
}
