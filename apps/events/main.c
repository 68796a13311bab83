/* heddle-events: its command line. */
#include "events/commands.h"

#include <math.h>

#define MOST_SAMPLES 1e15
#define MOST_ENERGY 1e5
enum { MOST_BATCH = 1 << 24 };

static const char introduction[] =
    "Usage: heddle-events PROCESS [options]\n"
    "       heddle-events validate|bench [options]\n\n"
    "Generates collisions at a fixed energy and at leading order: the cross section, histograms\n"
    "and unweighted events. Units are GeV and pb. Particles 1 and 2 come in, 1 along +z.\n\n"
    "  ee_mumu   e+ e- > mu+ mu-     gg_tt     g g > t tbar       gg_ttgg   g g > t tbar g g\n"
    "  ww_zz     W+ W- > Z Z         gg_ttg    g g > t tbar g     gg_ttggg  g g > t tbar g g g\n\n"
    "A histogram's NAME is one of " QUANTITY_NAMES ", then the numbers of the final\n"
    "particles whose momenta are added.\n";
static const char examples[] =
    "  heddle-events ee_mumu --energy 91.188\n"
    "  heddle-events gg_ttg --energy 1000 --min-pt 100 --events 10000 --out ttg.lhe\n"
    "  heddle-events gg_ttgg --histogram m34 --histogram dr56:30:0:6 --out plots.svg\n"
    "  heddle-events gg_ttggg --points momenta.tsv\n"
    "  heddle-events validate\n";

/* How many of the options, from the first, have no meaning with --points. */
enum { SAMPLING_OPTIONS = 9 };

const Process *process_named(const char *name)
{
    int kind = options_choice_index(PROCESS_NAMES, name);
    if (kind < 0)
        app_misuse("there is no process '%s'; there are " PROCESS_NAMES, name);
    return &processes[kind];
}

void note_if_imprecise(const Physics *physics, double energy)
{
    if (physics->process->kind == WW_ZZ && physics->precision == IN_FLOAT &&
        energy > 25 * physics->model.w_mass)
        app_note("at %g GeV the diagrams of ww_zz cancel, and float may keep fewer than three "
                 "digits; use double",
                 energy);
}

static void check_collider(const Request *request)
{
    const Process *process = request->physics.process;
    const Collider *collider = &request->collider;
    double threshold = model_threshold(&request->physics.model, process);
    if (collider->energy <= threshold)
        app_misuse("--energy: %s needs more than %g GeV", process->name, threshold);
    if (process->gluons > 2 && !collider->least_pt)
        app_misuse("--min-pt: with no cut on soft gluons, the cross section is infinite");
    if (process->gluons > 3 && !collider->least_separation)
        app_misuse("--min-dr: with no cut on parallel gluons, the cross section is infinite");
    if (process->gluons <= 2 && (options_given("min-pt") || options_given("min-dr")))
        app_note("cuts are for final gluons, and %s has none", process->name);
    note_if_imprecise(&request->physics, collider->energy);
}

static int run_command(int argc, char **argv)
{
    Request request = {.physics.model = model_default(), .collider = usual_collider};
    Model *model = &request.physics.model;
    Collider *collider = &request.collider;
    long long seed = (long long)collider->seed;
    int precision = IN_DOUBLE;
    const Option options[] = {
        OPTION_REAL("energy", "GEV", &collider->energy, 1e-3, MOST_ENERGY, "sqrt(s); default 1500"),
        OPTION_REAL("min-pt", "GEV", &collider->least_pt, 0, MOST_ENERGY,
                    "of each final gluon; default 20"),
        OPTION_REAL("min-dr", "R", &collider->least_separation, 0, 100,
                    "between final gluons; default 0.4"),
        OPTION_INTEGER("samples", "N", &request.samples, 2, MOST_SAMPLES,
                       "for the cross section; default 2e4 to 1e6, by process"),
        OPTION_INTEGER("events", "N", &request.events, 1, MOST_SAMPLES,
                       "in the .lhe file; default 1000"),
        OPTION_REAL("max-weight", "PB", &request.weight_limit, 1e-100, 1e100,
                    "for unweighting; default the largest sample's"),
        OPTION_INTEGER("seed", "N", &seed, 0, MOST_SAMPLES, "default 1"),
        OPTION_LIST("histogram", "NAME[:BINS[:LOW:HIGH]]", &request.histograms, "may be repeated"),
        OPTION_LIST("out", "FILE", &request.outputs,
                    "events as .lhe, histograms as .csv or .svg; may be repeated"),
        OPTION_TEXT("points", "FILE", &request.points,
                    "print the matrix element of each row of momenta"),
        OPTION_CHOICE("precision", PRECISION_NAMES, &precision, "default double"),
        OPTION_TEXT("json", "FILE", &request.json, "write the results as JSON"),
        OPTION_INTEGER("batch", "N", &request.batch, 1, MOST_BATCH,
                       "events at once; changes no result"),
        OPTION_REAL("alpha-s", "X", &model->alpha_s, 1e-6, 10, "default 0.118"),
        OPTION_REAL("inverse-alpha", "X", &model->inverse_alpha, 1, 1e6, "default 132.507"),
        OPTION_REAL("fermi", "X", &model->fermi, 1e-10, 1, "G_F; default 1.16639e-5"),
        OPTION_REAL("z-mass", "GEV", &model->z_mass, 1, MOST_ENERGY, "default 91.188"),
        OPTION_REAL("z-width", "GEV", &model->z_width, 0, MOST_ENERGY, "default 2.441404"),
        OPTION_REAL("top-mass", "GEV", &model->top_mass, 0.1, MOST_ENERGY, "default 173"),
        OPTION_REAL("top-width", "GEV", &model->top_width, 0, MOST_ENERGY, "default 1.4915"),
        OPTION_REAL("higgs-mass", "GEV", &model->higgs_mass, 1, MOST_ENERGY, "default 125"),
        OPTION_REAL("higgs-width", "GEV", &model->higgs_width, 0, MOST_ENERGY,
                    "default 6.382339e-3"),
        OPTION_END};
    TextList operands = options_parse(&(Command){introduction, options, examples, 1}, argc, argv);
    if (!operands.count)
        app_misuse("name a process: " PROCESS_NAMES);
    request.physics.process = process_named(operands.items[0]);
    request.physics.precision = precision;
    collider->seed = seed;
    model_derive(model);
    if (isnan(model->w_mass))
        app_misuse("no W mass fits these values of --z-mass, --inverse-alpha and --fermi");
    output_check(request.json);
    if (request.points) {
        for (int i = 0; i < SAMPLING_OPTIONS; i++)
            if (options_given(options[i].name))
                app_misuse("--%s does not go with --points", options[i].name);
        return evaluate_points(&request);
    }
    check_collider(&request);
    if (!request.samples)
        request.samples = request.physics.process->usual_samples;
    return generate(&request);
}

int main(int argc, char **argv)
{
    app_start("heddle-events");
    return app_finish(options_dispatch(argc, argv, run_command, validate_command, bench_command));
}
