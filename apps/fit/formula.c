/* The arithmetic in expr('formula', operands), by recursive descent. */
#include "fit/formula.h"

#include "common/common.h"

#include <math.h>
#include <stdlib.h>

/* In the order of NodeKind. */
#define FUNCTIONS "pow|sqrt|exp|log|abs|sin|cos"

typedef struct {
    Syntax syntax;
    Graph *graph;
    FormulaOperand *operand;
    void *context;
} Formula;

static int parse_sum(Formula *formula);

static int parse_until(Formula *formula, const char *closer)
{
    int node = parse_sum(formula);
    if (!syntax_accept(&formula->syntax, closer))
        syntax_fail(&formula->syntax, formula->syntax.at, "an operator or %s was expected", closer);
    return node;
}

static int parse_function(Formula *formula, const char *at, const char *name)
{
    int index = options_choice_index(FUNCTIONS, name);
    if (index < 0)
        syntax_fail(&formula->syntax, at, "a formula's functions are " FUNCTIONS);
    int left = parse_until(formula, index ? ")" : ",");
    return graph_add(formula->graph, NODE_POWER + index, left,
                     index ? left : parse_until(formula, ")"));
}

static int parse_operand(Formula *formula)
{
    Syntax *syntax = &formula->syntax;
    double number;
    if (syntax_accept(syntax, "("))
        return parse_until(formula, ")");
    const char *at = syntax->at;
    bool is_place = syntax_accept(syntax, "@");
    if (syntax_number(syntax, &number)) {
        if (!is_place)
            return graph_constant(formula->graph, number);
        bool fits = number == floor(number) && fabs(number) < SYNTAX_LONGEST;
        return formula->operand(formula->context, at, NULL, fits ? (int)number : -1);
    }
    syntax_accept(syntax, "TMath::");
    char *name = is_place ? NULL : syntax_name(syntax);
    if (!name)
        syntax_fail(syntax, at, "a name or a number was expected");
    int node = syntax_accept(syntax, "(") ? parse_function(formula, at, name)
                                          : formula->operand(formula->context, at, name, 0);
    free(name);
    return node;
}

static int parse_power(Formula *formula)
{
    Syntax *syntax = &formula->syntax;
    int node;
    syntax_descend(syntax, syntax->at);
    if (syntax_accept(syntax, "-")) {
        node = parse_power(formula);
        node = graph_add(formula->graph, NODE_SUBTRACT, graph_constant(formula->graph, 0), node);
    } else {
        syntax_accept(syntax, "+");
        node = parse_operand(formula);
        if (syntax_accept(syntax, "^") || syntax_accept(syntax, "**"))
            node = graph_add(formula->graph, NODE_POWER, node, parse_power(formula));
    }
    syntax->depth--;
    return node;
}

static int parse_product(Formula *formula)
{
    int node = parse_power(formula);
    for (bool times;
         (times = syntax_accept(&formula->syntax, "*")) || syntax_accept(&formula->syntax, "/");)
        node = graph_add(formula->graph, times ? NODE_MULTIPLY : NODE_DIVIDE, node,
                         parse_power(formula));
    return node;
}

static int parse_sum(Formula *formula)
{
    int node = parse_product(formula);
    for (bool plus;
         (plus = syntax_accept(&formula->syntax, "+")) || syntax_accept(&formula->syntax, "-");)
        node = graph_add(formula->graph, plus ? NODE_ADD : NODE_SUBTRACT, node,
                         parse_product(formula));
    return node;
}

int formula_build(const Syntax *syntax, const Term *formula, Graph *graph, FormulaOperand *operand,
                  void *context)
{
    Formula reader = {*syntax, graph, operand, context};
    reader.syntax.at = formula->at + 1;
    return parse_until(&reader, *formula->at == '"' ? "\"" : "'");
}
