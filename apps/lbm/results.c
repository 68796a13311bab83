/* Derives quantities from the measured nodes, and writes them. */
#include "lbm/results.h"

#include <math.h>
#include <stdlib.h>

static double speed_of(const LbmNode *node)
{
    const double *u = node->velocity;
    return sqrt(u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
}

Totals results_totals(Flow *flow)
{
    const LbmNode *nodes = flow_nodes(flow);
    size_t count = case_nodes(flow->problem);
    Totals totals = {.least_density = INFINITY, .physical = true};
    for (size_t i = 0; i < count; i++) {
        if (geometry_is_solid(&flow->geometry, i))
            continue;
        const LbmNode *node = &nodes[i];
        double speed = speed_of(node);
        totals.mass += node->density;
        if (flow->physics.model == LBM_MIXTURE)
            totals.oxygen_mass +=
                flow_pressure(flow, node) * node->share / flow->physics.temperature[0];
        totals.energy += node->density * speed * speed / 2;
        for (int axis = 0; axis < 3; axis++)
            totals.mean_velocity[axis] += node->velocity[axis] / (double)count;
        totals.peak_speed = fmax(totals.peak_speed, speed);
        totals.least_density = fmin(totals.least_density, node->density);
        totals.most_density = fmax(totals.most_density, node->density);
        totals.physical &= node->density > 0 && isfinite(node->density) && speed < 1;
    }
    return totals;
}

/* A middle that falls between two nodes takes their mean. */
static double middle_velocity(Flow *flow, int axis, int index)
{
    const int *size = flow->problem->size;
    double sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        int at[3];
        at[axis] = index;
        at[!axis] = (size[!axis] - corner % 2) / 2;
        at[2] = (size[2] - corner / 2) / 2;
        sum += flow_nodes(flow)[lbm_node_number(at, size)].velocity[!axis];
    }
    return sum / 4;
}

ProfilePoint *results_centreline(Flow *flow, int axis, int *count)
{
    const Case *problem = flow->problem;
    int size = problem->size[axis];
    double unit = problem->speed > 0 ? problem->speed : 1;
    ProfilePoint *points = app_allocate((size_t)size + 2, sizeof *points);
    bool walled = case_is_walled(problem, axis);
    *count = 0;
    if (walled)
        points[(*count)++] = (ProfilePoint){0, problem->sides[axis][0].velocity[!axis] / unit};
    for (int i = 0; i < size; i++)
        points[(*count)++] =
            (ProfilePoint){(i + 0.5) / size, middle_velocity(flow, axis, i) / unit};
    if (walled)
        points[(*count)++] = (ProfilePoint){1, problem->sides[axis][1].velocity[!axis] / unit};
    return points;
}

static void write_vtk(Flow *flow, const char *path)
{
    const Case *problem = flow->problem;
    const LbmNode *nodes = flow_nodes(flow);
    size_t count = case_nodes(problem);
    double *density = app_allocate(count, 6 * sizeof(double));
    double *pressure = density + count, *oxygen = pressure + count, *velocity = oxygen + count;
    unsigned char *solid = app_allocate(count, 1);
    for (size_t i = 0; i < count; i++) {
        solid[i] = geometry_is_solid(&flow->geometry, i);
        /* An obstacle gets the fluid's usual values, so that it does not spoil colour scales. */
        LbmNode node = solid[i] ? (LbmNode){flow->mean_density, {0}, problem->oxygen} : nodes[i];
        density[i] = node.density;
        pressure[i] = flow_pressure(flow, &node);
        oxygen[i] = node.share;
        for (int axis = 0; axis < 3; axis++)
            velocity[3 * i + (size_t)axis] = node.velocity[axis];
    }
    FieldGrid grid = {
        {(size_t)problem->size[0], (size_t)problem->size[1], (size_t)problem->size[2]}, 1, 0.5};
    Field fields[] = {{"density", FIELD_DOUBLE, 1, density},
                      {"velocity", FIELD_DOUBLE, 3, velocity},
                      {"pressure", FIELD_DOUBLE, 1, pressure},
                      {"solid", FIELD_BYTE, 1, solid},
                      {"oxygen", FIELD_DOUBLE, 1, oxygen}};
    field_write_vtk(path, &grid, fields, problem->physics.model == LBM_MIXTURE ? 5 : 4);
    free(density);
    free(solid);
}

/* Of one component of the velocity along x or y: one-sided at a side that is not periodic. */
static double slope(Flow *flow, const int at[3], int axis, int component)
{
    const int *size = flow->problem->size;
    double rise = 0;
    int span = 0;
    for (int steps = -1, next[3]; steps <= 1; steps += 2) {
        bool inside = geometry_move(flow->problem, at, 1 + 2 * axis, steps, next);
        rise +=
            steps * flow_nodes(flow)[lbm_node_number(inside ? next : at, size)].velocity[component];
        span += inside;
    }
    return span ? rise / span : 0;
}

static double shown_value(Flow *flow, const int at[3])
{
    size_t number = lbm_node_number(at, flow->problem->size);
    const LbmNode *node = &flow_nodes(flow)[number];
    if (geometry_is_solid(&flow->geometry, number))
        return NAN;
    switch ((Shown)flow->problem->picture) {
    case SHOW_SPEED: return speed_of(node);
    case SHOW_VORTICITY: return slope(flow, at, 0, 1) - slope(flow, at, 1, 0);
    case SHOW_DENSITY: return node->density;
    default: return node->share;
    }
}

/* Of the middle plane of z. */
static void write_picture(Flow *flow, const char *path)
{
    const Case *problem = flow->problem;
    size_t width = (size_t)problem->size[0], height = (size_t)problem->size[1];
    double *values = app_allocate(width * height, sizeof *values), squares = 0, peak = 0;
    int at[3] = {0, 0, problem->size[2] / 2};
    for (size_t i = 0; i < width * height; i++, lbm_next_node(at, problem->size)) {
        values[i] = shown_value(flow, at);
        squares += isnan(values[i]) ? 0 : values[i] * values[i];
        peak = fmax(peak, fabs(values[i]));
    }
    PictureStyle style = {problem->picture == SHOW_VORTICITY ? PICTURE_SIGNED : PICTURE_HEAT,
                          problem->picture_range[0], problem->picture_range[1], true};
    /* Vorticity peaks so sharply at walls that its full range would leave a wake pale. */
    if (style.low == style.high && problem->picture == SHOW_VORTICITY) {
        style.high = fmin(peak, 3 * sqrt(squares / (double)(width * height)));
        style.low = -style.high;
    }
    picture_write(path, &(Field){"", FIELD_DOUBLE, 1, values}, width, height, style);
    free(values);
}

void results_write_fields(Flow *flow, const char *folder, bool frame)
{
    char *suffix = frame ? app_format("-%08d", flow->step) : app_format("%s", "");
    char *shown = options_choice_name(CASE_PICTURES, flow->problem->picture);
    char *vtk = app_format("%s/flow%s.vti", folder, suffix);
    char *picture = app_format("%s/%s%s.png", folder, shown, suffix);
    if (flow->problem->vtk)
        write_vtk(flow, vtk);
    write_picture(flow, picture);
    free(picture);
    free(vtk);
    free(shown);
    free(suffix);
}

static void write_centreline(Flow *flow, const char *folder, int axis)
{
    int count = 0;
    ProfilePoint *points = results_centreline(flow, axis, &count);
    FILE *stream = results_open_table(folder, axis ? "centreline.csv" : "centreline-across.csv",
                                      axis ? "y,u" : "x,v");
    for (int i = 0; i < count; i++)
        fprintf(stream, "%.12g,%.12g\n", points[i].place, points[i].velocity);
    output_close(stream);
    free(points);
}

void results_write_tables(Flow *flow, const char *folder)
{
    write_centreline(flow, folder, 1);
    write_centreline(flow, folder, 0);
    const Geometry *geometry = &flow->geometry;
    if (!geometry->body_count)
        return;
    double total[3], (*forces)[3] = app_allocate((size_t)geometry->body_count, sizeof *forces);
    flow_forces(flow, total, forces);
    FILE *stream = results_open_table(folder, "bodies.csv", "body,nodes,x,y,z,fx,fy,fz");
    for (int i = 0; i < geometry->body_count; i++) {
        const Body *body = &geometry->bodies[i];
        fprintf(stream, "%d,%zu,%g,%g,%g,%.12g,%.12g,%.12g\n", i + 1, body->nodes, body->centre[0],
                body->centre[1], body->centre[2], forces[i][0], forces[i][1], forces[i][2]);
    }
    output_close(stream);
    free(forces);
}

FILE *results_open_table(const char *folder, const char *name, const char *header)
{
    char *path = app_format("%s/%s", folder, name);
    FILE *stream = output_open(path);
    free(path);
    fprintf(stream, "%s\n", header);
    return stream;
}
