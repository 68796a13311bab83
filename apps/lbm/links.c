/* Turns sides and obstacles into the addresses and coefficients that boundary.cu works with. */
#include "lbm/links.h"

#include <limits.h>
#include <string.h>

typedef struct {
    const Case *problem;
    const Geometry *geometry;
    const LbmGrid *grid;
    Links links;
} Builder;

/* Lists double when their count reaches a power of two. */
static void *grow(void *list, int count, size_t size)
{
    if (count == INT_MAX / 2)
        app_fail("the boundaries have more than %d links", INT_MAX / 2);
    return count & (count - 1) ? list : app_resize(list, count ? 2 * (size_t)count : 1, size);
}

static bool is_fluid(const Builder *builder, const int at[3])
{
    return !geometry_is_solid(builder->geometry, lbm_node_number(at, builder->problem->size));
}

/* Where the population that comes back along a link is due, after a step of this parity. */
static size_t returning(const Builder *builder, const int at[3], int direction, int parity)
{
    return lbm_arriving(builder->grid, at, lbm_opposite(direction), !parity);
}

/* Bouzidi's linear interpolation, which is plain bounce-back for a surface half-way along. */
static void add_obstacle_link(Builder *builder, const int at[3], int direction, size_t solid)
{
    const Case *problem = builder->problem;
    Links *links = &builder->links;
    double q = problem->interpolate
                   ? geometry_crossing(builder->geometry, lbm_node_number(at, problem->size), solid)
                   : 0.5;
    int behind[3];
    if (q < 0.5 &&
        !(geometry_move(problem, at, direction, -1, behind) && is_fluid(builder, behind)))
        q = 0.5;
    int n = links->obstacle_count++;
    for (int parity = 0; parity < 2; parity++) {
        LbmObstacleLink link = {.to = returning(builder, at, direction, parity),
                                .from = lbm_leaving(builder->grid, at, direction, parity),
                                .other_share = (float)(q < 0.5 ? 1 - 2 * q : 1 - 0.5 / q),
                                .weight = (float)lbm_weight(problem->directions, direction)};
        link.other = q == 0.5  ? link.from
                     : q < 0.5 ? lbm_leaving(builder->grid, behind, direction, parity)
                               : lbm_leaving(builder->grid, at, lbm_opposite(direction), parity);
        links->obstacles[parity] = grow(links->obstacles[parity], n, sizeof link);
        links->obstacles[parity][n] = link;
    }
    links->owners = grow(links->owners, n, sizeof *links->owners);
    links->owners[n] = (LinkOwner){builder->geometry->body[solid] - 1, direction};
}

/* A direction's share of a species at rest. */
static double rest_weight(const Case *problem, int species, int direction)
{
    if (problem->physics.model != LBM_MIXTURE)
        return lbm_weight(problem->directions, direction);
    double weight = 1, temperature = problem->physics.temperature[species];
    for (int axis = 0; axis < problem->dimensions; axis++)
        weight *= lbm_velocity(direction, axis) ? temperature / 2 : 1 - temperature;
    return weight;
}

/* For one fluid this is -6 w rho c.u. */
static void drive(const Case *problem, LbmSideLink *link, int direction, int axis, int end)
{
    double point[3], velocity[3], along = 0;
    for (int i = 0; i < 3; i++)
        point[i] = link->at[i] + 0.5 + lbm_velocity(direction, i) / 2.0;
    case_side_velocity(problem, axis, end, point, velocity);
    for (int i = 0; i < 3; i++)
        along += lbm_velocity(direction, i) * velocity[i];
    bool inlet = problem->sides[axis][end].kind == SIDE_INLET;
    double first = problem->physics.model == LBM_MIXTURE ? problem->inlet_oxygen : 1;
    link->kind = along == 0 ? LBM_LINK_COPY : inlet ? LBM_LINK_INLET : LBM_LINK_MOVING;
    for (int species = 0; species < LBM_MOST_SPECIES; species++) {
        double temperature = problem->physics.temperature[species];
        link->value[species] = -2 * rest_weight(problem, species, direction) * along / temperature;
        if (inlet)
            link->value[species] *= (species ? 1 - first : first) / temperature;
    }
}

static int direction_of(const int c[3])
{
    int direction = 0;
    while (lbm_velocity(direction, 0) != c[0] || lbm_velocity(direction, 1) != c[1] ||
           lbm_velocity(direction, 2) != c[2])
        direction++;
    return direction;
}

/* What lies beyond a slip side is a mirror image, and beyond an outlet a copy. Moves the link to
 * the node of the box that stands for the one beyond, and returns the direction there. */
static int look_beyond(const Builder *builder, LbmSideLink *link, int direction,
                       const int beyond[3])
{
    const Case *problem = builder->problem;
    int source[3], c[3];
    for (int axis = 0; axis < 3; axis++) {
        bool crosses = beyond[axis] < 0 || beyond[axis] == problem->size[axis];
        bool mirrors = crosses && problem->sides[axis][beyond[axis] > 0].kind == SIDE_SLIP;
        source[axis] = crosses ? link->at[axis] : beyond[axis];
        c[axis] = lbm_velocity(direction, axis) * (mirrors ? 1 : -1);
    }
    if (!is_fluid(builder, source)) {
        link->kind = LBM_LINK_COPY;
        return direction;
    }
    memcpy(link->at, source, sizeof source);
    return direction_of(c);
}

static void add_side_link(Builder *builder, const int at[3], int direction, const int beyond[3])
{
    const Case *problem = builder->problem;
    Links *links = &builder->links;
    const Side *side = NULL;
    int axis = 0, source_direction = direction;
    for (int i = 0; i < 3; i++) {
        const Side *crossed = &problem->sides[i][beyond[i] > 0];
        if ((beyond[i] < 0 || beyond[i] == problem->size[i]) &&
            (!side || crossed->kind > side->kind)) {
            side = crossed;
            axis = i;
        }
    }
    LbmSideLink link = {.kind = LBM_LINK_COPY, .at = {at[0], at[1], at[2]}};
    if (side->kind == SIDE_OUTLET) {
        link.kind = LBM_LINK_OUTLET;
        link.value[0] = side->density / 3;
        link.value[1] = lbm_weight(problem->directions, direction);
    }
    if (side->kind == SIDE_OUTLET || side->kind == SIDE_SLIP)
        source_direction = look_beyond(builder, &link, direction, beyond);
    else if (side->kind != SIDE_WALL)
        drive(problem, &link, direction, axis, beyond[axis] > 0);

    int n = links->side_count++;
    for (int parity = 0; parity < 2; parity++) {
        link.to = returning(builder, at, direction, parity);
        link.from = lbm_leaving(builder->grid, link.at, source_direction, parity);
        links->sides[parity] = grow(links->sides[parity], n, sizeof link);
        links->sides[parity][n] = link;
    }
}

static bool is_at_side(const LbmGrid *grid, const int at[3])
{
    bool found = false;
    for (int axis = 0; axis < 3; axis++)
        found |= grid->period[axis] > grid->size[axis] &&
                 (at[axis] == 0 || at[axis] == grid->size[axis] - 1);
    return found;
}

Links links_create(const Case *problem, const Geometry *geometry, const LbmGrid *grid)
{
    Builder builder = {problem, geometry, grid, {.side_count = 0}};
    for (int at[3] = {0}; at[2] < grid->size[2]; lbm_next_node(at, grid->size)) {
        if (geometry->body ? !is_fluid(&builder, at) : !is_at_side(grid, at))
            continue;
        for (int direction = 1, next[3]; direction < grid->directions; direction++) {
            if (!geometry_move(problem, at, direction, 1, next))
                add_side_link(&builder, at, direction, next);
            else if (!is_fluid(&builder, next))
                add_obstacle_link(&builder, at, direction, lbm_node_number(next, grid->size));
        }
    }
    return builder.links;
}
