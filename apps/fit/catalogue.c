/* What the host knows of each shape: its names, the arguments it allows, and its scales. */
#include "fit/catalogue.h"

const ShapeInfo shape_info[SHAPE_KINDS] = {
    [SHAPE_GAUSSIAN] = {"Gaussian|Gauss|Gaus", "mean|sigma", 2, ".+"},
    [SHAPE_EXPONENTIAL] = {"Exponential|Expo", "c", 1, "."},
    [SHAPE_CB] = {"CBShape", "mean|sigma|alpha|n", 4, ".+!+"},
    [SHAPE_BREIT_WIGNER] = {"BreitWigner", "mean|width", 2, ".+"},
    [SHAPE_VOIGTIAN] = {"Voigtian|Voigt", "mean|width|sigma", 3, ".00"},
    [SHAPE_ARGUS] = {"ArgusBG|Argus", "m0|c|p", 3, "+.0"},
    [SHAPE_CHEBYCHEV] = {"Chebychev|Chebyshev|Uniform", "{c1, c2, ...}", SHAPE_LIST, ""},
    [SHAPE_POLYNOMIAL] = {"Polynomial", "{c1, c2, ...}", SHAPE_LIST, ""},
    [SHAPE_BERNSTEIN] = {"Bernstein", "{c0, c1, ...}", SHAPE_LIST, ""},
    [SHAPE_BIFURCATED] = {"BifurGauss", "mean|sigmaL|sigmaR", 3, ".++"},
    [SHAPE_CRYSTAL_BALL] = {"CrystalBall", "mean|sigmaL|sigmaR|alphaL|nL|alphaR|nR", 7, ".++++++"},
};

Domain domain_create(double low, double high)
{
    enum { SAMPLES = 2 * FADDEEVA_TERMS };
    Domain domain = {low, high, 0.5 * (low + high), 2 / (high - low), {0}};
    /* The cosine series of (L^2 + t^2) exp(-t^2), where t = L tan(angle / 2). */
    for (int k = 1 - SAMPLES; k < SAMPLES; k++) {
        double angle = k * M_PI / SAMPLES, t = FADDEEVA_SCALE * tan(angle / 2);
        double value = (FADDEEVA_SCALE * FADDEEVA_SCALE + t * t) * exp(-t * t) / (2 * SAMPLES);
        for (int n = 0; n < FADDEEVA_TERMS; n++)
            domain.faddeeva[n] += value * cos((n + 1) * angle);
    }
    return domain;
}

const char *shape_demand(ShapeKind kind, int index, double value)
{
    char sign = shape_info[kind].count == SHAPE_LIST ? '.' : shape_info[kind].signs[index];
    if (!isfinite(value))
        return "finite";
    if (sign == '+' && value <= 0)
        return "positive";
    if (sign == '0' && value < 0)
        return "zero or more";
    return sign == '!' && value == 0 ? "other than zero" : NULL;
}

bool shape_prepare(ShapeKind kind, int count, Argument *arguments)
{
    for (int i = 0; i < count; i++)
        if (shape_demand(kind, i, arguments[i].value))
            return false;
    /* So narrow a Gaussian changes a Breit-Wigner by 1e-11. */
    if (kind == SHAPE_VOIGTIAN)
        arguments[2].value = fmax(arguments[2].value, 1e-6 * arguments[1].value);
    for (int i = 0; i < count; i++)
        arguments[i].inverse = 1 / arguments[i].value;
    return kind != SHAPE_VOIGTIAN || arguments[2].value > 0;
}

/* 0 for a shape with no peak. */
static double peak_width(Shape shape)
{
    const Argument *a = shape.arguments;
    switch (shape.kind) {
    case SHAPE_GAUSSIAN:
    case SHAPE_CB: return a[1].value;
    case SHAPE_BREIT_WIGNER: return 0.5 * a[1].value;
    case SHAPE_VOIGTIAN: return 0.5 * a[1].value + a[2].value;
    case SHAPE_BIFURCATED:
    case SHAPE_CRYSTAL_BALL: return 0.5 * (a[1].value + a[2].value);
    default: return 0;
    }
}

double shape_reach(Shape shape, int index)
{
    const Domain *domain = shape.domain;
    double half = 0.5 * fabs(shape.arguments[index].value), width = peak_width(shape);
    switch (shape.kind) {
    case SHAPE_EXPONENTIAL: return half + domain->inverse_half;
    case SHAPE_VOIGTIAN: return index ? 0.5 * width : width;
    case SHAPE_ARGUS:
        return index == 0 ? 0.1 / domain->inverse_half : half + (index == 1 ? 5 : 0.25);
    case SHAPE_CHEBYCHEV:
    case SHAPE_BERNSTEIN: return half + 0.25;
    case SHAPE_POLYNOMIAL:
        return half + 0.25 * pow(fmax(fabs(domain->low), fabs(domain->high)), -1 - index);
    default: return index ? half : width;
    }
}

static void add_tail_edges(Panels *panels, double mean, double sigma, double alpha, double n)
{
    panels_add_around(panels, mean - alpha * sigma, sigma * fmin(1, fmin(n, 1) / fabs(alpha)));
}

void shape_add_edges(Shape shape, Panels *panels)
{
    const Argument *a = shape.arguments;
    double width = peak_width(shape);
    if (shape.kind == SHAPE_BIFURCATED || shape.kind == SHAPE_CRYSTAL_BALL)
        width = fmin(a[1].value, a[2].value);
    if (width > 0)
        panels_add_around(panels, a[0].value, width);
    if (shape.kind == SHAPE_EXPONENTIAL)
        panels_add_around(panels, a[0].value < 0 ? panels->low : panels->high, fabs(a[0].inverse));
    if (shape.kind == SHAPE_ARGUS)
        panels_add_around(panels, a[0].value, 1e-11 * (panels->high - panels->low));
    if (shape.kind == SHAPE_CB)
        add_tail_edges(panels, a[0].value, a[1].value, a[2].value, a[3].value);
    if (shape.kind == SHAPE_CRYSTAL_BALL) {
        add_tail_edges(panels, a[0].value, a[1].value, a[3].value, a[4].value);
        add_tail_edges(panels, a[0].value, a[2].value, -a[5].value, a[6].value);
    }
}
