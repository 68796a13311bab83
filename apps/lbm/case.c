/* The keys of a case, their defaults, and the combinations that make no sense. */
#include "lbm/case.h"

#include "lbm/image.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define OXYGEN_MASS 31.998
#define NITROGEN_MASS 28.014
#define MOST_STEPS 2e9
#define MOST_NODES 2e9
#define LARGEST_AUTOMATIC_SIDE 2048

enum { FLUID_SINGLE, FLUID_MIXTURE, FLUID_TWO_PHASE };

/* The targets of the table. A value of several parts is read from its setting instead. */
static Case draft;
static struct {
    int lattice, collision, fluid, precision;
    double re, tau, refine;
    const char *parts;
    TextList repeated;
} given;

#define PARTS(name, value, help) OPTION_TEXT(name, value, &given.parts, help)
#define REPEATED(name, value, help) OPTION_LIST(name, value, &given.repeated, help)

// clang-format off
static const Option keys[] = {
    PARTS("size", "NX NY [NZ]", "nodes; by default the geometry's. auto: a square that suits Re"),
    OPTION_REAL("refine", "FACTOR", &given.refine, 0.01, 100, "the same flow on a finer or coarser grid"),
    OPTION_CHOICE("lattice", "D2Q9|D3Q19|D3Q27", &given.lattice, "by default the smallest that serves"),
    OPTION_CHOICE("collision", "bgk|entropic", &given.collision, "entropic stays stable on coarse grids"),
    OPTION_CHOICE("fluid", "single|mixture|two-phase", &given.fluid, "the mixture is oxygen and nitrogen"),
    OPTION_CHOICE("precision", "double|float", &given.precision, "float is twice as fast"),
    OPTION_REAL("re", "R", &given.re, 1e-6, 1e9, "the Reynolds number: speed x length / viscosity"),
    OPTION_REAL("viscosity", "NU", &draft.physics.viscosity, 1e-12, 100, "kinematic; instead of re"),
    OPTION_REAL("tau", "T", &given.tau, 0.5, 300, "3 x viscosity + 1/2; instead of re"),
    OPTION_REAL("speed", "U", &draft.speed, 1e-12, 0.5, "of walls and inlets (0.1; less if tau would pass 1)"),
    OPTION_REAL("length", "L", &draft.length, 1e-3, 1e6, "in Re (the box's height)"),
    OPTION_REAL("area", "A", &draft.area, 1e-3, 1e12, "in drag and lift coefficients (length; its square in 3-D)"),
    PARTS("left", "SIDE", "periodic, wall, slip, moving [UX UY [UZ]],"),
    PARTS("right", "SIDE", "  inlet [parabolic] [U | UX UY [UZ]] or outlet [DENSITY]"),
    PARTS("bottom", "SIDE", "at y = 0"),
    PARTS("top", "SIDE", "a side left out is periodic, or a wall if its opposite is not"),
    PARTS("back", "SIDE", "at z = 0"),
    PARTS("front", "SIDE", "opposite the back"),
    OPTION_INTEGER("ramp", "STEPS", &draft.ramp, 0, MOST_STEPS, "walls and inlets gather speed over so many (0)"),
    PARTS("force", "FX FY [FZ]", "on each unit of volume"),
    PARTS("geometry", "FILE", "PNG or PGM, dark is solid; slices as 'a*.png'; voxels as .raw"),
    REPEATED("circle", "X Y R", "an obstacle; in 3-D a cylinder along z"),
    REPEATED("sphere", "X Y Z R", "an obstacle"),
    REPEATED("box", "X Y [Z] X Y [Z]", "an obstacle, by two corners"),
    REPEATED("bed", "R SHARE [X0 X1]", "random round grains that fill a share of the box"),
    OPTION_FLAG("interpolate", &draft.interpolate, "yes or no: curved surfaces (yes for one fluid with an outlet)"),
    OPTION_CHOICE("start", "rest|inflow|taylor-green|shear-layers|wave|drop|bubble|slab|noise", &draft.start, "the first state"),
    OPTION_REAL("density", "RHO", &draft.density, 1e-3, 100, "at the start and at outlets (1)"),
    OPTION_INTEGER("seed", "N", &draft.seed, 0, 1e15, "for noise and beds (1)"),
    OPTION_REAL("oxygen", "SHARE", &draft.oxygen, 0, 1, "mixture: by moles, at the start (0.21)"),
    OPTION_REAL("inlet-oxygen", "SHARE", &draft.inlet_oxygen, 0, 1, "mixture: at inlets (the same)"),
    OPTION_REAL("diffusivity", "D", &draft.physics.diffusivity, 1e-9, 100, "mixture: (viscosity / 0.74)"),
    OPTION_REAL("absorption", "SHARE", &draft.absorption, 0, 1, "mixture: of the nitrogen that hits an obstacle (0)"),
    OPTION_REAL("attraction", "G", &draft.physics.attraction, -20, 0, "two phases: they separate below -4 (-5)"),
    OPTION_REAL("liquid", "RHO", &draft.liquid, 1e-3, 100, "two phases: its density at the start (1.89)"),
    OPTION_REAL("vapour", "RHO", &draft.vapour, 1e-3, 100, "two phases: its density at the start (0.12)"),
    OPTION_REAL("wall-density", "RHO", &draft.wall_density, 0, 100, "two phases: the higher, the better solids are wetted (0.65)"),
    PARTS("gravity", "GX GY [GZ]", "two phases: along a periodic axis, on the density less its mean"),
    OPTION_REAL("radius", "R", &draft.radius, 1, 1e5, "of a drop or bubble; half a slab's height"),
    PARTS("centre", "X Y [Z]", "of a drop, bubble or slab (the box's)"),
    OPTION_INTEGER("steps", "N", &draft.steps, 0, MOST_STEPS, "the last step; without it, run until steady"),
    OPTION_REAL("tolerance", "T", &draft.tolerance, 0, 1, "steady: the velocity changes by less in one crossing of the box"),
    OPTION_INTEGER("interval", "STEPS", &draft.interval, 0, MOST_STEPS, "between frames (0: none)"),
    OPTION_FLAG("vtk", &draft.vtk, "yes or no: VTK files (yes)"),
    OPTION_CHOICE("picture", CASE_PICTURES, &draft.picture, "what the PNG files show"),
    PARTS("picture-range", "LOW HIGH", "the ends of their colour scale"),
    REPEATED("probe", "X Y [Z]", "a point to record"),
    OPTION_INTEGER("sample", "STEPS", &draft.sample, 1, MOST_STEPS, "between records of forces and probes (100)"),
    OPTION_INTEGER("settle", "STEP", &draft.settle, 0, MOST_STEPS, "forces are averaged from here (the last quarter)"),
    OPTION_END,
};
// clang-format on

static const char *const side_keys[3][2] = {
    {"left", "right"}, {"bottom", "top"}, {"back", "front"}};

static const struct {
    const char *word;
    SideKind kind;
} side_words[] = {{"periodic", SIDE_PERIODIC}, {"wall", SIDE_WALL},      {"no-slip", SIDE_WALL},
                  {"slip", SIDE_SLIP},         {"moving", SIDE_MOVING},  {"lid", SIDE_MOVING},
                  {"inlet", SIDE_INLET},       {"velocity", SIDE_INLET}, {"outlet", SIDE_OUTLET},
                  {"pressure", SIDE_OUTLET}};

static const struct {
    const char *key;
    int fluid;
} fluid_keys[] = {{"oxygen", FLUID_MIXTURE},       {"inlet-oxygen", FLUID_MIXTURE},
                  {"diffusivity", FLUID_MIXTURE},  {"absorption", FLUID_MIXTURE},
                  {"attraction", FLUID_TWO_PHASE}, {"liquid", FLUID_TWO_PHASE},
                  {"vapour", FLUID_TWO_PHASE},     {"wall-density", FLUID_TWO_PHASE},
                  {"gravity", FLUID_TWO_PHASE}};

const char *case_key(const char *key, bool *repeats)
{
    const Option *option = options_find(keys, key);
    *repeats = option && option->list;
    return option ? option->name : NULL;
}

void case_print_keys(void)
{
    options_print(stdout, keys, "");
}

static const Setting *find(const char *key)
{
    return settings_find(draft.settings, key);
}

/* A last component that is left out stays as it is. */
static void read_vector(const Setting *setting, const char *text, double vector[3], double scale)
{
    int count = setting_numbers(setting, text, vector, 2, 3);
    if (count > draft.dimensions && vector[2] != 0)
        setting_fail(setting, "the case has two dimensions, so there is no z");
    for (int axis = 0; axis < count; axis++)
        vector[axis] *= scale;
}

static void read_optional_vector(const char *key, double vector[3], double scale)
{
    const Setting *setting = find(key);
    if (setting)
        read_vector(setting, setting->value, vector, scale);
}

static void read_size(void)
{
    const Setting *setting = find("size");
    double size[3] = {0};
    int count = 2;
    if (setting && strcasecmp(setting->value, "auto") == 0) {
        /* Boundary layers thin as the root of Re. This keeps four nodes in one, and tau at 0.515
         * or more, below which a lid's corners blow up. */
        size[0] = size[1] = fmax(128, 32 * ceil(fmax(4 * sqrt(given.re), given.re / 20) / 32));
        if (size[0] > LARGEST_AUTOMATIC_SIDE)
            setting_fail(setting,
                         "Re %g would need %.0f nodes a side; give a size and steps, with "
                         "collision = entropic",
                         given.re, size[0]);
    } else if (setting) {
        count = setting_numbers(setting, setting->value, size, 1, 3);
        size[1] = count == 1 ? size[0] : size[1];
    } else if ((setting = find("geometry"))) {
        count = image_size(setting, size);
    } else {
        app_fail("the case has no size; add a line such as: size = 200 100");
    }
    draft.dimensions = count == 3 && (size[2] != 1 || given.lattice) ? 3 : 2;
    if (given.lattice && draft.dimensions == 2) {
        draft.dimensions = 3;
        size[2] = count == 1 ? size[0] : 1;
    }
    double padded = 1;
    draft.size[2] = draft.written_size[2] = 1;
    for (int axis = 0; axis < draft.dimensions; axis++) {
        double refined = fmax(1, round(size[axis] * given.refine));
        if (size[axis] < 1 || size[axis] != floor(size[axis]) || refined > CASE_LONGEST_SIDE)
            setting_fail(setting, "a side must be a whole number from 1 to %d", CASE_LONGEST_SIDE);
        draft.size[axis] = (int)refined;
        draft.written_size[axis] = (int)size[axis];
        padded *= refined + (axis ? 1 : 32);
    }
    if (padded > MOST_NODES)
        setting_fail(setting, "a box may have at most %.0f nodes", MOST_NODES);
}

static void read_model(void)
{
    LbmPhysics *physics = &draft.physics;
    if (given.collision && given.fluid != FLUID_SINGLE)
        setting_fail(find("collision"), "the entropic collision is for a single fluid");
    physics->model = given.fluid == FLUID_MIXTURE     ? LBM_MIXTURE
                     : given.fluid == FLUID_TWO_PHASE ? LBM_TWO_PHASE
                     : given.collision                ? LBM_ENTROPIC
                                                      : LBM_BGK;
    bool product = physics->model == LBM_MIXTURE || physics->model == LBM_ENTROPIC;
    if (given.lattice == 1 && product)
        setting_fail(find("lattice"), "the mixture and the entropic collision need D2Q9 or D3Q27");
    if (find("lattice") && given.lattice == 0 && draft.dimensions == 3)
        setting_fail(find("lattice"), "the box has three dimensions; use D3Q19 or D3Q27");
    draft.directions = draft.dimensions == 2 ? 9 : product || given.lattice == 2 ? 27 : 19;
    draft.is_double = given.precision == 0;

    physics->temperature[0] = physics->temperature[1] = 1.0 / 3;
    if (physics->model == LBM_MIXTURE)
        physics->temperature[0] *= NITROGEN_MASS / OXYGEN_MASS;
    for (size_t i = 0; i < APP_COUNT(fluid_keys); i++) {
        if (find(fluid_keys[i].key) && given.fluid != fluid_keys[i].fluid)
            setting_fail(find(fluid_keys[i].key), "this needs fluid = %s",
                         fluid_keys[i].fluid == FLUID_MIXTURE ? "mixture" : "two-phase");
    }
    read_optional_vector("force", physics->force, 1 / given.refine);
    read_optional_vector("gravity", physics->gravity, 1 / given.refine);
}

/* Passes over the word, if the text starts with it. */
static bool skip_word(const char **text, const char *word)
{
    size_t length = strlen(word);
    if (strncasecmp(*text, word, length) != 0 || isalpha((unsigned char)(*text)[length]))
        return false;
    *text += length;
    *text += strspn(*text, " \t,:");
    return true;
}

/* A velocity that is left out is NaN along its axis, until the speed is known. */
static void read_side(const Setting *setting, int axis, int end)
{
    Side *side = &draft.sides[axis][end];
    const char *text = setting->value;
    size_t word = 0;
    while (word < APP_COUNT(side_words) && !skip_word(&text, side_words[word].word))
        word++;
    if (word == APP_COUNT(side_words))
        setting_fail(setting,
                     "expected periodic, wall, slip, moving, inlet or outlet, not \"%.60s\"", text);
    side->kind = side_words[word].kind;
    double numbers[3] = {0};
    if (side->kind == SIDE_OUTLET) {
        side->density = setting_numbers(setting, text, numbers, 0, 1) ? numbers[0] : draft.density;
        if (side->density <= 0)
            setting_fail(setting, "the density must be above 0; 1 is the fluid's own");
    } else if (side->kind == SIDE_MOVING || side->kind == SIDE_INLET) {
        bool inlet = side->kind == SIDE_INLET;
        skip_word(&text, inlet ? "uniform" : "wall");
        side->parabolic = inlet && skip_word(&text, "parabolic");
        int count = setting_numbers(setting, text, numbers, 0, 3);
        double speed = count ? numbers[0] : NAN;
        if (count > 1)
            read_vector(setting, text, side->velocity, 1);
        else
            side->velocity[inlet ? axis : axis == 0] = inlet && end ? -speed : speed;
        if (!inlet && side->velocity[axis] != 0)
            setting_fail(setting, "a wall can only move along itself; flow through it is an inlet");
        if (hypot(hypot(numbers[0], numbers[1]), numbers[2]) > 0.5)
            setting_fail(setting, "speeds are in nodes a step, and should be about 0.1 or less");
    } else {
        setting_numbers(setting, text, numbers, 0, 0);
    }
    if ((side->kind == SIDE_INLET || side->kind == SIDE_OUTLET) && given.fluid == FLUID_TWO_PHASE)
        setting_fail(setting, "two phases can have no inlet or outlet; drive them with a force");
    if (axis >= draft.dimensions && side->kind != SIDE_PERIODIC)
        setting_fail(setting, "the case has two dimensions, so it has no such side");
}

static void read_sides(void)
{
    for (int axis = 0; axis < 3; axis++) {
        const Setting *settings[2] = {find(side_keys[axis][0]), find(side_keys[axis][1])};
        for (int end = 0; end < 2; end++) {
            if (settings[end])
                read_side(settings[end], axis, end);
        }
        for (int end = 0; end < 2; end++) {
            Side *side = &draft.sides[axis][end], *opposite = &draft.sides[axis][!end];
            if (side->kind != SIDE_PERIODIC || opposite->kind == SIDE_PERIODIC)
                continue;
            if (settings[end])
                setting_fail(settings[end], "%s must then be periodic too", side_keys[axis][!end]);
            side->kind = SIDE_WALL;
        }
    }
}

static double magnitude(const double vector[3])
{
    return sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

static bool starts_moving(const Case *problem)
{
    return problem->start == START_TAYLOR_GREEN || problem->start == START_SHEAR_LAYERS;
}

static void read_speed(void)
{
    bool needed = find("re") || starts_moving(&draft);
    double fastest = 0;
    for (int i = 0; i < 6; i++) {
        double speed = magnitude(draft.sides[i / 2][i % 2].velocity);
        needed |= isnan(speed);
        fastest = fmax(fastest, speed);
    }
    if (!find("speed"))
        draft.speed = fastest;
    /* Beyond tau = 1, walls slip and creeping flow comes out wrong. */
    if (draft.speed == 0 && needed)
        draft.speed = find("re") ? fmin(0.1, given.re / (6 * draft.length)) : 0.1;
    for (int i = 0; i < 6; i++) {
        Side *side = &draft.sides[i / 2][i % 2];
        bool backward = side->kind == SIDE_INLET && i % 2;
        for (int axis = 0; axis < 3; axis++) {
            if (isnan(side->velocity[axis]))
                side->velocity[axis] = backward ? -draft.speed : draft.speed;
        }
    }
}

static void read_transport(void)
{
    LbmPhysics *physics = &draft.physics;
    if (find("re"))
        physics->viscosity = draft.speed * draft.length / given.re;
    else if (find("tau"))
        physics->viscosity = (given.tau - 0.5) / 3 * given.refine;
    else if (find("viscosity"))
        physics->viscosity *= given.refine;
    else
        app_fail("the case must give one of re, viscosity and tau");
    if (physics->viscosity <= 0)
        setting_fail(find("tau"), "it must be above 0.5");

    physics->diffusivity =
        find("diffusivity") ? physics->diffusivity * given.refine : physics->viscosity / 0.74;
    double least = physics->viscosity * OXYGEN_MASS / NITROGEN_MASS;
    if (physics->diffusivity < least)
        setting_fail(find("diffusivity"),
                     "the model needs at least 1.143 times the viscosity: %.4g",
                     least / given.refine);
    if (!find("inlet-oxygen"))
        draft.inlet_oxygen = draft.oxygen;
}

static Shape read_shape(const Setting *setting, ShapeKind kind)
{
    int round_axes = kind == SHAPE_SPHERE ? 3 : 2;
    double numbers[6] = {0}, scale = given.refine;
    Shape shape = {.kind = kind, .setting = setting};
    for (int axis = 0; axis < 3; axis++) {
        shape.centre[axis] = draft.size[axis] / 2.0;
        shape.half[axis] = INFINITY;
    }
    if (kind == SHAPE_BOX) {
        int count = setting_numbers(setting, setting->value, numbers, 4, 2 * draft.dimensions);
        if (count == 5)
            setting_fail(setting, "expected 4 or 6 numbers, found 5");
        for (int axis = 0; axis < count / 2; axis++) {
            shape.centre[axis] = (numbers[axis] + numbers[count / 2 + axis]) / 2 * scale;
            shape.half[axis] = fabs(numbers[axis] - numbers[count / 2 + axis]) / 2 * scale;
        }
    } else if (kind == SHAPE_BED) {
        int count = setting_numbers(setting, setting->value, numbers, 2, 4);
        shape.radius = numbers[0] * scale;
        shape.share = numbers[1];
        if (count == 3 || shape.radius < 1 || shape.share <= 0 || shape.share >= 1)
            setting_fail(setting, "expected a radius of 1 or more, a share between 0 and 1, and "
                                  "perhaps the x where it starts and ends");
        if (count == 4) {
            shape.centre[0] = (numbers[2] + numbers[3]) / 2 * scale;
            shape.half[0] = fabs(numbers[2] - numbers[3]) / 2 * scale;
        }
    } else {
        if (round_axes > draft.dimensions)
            setting_fail(setting, "the case has two dimensions; use a circle");
        setting_numbers(setting, setting->value, numbers, round_axes + 1, round_axes + 1);
        shape.radius = numbers[round_axes] * scale;
        if (shape.radius <= 0)
            setting_fail(setting, "the radius must be above 0");
        for (int axis = 0; axis < round_axes; axis++) {
            shape.centre[axis] = numbers[axis] * scale;
            shape.half[axis] = shape.radius;
        }
    }
    return shape;
}

static void read_point(const Setting *setting, double point[3])
{
    point[2] = draft.size[2] / 2.0;
    read_vector(setting, setting->value, point, given.refine);
    for (int axis = 0; axis < draft.dimensions; axis++) {
        if (point[axis] < 0 || point[axis] > draft.size[axis])
            setting_fail(setting, "%c must be from 0 to %g", "xyz"[axis],
                         draft.size[axis] / given.refine);
    }
}

static void read_repeated(void)
{
    static const char *const shape_keys[] = {"circle", "sphere", "box", "bed"};
    draft.shapes = app_allocate((size_t)draft.settings->count, sizeof *draft.shapes);
    for (int i = 0; i < draft.settings->count; i++) {
        const Setting *setting = &draft.settings->items[i];
        for (size_t kind = 0; kind < APP_COUNT(shape_keys); kind++) {
            if (strcmp(setting->key, shape_keys[kind]) == 0)
                draft.shapes[draft.shape_count++] = read_shape(setting, (ShapeKind)kind);
        }
        if (strcmp(setting->key, "probe") != 0)
            continue;
        if (draft.probe_count == CASE_MOST_PROBES)
            setting_fail(setting, "a case may have at most %d probes", CASE_MOST_PROBES);
        read_point(setting, draft.probes[draft.probe_count++]);
    }
}

static void read_start(void)
{
    int end = 0, narrowest = draft.size[0];
    for (int axis = 0; axis < 3; axis++) {
        draft.centre[axis] = draft.size[axis] / 2.0;
        if (axis < draft.dimensions && draft.size[axis] > 1 && draft.size[axis] < narrowest)
            narrowest = draft.size[axis];
    }
    if (find("centre"))
        read_point(find("centre"), draft.centre);
    draft.radius = find("radius")              ? draft.radius * given.refine
                   : draft.start == START_SLAB ? draft.size[1] / 4.0
                                               : narrowest / 4.0;
    if (draft.start == START_WAVE && given.fluid != FLUID_MIXTURE)
        setting_fail(find("start"), "a wave of oxygen needs fluid = mixture");
    if (draft.start >= START_DROP && draft.start <= START_SLAB && given.fluid != FLUID_TWO_PHASE)
        setting_fail(find("start"), "this needs fluid = two-phase");
    if (draft.start == START_INFLOW && case_find_side(&draft, SIDE_INLET, &end) < 0)
        setting_fail(find("start"), "this needs a side that is an inlet");
}

static void refine_steps(long long *steps)
{
    if (*steps > 0)
        *steps = (long long)fmin(MOST_STEPS, fmax(1, round((double)*steps * given.refine)));
}

static void read_schedule(void)
{
    long long *counts[] = {&draft.steps, &draft.ramp, &draft.interval, &draft.sample,
                           &draft.settle};
    for (size_t i = 0; i < APP_COUNT(counts); i++)
        refine_steps(counts[i]);
    draft.open_ended = !find("steps");
    if (draft.open_ended) {
        draft.steps = (long long)fmin(MOST_STEPS, 1000.0 * (double)case_time_scale(&draft));
        if (!find("tolerance"))
            draft.tolerance = 2e-5;
        if (draft.tolerance == 0)
            setting_fail(find("tolerance"), "with 0, the case must give its steps");
    }
    if (!find("picture"))
        draft.picture = given.fluid == FLUID_MIXTURE     ? SHOW_OXYGEN
                        : given.fluid == FLUID_TWO_PHASE ? SHOW_DENSITY
                                                         : SHOW_SPEED;
    if (draft.picture == SHOW_OXYGEN && given.fluid != FLUID_MIXTURE)
        setting_fail(find("picture"), "this needs fluid = mixture");
    const Setting *range = find("picture-range");
    if (range && setting_numbers(range, range->value, draft.picture_range, 2, 2) &&
        draft.picture_range[0] >= draft.picture_range[1])
        setting_fail(range, "the first number must be the lower");
}

Case case_read(const Settings *settings)
{
    draft = (Case){.settings = settings,
                   .physics.attraction = -5,
                   .wall_density = 0.65,
                   .density = 1,
                   .oxygen = 0.21,
                   .liquid = 1.89,
                   .vapour = 0.12,
                   .seed = 1,
                   .sample = 100,
                   .settle = -1,
                   .vtk = true};
    memset(&given, 0, sizeof given);
    given.refine = 1;
    for (int i = 0; i < settings->count; i++) {
        const Setting *setting = &settings->items[i];
        const Option *option = options_find(keys, setting->key);
        if (!option->list)
            option_assign(option, setting->value, setting->place);
    }
    read_size();
    read_model();
    read_sides();
    draft.length = find("length") ? draft.length * given.refine : draft.size[1];
    draft.area = find("area") ? draft.area * pow(given.refine, draft.dimensions - 1)
                              : pow(draft.length, draft.dimensions - 1);
    read_speed();
    read_transport();
    read_repeated();
    read_start();
    read_schedule();
    draft.geometry = find("geometry");
    draft.refine = given.refine;
    /* Interpolation does not keep mass exactly, which shows in a closed box or a composition. */
    int end = 0;
    if (!find("interpolate"))
        draft.interpolate =
            given.fluid == FLUID_SINGLE && case_find_side(&draft, SIDE_OUTLET, &end) >= 0;
    return draft;
}

void case_free(Case *problem)
{
    free(problem->shapes);
}

size_t case_nodes(const Case *problem)
{
    return (size_t)problem->size[0] * (size_t)problem->size[1] * (size_t)problem->size[2];
}

double case_tau(const Case *problem)
{
    return 3 * problem->physics.viscosity + 0.5;
}

double case_mach(const Case *problem)
{
    double fastest = starts_moving(problem) ? problem->speed : 0;
    for (int i = 0; i < 6; i++) {
        const Side *side = &problem->sides[i / 2][i % 2];
        double speed = magnitude(side->velocity);
        for (int axis = 0; axis < 3; axis++)
            speed *= side->parabolic && axis != i / 2 && case_is_walled(problem, axis) ? 1.5 : 1;
        fastest = fmax(fastest, speed);
    }
    return fastest * sqrt(3);
}

long long case_time_scale(const Case *problem)
{
    double across = fmax(fmax(problem->size[0], problem->size[1]), problem->size[2]);
    double steps = across * across / (20 * problem->physics.viscosity);
    steps = fmin(steps, across / (problem->speed > 0 ? problem->speed : 0.01));
    /* Even, since a harmless ripple can alternate from step to step. */
    return 2 * (long long)fmin(fmax(50, steps / 2), 1e6);
}

bool case_is_walled(const Case *problem, int axis)
{
    const Side *sides = problem->sides[axis];
    return (sides[0].kind == SIDE_WALL || sides[0].kind == SIDE_MOVING) &&
           (sides[1].kind == SIDE_WALL || sides[1].kind == SIDE_MOVING);
}

int case_find_side(const Case *problem, SideKind kind, int *end)
{
    for (int i = 0; i < 6; i++) {
        *end = i % 2;
        if (problem->sides[i / 2][i % 2].kind == kind)
            return i / 2;
    }
    return -1;
}

void case_side_velocity(const Case *problem, int axis, int end, const double point[3],
                        double velocity[3])
{
    const Side *side = &problem->sides[axis][end];
    double shape = 1;
    for (int across = 0; across < 3; across++) {
        double along = point[across] / problem->size[across];
        if (side->parabolic && across != axis && case_is_walled(problem, across))
            shape *= 6 * along * (1 - along);
    }
    for (int i = 0; i < 3; i++)
        velocity[i] = shape * side->velocity[i];
}
