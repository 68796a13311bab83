/* Texture fetches, which wait for their texture's mode (ir/texture.h), and surface accesses. */
#include "ir/texture.h"
#include "ptx/instruction.h"

static IrFetchForm take_geometry(PtxInstruction *in)
{
    static const IrFetchForm forms[] = {
        {.rank = 1},
        {.rank = 2},
        {.rank = 3},
        {.rank = 1, .is_layered = true},
        {.rank = 2, .is_layered = true},
        {.rank = 3, .is_cube = true},
        {.rank = 3, .is_cube = true, .is_layered = true},
    };
    return forms[ptx_must_choose(in, "1d 2d 3d a1d a2d cube acube")];
}

static IrValue *handle_of(PtxInstruction *in, const PtxOperand *operand)
{
    if (!operand->is_address)
        ptx_reject(in, "needs a handle in brackets, found %.*s", PTX_SHOW(operand->name));
    PtxOperand plain = *operand;
    plain.is_address = false;
    plain.second = NULL;
    return ptx_value(in, &plain, ptx_plain_type(64));
}

/* The first `count` members of a list that may be padded. */
static void read_vector(PtxInstruction *in, const PtxOperand *list, const PtxType *type,
                        uint32_t count, IrValue **values)
{
    if (!list)
        ptx_reject(in, "needs coordinates after its handle");
    const PtxOperand *member = list->kind == PTX_OPERAND_LIST ? list->first : list;
    for (uint32_t i = 0; i < count; i++, member = member->next) {
        if (!member)
            ptx_reject(in, "needs a list of %u, found %u", count, i);
        values[i] = ptx_value(in, member, type);
    }
}

/* ---- Textures ---- */

static void fetch(PtxInstruction *in, IrFetchForm form)
{
    IrBuilder *builder = in->builder;
    const PtxType *type = in->type;
    ptx_need_type(in, 0, PTX_I32 | PTX_F32);
    ptx_must_choose(in, "v4");
    /* Any more operands are offsets, or a depth to compare with. */
    if (in->count > 2U + form.level)
        ptx_decline(in);
    ptx_need_operands(in, 2 + form.level, 2 + form.level);
    form.is_indexed = !type->is_float;
    if (form.is_indexed && (form.is_cube || form.gathers || form.level))
        ptx_decline(in);

    IrValue *operands[IR_FETCH_OPERANDS], *given[4];
    for (int i = 0; i < IR_FETCH_OPERANDS; i++)
        operands[i] = ptx_word(builder, i == IR_FETCH_FORM ? form.bits : 0);
    operands[IR_FETCH_HANDLE] = handle_of(in, in->operands[1]);
    read_vector(in, in->operands[1]->second, type, form.is_layered + form.rank, given);
    for (unsigned axis = 0; axis < form.rank; axis++)
        operands[IR_FETCH_COORDINATES + axis] = given[form.is_layered + axis];
    if (form.is_layered)
        read_vector(in, in->operands[1]->second, ptx_plain_type(32), 1, &operands[IR_FETCH_LAYER]);
    if (form.level == IR_LEVEL_GIVEN)
        operands[IR_FETCH_LEVEL] = ptx_source(in, 2);
    for (int side = 0; side < 2 && form.level == IR_LEVEL_BY_GRADIENTS; side++)
        read_vector(in, in->operands[2 + side], type, form.rank,
                    &operands[IR_FETCH_GRADIENTS + 3 * side]);

    IrValue *call = ir_emit(builder, IR_CALL, IR_VOID, IR_FETCH_OPERANDS, operands);
    call->callee = ir_fetch_placeholder(in->reader->module);
    const PtxOperand *results[4];
    ptx_members(in, in->operands[0], 4, results);
    for (unsigned c = 0; c < 4; c++)
        ptx_write(in, results[c], ir_part(builder, call, IR_I32, c), false);
    if (in->operands[0]->second) /* whether the texels are resident */
        ptx_write(in, in->operands[0]->second, ir_constant(builder, IR_I1, 1), false);
}

void ptx_expand_sample(PtxInstruction *in)
{
    IrFetchForm form = take_geometry(in);
    int level = ptx_choose(in, "base level grad");
    form.level = level < 0 ? IR_LEVEL_BASE : (unsigned)level;
    fetch(in, form);
}

void ptx_expand_gather(PtxInstruction *in)
{
    IrFetchForm form = take_geometry(in);
    if (form.rank != 2U + form.is_cube)
        ptx_decline(in);
    form.gathers = true;
    form.channel = (unsigned)ptx_must_choose(in, "r g b a");
    fetch(in, form);
}

void ptx_expand_query_texture(PtxInstruction *in)
{
    static const size_t offsets[] = {
        offsetof(IrTexture, levels[0].extent[0]), offsetof(IrTexture, levels[0].extent[1]),
        offsetof(IrTexture, levels[0].extent[2]), offsetof(IrTexture, layer_count),
        offsetof(IrTexture, level_count),         offsetof(IrTexture, is_normalised)};
    IrBuilder *builder = in->builder;
    bool has_level = ptx_take(in, "level");
    int query = ptx_must_choose(
        in, has_level ? "width height depth"
                      : "width height depth array_size num_mipmap_levels normalized_coords");
    ptx_need_operands(in, 2 + has_level, 2 + has_level);
    IrValue *handle = handle_of(in, in->operands[1]);
    if (has_level) {
        IrValue *level = ir_binary_imm(builder, IR_MIN_U, ptx_source(in, 2), IR_TEXTURE_LEVELS - 1);
        level = ir_binary_imm(builder, IR_MUL, level, sizeof(IrTextureLevel));
        handle = ir_binary(builder, IR_ADD, handle, ir_resize(builder, level, 64, false));
    }
    ptx_result(in, ir_texture_field(builder, handle, offsets[query], sizeof(uint32_t)));
}

/* ---- Surfaces ---- */

typedef enum { TRAP, CLAMP, ZERO } Boundary;

typedef struct {
    IrValue *address; /* always within the surface */
    IrValue *inside;  /* false where the access is to do nothing */
} Spot;

/* Goes on only where `condition` holds. Returns the block, still empty, for where it does not. */
static IrBlock *only_if(IrBuilder *builder, IrValue *condition)
{
    IrBlock *then = ir_block_create(builder->function), *other = ir_block_create(builder->function);
    ir_branch(builder, condition, then, other);
    builder->block = then;
    return other;
}

static Spot find_spot(PtxInstruction *in, const PtxOperand *operand, unsigned bytes)
{
    IrBuilder *builder = in->builder;
    IrFetchForm form = take_geometry(in);
    int boundary = ptx_choose(in, "trap clamp zero");
    if (!ptx_take(in, "b") || form.is_cube)
        ptx_decline(in);
    ptx_ignore(in, "ca cg cs cv wb wt");
    IrValue *handle = handle_of(in, operand), *given[3], *zero = ptx_word(builder, 0);
    read_vector(in, operand->second, ptx_plain_type(32), form.is_layered + form.rank, given);
    IrValue *at[3] = {zero, zero, form.is_layered ? given[0] : zero};
    for (unsigned axis = 0; axis < form.rank; axis++)
        at[axis] = given[form.is_layered + axis];

    IrValue *height = IR_TEXTURE_FIELD(builder, handle, levels[0].extent[1]);
    IrValue *limits[3] = {IR_TEXTURE_FIELD(builder, handle, levels[0].row_bytes), height,
                          IR_TEXTURE_FIELD(builder, handle, levels[0].extent[2])};
    IrValue *inside = ir_constant(builder, IR_I1, 1);
    limits[0] = ir_binary_imm(builder, IR_AND, limits[0], -bytes);
    for (int axis = 0; axis < 3; axis++) {
        if (axis && ir_equals(at[axis], 0))
            continue;
        IrValue *last = ir_binary_imm(builder, IR_SUB, limits[axis], axis ? 1 : bytes);
        if (boundary != CLAMP)
            inside = ir_binary(builder, IR_AND, inside,
                               ir_binary(builder, IR_LT_U, at[axis], limits[axis]));
        if (boundary > TRAP)
            at[axis] =
                ir_binary(builder, IR_MAX_S, ir_binary(builder, IR_MIN_S, at[axis], last), zero);
    }
    if (boundary <= TRAP) {
        IrBuilder outside = *builder;
        outside.block = only_if(builder, inside);
        ir_leaf(&outside, IR_TRAP, IR_VOID, IR_FAULT_SURFACE);
        inside = ir_constant(builder, IR_I1, 1);
    }
    IrValue *row = ir_binary(builder, IR_ADD, ir_binary(builder, IR_MUL, at[2], height), at[1]);
    IrValue *pitch = IR_TEXTURE_FIELD(builder, handle, levels[0].pitch_bytes);
    IrValue *start = ir_binary(builder, IR_MUL, ir_resize(builder, row, 64, true),
                               ir_resize(builder, pitch, 64, false));
    start = ir_binary(builder, IR_ADD, IR_TEXTURE_FIELD(builder, handle, levels[0].base), start);
    return (Spot){ir_binary(builder, IR_ADD, start, ir_resize(builder, at[0], 64, true)), inside};
}

static IrAccess take_access(PtxInstruction *in)
{
    return (IrAccess){.space = IR_SPACE_GLOBAL,
                      .count = (uint8_t)(1 << (1 + ptx_choose(in, "v2 v4")))};
}

void ptx_expand_load_surface(PtxInstruction *in)
{
    IrBuilder *builder = in->builder;
    IrAccess access = take_access(in);
    IrType type = {in->type->bits, 0};
    Spot spot = find_spot(in, in->operands[1], access.count * type.bits / 8U);
    IrValue *load = ir_load(builder, type, access, spot.address, 0);
    const PtxOperand *results[4];
    ptx_members(in, in->operands[0], access.count, results);
    for (unsigned i = 0; i < access.count; i++) {
        IrValue *value = access.count == 1 ? load : ir_part(builder, load, type, i);
        ptx_write(in, results[i],
                  ir_select(builder, spot.inside, value, ir_constant(builder, type, 0)), false);
    }
}

static IrAtomic take_atomic(PtxInstruction *in)
{
    static const IrAtomic atomics[][2] = {{IR_ATOMIC_ADD, IR_ATOMIC_ADD},
                                          {IR_ATOMIC_MIN_U, IR_ATOMIC_MIN_S},
                                          {IR_ATOMIC_MAX_U, IR_ATOMIC_MAX_S},
                                          {IR_ATOMIC_AND, IR_ATOMIC_AND},
                                          {IR_ATOMIC_OR, IR_ATOMIC_OR}};
    return atomics[ptx_must_choose(in, "add min max and or")][in->type->is_signed];
}

void ptx_expand_store_surface(PtxInstruction *in)
{
    IrBuilder *builder = in->builder;
    bool reduces = in->variant == IR_ATOMIC;
    IrAccess access = reduces ? (IrAccess){.space = IR_SPACE_GLOBAL,
                                           .order = IR_ORDER_RELAXED,
                                           .scope = IR_SCOPE_DEVICE,
                                           .atomic = (uint8_t)take_atomic(in),
                                           .count = 1}
                              : take_access(in);
    IrValue *values[4];
    read_vector(in, in->operands[1], in->type, access.count, values);
    Spot spot = find_spot(in, in->operands[0], access.count * in->type->bits / 8U);
    IrBlock *after = ir_equals(spot.inside, 1) ? NULL : only_if(builder, spot.inside);
    if (reduces)
        ir_atomic(builder, access, spot.address, 0, values);
    else
        ir_store(builder, access, spot.address, 0, values);
    if (after) {
        ir_jump(builder, after);
        ptx_enter_block(in->reader, after);
    }
}
