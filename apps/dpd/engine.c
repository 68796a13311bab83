/*
 * A step: kick and drift; pass beads to their new owners; sort; find the forces. The second half
 * kick waits for the next step, or for whoever wants the velocities.
 *
 * Ghosts are a sorted set of their own. So the forces among a rank's own beads are computed while
 * the halo travels, and a short second pass adds those of the ghosts.
 */
#include "dpd/engine.h"
#include "dpd/input/input.h"
#include "dpd/noise.h"
#include "dpd/ranks.h"
#include "dpd/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Below this, moving the planes would only follow noise. */
#define TOLERATED_IMBALANCE 1.02

static const double at_rest[3];

static bool is_shared(void)
{
    return ranks_count() > 1;
}

Engine *engine_create(const System *system, EngineOptions options)
{
    queue_choose_device(ranks_mine_on_node());
    Engine *engine = app_allocate(1, sizeof *engine);
    bool by_rows = options.kernels ? options.kernels == KERNELS_ROWS : device_is_cpu();
    *engine = (Engine){.system = system,
                       .options = options,
                       .bricks = bricks_create(system),
                       .model = store_create_model(system, options.is_double, by_rows),
                       .halo.is_halo = true,
                       .partial_totals = pinned_allocate((TOTAL_BLOCKS + 1) * sizeof(Totals))};
    store_reserve_beads(&engine->model, &engine->own, system->beads / ranks_count());
    return engine;
}

void engine_free(Engine *engine)
{
    device_wait();
    store_free_model(&engine->model);
    store_free_beads(&engine->own);
    store_free_beads(&engine->ghosts);
    exchange_free(&engine->migrants);
    exchange_free(&engine->halo);
    bricks_free(&engine->bricks);
    device_free(engine->directory.slots);
    pinned_free(engine->partial_totals);
    free(engine);
}

static void add(Engine *engine, const Bead *beads, int count, bool shakes)
{
    Bead *kept = app_allocate(count, sizeof *kept);
    int held = 0;
    for (int i = 0; i < count; i++) {
        if (!bricks_hold(&engine->bricks, &beads[i]))
            continue;
        kept[held] = beads[i];
        if (shakes)
            start_shake(engine->system, &kept[held]);
        held++;
    }
    store_reserve_beads(&engine->model, &engine->own, (int64_t)engine->own.count + held);
    beads_upload(&engine->model, &engine->own, engine->own.count, kept, held);
    engine->own.count += held;
    free(kept);
}

void engine_add(const Bead *beads, int count, void *engine)
{
    add(engine, beads, count, false);
}

static void add_shaken(const Bead *beads, int count, void *engine)
{
    add(engine, beads, count, true);
}

static uint64_t noise_of_step(const Engine *engine)
{
    return noise_stream(engine->system->control.seed, engine->step);
}

/* Passes beads to their owners, which must be neighbours, and sorts. */
static void arrange(Engine *engine)
{
    if (is_shared()) {
        exchange_begin(&engine->migrants, &engine->model, &engine->bricks, &engine->own);
        exchange_end(&engine->migrants, &engine->model, &engine->bricks, &engine->own,
                     &engine->own);
        queue_follow(QUEUE_MAIN, QUEUE_HALO);
    }
    store_sort(QUEUE_MAIN, &engine->model, &engine->bricks.grid, &engine->own,
               &engine->bricks.around, engine->migrants.sent, noise_of_step(engine));
}

static void move_planes(Engine *engine)
{
    while (bricks_move(&engine->bricks))
        arrange(engine);
}

static void balance(Engine *engine)
{
    long long every = engine->options.balance_every;
    if (!is_shared() || !every || engine->step % every ||
        load_imbalance(engine_load(engine), ranks_count()) < TOLERATED_IMBALANCE)
        return;
    uint32_t counts[3 * PROFILE_BINS], *on_device = device_allocate(sizeof counts, 1);
    queue_clear(QUEUE_MAIN, on_device, sizeof counts);
    motion_profile(&engine->model, &engine->own, on_device);
    device_download(counts, on_device, sizeof counts);
    device_free(on_device);
    double profile[APP_COUNT(counts)];
    for (size_t i = 0; i < APP_COUNT(counts); i++)
        profile[i] = counts[i];
    ranks_sum(profile, APP_COUNT(profile));
    bricks_balance(&engine->bricks, profile);
    move_planes(engine);
}

static void run_pairs(Engine *engine, Pass pass, const BeadSet *others)
{
    pairs_run(pass, &engine->model, &engine->bricks.grid, &engine->own, others);
}

static void find_pair_forces(Engine *engine)
{
    const Model *model = &engine->model;
    const Bricks *bricks = &engine->bricks;
    BeadSet *own = &engine->own, *ghosts = &engine->ghosts;
    Pass pass = engine->system->many_body ? PASS_DENSITY : PASS_FORCE;
    if (!is_shared()) {
        for (; pass <= PASS_FORCE; pass++)
            run_pairs(engine, pass, own);
        return;
    }
    exchange_begin(&engine->halo, model, bricks, own);
    run_pairs(engine, pass, own);
    ghosts->count = 0;
    exchange_end(&engine->halo, model, bricks, own, ghosts);
    store_sort(QUEUE_HALO, model, &bricks->grid, ghosts, NULL, 0, noise_of_step(engine));
    queue_follow(QUEUE_MAIN, QUEUE_HALO);
    run_pairs(engine, pass, ghosts);
    if (pass == PASS_FORCE)
        return;
    exchange_begin_densities(&engine->halo, model, own);
    run_pairs(engine, PASS_FORCE, own);
    exchange_end_densities(&engine->halo, model, bricks, ghosts);
    queue_follow(QUEUE_MAIN, QUEUE_HALO);
    run_pairs(engine, PASS_FORCE, ghosts);
}

/* The directory is at most half full. */
static void find_bonded_forces(Engine *engine)
{
    const System *system = engine->system;
    Directory *directory = &engine->directory;
    double entries = fmin((double)engine->own.count + engine->ghosts.count,
                          (double)(system->beads - system->free_beads));
    int bits = (int)ceil(log2(2 * entries + 2));
    if (bits > directory->bits) {
        device_wait();
        device_free(directory->slots);
        *directory = (Directory){device_allocate((size_t)1 << bits, sizeof(uint32_t)), bits};
    }
    bonds_index(&engine->model, &engine->own, &engine->ghosts, *directory);
    bonds_run(PASS_FORCE, &engine->model, &engine->own, &engine->ghosts, *directory);
}

/* Whether any rank has raised it. */
static bool is_raised(const int *alarm)
{
    int raised;
    device_download(&raised, alarm, sizeof raised);
    double any = raised;
    ranks_max(&any, 1);
    return any;
}

bool engine_blew_up(Engine *engine)
{
    device_wait();
    return is_raised(&engine->model.alarms->blown_up);
}

/* If a bond has stretched past the halo, the halo grows and the forces are found again. */
static void find_forces(Engine *engine)
{
    int *missing = &engine->model.alarms->partner_missing;
    for (;;) {
        find_pair_forces(engine);
        if (!engine->system->linked_beads)
            return;
        find_bonded_forces(engine);
        if (!is_shared() || !is_raised(missing) || engine_blew_up(engine))
            return;
        queue_clear(QUEUE_MAIN, missing, sizeof *missing);
        bricks_widen_halo(&engine->bricks);
        arrange(engine);
        move_planes(engine);
    }
}

static void finish_kick(Engine *engine)
{
    if (engine->kick_owed)
        motion_adjust(&engine->model, &engine->own, engine->model.dt / 2, at_rest, 1);
    engine->kick_owed = false;
}

void engine_step(Engine *engine)
{
    motion_advance(&engine->model, &engine->own, engine->kick_owed);
    engine->step++;
    arrange(engine);
    balance(engine);
    find_forces(engine);
    engine->kick_owed = true;
    if (engine->system->control.recomputes_friction) {
        /* Positions and noise are the same, so only the friction changes. */
        finish_kick(engine);
        find_forces(engine);
    }
}

void engine_start(Engine *engine)
{
    const System *system = engine->system;
    bool shakes = !system->config_has_velocities;
    if (system->config)
        config_read_beads(system, shakes ? add_shaken : engine_add, engine);
    else
        start_place_beads(system, add_shaken, engine);
    /* This also stops frozen beads. */
    double drift[3] = {0};
    motion_adjust(&engine->model, &engine->own, 0, drift, 1);
    if (shakes && system->moving_beads > 1) {
        Totals totals = engine_totals(engine, false);
        for (int axis = 0; axis < 3; axis++)
            drift[axis] = totals.momentum[axis] / system->moving_mass;
        motion_adjust(&engine->model, &engine->own, 0, drift, 1);
        engine_scale_to_temperature(engine);
    }
    arrange(engine);
    balance(engine);
    find_forces(engine);
}

Totals engine_totals(Engine *engine, bool potential)
{
    finish_kick(engine);
    if (potential) {
        run_pairs(engine, PASS_MEASURE, &engine->own);
        if (is_shared())
            run_pairs(engine, PASS_MEASURE, &engine->ghosts);
        if (engine->system->linked_beads)
            bonds_run(PASS_MEASURE, &engine->model, &engine->own, &engine->ghosts,
                      engine->directory);
    }
    int blocks = motion_total(&engine->model, &engine->own, engine->partial_totals);
    queue_wait(QUEUE_MAIN);
    double sums[sizeof(Totals) / sizeof(double)] = {0};
    const double *partial = (const double *)engine->partial_totals;
    for (size_t i = 0; i < blocks * APP_COUNT(sums); i++)
        sums[i % APP_COUNT(sums)] += partial[i];
    ranks_sum(sums, APP_COUNT(sums));
    Totals totals = {0};
    memcpy(&totals, sums, potential ? sizeof totals : offsetof(Totals, virial));
    return totals;
}

/* With nothing frozen the total momentum is fixed, which takes three degrees of freedom. */
double engine_temperature(const System *system, const Totals *totals)
{
    double freedoms = 3.0 * (system->moving_beads - (system->moving_beads == system->beads));
    return (totals->kinetic[0] + totals->kinetic[1] + totals->kinetic[2]) / fmax(freedoms, 3);
}

void engine_scale_to_temperature(Engine *engine)
{
    Totals totals = engine_totals(engine, false);
    double temperature = engine_temperature(engine->system, &totals);
    if (temperature > 0)
        motion_adjust(&engine->model, &engine->own, 0, at_rest,
                      sqrt(engine->system->control.temperature / temperature));
}

static int by_id(const void *one, const void *other)
{
    int64_t a = ((const Bead *)one)->id, b = ((const Bead *)other)->id;
    return (a > b) - (a < b);
}

/* Batches are filled across ranks, so a system of one batch comes in the order of its ids. */
typedef struct {
    Bead *beads;
    int count;
    BeadSink *sink;
    void *context;
} Gathering;

static void pass_on(Gathering *gathering, int more, bool is_last)
{
    gathering->count += more;
    while (gathering->count >= BATCH || (is_last && gathering->count)) {
        int count = gathering->count < BATCH ? gathering->count : BATCH;
        if (is_last)
            qsort(gathering->beads, count, sizeof(Bead), by_id);
        gathering->sink(gathering->beads, count, gathering->context);
        gathering->count -= count;
        memmove(gathering->beads, gathering->beads + count, gathering->count * sizeof(Bead));
    }
}

void engine_gather(Engine *engine, BeadSink *sink, void *context)
{
    finish_kick(engine);
    Gathering all = {app_allocate(2 * BATCH, sizeof(Bead)), 0, sink, context};
    for (int first = 0; first < engine->own.count; first += BATCH) {
        int count = (int)fmin(engine->own.count - first, BATCH);
        beads_download(&engine->model, &engine->own, first, all.beads + all.count, count);
        if (ranks_is_first())
            pass_on(&all, count, false);
        else
            ranks_send_to_first(all.beads, count * sizeof(Bead));
    }
    if (!ranks_is_first())
        ranks_send_to_first(all.beads, 0);
    for (int rank = 1; ranks_is_first() && rank < ranks_count();) {
        size_t bytes = ranks_receive(rank, all.beads + all.count, BATCH * sizeof(Bead));
        pass_on(&all, (int)(bytes / sizeof(Bead)), false);
        rank += !bytes;
    }
    pass_on(&all, 0, true);
    free(all.beads);
}

Load engine_load(const Engine *engine)
{
    size_t bytes = store_bytes(&engine->model, &engine->own) +
                   store_bytes(&engine->model, &engine->ghosts) +
                   (engine->directory.bits ? sizeof(uint32_t) << engine->directory.bits : 0);
    const Exchange *both[] = {&engine->migrants, &engine->halo};
    for (int i = 0; i < 2; i++)
        bytes += both[i]->in.room + both[i]->out.room;
    double beads = engine->own.count;
    double most[] = {beads, engine->ghosts.count, engine->migrants.sent, (double)bytes};
    ranks_sum(&beads, 1);
    ranks_max(most, APP_COUNT(most));
    return (Load){beads, most[0], most[1], most[2], most[3]};
}
