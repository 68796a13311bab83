/* Arithmetic on the parameters, differentiated in forward mode. */
#include "fit/graph.h"

#include "common/app.h"

#include <math.h>

typedef struct {
    double value, by_left, by_right;
} Result;

int graph_add(Graph *graph, NodeKind kind, int left, int right)
{
    if (graph->count == GRAPH_MOST_NODES)
        app_misuse("the model has more than %d numbers and operations", GRAPH_MOST_NODES);
    graph->nodes[graph->count] = (Node){kind, left, right, 0};
    return graph->count++;
}

int graph_constant(Graph *graph, double value)
{
    int node = graph_add(graph, NODE_CONSTANT, 0, 0);
    graph->nodes[node].constant = value;
    return node;
}

static Result operate(NodeKind kind, double a, double b)
{
    switch (kind) {
    case NODE_ADD: return (Result){a + b, 1, 1};
    case NODE_SUBTRACT: return (Result){a - b, 1, -1};
    case NODE_MULTIPLY: return (Result){a * b, b, a};
    case NODE_DIVIDE: return (Result){a / b, 1 / b, -a / (b * b)};
    case NODE_POWER: return (Result){pow(a, b), b * pow(a, b - 1), pow(a, b) * log(a)};
    case NODE_SQRT: return (Result){sqrt(a), 0.5 / sqrt(a), 0};
    case NODE_EXP: return (Result){exp(a), exp(a), 0};
    case NODE_LOG: return (Result){log(a), 1 / a, 0};
    case NODE_ABS: return (Result){fabs(a), copysign(1, a), 0};
    case NODE_SIN: return (Result){sin(a), cos(a), 0};
    default: return (Result){cos(a), -sin(a), 0};
    }
}

/* An operand that does not vary adds nothing, even where the derivative by it is undefined. */
static double chain(double outer, double inner)
{
    return inner ? outer * inner : 0;
}

void graph_evaluate(const Graph *graph, const Vector *point, int parameters, const int *nodes,
                    int count, double *values, Vector *gradients)
{
    Result results[GRAPH_MOST_NODES];
    double slopes[GRAPH_MOST_NODES];
    for (int i = 0; i < graph->count; i++) {
        const Node *node = &graph->nodes[i];
        if (node->kind > NODE_PARAMETER)
            results[i] = operate(node->kind, results[node->left].value, results[node->right].value);
        else
            results[i].value = node->kind == NODE_CONSTANT ? node->constant : point->at[node->left];
    }
    for (int i = 0; i < count; i++)
        values[i] = results[nodes[i]].value;

    for (int parameter = 0; parameter < parameters; parameter++) {
        for (int i = 0; i < graph->count; i++) {
            const Node *node = &graph->nodes[i];
            if (node->kind > NODE_PARAMETER)
                slopes[i] = chain(results[i].by_left, slopes[node->left]) +
                            chain(results[i].by_right, slopes[node->right]);
            else
                slopes[i] = node->kind == NODE_PARAMETER && node->left == parameter;
        }
        for (int i = 0; i < count; i++)
            gradients[i].at[parameter] = slopes[nodes[i]];
    }
}
