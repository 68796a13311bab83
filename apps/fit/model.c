/* The shapes of a model. Sums within sums are multiplied out, so that kernels see one flat sum. */
#include "common/common.h"
#include "fit/builder.h"
#include "fit/catalogue.h"

#include <stdlib.h>
#include <string.h>

enum { NONE = -1 };

/* The components from `first` to before `end`, whose weights add up to their yield, or to 1 if
 * they have none. */
typedef struct {
    int first, end, yield;
} Part;

static Part build_part(Builder *builder, const Term *term);

/* Makes its weights add up to the total. */
static void scale_part(Model *model, Part part, int total)
{
    if (total == part.yield)
        return;
    int factor =
        part.yield == NONE ? total : graph_add(&model->graph, NODE_DIVIDE, total, part.yield);
    for (int k = part.first; k < part.end; k++) {
        int *weight = &model->slot_nodes[model->layout.components[k].first];
        *weight = graph_add(&model->graph, NODE_MULTIPLY, *weight, factor);
    }
}

static ShapeKind find_kind(const Builder *builder, const Term *call)
{
    char *known = app_format("SUM, RSUM, AddPdf, ExtendPdf, Uniform");
    for (ShapeKind kind = 0; kind < SHAPE_KINDS; kind++) {
        const char *names = shape_info[kind].names;
        char *longer = app_format("%s, %.*s", known, (int)strcspn(names, "|"), names);
        free(known);
        known = longer;
        if (builder_is_call(call, names)) {
            free(known);
            return kind == SHAPE_CRYSTAL_BALL && call->count == 5 ? SHAPE_CB : kind;
        }
    }
    syntax_fail(&builder->syntax, call->at, "there is no shape '%s'; there are %s", call->type,
                known);
}

static void fail_for_count(const Builder *builder, const Term *call, ShapeKind kind)
{
    char *usage = app_format("%s", "x");
    const ShapeInfo *info = &shape_info[kind];
    for (int i = 0; i < abs(info->count) && !builder_is_call(call, "Uniform"); i++)
        usage = app_format("%s, %s", usage, options_choice_name(info->arguments, i));
    syntax_fail(&builder->syntax, call->at, "this has %d argument%s, and the form is %s(%s)",
                call->count, call->count == 1 ? "" : "s", call->type, usage);
}

/* Gives the nodes of a shape's arguments, with the defaults filled in, and returns their number. */
static int build_arguments(Builder *builder, const Term *call, ShapeKind kind, int *nodes)
{
    const ShapeInfo *info = &shape_info[kind];
    const Term *term = call->first->next;
    int count = 0, given = call->count - 1;
    bool has_default = kind == SHAPE_ARGUS && given == 2;
    bool has_one_sigma = kind == SHAPE_CRYSTAL_BALL && given == 6;
    bool has_list = info->count == SHAPE_LIST && term && term->kind == TERM_LIST;
    if (info->count == SHAPE_LIST
            ? (has_list && given > 1) || (given && builder_is_call(call, "Uniform"))
            : given + has_default + has_one_sigma != info->count)
        fail_for_count(builder, call, kind);
    for (term = has_list ? term->first : term; term; term = term->next) {
        if (count == SHAPE_MOST_ARGUMENTS)
            syntax_fail(&builder->syntax, term->at, "a shape may have %d coefficients", count);
        int index = nodes[count] = builder_value(builder, term);
        const Node *node = &builder->model->graph.nodes[index];
        const char *demand = shape_demand(kind, count, node->constant);
        if (node->kind == NODE_CONSTANT && demand)
            syntax_fail(&builder->syntax, term->at, "the %s of %s must be %s",
                        info->count == SHAPE_LIST ? "coefficients"
                                                  : options_choice_name(info->arguments, count),
                        call->type, demand);
        if (++count == 2 && has_one_sigma)
            nodes[count++] = index;
    }
    if (has_default)
        nodes[count++] = graph_constant(&builder->model->graph, 0.5);
    if (kind == SHAPE_BERNSTEIN && !count)
        fail_for_count(builder, call, kind);
    return count;
}

static Part build_shape(Builder *builder, const Term *call)
{
    Model *model = builder->model;
    Density *layout = &model->layout;
    ShapeKind kind = find_kind(builder, call);
    if (!call->first)
        fail_for_count(builder, call, kind);
    builder_observe(builder, call->first);
    int nodes[SHAPE_MOST_ARGUMENTS], count = build_arguments(builder, call, kind, nodes);
    if (layout->count == MOST_COMPONENTS || layout->slots + 1 + count > MOST_SLOTS)
        syntax_fail(&builder->syntax, call->at,
                    "a model may have %d shapes, with %d arguments in all", MOST_COMPONENTS,
                    MOST_SLOTS);
    model->labels[layout->count] = app_format("%s", call->name ? call->name : call->type);
    layout->components[layout->count++] = (Component){kind, layout->slots, count, 0};
    model->slot_nodes[layout->slots++] = graph_constant(&model->graph, 1);
    for (int i = 0; i < count; i++)
        model->slot_nodes[layout->slots++] = nodes[i];
    return (Part){layout->count - 1, layout->count, NONE};
}

/* With a coefficient for each part, those are yields. With none for the last, they are fractions:
 * of the whole, or if recursive, of what the parts before have left. */
static Part join_parts(Model *model, const Part *parts, int *coefficients, int count,
                       bool recursive)
{
    Graph *graph = &model->graph;
    Part whole = {parts[0].first, parts[count - 1].end, NONE};
    if (coefficients[count - 1] == NONE) {
        int rest = graph_constant(graph, 1);
        for (int i = 0; i < count - 1; i++) {
            if (recursive)
                coefficients[i] = graph_add(graph, NODE_MULTIPLY, coefficients[i], rest);
            rest = graph_add(graph, NODE_SUBTRACT, rest, coefficients[i]);
        }
        coefficients[count - 1] = rest;
    } else {
        whole.yield = coefficients[0];
        for (int i = 1; i < count; i++)
            whole.yield = graph_add(graph, NODE_ADD, whole.yield, coefficients[i]);
    }
    for (int i = 0; i < count; i++)
        scale_part(model, parts[i], coefficients[i]);
    return whole;
}

/* A shape, perhaps with a coefficient before or after it. */
static Part build_summand(Builder *builder, const Term *term, int *coefficient)
{
    if (term->kind != TERM_PRODUCT)
        return build_part(builder, term);
    const Term *shape = term->first;
    bool trails = !builder_is_value(builder, shape);
    *coefficient = builder_product(builder, trails ? shape->next : shape, term->count - 1);
    while (!trails && shape->next)
        shape = shape->next;
    return build_part(builder, shape);
}

/* SUM(c * shape, ...), or AddPdf({shapes}, {coefficients}). Shapes with yields need none. */
static Part build_sum(Builder *builder, const Term *call)
{
    Part parts[MOST_COMPONENTS];
    int coefficients[MOST_COMPONENTS], count = 0;
    const Term *term = call->first, *listed = NULL, *bare = NULL;
    bool has_lists = term && term->kind == TERM_LIST, have_yields = true;
    if (has_lists) {
        const Term *second = term->next;
        if (second && (second->next || second->kind != TERM_LIST || second->count > term->count))
            syntax_fail(&builder->syntax, call->at, "the form is %s({shapes}, {coefficients})",
                        call->type);
        listed = second ? second->first : NULL;
        term = term->first;
    }
    if (!term)
        syntax_fail(&builder->syntax, call->at, "this sum has no shapes");
    for (; term; term = term->next) {
        int coefficient = listed ? builder_value(builder, listed) : NONE;
        Part part =
            has_lists ? build_part(builder, term) : build_summand(builder, term, &coefficient);
        parts[count] = part;
        coefficients[count++] = coefficient;
        have_yields &= coefficient == NONE && part.yield != NONE;
        bare = !bare && coefficient == NONE && term->next ? term : bare;
        listed = listed ? listed->next : NULL;
    }
    if (bare && !have_yields)
        syntax_fail(&builder->syntax, bare->at,
                    "this shape needs a coefficient: a sum takes a yield for each shape, or a "
                    "fraction for each but the last");
    for (int i = 0; have_yields && i < count; i++)
        coefficients[i] = parts[i].yield;
    bool recursive = builder_is_call(call, "RSUM");
    if (recursive && coefficients[count - 1] != NONE)
        syntax_fail(&builder->syntax, call->at, "the last shape of RSUM takes no fraction");
    return join_parts(builder->model, parts, coefficients, count, recursive);
}

static Part build_part(Builder *builder, const Term *term)
{
    const char *at = term->at;
    if (term->kind == TERM_NAME && !builder_find(builder, term->name))
        syntax_fail(&builder->syntax, at,
                    "no shape is named '%s'; name one as in Gaussian::%s(...)", term->name,
                    term->name);
    term = builder_resolve(builder, term);
    if (term->kind != TERM_CALL || builder_is_value(builder, term))
        syntax_fail(&builder->syntax, at,
                    "a shape was expected, such as Gaussian(...) or SUM(...)");
    syntax_descend(&builder->syntax, at);
    Part part;
    if (builder_is_call(term, "SUM|RSUM|AddPdf")) {
        part = build_sum(builder, term);
    } else if (builder_is_call(term, "ExtendPdf")) {
        if (term->count != 2)
            syntax_fail(&builder->syntax, term->at, "the form is ExtendPdf(shape, yield)");
        part = build_part(builder, term->first);
        int yield = builder_value(builder, term->first->next);
        scale_part(builder->model, part, yield);
        part.yield = yield;
    } else {
        part = build_shape(builder, term);
    }
    builder->syntax.depth--;
    return part;
}

static bool is_used(const Syntax *syntax, const Term *statement)
{
    for (const Term *term = syntax->newest; statement->name && term; term = term->older)
        if (term->kind == TERM_NAME && !strcmp(term->name, statement->name))
            return true;
    return false;
}

/* What a name at the end chooses, or the one statement that is a shape and no part of another. */
static const Term *find_whole(Builder *builder)
{
    const Syntax *syntax = &builder->syntax;
    const Term *whole = NULL;
    for (const Term *term = syntax->statements; term; term = term->next)
        if (term->kind == TERM_NAME && !term->next)
            return term;
    for (const Term *term = syntax->statements; term; term = term->next) {
        if (term->kind == TERM_CALL ? is_used(syntax, term) || builder_is_value(builder, term)
                                    : term->kind == TERM_VARIABLE)
            continue;
        if (whole)
            syntax_fail(syntax, term->at,
                        "this is a second model; join the two in a SUM, or end with the name of "
                        "the one to fit");
        whole = term;
    }
    if (!whole)
        syntax_fail(syntax, syntax->text, "there is no shape to fit, or it is defined by itself");
    return whole;
}

Model *model_create(const char *text, const char *origin)
{
    Model *model = app_allocate(1, sizeof *model);
    Builder builder = {.syntax = syntax_parse(text, origin), .model = model};
    builder_check_names(&builder);
    Part part = build_part(&builder, find_whole(&builder));
    model->extended = part.yield != NONE;
    syntax_free(&builder.syntax);
    return model;
}

void model_set_range(Model *model, double low, double high)
{
    model->has_range = true;
    model->layout.domain = domain_create(low, high);
}

void model_free(Model *model)
{
    for (int i = 0; i < model->parameter_count; i++)
        free(model->parameters[i].name);
    for (int k = 0; k < model->layout.count; k++)
        free(model->labels[k]);
    free(model->observable);
    free(model);
}
