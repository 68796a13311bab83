/*
 * One texture fetch in core operations, for a mode that is known.
 *
 * Each axis gives one texel or two, with a weight in 256ths. Every index is forced into the texture
 * before it is used, so no coordinate can fault. A coordinate that is a converted integer plus a
 * constant stays an integer, which lets the vectoriser read whole rows.
 */
#include "ir/eval.h"
#include "ir/texture.h"

enum { WEIGHT_BITS = 8, WHOLE_WEIGHT = 1 << WEIGHT_BITS, CORNERS = 8 };

typedef struct {
    IrBuilder *to;
    IrTextureMode mode;
    IrFetchForm form;
    IrValue *handle;
    unsigned axes;
    IrValue *coordinates[3];
    IrValue *slice; /* the layer or face, within range; NULL if there are none */
    IrValue *level; /* the handle, moved so that levels[0] is the level being read */
} Sampler;

typedef struct {
    IrValue *index[2];
    IrValue *inside[2]; /* false where the border is read */
    IrValue *weight;    /* of the second texel; NULL if there is only one */
} Axis;

static IrValue *integer(const Sampler *s, int64_t number)
{
    return ir_constant(s->to, IR_I32, (uint32_t)number);
}

static IrValue *real(const Sampler *s, double number)
{
    return ir_float(s->to, IR_I32, number);
}

static IrValue *apply(const Sampler *s, IrOp op, IrValue *a, IrValue *b)
{
    return ir_binary(s->to, op, a, b);
}

static IrValue *with(const Sampler *s, IrOp op, IrValue *a, int64_t number)
{
    return apply(s, op, a, integer(s, number));
}

static IrValue *scaled(const Sampler *s, IrValue *x, double factor)
{
    return apply(s, IR_FMUL, x, real(s, factor));
}

static IrValue *to_real(const Sampler *s, IrValue *i)
{
    return ir_convert(s->to, IR_S_TO_F, 32, i);
}

static IrValue *floor_of(const Sampler *s, IrValue *x)
{
    return ir_convert(s->to, IR_F_TO_S, 32, ir_unary(s->to, IR_FFLOOR, x));
}

static IrValue *extent_of(const Sampler *s, IrValue *level, unsigned axis)
{
    return ir_texture_field(s->to, level, offsetof(IrTexture, levels[0].extent) + 4ULL * axis, 4);
}

static IrEdge edge_of(const Sampler *s, unsigned axis)
{
    return s->form.is_cube ? IR_EDGE_CLAMP : (IrEdge)(s->mode.edges >> 2 * axis & 3);
}

static bool is_normalised(const Sampler *s)
{
    return s->form.is_cube || (s->mode.is_normalised && !s->form.is_indexed);
}

static bool filters(const Sampler *s)
{
    return s->form.gathers || (s->mode.filters && !s->form.is_indexed);
}

/* ---- Coordinates to texels ---- */

/*
 * The integer that `x` is, but for `*sixty_fourths`; or NULL. The float sums that this passes over
 * are exact up to 2^18, and beyond that they stay outside any texture.
 */
static IrValue *as_integer(const Sampler *s, IrValue *x, int32_t *sixty_fourths)
{
    enum { MOST_TERMS = 4, LARGEST_TERM = 64 << 12 };
    *sixty_fourths = 0;
    for (int terms = 0; terms < MOST_TERMS && (x->op == IR_FADD || x->op == IR_FSUB); terms++) {
        bool is_first = x->op == IR_FADD && ir_is_constant(x->operands[0]);
        const IrValue *term = x->operands[!is_first];
        float number = 64 * ir_as_float(term->imm);
        if (!ir_is_constant(term) || number != floorf(number) || fabsf(number) > LARGEST_TERM)
            return NULL;
        *sixty_fourths += (int32_t)(x->op == IR_FSUB ? -number : number);
        x = x->operands[is_first];
    }
    if ((x->op != IR_S_TO_F && x->op != IR_U_TO_F) || x->operands[0]->type.bits != 32)
        return NULL;
    return x->op == IR_S_TO_F ? x->operands[0] : with(s, IR_MIN_U, x->operands[0], INT32_MAX);
}

/* Brings `i + step` into the texture. The sum may overflow unless the coordinates wrap or mirror.
 */
static void place(const Sampler *s, unsigned axis, IrValue *i, int32_t step, Axis *out, int which)
{
    IrValue *size = extent_of(s, s->level, axis), *last = with(s, IR_SUB, size, 1);
    IrValue *sum = with(s, IR_ADD, i, step);
    IrEdge edge = edge_of(s, axis);
    out->inside[which] =
        edge == IR_EDGE_BORDER ? apply(s, IR_LT_U, sum, size) : ir_constant(s->to, IR_I1, 1);
    if (edge == IR_EDGE_CLAMP || (edge != IR_EDGE_BORDER && !is_normalised(s))) {
        i = apply(s, IR_MIN_S, with(s, IR_MAX_S, i, -step), with(s, IR_SUB, last, step));
        out->index[which] = with(s, IR_ADD, i, step);
        return;
    }
    IrValue *sign = with(s, IR_SHR_S, sum, 31);
    if (edge == IR_EDGE_MIRROR)
        sum = apply(s, IR_XOR, sum, sign);
    if (edge == IR_EDGE_WRAP)
        sum = apply(s, IR_ADD, sum, apply(s, IR_AND, size, sign));
    if (edge == IR_EDGE_WRAP && step)
        sum = ir_select(s->to, apply(s, IR_EQ, sum, size), integer(s, 0), sum);
    out->index[which] = apply(s, IR_MIN_U, sum, last);
}

/* In texels; within one size of zero if the texture repeats. */
static IrValue *in_texels(const Sampler *s, unsigned axis)
{
    IrValue *x = s->coordinates[axis];
    if (!is_normalised(s))
        return x;
    if (edge_of(s, axis) == IR_EDGE_WRAP)
        x = apply(s, IR_FSUB, x, ir_unary(s->to, IR_FTRUNC, x));
    if (edge_of(s, axis) == IR_EDGE_MIRROR)
        x = apply(s, IR_FSUB, x, scaled(s, ir_unary(s->to, IR_FRINT, scaled(s, x, 0.5)), 2));
    return apply(s, IR_FMUL, x, to_real(s, extent_of(s, s->level, axis)));
}

/* In 256ths: to the nearest, and up from a tie. */
static IrValue *to_fixed(const Sampler *s, IrValue *x)
{
    IrValue *halves = floor_of(s, scaled(s, x, 2 * WHOLE_WEIGHT));
    return apply(s, IR_ADD, with(s, IR_SHR_S, halves, 1), with(s, IR_AND, halves, 1));
}

static Axis resolve_axis(const Sampler *s, unsigned axis)
{
    Axis out = {0};
    int32_t rest = 0;
    IrValue *x = s->form.is_indexed ? NULL : in_texels(s, axis);
    IrValue *first = x ? as_integer(s, x, &rest) : s->coordinates[axis];
    rest = rest * (WHOLE_WEIGHT / 64) - (filters(s) ? WHOLE_WEIGHT / 2 : 0);
    int32_t step = first ? rest >> WEIGHT_BITS : 0;
    if (first) {
        if (s->form.gathers || (filters(s) && rest % WHOLE_WEIGHT))
            out.weight = integer(s, rest & (WHOLE_WEIGHT - 1));
    } else if (filters(s)) {
        IrValue *fixed = with(s, IR_SUB, to_fixed(s, x), WHOLE_WEIGHT / 2);
        first = with(s, IR_SHR_S, fixed, WEIGHT_BITS);
        out.weight = with(s, IR_AND, fixed, WHOLE_WEIGHT - 1);
    } else {
        first = floor_of(s, x);
    }
    for (int which = 0; which < (out.weight ? 2 : 1); which++)
        place(s, axis, first, step + which, &out, which);
    return out;
}

/* ---- Texels ---- */

/* `at` has NULL for an axis that is not used. */
static IrValue *texel_address(const Sampler *s, IrValue *const at[3])
{
    IrBuilder *to = s->to;
    unsigned bits = s->mode.is_huge ? 64 : 32;
    IrValue *row = at[1] ? at[1] : integer(s, 0);
    if (at[2])
        row = apply(s, IR_ADD, apply(s, IR_MUL, at[2], extent_of(s, s->level, 1)), row);
    IrValue *pitch = ir_resize(to, IR_TEXTURE_FIELD(to, s->level, levels[0].pitch), bits, false);
    IrValue *index = apply(s, IR_ADD, apply(s, IR_MUL, ir_resize(to, row, bits, false), pitch),
                           ir_resize(to, at[0], bits, false));
    IrValue *offset = ir_binary_imm(to, IR_MUL, ir_resize(to, index, 64, true),
                                    (uint64_t)s->mode.channels * s->mode.channel_bytes);
    return apply(s, IR_ADD, IR_TEXTURE_FIELD(to, s->level, levels[0].base), offset);
}

/* The largest number in a channel that is read as a fraction. */
static int32_t full_scale(const Sampler *s)
{
    return (int32_t)ir_ones(8 * s->mode.channel_bytes - (s->mode.kind == IR_TEXEL_SIGNED));
}

/* A fraction is not yet divided by its full scale, so that filtering it is exact. */
static IrValue *decode(const Sampler *s, IrValue *word, unsigned channel)
{
    IrBuilder *to = s->to;
    unsigned bits = 8 * s->mode.channel_bytes, spare = 32 - bits, shift = channel * bits % 32;
    bool is_signed = s->mode.kind == IR_TEXEL_SIGNED;
    word = ir_resize(to, word, 32, false);
    if (bits == 32)
        return word;
    IrValue *value = is_signed ? with(s, IR_SHR_S, with(s, IR_SHL, word, spare - shift), spare)
                               : with(s, IR_AND, with(s, IR_SHR_U, word, shift), (1 << bits) - 1);
    if (s->mode.kind == IR_TEXEL_FLOAT)
        return ir_convert(to, IR_FCONVERT, 32, ir_resize(to, value, 16, false));
    if (s->mode.is_srgb && channel < 3) {
        IrValue *offset = ir_binary_imm(to, IR_MUL, ir_resize(to, value, 64, false), sizeof(float));
        IrValue *entry = apply(s, IR_ADD, IR_TEXTURE_FIELD(to, s->handle, linear_light), offset);
        return ir_texture_field(to, entry, 0, sizeof(float));
    }
    return s->mode.reads_fractions ? to_real(s, value) : value;
}

/* The lowest signed number is cut to -1 only after filtering. */
static IrValue *to_fraction(const Sampler *s, IrValue *x)
{
    x = apply(s, IR_FDIV, x, real(s, full_scale(s)));
    return s->mode.kind == IR_TEXEL_SIGNED ? apply(s, IR_FMAX, x, real(s, -1)) : x;
}

static void read_corner(const Sampler *s, const Axis axes[3], unsigned corner, IrValue *channels[4])
{
    IrBuilder *to = s->to;
    IrValue *at[3] = {axes[0].index[corner & 1], NULL, s->slice};
    IrValue *inside = axes[0].inside[corner & 1];
    for (unsigned axis = 1; axis < s->axes; axis++) {
        at[axis] = axes[axis].index[corner >> axis & 1];
        inside = apply(s, IR_AND, inside, axes[axis].inside[corner >> axis & 1]);
    }
    unsigned bytes = s->mode.channels * s->mode.channel_bytes;
    IrAccess access = {.space = IR_SPACE_GLOBAL, .count = (uint8_t)((bytes + 3) / 4)};
    IrType type = {(uint16_t)(bytes < 4 ? 8 * bytes : 32), 0};
    IrValue *load = ir_load(to, type, access, texel_address(s, at), 0);
    for (unsigned c = 0; c < s->mode.channels; c++) {
        IrValue *word =
            access.count == 1 ? load : ir_part(to, load, type, c * s->mode.channel_bytes / 4);
        IrValue *border =
            s->mode.is_buffer
                ? integer(s, 0)
                : ir_texture_field(to, s->handle, offsetof(IrTexture, border) + 4ULL * c, 4);
        if (s->mode.reads_fractions && !s->mode.is_buffer)
            border = scaled(s, border, full_scale(s));
        channels[c] = ir_select(to, inside, decode(s, word, c), border);
    }
}

/* ---- Filters ---- */

/*
 * Splits a whole among the corners as an H100 does: along z, x and y in turn, rounding each share.
 * The rounding shows in a volume even along an axis that is clamped, which then has no share.
 */
static void share_weights(const Sampler *s, const Axis axes[3], IrValue *weights[CORNERS])
{
    static const unsigned order[] = {2, 0, 1};
    weights[0] = integer(s, WHOLE_WEIGHT);
    for (int i = 0; i < 3; i++) {
        unsigned axis = order[i], bit = 1U << axis;
        IrValue *weight = axes[axis].weight;
        if (weight && s->axes == 3 && edge_of(s, axis) == IR_EDGE_CLAMP)
            weight = ir_select(s->to, apply(s, IR_EQ, axes[axis].index[0], axes[axis].index[1]),
                               integer(s, 0), weight);
        for (unsigned corner = 0; weight && corner < CORNERS; corner++) {
            if (!weights[corner] || corner & bit)
                continue;
            int half = WHOLE_WEIGHT / 2 - (axis == 1 && !(corner & 1));
            IrValue *product = with(s, IR_ADD, apply(s, IR_MUL, weights[corner], weight), half);
            weights[corner | bit] = ir_equals(weights[corner], WHOLE_WEIGHT)
                                        ? weight
                                        : with(s, IR_SHR_U, product, WEIGHT_BITS);
            weights[corner] = apply(s, IR_SUB, weights[corner], weights[corner | bit]);
        }
    }
}

static IrValue *add_weighted(const Sampler *s, IrValue *sum, IrValue *weight, IrValue *value)
{
    if (ir_equals(weight, WHOLE_WEIGHT) && !sum)
        return value;
    IrValue *factor = scaled(s, to_real(s, weight), 1.0 / WHOLE_WEIGHT);
    return sum ? ir_fma(s->to, factor, value, sum) : apply(s, IR_FMUL, factor, value);
}

static void sample_level(Sampler *s, IrValue *level, IrValue *channels[4])
{
    static const unsigned gathered_corners[4] = {2, 3, 1, 0};
    uint64_t stride = sizeof(IrTextureLevel);
    s->level = apply(s, IR_ADD, s->handle,
                     ir_binary_imm(s->to, IR_MUL, ir_resize(s->to, level, 64, true), stride));
    Axis axes[3] = {0};
    for (unsigned axis = 0; axis < s->axes; axis++)
        axes[axis] = resolve_axis(s, axis);
    IrValue *weights[CORNERS] = {0}, *texel[4] = {0};
    if (s->form.gathers) {
        for (int i = 0; i < 4; i++) {
            read_corner(s, axes, gathered_corners[i], texel);
            channels[i] = texel[s->form.channel];
        }
        return;
    }
    share_weights(s, axes, weights);
    for (unsigned corner = 0; corner < CORNERS; corner++) {
        if (!weights[corner])
            continue;
        read_corner(s, axes, corner, texel);
        for (unsigned c = 0; c < s->mode.channels; c++)
            channels[c] = add_weighted(s, channels[c], weights[corner], texel[c]);
    }
}

/* ---- Levels, layers and faces ---- */

/* Within 0.001. */
static IrValue *logarithm(const Sampler *s, IrValue *x)
{
    enum { FRACTION_BITS = 23, BIAS = 127 };
    static const double coefficients[] = {0.1563861, -0.5772507, 1.4208645};
    IrValue *fraction = with(s, IR_AND, x, (1 << FRACTION_BITS) - 1);
    fraction = scaled(s, to_real(s, fraction), 1.0 / (1 << FRACTION_BITS));
    IrValue *sum = real(s, coefficients[0]);
    for (int i = 1; i < 3; i++)
        sum = ir_fma(s->to, sum, fraction, real(s, coefficients[i]));
    IrValue *exponent = with(s, IR_SUB, with(s, IR_SHR_U, x, FRACTION_BITS), BIAS);
    return ir_fma(s->to, sum, fraction, to_real(s, exponent));
}

/* The level at which the longer gradient spans one texel. `zoom` is a cube's, or else NULL. */
static IrValue *level_by_gradients(const Sampler *s, IrValue *const *gradients, IrValue *zoom)
{
    IrValue *squares[2];
    for (unsigned side = 0; side < 2; side++) {
        squares[side] = real(s, 0);
        for (unsigned axis = 0; axis < s->form.rank; axis++) {
            IrValue *step = gradients[3 * side + axis];
            if (is_normalised(s))
                step =
                    apply(s, IR_FMUL, step, to_real(s, extent_of(s, s->handle, zoom ? 0 : axis)));
            step = zoom ? apply(s, IR_FMUL, step, zoom) : step;
            squares[side] = ir_fma(s->to, step, step, squares[side]);
        }
    }
    return scaled(s, logarithm(s, apply(s, IR_FMAX, squares[0], squares[1])), 0.5);
}

static void sample_levels(Sampler *s, IrValue *wanted, IrValue *channels[4])
{
    IrBuilder *to = s->to;
    wanted = apply(s, IR_FADD, wanted, IR_TEXTURE_FIELD(to, s->handle, bias));
    wanted = apply(s, IR_FMAX, wanted, IR_TEXTURE_FIELD(to, s->handle, least_level));
    wanted = apply(s, IR_FMIN, wanted, IR_TEXTURE_FIELD(to, s->handle, most_level));
    IrValue *fixed = to_fixed(s, wanted);
    if (!s->mode.filters_levels) {
        fixed = with(s, IR_ADD, fixed, WHOLE_WEIGHT / 2);
        sample_level(s, with(s, IR_SHR_U, fixed, WEIGHT_BITS), channels);
        return;
    }
    IrValue *weight = with(s, IR_AND, fixed, WHOLE_WEIGHT - 1);
    for (int which = 0; which < 2; which++) {
        IrValue *level = with(s, IR_ADD, fixed, which ? WHOLE_WEIGHT - 1 : 0), *texel[4] = {0};
        IrValue *share = which ? weight : apply(s, IR_SUB, integer(s, WHOLE_WEIGHT), weight);
        sample_level(s, with(s, IR_SHR_U, level, WEIGHT_BITS), texel);
        for (unsigned c = 0; c < s->mode.channels; c++)
            channels[c] = add_weighted(s, channels[c], share, texel[c]);
    }
}

/* Turns a direction into a face and a place on it. Returns the factor between their lengths. */
static IrValue *project_on_cube(Sampler *s)
{
    IrBuilder *to = s->to;
    IrValue *x = s->coordinates[0], *y = s->coordinates[1], *z = s->coordinates[2];
    IrValue *size_x = ir_unary(to, IR_FABS, x), *size_y = ir_unary(to, IR_FABS, y);
    IrValue *is_y = apply(s, IR_FLE, size_x, size_y);
    IrValue *is_z = apply(s, IR_FLE, ir_select(to, is_y, size_y, size_x), ir_unary(to, IR_FABS, z));
    is_y = apply(s, IR_AND, is_y, ir_not(to, is_z));
    IrValue *major = ir_select(to, is_z, z, ir_select(to, is_y, y, x));
    IrValue *sign = with(s, IR_AND, major, INT32_MIN), *signed_z = apply(s, IR_XOR, z, sign);
    IrValue *across = ir_select(to, is_z, apply(s, IR_XOR, x, sign),
                                ir_select(to, is_y, x, ir_unary(to, IR_FNEG, signed_z)));
    IrValue *down = ir_select(to, is_y, signed_z, ir_unary(to, IR_FNEG, y));
    IrValue *zoom = apply(s, IR_FDIV, real(s, 0.5), ir_unary(to, IR_FABS, major));
    s->coordinates[0] = ir_fma(to, across, zoom, real(s, 0.5));
    s->coordinates[1] = ir_fma(to, down, zoom, real(s, 0.5));
    s->axes = 2;
    IrValue *face =
        ir_select(to, is_z, integer(s, 4), ir_select(to, is_y, integer(s, 2), integer(s, 0)));
    face = apply(s, IR_ADD, face, with(s, IR_SHR_U, sign, 31));
    s->slice = s->slice ? apply(s, IR_ADD, with(s, IR_MUL, s->slice, IR_CUBE_FACES), face) : face;
    /* The texture may be no cube. */
    s->slice = apply(s, IR_MIN_U, s->slice, with(s, IR_SUB, extent_of(s, s->handle, 2), 1));
    return zoom;
}

void ir_sample(IrBuilder *builder, IrTextureMode mode, IrValue *const *operands,
               IrValue *channels[4])
{
    IrFetchForm form = {.bits = (uint32_t)operands[IR_FETCH_FORM]->imm};
    Sampler s = {builder, mode, form, operands[IR_FETCH_HANDLE], .axes = form.rank};
    memcpy((void *)s.coordinates, (const void *)&operands[IR_FETCH_COORDINATES],
           sizeof s.coordinates);
    /* The hardware reads a row as a plane at y = 0, which lies half in the border if there is one.
     */
    if (s.axes == 1 && filters(&s) && edge_of(&s, 1) == IR_EDGE_BORDER)
        s.coordinates[s.axes++] = real(&s, 0);
    if (form.is_layered)
        s.slice = apply(&s, IR_MIN_U, operands[IR_FETCH_LAYER],
                        with(&s, IR_SUB, IR_TEXTURE_FIELD(builder, s.handle, layer_count), 1));
    IrValue *zoom = form.is_cube ? project_on_cube(&s) : NULL, *found[4] = {0};
    if (!mode.is_mipmapped || form.gathers)
        sample_level(&s, integer(&s, 0), found);
    else if (form.level == IR_LEVEL_BY_GRADIENTS)
        sample_levels(&s, level_by_gradients(&s, &operands[IR_FETCH_GRADIENTS], zoom), found);
    else
        sample_levels(&s, operands[IR_FETCH_LEVEL], found);
    for (int c = 0; c < 4; c++)
        channels[c] = !found[c]              ? integer(&s, 0)
                      : mode.reads_fractions ? to_fraction(&s, found[c])
                                             : found[c];
}
