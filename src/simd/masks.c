/*
 * Control flow for a gang.
 *
 * A block is written in up to two ways. Its unmasked copy runs when all lanes are on, and keeps
 * the source's branches. When lanes disagree, the gang drops into the chain: masked copies of the
 * blocks in their order, each skipped unless lanes wait for it. The chain climbs back to the
 * unmasked code as soon as all lanes wait for one block. Copies are written only on demand, so
 * code that all lanes always reach together has no masked copy. A short `if` has a chain of its
 * own, since each passage to the long one moves every live value.
 *
 * A loop has an unmasked copy with a chain of its own for the rest of a trip, and then a masked
 * copy. A region that starts inside a loop finishes that trip in a copy of its own, so every loop
 * is entered at its header.
 */
#include "simd/emit.h"

typedef struct {
    IrBlock *open;       /* where it goes on; NULL if nothing leads there */
    IrBlockList awaited; /* the source blocks that lanes may wait for */
    bool incomplete;     /* some lanes may have parked, exited or never started */
} Chain;

typedef struct {
    Emitter *emitter;
    IrBuilder *to;
    IrBlock **blocks; /* the source's */
} Writer;

static bool awaits(const Chain *chain, const IrBlock *block)
{
    for (uint32_t i = 0; i < chain->awaited.count; i++)
        if (chain->awaited.items[i] == block)
            return true;
    return false;
}

static void await(const Writer *writer, Chain *chain, IrBlock *block)
{
    if (!awaits(chain, block))
        LIST_PUSH(writer->to->function->arena, chain->awaited, block);
}

static void stop_awaiting(Chain *chain, const IrBlock *block)
{
    for (uint32_t i = 0; i < chain->awaited.count; i++)
        if (chain->awaited.items[i] == block)
            chain->awaited.items[i] = chain->awaited.items[--chain->awaited.count];
}

static void merge_chains(const Writer *writer, Chain *chain, const Chain *other)
{
    if (!other->open)
        return;
    if (chain->open) {
        IrBlock *join = ir_block_create(writer->to->function);
        writer->to->block = chain->open;
        ir_jump(writer->to, join);
        writer->to->block = other->open;
        ir_jump(writer->to, join);
        chain->open = join;
    } else {
        chain->open = other->open;
    }
    chain->incomplete |= other->incomplete;
    for (uint32_t i = 0; i < other->awaited.count; i++)
        await(writer, chain, other->awaited.items[i]);
}

static IrValue *lanes_waiting(const Writer *writer, const IrBlock *block)
{
    return ir_get(writer->to, writer->emitter->waiting + block->index);
}

static void set_waiting(const Writer *writer, const IrBlock *block, IrValue *lanes)
{
    ir_set(writer->to, writer->emitter->waiting + block->index,
           lanes ? lanes : emit_i32(writer->emitter, 0));
}

static IrBlock *unmasked_copy(const Writer *writer, const IrBlock *block)
{
    IrBlock **copy = &writer->emitter->unmasked[block->index];
    if (!*copy)
        *copy = ir_block_create(writer->to->function);
    return *copy;
}

/* Only a join needs a blend: elsewhere all lanes that come, come at once. */
static void copy_to_phis(const Writer *writer, const IrBlock *from, const IrBlock *to)
{
    Emitter *emitter = writer->emitter;
    LIST(IrValue *) values = {0};
    LIST(uint32_t) variables = {0};
    Arena *arena = emitter->vectoriser->arena;
    IR_EACH_PHI (phi, to) {
        const IrValue *input = ir_phi_input(phi, from);
        unsigned run = simd_shape(emitter->unit, phi).run;
        for (unsigned first = 0; run && first < emitter->width; first += run) {
            LIST_PUSH(arena, values, emit_lane(emitter, input, first));
            LIST_PUSH(arena, variables, emit_variable(emitter, phi, first / run));
        }
        if (run)
            continue;
        uint32_t variable = emit_variable(emitter, phi, PIECE_VECTOR);
        IrValue *vector = emit_vector(emitter, input);
        if (emitter->unit->joins[to->index] & 1 << LEVEL_GANG)
            vector = emit_blend(emitter, vector, ir_get(writer->to, variable));
        LIST_PUSH(arena, values, vector);
        LIST_PUSH(arena, variables, variable);
    }
    for (uint32_t i = 0; i < values.count; i++)
        ir_set(writer->to, variables.items[i], values.items[i]);
}

/* Ends the output block. */
static void go_unmasked(const Writer *writer, const IrBlock *from, const IrBlock *to)
{
    uint32_t known = writer->emitter->known.count;
    copy_to_phis(writer, from, to);
    ir_jump(writer->to, unmasked_copy(writer, to));
    emit_forget(writer->emitter, known);
}

static void go_masked(const Writer *writer, Chain *chain, const IrBlock *from, IrBlock *to)
{
    if (ir_equals(writer->emitter->mask, 0))
        return;
    copy_to_phis(writer, from, to);
    set_waiting(writer, to,
                ir_binary(writer->to, IR_OR, lanes_waiting(writer, to), writer->emitter->mask));
    await(writer, chain, to);
}

static void split_lanes(const Writer *writer, Chain *chain, const IrBlock *block, IrValue *taken)
{
    Emitter *emitter = writer->emitter;
    IrValue *all = emitter->mask;
    const uint32_t *takers = emitter->unit->takers[block->index];
    taken = ir_binary_imm(writer->to, IR_AND, taken, takers[0] & takers[1]);
    taken = ir_binary(writer->to, IR_AND,
                      ir_binary_imm(writer->to, IR_OR, taken, takers[0] & ~takers[1]), all);
    for (unsigned side = 0; side < 2; side++) {
        IrBlock *target = block->last->targets[side];
        emitter->mask = side ? ir_binary(writer->to, IR_XOR, taken, all) : taken;
        /* On most trips no lane leaves, so the blends of an exit are worth skipping. */
        bool skips = target->first->op == IR_PHI && !ir_loop_contains(block->loop, target);
        Fork fork = {0};
        if (skips)
            fork =
                emit_if(emitter, ir_binary_imm(writer->to, IR_NE, emitter->mask, 0), IR_ODDS_EVEN);
        go_masked(writer, chain, block, target);
        if (skips)
            emit_end(emitter, &fork);
    }
    emitter->mask = all;
}

/* Leaves the output block ended. */
static void branch_unmasked(const Writer *writer, const IrBlock *block, IrValue *condition)
{
    IrBlock *const *targets = block->last->targets;
    const uint32_t *takers = writer->emitter->unit->takers[block->index];
    uint32_t all = writer->emitter->vectoriser->all;
    if (ir_is_constant(condition) || takers[0] != takers[1]) {
        bool taken = takers[0] != takers[1] ? takers[0] == all : condition->imm;
        go_unmasked(writer, block, targets[!taken]);
        return;
    }
    Fork fork = emit_if(writer->emitter, condition, IR_ODDS_EVEN);
    go_unmasked(writer, block, targets[0]);
    writer->to->block = fork.other;
    go_unmasked(writer, block, targets[1]);
}

/* Goes on unmasked if all lanes agree. Returns the lanes that take the branch, if they may not. */
static IrValue *try_to_agree(const Writer *writer, const IrBlock *block)
{
    Emitter *emitter = writer->emitter;
    IrBuilder *to = writer->to;
    const IrValue *condition = block->last->operands[0];
    Shape shape = simd_shape(emitter->unit, condition);
    const uint32_t *takers = emitter->unit->takers[block->index];
    uint32_t all = emitter->vectoriser->all;
    if (!emitter->unit->copies_twice || (takers[0] != all && takers[1] != all))
        return emit_to_bits(emitter, emit_vector(emitter, condition));
    if (shape.run && !shape.pattern) {
        IrValue *agree = emit_guard(emitter, condition), *first = emit_lane(emitter, condition, 0);
        for (unsigned lane = shape.run; lane < emitter->width; lane += shape.run)
            agree = ir_binary(to, IR_AND, agree,
                              ir_binary(to, IR_EQ, emit_lane(emitter, condition, lane), first));
        Fork fork = emit_if(emitter, agree, IR_ODDS_EVEN);
        branch_unmasked(writer, block, first);
        to->block = fork.other;
        return emit_to_bits(emitter, emit_vector(emitter, condition));
    }
    IrValue *taken = emit_to_bits(emitter, emit_vector(emitter, condition));
    for (unsigned side = 0; side < 2; side++) {
        if (takers[side] != all)
            continue;
        Fork fork = emit_if(emitter, ir_binary_imm(to, IR_EQ, taken, side ? 0 : all), IR_ODDS_EVEN);
        go_unmasked(writer, block, block->last->targets[side]);
        to->block = fork.other;
    }
    return taken;
}

static void leave(const Writer *writer, const IrValue *end)
{
    Emitter *emitter = writer->emitter;
    if (end->op == IR_TRAP)
        emit_request(emitter, SIMD_FAULT, end->imm, NULL, NULL);
    for (uint32_t i = 0; i < end->count; i++) {
        IrValue *result = emit_vector(emitter, end->operands[i]);
        ir_set(writer->to, emitter->results + i,
               emit_blend(emitter, result, ir_get(writer->to, emitter->results + i)));
    }
}

static void start_afresh(const Writer *writer, const IrLoop *loop)
{
    Emitter *emitter = writer->emitter;
    uint32_t end = loop ? loop->end : emitter->unit->source->blocks.count;
    for (uint32_t i = loop ? loop->header->index : 0; i < end; i++) {
        const IrBlock *block = writer->blocks[i];
        if (!emitter->reachable[i])
            continue;
        /* No lane waits there yet. Saying so keeps the mask from being carried round the loop. */
        if (!loop || loop == (ir_is_header(block) ? block->loop->parent : block->loop))
            set_waiting(writer, block, NULL);
        /* A loop's phis are set before it starts, so they belong to what is around it. */
        IR_EACH_VALUE (value, block)
            if (!loop || loop == (value->op == IR_PHI && ir_is_header(block) ? block->loop->parent
                                                                             : block->loop))
                emit_undefine(emitter, value);
    }
}

/* Writes all but the end of the block, and but the operation that its lanes may park at. */
static const Point *write_body(const Writer *writer, const IrBlock *block, IrValue *mask)
{
    Emitter *emitter = writer->emitter;
    const Point *point = emitter->unit->parks[block->index];
    emit_forget(emitter, 0);
    uint32_t possible = emitter->unit->possible[block->index];
    emitter->mask = mask;
    if (!(possible & (possible - 1)))
        emitter->mask = emit_i32(emitter, possible ? possible : 1);
    else if (possible != emitter->vectoriser->all)
        emitter->mask = ir_binary_imm(writer->to, IR_AND, mask, possible);
    emitter->written[block->index] = true;
    if (ir_is_header(block))
        start_afresh(writer, block->loop);
    for (const IrValue *value = block->first; value != block->last; value = value->next)
        if (value->op != IR_PHI && !(point && value == point->operation))
            emit_value(emitter, value);
    writer->to->location = block->last->location;
    return point;
}

static void write_unmasked(const Writer *writer, Chain *chain, const IrBlock *block)
{
    Emitter *emitter = writer->emitter;
    const IrValue *end = block->last;
    writer->to->block = emitter->unmasked[block->index];
    const Point *point = write_body(writer, block, emit_i32(emitter, emitter->vectoriser->all));
    if (point && point->kind == POINT_WARP) {
        emit_value(emitter, point->operation);
        point = NULL;
    }
    if (point || !ir_successor_count(block)) {
        if (point)
            emit_park(emitter, point);
        else
            leave(writer, end);
        ir_jump(writer->to, emitter->done);
    } else if (end->op == IR_JUMP) {
        go_unmasked(writer, block, end->targets[0]);
    } else if (simd_is_uniform(emitter->unit, end->operands[0])) {
        branch_unmasked(writer, block, emit_lane(emitter, end->operands[0], 0));
    } else {
        Chain parted = {0};
        split_lanes(writer, &parted, block, try_to_agree(writer, block));
        parted.open = writer->to->block;
        merge_chains(writer, chain, &parted);
    }
}

/* Lanes park at a warp operation only if it names a live lane that is not with them. */
static void meet_or_park(const Writer *writer, Chain *chain, const IrBlock *block,
                         const Point *point)
{
    Emitter *emitter = writer->emitter;
    IrBuilder *to = writer->to;
    const IrValue *members = point->operation->operands[0];
    IrValue *named = simd_is_uniform(emitter->unit, members)
                         ? emit_lane(emitter, members, 0)
                         : emit_fold(emitter, IR_OR, emit_vector(emitter, members));
    named = ir_binary(to, IR_AND, named, emit_context(emitter, IR_I32, CONTEXT(alive)));
    IrValue *missing = ir_binary(to, IR_AND, named, ir_not(to, emitter->mask));
    Fork fork = emit_if(emitter, ir_binary_imm(to, IR_NE, missing, 0), IR_ODDS_UNLIKELY);
    emit_park(emitter, point);
    emit_else(emitter, &fork);
    emit_value(emitter, point->operation);
    go_masked(writer, chain, block, point->resume);
    emit_end(emitter, &fork);
}

static bool always_parks(const Point *point, const Point *start)
{
    /* After one slow meeting lanes park at each, or every region would hold all that follows. */
    return point && point->kind != POINT_YIELD &&
           (point->kind != POINT_WARP || start->kind == POINT_WARP);
}

static void end_masked(const Writer *writer, Chain *chain, const IrBlock *block, const Point *point)
{
    Emitter *emitter = writer->emitter;
    const IrValue *end = block->last;
    if (always_parks(point, emitter->start)) {
        emit_park(emitter, point);
        chain->incomplete = true;
    } else if (point && point->kind == POINT_WARP) {
        meet_or_park(writer, chain, block, point);
        chain->incomplete = true;
    } else if (end->op == IR_JUMP) {
        go_masked(writer, chain, block, end->targets[0]);
    } else if (end->op != IR_BRANCH) {
        leave(writer, end);
        chain->incomplete |= end->op != IR_TRAP;
    } else if (simd_is_uniform(emitter->unit, end->operands[0])) {
        Fork fork = emit_if(emitter, emit_lane(emitter, end->operands[0], 0), IR_ODDS_EVEN);
        go_masked(writer, chain, block, end->targets[0]);
        emit_else(emitter, &fork);
        go_masked(writer, chain, block, end->targets[1]);
        emit_end(emitter, &fork);
    } else {
        split_lanes(writer, chain, block,
                    emit_to_bits(emitter, emit_vector(emitter, end->operands[0])));
    }
}

/* Takes the lanes that wait for a block, and opens the code that runs if there are any. */
static Fork write_masked(const Writer *writer, Chain *chain, const IrBlock *block)
{
    writer->to->block = chain->open;
    IrValue *mask = lanes_waiting(writer, block);
    set_waiting(writer, block, NULL);
    stop_awaiting(chain, block);
    Fork fork = emit_if(writer->emitter, ir_binary_imm(writer->to, IR_NE, mask, 0), IR_ODDS_EVEN);
    end_masked(writer, chain, block, write_body(writer, block, mask));
    return fork;
}

static void rejoin(const Writer *writer, Chain *chain, const IrBlock *block)
{
    Emitter *emitter = writer->emitter;
    bool certain = chain->awaited.count == 1 && !chain->incomplete;
    if (!awaits(chain, block) || !(certain || emitter->unmasked[block->index]))
        return;
    writer->to->block = chain->open;
    Fork fork = {0};
    if (!certain)
        fork = emit_if(emitter,
                       ir_binary_imm(writer->to, IR_EQ, lanes_waiting(writer, block),
                                     emitter->vectoriser->all),
                       IR_ODDS_EVEN);
    for (uint32_t i = 0; i < chain->awaited.count; i++)
        set_waiting(writer, chain->awaited.items[i], NULL);
    ir_jump(writer->to, unmasked_copy(writer, block));
    chain->open = fork.other;
    if (certain)
        *chain = (Chain){0};
}

static void write_range(const Writer *writer, Chain *chain, uint32_t first, uint32_t end);

static void write_loop(const Writer *writer, Chain *chain, const IrLoop *loop)
{
    const IrBlock *header = loop->header;
    IrBlock **unmasked = &writer->emitter->unmasked[header->index];
    rejoin(writer, chain, header);
    if (*unmasked) {
        Chain trip = {0};
        write_unmasked(writer, &trip, header);
        write_range(writer, &trip, header->index + 1, loop->end);
        rejoin(writer, &trip, header);
        merge_chains(writer, chain, &trip);
        *unmasked = NULL;
    }
    if (!awaits(chain, header))
        return;
    IrBlock *top = ir_block_create(writer->to->function);
    writer->to->block = chain->open;
    ir_jump(writer->to, top);
    /* After the first trip lanes may wait outside, so no block inside is certain to get them all.
     */
    Chain inside = {.open = top, .incomplete = true};
    Fork fork = write_masked(writer, &inside, header);
    inside.open = writer->to->block;
    write_range(writer, &inside, header->index + 1, loop->end);
    writer->to->block = inside.open;
    ir_jump(writer->to, awaits(&inside, header) ? top : fork.other);
    for (uint32_t i = 0; i < inside.awaited.count; i++)
        await(writer, chain, inside.awaited.items[i]);
    for (uint32_t i = header->index; i < loop->end; i++)
        chain->incomplete |=
            writer->emitter->unit->parks[i] && writer->emitter->unit->parks[i]->kind != POINT_YIELD;
    stop_awaiting(chain, header);
    chain->open = fork.other;
}

static void write_awaited(const Writer *writer, Chain *chain, const IrBlock *block)
{
    if (!awaits(chain, block))
        return;
    Fork fork = write_masked(writer, chain, block);
    ir_jump(writer->to, fork.other);
    chain->open = fork.other;
}

static void write_both(const Writer *writer, Chain *chain, const IrBlock *block)
{
    write_awaited(writer, chain, block);
    if (writer->emitter->unmasked[block->index])
        write_unmasked(writer, chain, block);
    writer->emitter->unmasked[block->index] = NULL;
}

/* The block where all ways from `head` soon meet, if no others lead among them; or NULL. */
static const IrBlock *find_near_join(const Writer *writer, const IrBlock *head)
{
    enum { SHORT = 80 }; /* values */
    uint32_t last = head->index, size = 0;
    for (uint32_t i = head->index; i == head->index || i < last; i++) {
        const IrBlock *block = writer->blocks[i];
        for (const IrValue *value = block->first; value && block != head; value = value->next)
            size++;
        if (size > SHORT || !ir_successor_count(block) || writer->emitter->unit->parks[i] ||
            !ir_dominates(head, block))
            return NULL;
        for (unsigned s = 0; s < ir_successor_count(block); s++) {
            const IrBlock *next = block->last->targets[s];
            if (next->loop != head->loop || ir_is_header(next))
                return NULL;
            last = next->index > last ? next->index : last;
        }
    }
    const IrBlock *join = writer->blocks[last];
    return head->last->op == IR_BRANCH && ir_dominates(head, join) ? join : NULL;
}

/* Lanes that were not all at the head are not all at the join, so the two chains never touch. */
static void write_short_if(const Writer *writer, Chain *chain, const IrBlock *head,
                           const IrBlock *join)
{
    Chain own = {0};
    for (uint32_t i = head->index; i < join->index; i++) {
        write_both(writer, &own, writer->blocks[i]);
        rejoin(writer, &own, writer->blocks[i + 1]);
    }
    for (uint32_t i = head->index; i < join->index; i++)
        write_awaited(writer, chain, writer->blocks[i]);
}

static void write_range(const Writer *writer, Chain *chain, uint32_t first, uint32_t end)
{
    const IrBlock *join = NULL;
    for (uint32_t i = first; i < end;) {
        const IrBlock *block = writer->blocks[i++];
        if (ir_is_header(block)) {
            write_loop(writer, chain, block->loop);
            i = block->loop->end;
            continue;
        }
        if (block != join)
            rejoin(writer, chain, block);
        join = writer->emitter->unmasked[block->index] ? find_near_join(writer, block) : NULL;
        if (join) {
            write_short_if(writer, chain, block, join);
            i = join->index;
        } else {
            write_both(writer, chain, block);
        }
    }
}

bool *simd_find_region(const Unit *unit, const Point *start)
{
    Arena *arena = unit->vectoriser->arena;
    bool *reachable = ARENA_NEW(arena, bool, unit->source->blocks.count);
    IrBlockList work = {0};
    LIST_PUSH(arena, work, start->resume);
    while (work.count) {
        const IrBlock *block = work.items[--work.count];
        if (!reachable[block->index] && !always_parks(unit->parks[block->index], start))
            for (unsigned s = 0; s < ir_successor_count(block); s++)
                LIST_PUSH(arena, work, block->last->targets[s]);
        reachable[block->index] = true;
    }
    return reachable;
}

void emit_region(Emitter *emitter, const Point *start)
{
    const Unit *unit = emitter->unit;
    uint32_t count = unit->source->blocks.count;
    Writer writer = {emitter, emitter->to, unit->source->blocks.items};
    emitter->start = start;
    emitter->reachable = simd_find_region(unit, start);
    emitter->written = ARENA_NEW(emitter->vectoriser->arena, bool, count);
    emitter->done = ir_block_create(writer.to->function);
    emit_forget(emitter, 0);
    start_afresh(&writer, NULL);
    emit_resume(emitter, start);

    Chain chain = {.open = writer.to->block, .incomplete = !emit_is_whole(emitter)};
    set_waiting(&writer, start->resume, emitter->mask);
    await(&writer, &chain, start->resume);
    bool may_be_whole = unit->possible[start->resume->index] == unit->vectoriser->all;
    if (unit->source->is_kernel && start->kind != POINT_WARP && unit->copies_twice && may_be_whole)
        unmasked_copy(&writer, start->resume);
    uint32_t next = start->resume->index;
    for (const IrLoop *loop = start->resume->loop; loop; loop = loop->parent) {
        write_range(&writer, &chain, next, loop->end);
        write_loop(&writer, &chain, loop);
        next = loop->end;
    }
    write_range(&writer, &chain, next, count);
    merge_chains(&writer, &chain, &(Chain){.open = emitter->done});
    writer.to->block = chain.open;
    emit_forget(emitter, 0);
    for (uint32_t i = 0; i < start->slots.count; i++)
        emitter->held[start->slots.items[i].value->id].resident = 0;
}
