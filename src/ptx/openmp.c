/*
 * GCC links libgomp's PTX into each OpenMP program. Its warps wait at barriers inside functions
 * that call each other through pointers, which only the interpreter can run. But a block lives on
 * one core, so a team gains nothing from running side by side: its threads may as well take turns.
 *
 * A kernel gets copies of its functions that call stand-ins for libgomp, if nothing else that it
 * reaches knows of libgomp's teams. Threads that wait for each other cannot take turns. Such a
 * region gets a single thread, unless it asks for a number; then the kernel stays as it is.
 */
#include "ptx/openmp.h"

#include "ir/builder.h"
#include "ir/passes.h"

#include <string.h>

/* GOMP_parallel's operand for num_threads; 0 without that clause. */
enum { THREADS_OPERAND = 2 };

typedef struct {
    IrModule *module;
    Arena *scratch;
    uint32_t count;         /* of the functions that were read */
    IrFunction **stand_ins; /* by index; most functions stand for themselves */
    IrFunction **copies;    /* by index */
} Rewriter;

typedef struct {
    bool *is_seen;
    bool needs_libgomp, may_wait;
} Survey;

static bool calls(const IrValue *call, const char *name)
{
    return call->callee && strcmp(call->callee->name, name) == 0;
}

static bool takes_body(const IrValue *call)
{
    return (calls(call, PTX_OPENMP_ENTRY) || calls(call, "GOMP_parallel")) &&
           call->count > calls(call, "GOMP_parallel") * THREADS_OPERAND;
}

/* NULL if it is not known, or does not take just the pointer to its data. */
static IrFunction *body_of(const Rewriter *rewriter, const IrValue *call)
{
    const IrValue *pointer = call->operands[0];
    IrFunction *body =
        ir_is_constant(pointer) ? ir_function_at(rewriter->module, pointer->imm) : NULL;
    bool fits = body && body->index < rewriter->count && body->arguments.count == 1 &&
                body->arguments.items[0].bits == 64;
    return fits ? body : NULL;
}

static bool is_team_state(const IrVariable *variable)
{
    static const char *const names[] = {"nvptx_thrs", "__gomp_team_num", "gomp_num_teams_var",
                                        "gomp_global_icv"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(variable->name, names[i]) == 0)
            return true;
    return false;
}

static void visit(const Rewriter *rewriter, const IrFunction *function, Survey *found);

static Survey survey(const Rewriter *rewriter, const IrFunction *function)
{
    Survey found = {.is_seen = ARENA_NEW(rewriter->scratch, bool, rewriter->count)};
    visit(rewriter, function, &found);
    return found;
}

static void visit_call(const Rewriter *rewriter, const IrValue *call, Survey *found)
{
    const IrFunction *stand_in = call->callee ? rewriter->stand_ins[call->callee->index] : NULL;
    if (!takes_body(call))
        visit(rewriter, stand_in, found);
    else
        visit(rewriter, stand_in != call->callee ? body_of(rewriter, call) : NULL, found);
}

/* A function that is not known may be anything. */
static void visit(const Rewriter *rewriter, const IrFunction *function, Survey *found)
{
    found->needs_libgomp |= !function;
    if (!function || found->is_seen[function->index])
        return;
    found->is_seen[function->index] = true;
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block) {
            if (value->op == IR_CALL)
                visit_call(rewriter, value, found);
            found->needs_libgomp |= value->op == IR_BARRIER ||
                                    (value->op == IR_SYMBOL &&
                                     is_team_state(&rewriter->module->variables.items[value->imm]));
            found->may_wait |= value->op == IR_FENCE ||
                               (value->op == IR_LOAD && value->access.order != IR_ORDER_PLAIN);
        }
}

/* Whether some region of the function asks for a number of threads that may wait for each other. */
static bool needs_threads_at_once(const Rewriter *rewriter, const IrFunction *function)
{
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (call, block)
            if (call->op == IR_CALL && calls(call, "GOMP_parallel") && takes_body(call) &&
                !(ir_is_constant(call->operands[THREADS_OPERAND]) &&
                  call->operands[THREADS_OPERAND]->imm <= 1) &&
                survey(rewriter, body_of(rewriter, call)).may_wait)
                return true;
    return false;
}

static bool can_take_turns(const Rewriter *rewriter, const IrFunction *kernel)
{
    Survey found = survey(rewriter, kernel);
    for (uint32_t i = 0; i < rewriter->count && !found.needs_libgomp; i++)
        found.needs_libgomp = found.is_seen[i] &&
                              needs_threads_at_once(rewriter, rewriter->module->functions.items[i]);
    return !found.needs_libgomp;
}

static IrFunction *duplicate(IrModule *module, const IrFunction *original)
{
    IrFunction *copy = ir_function_create(module, original->name);
    copy->arguments = original->arguments;
    copy->results = original->results;
    copy->frame_size = original->frame_size;
    copy->frame_align = original->frame_align;
    copy->unsupported = original->unsupported;
    if (!original->unsupported)
        ir_copy_body(copy, original);
    return copy;
}

static void redirect_calls(Rewriter *rewriter, IrFunction *function);

static IrFunction *rewrite(Rewriter *rewriter, const IrFunction *original)
{
    IrFunction **copy = &rewriter->copies[original->index];
    if (!*copy) {
        *copy = duplicate(rewriter->module, original);
        redirect_calls(rewriter, *copy);
    }
    return *copy;
}

/* A copy of the stand-in that calls this body directly. */
static IrFunction *bind(Rewriter *rewriter, const IrFunction *stand_in, IrFunction *body)
{
    IrFunction *bound = duplicate(rewriter->module, stand_in);
    IR_EACH_BLOCK (block, bound)
        IR_EACH_VALUE (call, block)
            if (call->op == IR_CALL) {
                call->callee = body;
                call->operands++;
                call->count--;
            }
    return bound;
}

static void redirect(Rewriter *rewriter, IrFunction *caller, IrValue *call)
{
    const IrFunction *stand_in = rewriter->stand_ins[call->callee->index];
    if (!takes_body(call)) {
        call->callee = rewrite(rewriter, stand_in);
        return;
    }
    const IrFunction *body = body_of(rewriter, call);
    if (calls(call, "GOMP_parallel") && survey(rewriter, body).may_wait)
        call->operands[THREADS_OPERAND] = ir_constant(&(IrBuilder){.function = caller}, IR_I32, 1);
    call->callee = bind(rewriter, stand_in, rewrite(rewriter, body));
}

static void redirect_calls(Rewriter *rewriter, IrFunction *function)
{
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            if (value->op == IR_CALL)
                redirect(rewriter, function, value);
}

static bool enters_libgomp(const IrFunction *function)
{
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            if (value->op == IR_CALL && calls(value, PTX_OPENMP_ENTRY))
                return function->is_kernel;
    return false;
}

static bool same_types(const IrTypeList *a, const IrTypeList *b)
{
    return a->count == b->count &&
           (!a->count || !memcmp(a->items, b->items, a->count * sizeof(IrType)));
}

static IrFunction *find_stand_in(const IrModule *module, IrFunction *original)
{
    static const char prefix[] = "heddle$";
    for (uint32_t i = module->functions.count; i--;) {
        IrFunction *candidate = module->functions.items[i];
        if (strncmp(candidate->name, prefix, sizeof prefix - 1) != 0)
            break; /* their source was the last */
        if (strcmp(candidate->name + sizeof prefix - 1, original->name) == 0 &&
            same_types(&candidate->arguments, &original->arguments) &&
            same_types(&candidate->results, &original->results))
            return candidate;
    }
    return original;
}

void ptx_simplify_openmp(IrModule *module, Arena *scratch)
{
    uint32_t count = module->functions.count;
    Rewriter rewriter = {module, scratch, count, ARENA_NEW(scratch, IrFunction *, count),
                         ARENA_NEW(scratch, IrFunction *, count)};
    for (uint32_t i = 0; i < count; i++)
        rewriter.stand_ins[i] = find_stand_in(module, module->functions.items[i]);
    for (uint32_t i = 0; i < count; i++) {
        IrFunction *function = module->functions.items[i];
        if (enters_libgomp(function) && can_take_turns(&rewriter, function))
            redirect_calls(&rewriter, function);
    }
}
