/*
 * Matrices spread over a warp.
 *
 * All of them are made of tiles of eight lines, each line held by four neighbouring lanes, one
 * register to a lane. A line is a row of A, C or D, or a column of B. In C and D a lane has two
 * elements of a tile; in A and B, as many as fill a register. Tiles of A, C and D are numbered down
 * the rows first, and those of B along k first. wmma leaves its layout open, and gets this one too.
 */
#include "ptx/real.h"

enum { LINES = 8, QUAD = 4, MAX_REGISTERS = 8, MAX_DEPTH = 64 };

typedef struct {
    unsigned m, n, k;
} Shape;

static Shape take_shape(PtxInstruction *in)
{
    static const Shape shapes[] = {{16, 8, 16},  {16, 8, 8},  {16, 8, 4},  {16, 8, 32},
                                   {16, 8, 64},  {8, 8, 4},   {8, 8, 16},  {8, 8, 32},
                                   {16, 16, 16}, {32, 8, 16}, {8, 32, 16}, {16, 16, 8}};
    ptx_ignore(in, "sync aligned");
    return shapes[ptx_must_choose(in, "m16n8k16 m16n8k8 m16n8k4 m16n8k32 m16n8k64 m8n8k4 m8n8k16 "
                                      "m8n8k32 m16n16k16 m32n8k16 m8n32k16 m16n16k8")];
}

static IrValue *from_lane(IrBuilder *builder, IrValue *value, IrValue *lane)
{
    return ptx_shuffle(builder, ptx_word(builder, UINT32_MAX), value, lane);
}

static IrValue *own_line(IrBuilder *builder)
{
    return ir_binary_imm(builder, IR_SHR_U, ir_special(builder, IR_LANE), 2);
}

static IrValue *own_quarter(IrBuilder *builder)
{
    return ir_binary_imm(builder, IR_AND, ir_special(builder, IR_LANE), QUAD - 1);
}

static IrValue *affine(IrBuilder *builder, IrValue *x, uint64_t scale, uint64_t offset)
{
    return ir_binary_imm(builder, IR_ADD, ir_binary_imm(builder, IR_MUL, x, scale), offset);
}

static void synchronise(IrBuilder *builder)
{
    ir_emit(builder, IR_WARP_SYNC, IR_VOID, 1, (IrValue *[]){ptx_word(builder, UINT32_MAX)});
}

static IrValue *transpose(IrBuilder *builder, IrValue *tile)
{
    IrValue *line = own_line(builder), *halves[2];
    IrValue *position = affine(builder, ir_binary_imm(builder, IR_AND, line, 1), 16, 0);
    for (uint64_t i = 0; i < 2; i++) {
        IrValue *lane =
            ir_binary(builder, IR_ADD, affine(builder, own_quarter(builder), 8, QUAD * i),
                      ir_binary_imm(builder, IR_SHR_U, line, 1));
        IrValue *word = from_lane(builder, tile, lane);
        halves[i] = ir_resize(builder, ir_binary(builder, IR_SHR_U, word, position), 16, false);
    }
    return ptx_join(builder, halves, 2);
}

void ptx_expand_transpose_matrix(PtxInstruction *in)
{
    ptx_ignore(in, "sync aligned");
    ptx_must_choose(in, "m8n8");
    ptx_must_choose(in, "trans");
    ptx_result(in, transpose(in->builder, ptx_source_bits(in, 1, 32)));
}

/* Lane 8 * tile + line gives the address of that line. */
static void move_matrices(PtxInstruction *in, bool stores)
{
    IrBuilder *builder = in->builder;
    const PtxOperand *members[4];
    ptx_ignore(in, "sync aligned");
    ptx_must_choose(in, "m8n8");
    uint32_t count = 1U << ptx_must_choose(in, "x1 x2 x4");
    bool transposes = ptx_take(in, "trans");
    PtxAddress at =
        ptx_address(in, in->operands[!stores], (IrAccess){.space = ptx_take_space(in), .count = 1});
    ptx_members(in, in->operands[stores], count, members);
    IrValue *base =
        ir_resize(builder, at.base, at.access.space == IR_SPACE_SHARED ? 32 : 64, false);
    IrValue *step =
        ir_resize(builder, affine(builder, own_quarter(builder), 4, 0), base->type.bits, false);
    for (uint64_t i = 0; i < count; i++) {
        IrValue *line = from_lane(builder, base, affine(builder, own_line(builder), 1, LINES * i));
        IrValue *address = ir_binary(builder, IR_ADD, line, step);
        IrValue *tile = stores ? ptx_value(in, members[i], ptx_plain_type(32))
                               : ir_load(builder, IR_I32, at.access, address, at.offset);
        tile = transposes ? transpose(builder, tile) : tile;
        if (stores)
            ir_store(builder, at.access, address, at.offset, &tile);
        else
            ptx_write(in, members[i], tile, false);
    }
    synchronise(builder);
}

void ptx_expand_load_matrix(PtxInstruction *in)
{
    move_matrices(in, false);
}

void ptx_expand_store_matrix(PtxInstruction *in)
{
    move_matrices(in, true);
}

static unsigned register_bits(const PtxType *type)
{
    return type->bits == 64 ? 64 : 32;
}

static unsigned per_register(const PtxType *type)
{
    return register_bits(type) / type->bits;
}

/* Element `index` of a register, as a float, a double or a 32-bit integer. */
static IrValue *element(IrBuilder *builder, IrValue *word, unsigned index, const PtxType *type)
{
    if (type->family == PTX_TF32)
        return ir_binary_imm(builder, IR_AND, word, ~0x1fffULL);
    if (type->bits >= 32)
        return word;
    if (!type->is_float) {
        word = ir_binary_imm(builder, IR_SHL, word, 32 - type->bits * (index + 1));
        return ir_binary_imm(builder, type->is_signed ? IR_SHR_S : IR_SHR_U, word, 32 - type->bits);
    }
    IrValue *x = ptx_extract(builder, word, type->bits * index, type->bits);
    IrFloatMode exact = {.from = type->format, .to = IR_FORMAT_F32};
    return type->bits == 8 ? ptx_soft(builder, IR_HELPER_CONVERT, exact, 32, 1, &x)
                           : ptx_widen(builder, x, type->format);
}

typedef struct {
    const PtxType *type;
    IrValue *registers[MAX_REGISTERS];
} Fragment;

/* wmma gives a half A or B eight registers whatever its shape; the spare ones hold copies. */
static uint32_t listed_registers(const PtxType *type, bool is_wmma_factor, uint32_t needed)
{
    return is_wmma_factor && type->family == PTX_HALF && type->format == IR_FORMAT_F16
               ? MAX_REGISTERS
               : needed;
}

static uint32_t needed_registers(const PtxInstruction *in, const PtxType *type, unsigned elements)
{
    uint32_t count = elements / per_register(type) / IR_WARP_SIZE;
    if (!count || count > MAX_REGISTERS)
        ptx_decline(in);
    return count;
}

static Fragment read_fragment(PtxInstruction *in, uint32_t index, const PtxType *type,
                              unsigned elements, bool is_wmma_factor)
{
    Fragment fragment = {type, {0}};
    const PtxOperand *members[MAX_REGISTERS];
    uint32_t count = listed_registers(type, is_wmma_factor, needed_registers(in, type, elements));
    ptx_members(in, in->operands[index], count, members);
    for (uint32_t i = 0; i < count; i++)
        fragment.registers[i] = ptx_value(in, members[i], ptx_plain_type(register_bits(type)));
    return fragment;
}

/* All `depth` elements of a line, from the registers `first`, `first + step` and so on. */
static void gather_line(IrBuilder *builder, const Fragment *fragment, unsigned first, unsigned step,
                        IrValue *line, unsigned depth, IrValue **elements)
{
    unsigned each = per_register(fragment->type);
    for (unsigned k = 0; k < depth; k += each) {
        unsigned holder = k / each;
        IrValue *word = from_lane(builder, fragment->registers[first + holder / QUAD * step],
                                  affine(builder, line, QUAD, holder % QUAD));
        for (unsigned i = 0; i < each; i++)
            elements[k + i] = element(builder, word, i, fragment->type);
    }
}

static IrValue *dot(IrBuilder *builder, IrValue *sum, IrValue **row, IrValue **column,
                    unsigned depth, bool is_float, bool saturates)
{
    IrValue *total = saturates ? ptx_word(builder, 0) : sum;
    for (unsigned k = 0; k < depth; k++)
        total = is_float ? ir_fma(builder, row[k], column[k], total)
                         : ir_binary(builder, IR_ADD, total,
                                     ir_binary(builder, IR_MUL, row[k], column[k]));
    if (!saturates)
        return total;
    total = ir_binary(builder, IR_ADD, ir_resize(builder, total, 64, true),
                      ir_resize(builder, sum, 64, true));
    return ir_resize(builder, ptx_clamp(builder, total, 32, true), 32, true);
}

/* The types are of D, A, B and C. */
static void check_types(const PtxInstruction *in, const PtxType *const *types)
{
    static const struct {
        unsigned sums, factors;
    } kinds[] = {{PTX_I32, PTX_I4 | PTX_I8},
                 {PTX_HALF | PTX_F32, PTX_F8 | PTX_HALF | PTX_TF32},
                 {PTX_F64, PTX_F64}};
    for (size_t i = 0; i < PTX_COUNT(kinds); i++)
        if (types[0]->family & kinds[i].sums && types[3]->family & kinds[i].sums &&
            types[1]->family & kinds[i].factors && types[1]->bits == types[2]->bits &&
            types[2]->family & kinds[i].factors)
            return;
    ptx_decline(in);
}

static void multiply(PtxInstruction *in, Shape shape, const PtxType *const *types, bool is_wmma)
{
    IrBuilder *builder = in->builder;
    check_types(in, types);
    bool saturates = !types[0]->is_float && ptx_take(in, "satfinite");
    Fragment a = read_fragment(in, 1, types[1], shape.m * shape.k, is_wmma);
    Fragment b = read_fragment(in, 2, types[2], shape.n * shape.k, is_wmma);
    Fragment c = read_fragment(in, 3, types[3], shape.m * shape.n, false);
    unsigned down = shape.m / LINES, deep = shape.k / QUAD / per_register(b.type);
    if (!deep)
        ptx_decline(in);
    IrValue *rows[4][MAX_DEPTH], *column[MAX_DEPTH], *sums[MAX_REGISTERS];
    for (unsigned i = 0; i < down; i++)
        gather_line(builder, &a, i, down, own_line(builder), shape.k, rows[i]);
    for (unsigned j = 0; j < 2 * shape.n / LINES; j++) {
        gather_line(builder, &b, j / 2 * deep, 1, affine(builder, own_quarter(builder), 2, j % 2),
                    shape.k, column);
        for (unsigned i = 0; i < down; i++) {
            unsigned index = 2 * (j / 2 * down + i) + j % 2, each = per_register(c.type);
            IrValue *sum = element(builder, c.registers[index / each], index % each, c.type);
            sum = dot(builder, sum, rows[i], column, shape.k, c.type->is_float, saturates);
            sums[index] = ptx_narrow(builder, sum, types[0]->format);
        }
    }
    const PtxOperand *members[MAX_REGISTERS];
    uint32_t count = needed_registers(in, types[0], shape.m * shape.n),
             each = per_register(types[0]);
    ptx_members(in, in->operands[0], count, members);
    for (size_t i = 0; i < count; i++)
        ptx_write(in, members[i], ptx_join(builder, sums + i * each, each), false);
}

void ptx_expand_multiply_matrices(PtxInstruction *in)
{
    Shape shape = take_shape(in);
    ptx_ignore(in, "rn");
    if (!ptx_take(in, "row") || !ptx_take(in, "col"))
        ptx_decline(in);
    multiply(in, shape, in->types, false);
}

void ptx_expand_multiply_tiles(PtxInstruction *in)
{
    const PtxType *half = ptx_type_find((PtxText){".f16", 4});
    const PtxType *of_halves[] = {in->types[0], half, half, in->type};
    Shape shape = take_shape(in);
    ptx_must_choose(in, "mma");
    ptx_ignore(in, "row col rn");
    multiply(in, shape, in->type_count == 2 ? of_halves : in->types, true);
}

/* Where a wmma matrix lies in memory, and how its tiles are numbered. */
typedef struct {
    PtxAddress at;
    IrValue *stride;
    bool lines_are_contiguous, is_b;
    unsigned lines, length; /* how many lines, and the elements of each */
    unsigned run;           /* a lane's elements in one tile */
} Layout;

static IrValue *element_address(PtxInstruction *in, const Layout *layout, unsigned index)
{
    IrBuilder *builder = in->builder;
    unsigned tile = index / layout->run, span = QUAD * layout->run;
    unsigned down = layout->lines / LINES, deep = layout->length / span;
    uint64_t first_line = (uint64_t)LINES * (layout->is_b ? tile / deep : tile % down);
    uint64_t first_place = (uint64_t)span * (layout->is_b ? tile % deep : tile / down);
    IrValue *line = affine(builder, own_line(builder), 1, first_line);
    IrValue *place =
        affine(builder, own_quarter(builder), layout->run, first_place + index % layout->run);
    IrValue *major = layout->lines_are_contiguous ? line : place;
    IrValue *minor = layout->lines_are_contiguous ? place : line;
    IrValue *number =
        ir_binary(builder, IR_ADD, ir_binary(builder, IR_MUL, major, layout->stride), minor);
    number = ir_resize(builder, number, layout->at.base->type.bits, false);
    return ir_binary(builder, IR_ADD, layout->at.base,
                     affine(builder, number, in->type->bits / 8, 0));
}

static Layout take_layout(PtxInstruction *in, int matrix, uint32_t address)
{
    Shape shape = take_shape(in);
    Layout layout = {.is_b = matrix == 1,
                     .lines = matrix == 1 ? shape.n : shape.m,
                     .length = matrix < 2 ? shape.k : shape.n,
                     .run = matrix < 2 ? per_register(in->type) : 2};
    if (layout.length < QUAD * layout.run)
        ptx_decline(in);
    layout.lines_are_contiguous = ptx_must_choose(in, "row col") == layout.is_b;
    layout.at =
        ptx_address(in, in->operands[address], (IrAccess){.space = ptx_take_space(in), .count = 1});
    layout.stride =
        in->count == 3
            ? ptx_source_bits(in, 2, 32)
            : ptx_word(in->builder, layout.lines_are_contiguous ? layout.length : layout.lines);
    return layout;
}

/* wmma.load and wmma.store, an element at a time. */
void ptx_expand_move_tile(PtxInstruction *in)
{
    IrBuilder *builder = in->builder;
    bool stores = ptx_must_choose(in, "load store");
    int matrix = ptx_must_choose(in, "a b c d");
    ptx_need_operands(in, 2, 3);
    Layout layout = take_layout(in, matrix, !stores);
    const PtxOperand *members[MAX_REGISTERS];
    uint32_t count = needed_registers(in, in->type, layout.lines * layout.length);
    uint32_t listed = listed_registers(in->type, matrix < 2, count), each = per_register(in->type);
    ptx_members(in, in->operands[stores], listed, members);
    synchronise(builder);
    for (uint32_t i = 0; i < count; i++) {
        IrValue *parts[4];
        for (unsigned j = 0, bits = in->type->bits; j < each; j++) {
            IrValue *address = element_address(in, &layout, i * each + j);
            if (!stores) {
                parts[j] = ir_load(builder, (IrType){(uint16_t)bits, 0}, layout.at.access, address,
                                   layout.at.offset);
                continue;
            }
            IrValue *word = ptx_value(in, members[i], ptx_plain_type(register_bits(in->type)));
            parts[j] = ptx_extract(builder, word, j * bits, bits);
            ir_store(builder, layout.at.access, address, layout.at.offset, &parts[j]);
        }
        for (uint32_t copy = i; copy < listed && !stores; copy += count)
            ptx_write(in, members[copy], ptx_join(builder, parts, each), false);
    }
    synchronise(builder);
}
