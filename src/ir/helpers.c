/* The functions behind helpers.def. */
#include "ir/helpers.h"

#include "ir/softfloat.h"

#include <time.h>

static void *pointer(uint64_t address)
{
    return (void *)(uintptr_t)address;
}

static uint64_t print(const IrCaller *caller, const uint64_t operands[IR_HELPER_OPERANDS])
{
    const IrLaunch *launch = caller->launch;
    return (uint32_t)launch->host->print(launch, pointer(operands[0]), pointer(operands[1]));
}

static uint64_t allocate(const IrCaller *caller, const uint64_t operands[IR_HELPER_OPERANDS])
{
    return (uintptr_t)caller->launch->host->allocate(caller->launch, operands[0]);
}

static uint64_t release(const IrCaller *caller, const uint64_t operands[IR_HELPER_OPERANDS])
{
    caller->launch->host->release(caller->launch, pointer(operands[0]));
    return 0;
}

static uint64_t assertion(const IrCaller *caller, const uint64_t operands[IR_HELPER_OPERANDS])
{
    const IrLaunch *launch = caller->launch;
    uint32_t row = caller->thread / launch->block[0];
    uint32_t thread[3] = {caller->thread % launch->block[0], row % launch->block[1],
                          row / launch->block[1]};
    launch->host->assertion(launch, caller->block, thread, pointer(operands[0]),
                            pointer(operands[1]), (uint32_t)operands[2], pointer(operands[3]));
    return 0;
}

static uint64_t runtime(const IrCaller *caller, const uint64_t operands[IR_HELPER_OPERANDS])
{
    return caller->launch->host->runtime(caller, operands);
}

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* At the rate that the device reports, since programs divide by that to get seconds. */
static uint64_t cycles(const IrCaller *caller, const uint64_t operands[IR_HELPER_OPERANDS])
{
    (void)operands;
    return (uint64_t)((unsigned __int128)read_clock(CLOCK_MONOTONIC) * caller->launch->megahertz /
                      1000);
}

static uint64_t nanoseconds(const IrCaller *caller, const uint64_t operands[IR_HELPER_OPERANDS])
{
    (void)caller, (void)operands;
    return read_clock(CLOCK_REALTIME);
}

static uint64_t mark(const IrCaller *caller, const uint64_t operands[IR_HELPER_OPERANDS])
{
    (void)caller;
    return operands[0];
}

static uint64_t fused(const IrCaller *caller, const uint64_t operands[IR_HELPER_OPERANDS])
{
    (void)caller;
    return ir_soft_fma(ir_float_mode(operands[0]), operands[1], operands[2], operands[3]);
}

static uint64_t divide(const IrCaller *caller, const uint64_t operands[IR_HELPER_OPERANDS])
{
    (void)caller;
    return ir_soft_divide(ir_float_mode(operands[0]), operands[1], operands[2]);
}

static uint64_t square_root(const IrCaller *caller, const uint64_t operands[IR_HELPER_OPERANDS])
{
    (void)caller;
    return ir_soft_sqrt(ir_float_mode(operands[0]), operands[1]);
}

static uint64_t convert(const IrCaller *caller, const uint64_t operands[IR_HELPER_OPERANDS])
{
    (void)caller;
    return ir_soft_convert(ir_float_mode(operands[0]), operands[1]);
}

static uint64_t nth_set_bit(const IrCaller *caller, const uint64_t operands[IR_HELPER_OPERANDS])
{
    (void)caller;
    uint64_t mask = operands[0], position = operands[1];
    int64_t count = (int32_t)operands[2], step = count < 0 ? -1 : 1;
    if (count == 0)
        return position < 32 && mask >> position & 1 ? position : UINT32_MAX;
    for (; position < 32; position += (uint64_t)step) {
        count -= mask >> position & 1 ? step : 0;
        if (count == 0)
            return position;
    }
    return UINT32_MAX;
}

const IrHelperInfo ir_helper_info[IR_HELPER_COUNT] = {
#define HELPER(name, function, pure) [IR_HELPER_##name] = {#function, function, pure},
#include "ir/helpers.def"
#undef HELPER
};
