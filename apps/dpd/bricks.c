/* The bricks, their halos, and each rank's window on the bins. */
#include "dpd/bricks.h"
#include "dpd/ranks.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#define WHOLE ((int64_t)1 << 32)

/* Of three bricks along an axis or fewer, each touches the others. Of more, a halo must not reach
 * past a neighbour. */
static bool fits(const System *system, int axis, int ranks, double halo)
{
    return ranks <= 3 || system->box[axis] / ranks >= 1.0001 * halo;
}

/* The cuts with the least area. Of equals, the most even, which balance best; and then those across
 * z and y, which leave rows of bins whole. */
static void choose_cuts(const System *system, int ranks[3])
{
    int count = ranks_count();
    double least = INFINITY;
    for (int x = 1; x <= count; x++) {
        for (int y = 1; count % x == 0 && y <= count / x; y++) {
            int cuts[3] = {x, y, count / x / y};
            double area = x * y * cuts[2] == count ? 0 : INFINITY;
            for (int axis = 0; axis < 3; axis++)
                area += !fits(system, axis, cuts[axis], system->range)
                            ? INFINITY
                            : (cuts[axis] > 1) * cuts[axis] / system->box[axis];
            area *= 1 + 1e-6 * fmax(x, fmax(y, cuts[2]));
            for (int axis = 0; axis < 3 && area < least * (1 - 1e-9); axis++)
                ranks[axis] = cuts[axis];
            least = fmin(least, area);
        }
    }
    if (isinf(least))
        ranks_fail("the box cannot be cut into %d bricks as wide as the forces' range; use fewer "
                   "ranks, or a number with smaller factors",
                   count);
}

/* Three bins to a range along x make about one bead a bin at density 3. A dilute
 * system gets larger bins, so that their number stays in proportion to the beads. */
static void choose_bins(const System *system, Grid *grid)
{
    double most = 8.0 * system->beads + 4096, width = system->range;
    for (grid->reach = 3;;) {
        double bins = 1;
        for (int axis = 0; axis < 3; axis++)
            bins *= grid->whole[axis] =
                (int)fmax(1, system->box[axis] * (axis ? 1 : grid->reach) / width);
        if (bins <= most)
            return;
        if (grid->reach > 1)
            grid->reach--;
        else
            width *= 1.1;
    }
}

Bricks bricks_create(const System *system)
{
    Bricks bricks = {.system = system, .bond_halo = system->range};
    choose_cuts(system, bricks.ranks);
    choose_bins(system, &bricks.grid);
    for (int axis = 0, rest = ranks_mine(); axis < 3; rest /= bricks.ranks[axis++]) {
        int ranks = bricks.ranks[axis];
        bricks.place[axis] = rest % ranks;
        bricks.planes[axis] = app_allocate(ranks + 1, sizeof(int64_t));
        bricks.goals[axis] = app_allocate(ranks + 1, sizeof(int64_t));
        for (int i = 0; i <= ranks; i++)
            bricks.planes[axis][i] = bricks.goals[axis][i] = WHOLE * i / ranks;
    }
    bricks_settle(&bricks);
    return bricks;
}

void bricks_free(Bricks *bricks)
{
    for (int axis = 0; axis < 3; axis++) {
        free(bricks->planes[axis]);
        free(bricks->goals[axis]);
    }
}

/* Rounded up, past any error of a distance in float. */
static int64_t marks_in(const Bricks *bricks, int axis, double length)
{
    return (int64_t)(fmin(1.00001 * length / bricks->system->box[axis], 1) * WHOLE) + 2;
}

static void space_goals(Bricks *bricks, int axis)
{
    int ranks = bricks->ranks[axis];
    int64_t *planes = bricks->goals[axis];
    int64_t least = ranks > 3 ? marks_in(bricks, axis, bricks->bond_halo) : WHOLE / PROFILE_BINS;
    for (int i = 1; i < ranks; i++)
        if (planes[i] < planes[i - 1] + least)
            planes[i] = planes[i - 1] + least;
    for (int i = ranks - 1; i > 0; i--)
        if (planes[i] > planes[i + 1] - least)
            planes[i] = planes[i + 1] - least;
}

static Interval widened(const Bricks *bricks, int axis, int brick, int64_t by)
{
    const int64_t *planes = bricks->planes[axis] + brick;
    int64_t span = planes[1] - planes[0] - 1 + 2 * by;
    return (Interval){(uint32_t)(planes[0] - by), span < WHOLE ? (uint32_t)span : UINT32_MAX};
}

/* The mark may lie outside the box. */
static int bin_of(const Grid *grid, int axis, int64_t mark)
{
    return (int)((mark * grid->whole[axis]) >> 32);
}

/* The window holds the brick, the bins next to it and its ghosts, or else the whole axis. */
static void frame_window(Bricks *bricks, int axis)
{
    Grid *grid = &bricks->grid;
    const int64_t *planes = bricks->planes[axis] + bricks->place[axis];
    int64_t halo = marks_in(bricks, axis, bricks->bond_halo);
    int reach = axis ? 1 : grid->reach, whole = grid->whole[axis];
    int first = bin_of(grid, axis, planes[0]), last = bin_of(grid, axis, planes[1] - 1);
    int low = (int)fmin(first - reach, bin_of(grid, axis, planes[0] - halo));
    int high = (int)fmax(last + reach, bin_of(grid, axis, planes[1] - 1 + halo));
    if (high - low >= whole)
        low = 0, high = whole - 1;
    grid->origin[axis] = (low + whole) % whole;
    grid->size[axis] = high - low + 1;
    bool is_cut = bricks->ranks[axis] > 1;
    grid->inner_low[axis] = is_cut ? first - low + reach + 1 : 0;
    grid->inner_high[axis] = is_cut ? last - low - reach - 1 : whole;
}

void bricks_settle(Bricks *bricks)
{
    Neighbourhood *around = &bricks->around;
    double bins = 1;
    for (int axis = 0; axis < 3; axis++) {
        int ranks = around->ranks[axis] = bricks->ranks[axis];
        for (int side = 0; side < 3; side++) {
            int brick = (bricks->place[axis] + side - 1 + ranks) % ranks;
            around->bricks[axis][side] = widened(bricks, axis, brick, 0);
            around->halos[0][axis][side] =
                widened(bricks, axis, brick, marks_in(bricks, axis, bricks->system->range));
            around->halos[1][axis][side] =
                widened(bricks, axis, brick, marks_in(bricks, axis, bricks->bond_halo));
        }
        frame_window(bricks, axis);
        bins *= bricks->grid.size[axis];
    }
    if (bins > 0.99 * INT_MAX)
        app_fail("a rank would have %.3g bins, and the most is 2.1e9; use more ranks", bins);
}

void bricks_balance(Bricks *bricks, const double *profile)
{
    for (int axis = 0; axis < 3; axis++, profile += PROFILE_BINS) {
        double below = 0;
        for (int plane = 1, bin = 0; plane < bricks->ranks[axis]; plane++) {
            double wanted = (double)bricks->system->beads * plane / bricks->ranks[axis];
            while (below + profile[bin] < wanted)
                below += profile[bin++];
            double share = (bin + (wanted - below) / profile[bin]) / PROFILE_BINS;
            bricks->goals[axis][plane] = (int64_t)(share * WHOLE);
        }
        space_goals(bricks, axis);
    }
}

bool bricks_move(Bricks *bricks)
{
    bool moved = false;
    for (int axis = 0; axis < 3; axis++) {
        int64_t *planes = bricks->planes[axis], below = 0;
        for (int i = 1; i < bricks->ranks[axis]; i++) {
            int64_t old = planes[i], goal = bricks->goals[axis][i];
            planes[i] = goal < below ? below : goal > planes[i + 1] ? planes[i + 1] : goal;
            moved |= planes[i] != old;
            below = old;
        }
    }
    bricks_settle(bricks);
    return moved;
}

void bricks_widen_halo(Bricks *bricks)
{
    double halo = 1.15 * bricks->bond_halo;
    for (int axis = 0; axis < 3; axis++)
        if (!fits(bricks->system, axis, bricks->ranks[axis], halo))
            ranks_fail("a bond or an angle spans over %.3g, and the bricks are only %.3g wide; use "
                       "fewer ranks",
                       bricks->bond_halo, bricks->system->box[axis] / bricks->ranks[axis]);
    bricks->bond_halo = halo;
    for (int axis = 0; axis < 3; axis++)
        space_goals(bricks, axis);
    bricks_settle(bricks);
}

bool bricks_hold(const Bricks *bricks, const Bead *bead)
{
    for (int axis = 0; axis < 3; axis++) {
        Interval brick = bricks->around.bricks[axis][1];
        if ((uint32_t)(bead->place[axis] * WHOLE) - brick.low > brick.span)
            return false;
    }
    return true;
}

int bricks_neighbour(const Bricks *bricks, int direction)
{
    int rank = 0;
    for (int axis = 0, stride = 1, rest = direction; axis < 3; axis++, rest /= 3) {
        int ranks = bricks->ranks[axis], step = rest % 3 - 1;
        if ((step > 0 && ranks < 2) || (step < 0 && ranks < 3))
            return -1;
        rank += (bricks->place[axis] + step + ranks) % ranks * stride;
        stride *= ranks;
    }
    return direction == HERE ? -1 : rank;
}
