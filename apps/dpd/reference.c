/* The oracle. It shares only the random numbers with the kernels; bonded forces come from the
 * energy, by differences. */
#include "dpd/reference.h"
#include "dpd/noise.h"

#include <math.h>
#include <stdlib.h>

static double dot(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* From the nearest image of the other. Returns the distance. */
static double separate(const System *system, const Bead *one, const Bead *other, double r[3])
{
    for (int axis = 0; axis < 3; axis++) {
        double gap = one->place[axis] - other->place[axis];
        r[axis] = (gap - (gap > 0.5) + (gap < -0.5)) * system->box[axis];
    }
    return sqrt(dot(r, r));
}

static void add_virial(Totals *totals, const double r[3], const double f[3], double factor)
{
    static const int rows[] = {0, 1, 2, 0, 0, 1}, columns[] = {0, 1, 2, 1, 2, 2};
    for (int i = 0; i < 6; i++)
        totals->virial[i] += factor * r[rows[i]] * f[columns[i]];
}

static double weight(double distance, double range)
{
    return distance < range ? 1 - distance / range : 0;
}

static void add_pair(const System *system, Bead *one, Bead *other, double densities,
                     uint64_t stream, Totals *totals)
{
    const Control *control = &system->control;
    double r[3], v[3], distance = separate(system, one, other, r);
    if (distance >= system->range || distance == 0)
        return;
    for (int axis = 0; axis < 3; axis++)
        v[axis] = one->velocity[axis] - other->velocity[axis];
    Pair pair = system->pairs[TAG_SPECIES(one->tag)][TAG_SPECIES(other->tag)];
    double wc = weight(distance, pair.rc), wd = weight(distance, control->rd);
    double w = weight(distance, control->cutoff);
    double xi =
        NOISE_SCALE * noise_of_pair(noise_key(stream, one->id), noise_key(stream, other->id));
    double conservative = pair.a * wc + pair.b * densities * wd;
    double size = conservative - pair.gamma * w * w * dot(r, v) / distance +
                  sqrt(2 * pair.gamma * control->temperature / control->dt) * w * xi;
    for (int axis = 0; axis < 3; axis++) {
        one->force[axis] += size * r[axis] / distance;
        other->force[axis] -= size * r[axis] / distance;
    }
    add_virial(totals, r, r, conservative / distance);
    totals->pair_energy +=
        pair.a * pair.rc * wc * wc / 2 + pair.b * densities * control->rd * wd * wd / 4;
}

/* The positions are relative to the second bead. */
static double link_energy(const Link *link, double r[3][3])
{
    if (link->size == 2)
        return link->strength * pow(sqrt(dot(r[0], r[0])) - link->rest, 2) / 2;
    double sum[3], difference[3], lengths[] = {sqrt(dot(r[0], r[0])), sqrt(dot(r[2], r[2]))};
    for (int axis = 0; axis < 3; axis++) {
        sum[axis] = r[0][axis] / lengths[0] + r[2][axis] / lengths[1];
        difference[axis] = r[0][axis] / lengths[0] - r[2][axis] / lengths[1];
    }
    double theta = 2 * atan2(sqrt(dot(difference, difference)), sqrt(dot(sum, sum)));
    return link->strength * (1 + cos(link->multiplicity * theta - link->rest));
}

/* By central differences of the fourth order. */
static double link_force(const Link *link, double r[3][3], double *coordinate)
{
    static const double weights[] = {-1, 8, 0, -8, 1};
    double middle = *coordinate, step = 2e-5, sum = 0;
    for (int i = 0; i < 5; i++) {
        *coordinate = middle + (i - 2) * step;
        sum += weights[i] * link_energy(link, r);
    }
    *coordinate = middle;
    return sum / (12 * step);
}

static void add_link(const System *system, const Link *link, Bead *molecule, Totals *totals)
{
    double r[3][3];
    Bead *second = &molecule[link->beads[1]];
    for (int end = 0; end < link->size; end++)
        separate(system, &molecule[link->beads[end]], second, r[end]);
    totals->bonded_energy += link_energy(link, r);
    for (int end = 0; end < link->size; end += 2) {
        double force[3];
        for (int axis = 0; axis < 3; axis++) {
            force[axis] = link_force(link, r, &r[end][axis]);
            molecule[link->beads[end]].force[axis] += force[axis];
            second->force[axis] -= force[axis];
        }
        add_virial(totals, r[end], force, 1);
    }
}

Totals reference_forces(const System *system, Bead *beads, int64_t step)
{
    Totals totals = {0};
    double *density = app_allocate(system->beads, sizeof *density), rd = system->control.rd, r[3];
    for (int64_t i = 0; i < system->beads; i++) {
        beads[i].force[0] = beads[i].force[1] = beads[i].force[2] = 0;
        for (int64_t j = 0; j < i && rd; j++) {
            double w = weight(separate(system, &beads[i], &beads[j], r), rd);
            density[i] += 15 / (2 * M_PI * rd * rd * rd) * w * w;
            density[j] += 15 / (2 * M_PI * rd * rd * rd) * w * w;
        }
    }
    uint64_t stream = noise_stream(system->control.seed, step);
    for (int64_t i = 0; i < system->beads; i++)
        for (int64_t j = 0; j < i; j++)
            add_pair(system, &beads[i], &beads[j], density[i] + density[j], stream, &totals);
    for (int64_t id = system->free_beads; id < system->beads;) {
        const Molecule *molecule = system_molecule_of(system, id);
        for (int i = 0; i < molecule->link_count; i++)
            add_link(system, &molecule->links[i], beads + id, &totals);
        id += molecule->size;
    }
    free(density);
    return totals;
}
