/*
 * Calls. An indirect call becomes a choice among the functions that it could name, and callees are
 * inlined from the leaves up. What remains, recursive or large, is vectorised as a function.
 */
#include "simd/unit.h"

/* In values. A callee up to MODEST is inlined until its caller has grown to LARGE_CALLER. */
enum { TINY = 40, MODEST = 400, LARGE_CALLER = 5000, HUGE_CALLER = 1 << 20 };

typedef struct {
    IrFunction *copy;
    Unit *unit;
    uint32_t size, sites;
    bool open, recursive;
    bool cooperates; /* with other threads, which only the kernel's own body can wait for */
} Callee;

typedef struct {
    Vectoriser *vectoriser;
    IrModule *copies;
    Callee *callees; /* by index in the original module */
} Gatherer;

uint32_t simd_count_values(const IrFunction *function)
{
    uint32_t count = 0;
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            count++;
    return count;
}

static void call_candidate(IrBuilder *builder, const IrValue *call, IrFunction *callee,
                           IrBlock *rest)
{
    IrValue *direct = ir_emit(builder, IR_CALL, IR_VOID, call->count - 1, call->operands + 1);
    direct->callee = callee;
    IR_EACH_PHI (phi, rest) {
        const IrValue *part = phi->replacement;
        ir_phi_add(builder->function, phi, builder->block,
                   ir_part(builder, direct, part->type, (unsigned)part->imm));
    }
    ir_jump(builder, rest);
}

static void make_direct(const IrKernel *kernel, IrFunction *function, IrValue *call)
{
    IrFunctionList candidates = {0};
    for (uint32_t i = 0; i < kernel->functions.count; i++)
        if (kernel->functions.items[i]->address_taken &&
            ir_call_fits(call, kernel->functions.items[i]))
            LIST_PUSH(function->arena, candidates, kernel->functions.items[i]);

    /* Until the candidates are called, each new phi points to the part that it will replace. */
    IrBlock *rest = ir_split_after(function, call);
    IR_EACH_VALUE (part, rest)
        if (part->op == IR_PART && part->operands[0] == call) {
            IrBuilder front = {function, rest, rest->first, call->location};
            ir_emit(&front, IR_PHI, part->type, 0, NULL)->replacement = part;
        }
    IrBuilder builder = {function, call->block, NULL, call->location};
    ir_remove(call);
    for (uint32_t i = 0; i < candidates.count; i++) {
        IrBlock *taken = ir_block_create(function), *other = ir_block_create(function);
        uint64_t pointer = ir_function_pointer(candidates.items[i]);
        ir_branch(&builder, ir_binary_imm(&builder, IR_EQ, call->operands[0], pointer), taken,
                  other);
        builder.block = taken;
        call_candidate(&builder, call, candidates.items[i], rest);
        builder.block = other;
    }
    ir_leaf(&builder, IR_TRAP, IR_VOID, IR_FAULT_CALL);
    IR_EACH_PHI (phi, rest) {
        IrValue *part = phi->replacement;
        phi->replacement = NULL;
        ir_replace(part, phi);
    }
}

static IrValueList find_calls(IrFunction *function)
{
    IrValueList calls = {0};
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            if (value->op == IR_CALL)
                LIST_PUSH(function->arena, calls, value);
    return calls;
}

static bool cooperates(const IrFunction *function)
{
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            if (simd_is_barrier(value) || ir_op_is(value->op, OP_WARP) || value->op == IR_EXIT ||
                value->op == IR_FENCE || value->op == IR_ATOMIC ||
                (value->op == IR_LOAD && value->access.order != IR_ORDER_PLAIN))
                return true;
    return false;
}

static IrFunction *copy_function(Gatherer *gatherer, const IrFunction *original)
{
    IrFunction *copy = ir_function_create(gatherer->copies, original->name);
    copy->index = original->index;
    copy->is_kernel = original->is_kernel;
    copy->arguments = original->arguments;
    copy->results = original->results;
    copy->frame_size = original->frame_size;
    ir_copy_body(copy, original);
    IrValueList calls = find_calls(copy);
    for (uint32_t i = 0; i < calls.count; i++)
        if (!calls.items[i]->callee)
            make_direct(gatherer->vectoriser->kernel, copy, calls.items[i]);
    ir_apply_replacements(copy);
    ir_optimise(copy);
    return copy;
}

static bool worth_inlining(const Callee *caller, const Callee *callee)
{
    if (callee->recursive || caller->size > HUGE_CALLER)
        return false;
    return callee->cooperates || callee->size <= TINY ||
           (callee->size <= MODEST && caller->size < LARGE_CALLER) ||
           (callee->sites == 1 && caller->copy->is_kernel);
}

static void inline_callees(Gatherer *gatherer, Callee *caller)
{
    Vectoriser *vectoriser = gatherer->vectoriser;
    IrFunction *function = caller->copy;
    IrValueList calls = find_calls(function);
    caller->open = true;
    caller->size = simd_count_values(function);
    uint32_t frame = simd_round_up(function->frame_size, vectoriser->frame_align);
    for (uint32_t i = calls.count; i--;) {
        Callee *callee = &gatherer->callees[calls.items[i]->callee->index];
        callee->recursive |= callee->open;
        if (!callee->size)
            inline_callees(gatherer, callee);
        calls.items[i]->callee = callee->copy;
        if (!worth_inlining(caller, callee))
            continue;
        ir_inline(function, calls.items[i], frame);
        caller->size += callee->size;
        if (callee->copy->frame_size && frame + callee->copy->frame_size > function->frame_size)
            function->frame_size = frame + callee->copy->frame_size;
    }
    ir_apply_replacements(function);
    ir_optimise(function);
    caller->open = false;
    caller->size = simd_count_values(function);
    caller->cooperates = cooperates(function);
}

static void add_unit(Vectoriser *vectoriser, Callee *callee)
{
    if (callee->unit)
        return;
    callee->unit = ARENA_NEW(vectoriser->arena, Unit, 1);
    *callee->unit = (Unit){.vectoriser = vectoriser, .source = callee->copy};
    callee->copy->frame_size = simd_round_up(callee->copy->frame_size, vectoriser->frame_align);
    vectoriser->plan->recurses |= callee->recursive;
    vectoriser->plan->local_size += callee->copy->frame_size;
    LIST_PUSH(vectoriser->arena, vectoriser->units, callee->unit);
}

void simd_gather_functions(Vectoriser *vectoriser)
{
    const IrKernel *kernel = vectoriser->kernel;
    Gatherer gatherer = {vectoriser, ir_module_create(vectoriser->arena),
                         ARENA_NEW(vectoriser->arena, Callee, kernel->module->functions.count)};
    vectoriser->frame_align = 4;
    for (uint32_t i = 0; i < kernel->functions.count; i++) {
        const IrFunction *original = kernel->functions.items[i];
        IrFunction *copy = copy_function(&gatherer, original);
        gatherer.callees[original->index].copy = copy;
        IrValueList calls = find_calls(copy);
        for (uint32_t c = 0; c < calls.count; c++)
            gatherer.callees[calls.items[c]->callee->index].sites++;
        if (original->frame_align > vectoriser->frame_align)
            vectoriser->frame_align = original->frame_align;
    }
    Callee *entry = &gatherer.callees[kernel->entry->index];
    inline_callees(&gatherer, entry);
    add_unit(vectoriser, entry);
    for (uint32_t i = 0; i < vectoriser->units.count; i++) {
        IrValueList calls = find_calls(vectoriser->units.items[i]->source);
        for (uint32_t c = 0; c < calls.count; c++)
            add_unit(vectoriser, &gatherer.callees[calls.items[c]->callee->index]);
    }
    for (uint32_t i = 0; i < vectoriser->units.count; i++)
        vectoriser->units.items[i]->source->index = i;
}
