/* The names and numbers of a model: its observable, its parameters and functions of them. */
#include "common/common.h"
#include "fit/builder.h"
#include "fit/formula.h"

#include <string.h>

enum { MOST_USES = 10000 };

typedef struct {
    double start, low, high;
} Limits;

static bool defines(const Term *term, const char *name)
{
    return term->name && term->kind != TERM_NAME && !strcmp(term->name, name);
}

const Term *builder_find(const Builder *builder, const char *name)
{
    const Term *found = NULL;
    for (const Term *term = builder->syntax.newest; term; term = term->older)
        found = defines(term, name) ? term : found;
    return found;
}

static const Term *resolve_name(Builder *builder, const char *at, const char *name)
{
    const Term *definition = builder_find(builder, name);
    const char *observable = builder->model->observable;
    if (observable && !strcmp(name, observable))
        syntax_fail(&builder->syntax, at,
                    "'%s' is the observable, and can only be a shape's first argument", name);
    if (!definition)
        syntax_fail(&builder->syntax, at,
                    "'%s' is not defined; a parameter is %s[start,low,high], or %s[value] if fixed",
                    name, name, name);
    if (++builder->uses > MOST_USES)
        syntax_fail(&builder->syntax, at, "names are used more than %d times in all", MOST_USES);
    return definition;
}

const Term *builder_resolve(Builder *builder, const Term *term)
{
    bool is_named = term->kind == TERM_NAME || term->kind == TERM_VARIABLE;
    return is_named ? resolve_name(builder, term->at, term->name) : term;
}

bool builder_is_call(const Term *term, const char *types)
{
    return term->kind == TERM_CALL &&
           options_choice_index(types, term->type + (strncasecmp(term->type, "Roo", 3) ? 0 : 3)) >=
               0;
}

/* RooFit tells sum from SUM by letter case. Here the last operand tells. */
bool builder_is_value(Builder *builder, const Term *term)
{
    if (term->kind == TERM_NAME)
        term = builder_resolve(builder, term);
    if (term->kind != TERM_PRODUCT && !builder_is_call(term, "sum|prod"))
        return term->kind == TERM_NUMBER || term->kind == TERM_VARIABLE ||
               (builder_is_call(term, "expr|FormulaVar|Const") && strcmp(term->type, "EXPR") != 0);
    if (!term->first || (term->type && *term->type < 'a'))
        return false;
    const Term *last = term->first;
    while (last->next)
        last = last->next;
    syntax_descend(&builder->syntax, term->at);
    bool is_value = builder_is_value(builder, last);
    builder->syntax.depth--;
    return is_value;
}

static Limits read_limits(const Builder *builder, const Term *variable)
{
    const Syntax *syntax = &builder->syntax;
    double numbers[3] = {0};
    int count = 0;
    if (variable->count < 1 || variable->count > 3)
        syntax_fail(syntax, variable->at,
                    "'%s' has %d numbers; write [start,low,high], [low,high] or [value]",
                    variable->name, variable->count);
    for (const Term *term = variable->first; term; term = term->next) {
        if (term->kind != TERM_NUMBER)
            syntax_fail(syntax, term->at, "a number was expected");
        numbers[count++] = term->number;
    }
    double low = numbers[count == 3], high = numbers[count - 1];
    Limits limits = {count == 2 ? 0.5 * (low + high) : numbers[0], low, high};
    if (low > high)
        syntax_fail(syntax, variable->at,
                    "the lower limit of '%s', %.15g, is above its upper one, %.15g", variable->name,
                    low, high);
    if (!isfinite(limits.start))
        syntax_fail(syntax, variable->at, "'%s' needs a finite starting value", variable->name);
    if (limits.start < low || limits.start > high)
        syntax_fail(syntax, variable->at,
                    "'%s' starts at %.15g, outside its limits %.15g and %.15g; the order is "
                    "[start,low,high]",
                    variable->name, limits.start, low, high);
    return limits;
}

static int build_parameter(Builder *builder, const Term *variable)
{
    Model *model = builder->model;
    for (int i = 0; i < model->parameter_count; i++)
        if (!strcmp(model->parameters[i].name, variable->name))
            return builder->parameter_nodes[i];
    Limits limits = read_limits(builder, variable);
    int index = limits.low < limits.high ? model->free_count : -1;
    if (index == MOST_FREE || model->parameter_count == MOST_PARAMETERS)
        syntax_fail(&builder->syntax, variable->at,
                    "a model may have %d parameters, %d of them free", MOST_PARAMETERS, MOST_FREE);
    char *name = app_format("%s", variable->name);
    model->parameters[model->parameter_count] = (Parameter){name, limits.start, index};
    if (index >= 0) {
        model->free_names[model->free_count++] = name;
        model->start.at[index] = limits.start;
        model->low.at[index] = limits.low;
        model->high.at[index] = limits.high;
    }
    int node = index < 0 ? graph_constant(&model->graph, limits.start)
                         : graph_add(&model->graph, NODE_PARAMETER, index, index);
    return builder->parameter_nodes[model->parameter_count++] = node;
}

typedef struct {
    Builder *builder;
    const Term *first;
} Operands;

static int build_operand(void *context, const char *at, const char *name, int place)
{
    Operands *operands = context;
    if (name)
        return builder_value(operands->builder, resolve_name(operands->builder, at, name));
    for (const Term *term = operands->first; term; term = term->next)
        if (!place--)
            return builder_value(operands->builder, term);
    syntax_fail(&operands->builder->syntax, at, "the formula has no such operand; the first is @0");
}

static int build_formula(Builder *builder, const Term *call)
{
    if (call->first->kind != TERM_FORMULA)
        syntax_fail(&builder->syntax, call->first->at, "a formula in quotes was expected");
    Operands operands = {builder, call->first->next};
    if (operands.first && operands.first->kind == TERM_LIST)
        operands.first = operands.first->first;
    return formula_build(&builder->syntax, call->first, &builder->model->graph, build_operand,
                         &operands);
}

static int build_chain(Builder *builder, NodeKind kind, const Term *term, int count)
{
    int node = builder_value(builder, term);
    while (--count > 0) {
        term = term->next;
        node = graph_add(&builder->model->graph, kind, node, builder_value(builder, term));
    }
    return node;
}

int builder_product(Builder *builder, const Term *first, int count)
{
    return build_chain(builder, NODE_MULTIPLY, first, count);
}

int builder_value(Builder *builder, const Term *term)
{
    const char *at = term->at;
    term = builder_resolve(builder, term);
    if (!builder_is_value(builder, term) || (term->kind == TERM_CALL && !term->count))
        syntax_fail(&builder->syntax, at, "a parameter, a number, expr, sum or prod was expected");
    if (term->kind == TERM_NUMBER)
        return graph_constant(&builder->model->graph, term->number);
    if (term->kind == TERM_VARIABLE)
        return build_parameter(builder, term);
    syntax_descend(&builder->syntax, at);
    int node = builder_is_call(term, "expr|FormulaVar")
                   ? build_formula(builder, term)
                   : build_chain(builder, builder_is_call(term, "sum") ? NODE_ADD : NODE_MULTIPLY,
                                 term->first, term->count);
    builder->syntax.depth--;
    return node;
}

void builder_observe(Builder *builder, const Term *term)
{
    Model *model = builder->model;
    const Term *definition = term->name ? builder_find(builder, term->name) : NULL;
    if (!term->name || (definition && definition->kind != TERM_VARIABLE))
        syntax_fail(&builder->syntax, term->at,
                    "a shape's first argument is the observable: the name of a column");
    if (model->observable && strcmp(model->observable, term->name) != 0)
        syntax_fail(&builder->syntax, term->at,
                    "the observable is '%s' here and '%s' before; a fit has only one", term->name,
                    model->observable);
    if (model->observable)
        return;
    for (int i = 0; i < model->parameter_count; i++)
        if (!strcmp(model->parameters[i].name, term->name))
            syntax_fail(&builder->syntax, term->at, "'%s' is both a parameter and the observable",
                        term->name);
    model->observable = app_format("%s", term->name);
    Limits limits = definition ? read_limits(builder, definition) : (Limits){0};
    if (limits.low < limits.high && isfinite(limits.high - limits.low))
        model_set_range(model, limits.low, limits.high);
}

void builder_check_names(Builder *builder)
{
    for (const Term *term = builder->syntax.newest; term; term = term->older) {
        const Term *first = term->name ? builder_find(builder, term->name) : NULL;
        if (term->kind == TERM_NAME || !first || first == term)
            continue;
        if (first->kind == TERM_VARIABLE && term->kind == TERM_VARIABLE) {
            Limits old = read_limits(builder, first), new = read_limits(builder, term);
            if (old.start == new.start && old.low == new.low && old.high == new.high)
                continue;
        }
        syntax_fail(&builder->syntax, term->at,
                    "'%s' is already defined otherwise; to share it, write just its name",
                    term->name);
    }
}
