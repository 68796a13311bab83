/* Each first state, as a function of the node. */
#include "lbm/start.h"

#include "lbm/geometry.h"

#include <math.h>

static double phase(const Case *problem, const int at[3], int axis)
{
    return 2 * M_PI * (at[axis] + 0.5) / problem->size[axis];
}

/* Keeps the vortices free of divergence in a box that is not square. */
static double aspect(const Case *problem)
{
    return (double)problem->size[1] / problem->size[0];
}

void start_taylor_green(const Case *problem, const int at[3], double steps, double velocity[3])
{
    double kx = 2 * M_PI / problem->size[0], ky = 2 * M_PI / problem->size[1];
    double x = phase(problem, at, 0), y = phase(problem, at, 1);
    double speed = problem->speed / fmax(1, aspect(problem)) *
                   exp(-problem->physics.viscosity * (kx * kx + ky * ky) * steps);
    velocity[0] = -speed * cos(x) * sin(y);
    velocity[1] = speed * aspect(problem) * sin(x) * cos(y);
    velocity[2] = 0;
}

static double taylor_green_density(const Case *problem, const int at[3])
{
    double speed = problem->speed / fmax(1, aspect(problem));
    return 1 - 0.75 * speed * speed *
                   (cos(2 * phase(problem, at, 0)) +
                    aspect(problem) * aspect(problem) * cos(2 * phase(problem, at, 1)));
}

/* A bubble's liquid already bears its own weight, or the first wave of pressure could crush it. */
static double liquid_density(const Case *problem, double potential_drop)
{
    double rest = exp(-problem->liquid);
    double sound_squared = (1 + problem->physics.attraction * (1 - rest) * rest) / 3;
    if (problem->start != START_BUBBLE || sound_squared <= 0)
        return problem->liquid;
    return problem->liquid * exp(potential_drop / sound_squared);
}

/* The interface starts about as wide as it will stay. */
static double two_phase_density(const Case *problem, const int at[3])
{
    double squares = 0, potential_drop = 0;
    for (int axis = 0; axis < 3; axis++) {
        double offset = at[axis] + 0.5 - problem->centre[axis];
        if (problem->sides[axis][0].kind == SIDE_PERIODIC)
            offset = remainder(offset, problem->size[axis]);
        else
            potential_drop += offset * problem->physics.gravity[axis];
        if (axis < problem->dimensions && (problem->start != START_SLAB || axis == 1))
            squares += offset * offset;
    }
    double inside = (1 - tanh((sqrt(squares) - problem->radius) / 2)) / 2;
    double liquid = problem->start == START_BUBBLE ? 1 - inside : inside;
    return problem->vapour + (liquid_density(problem, potential_drop) - problem->vapour) * liquid;
}

LbmNode start_node(const Case *problem, const int at[3])
{
    bool mixture = problem->physics.model == LBM_MIXTURE;
    LbmNode node = {problem->density, {0}, mixture ? problem->oxygen : 1};
    double point[3] = {at[0] + 0.5, at[1] + 0.5, at[2] + 0.5};
    int end = 0, axis = 0;
    switch ((Start)problem->start) {
    case START_REST: break;
    case START_INFLOW:
        axis = case_find_side(problem, SIDE_INLET, &end);
        case_side_velocity(problem, axis, end, point, node.velocity);
        break;
    case START_TAYLOR_GREEN:
        start_taylor_green(problem, at, 0, node.velocity);
        node.density *= taylor_green_density(problem, at);
        break;
    case START_SHEAR_LAYERS:
        node.velocity[0] =
            problem->speed * tanh(80 * (0.25 - fabs(point[1] / problem->size[1] - 0.5)));
        node.velocity[1] = 0.05 * problem->speed * cos(phase(problem, at, 0));
        break;
    case START_WAVE:
        node.share += fmin(0.1, fmin(node.share, 1 - node.share)) * sin(phase(problem, at, 0));
        break;
    case START_DROP:
    case START_BUBBLE:
    case START_SLAB: node.density = two_phase_density(problem, at); break;
    case START_NOISE:
        node.density *=
            0.99 + 0.02 * geometry_random(~problem->seed, lbm_node_number(at, problem->size));
        break;
    }
    /* A mixture starts at an even pressure, so it is denser where it holds more oxygen. */
    const double *temperature = problem->physics.temperature;
    if (mixture)
        node.density *= (node.share / temperature[0] + (1 - node.share) / temperature[1]) / 3;
    return node;
}
