/* CONTROL: a keyword, filler words and numbers on each line. */
#include "dpd/input/input.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_STEPS 1e15

static const char *const fillers[] = {"every", "step", "temp", "cut", "time", "interval"};

/* These tune DL_MESO's own memory, output and batch jobs. */
static const char *const harmless[] = {"bound", "global", "densvar", "stack", "job",
                                       "close", "ndump",  "zden",    "l_scr", "l_init"};

static const struct {
    const char *stem, *what;
} unsupported[] = {
    {"ewald", "electrostatics"},    {"spme", "electrostatics"},
    {"elec", "electrostatics"},     {"perm", "electrostatics"},
    {"bjer", "electrostatics"},     {"smear", "electrostatics"},
    {"pres", "a barostat"},         {"surf", "walls"},
    {"froz", "walls of new beads"}, {"restart", "DL_MESO's restart files; see --resume"},
};

/* Drops the filler words, so that the numbers start at 1. A missing number is 0. */
static Words numbers_of(const Words *line, int count)
{
    static char zero[] = "0";
    Words words = {line->place, {line->items[0]}, 1};
    for (int i = 1; i < line->count; i++) {
        bool is_filler = false;
        for (size_t filler = 0; filler < APP_COUNT(fillers); filler++)
            is_filler |= words.count <= count && words_start(line, i, fillers[filler]);
        if (!is_filler)
            words.items[words.count++] = line->items[i];
    }
    words_end(&words, count + 1);
    while (words.count <= count)
        words.items[words.count++] = zero;
    return words;
}

static void read_volume(const Words *line, System *system)
{
    bool has_sides = words_is_number(line, 2);
    Words words = numbers_of(line, has_sides ? 3 : 1);
    for (int axis = 0; axis < 3; axis++)
        system->box[axis] = has_sides ? words_positive(&words, 1 + axis, "a side of the box", false)
                                      : cbrt(words_positive(&words, 1, "the volume", true));
}

static void read_ensemble(const Words *line, Control *control)
{
    bool is_nvt = words_start(line, 1, "nvt");
    control->recomputes_friction = words_start(line, 2, "dpdvv");
    if (line->count == 1)
        text_fail(&line->place, "'ensemble' needs nvt mdvv, or nvt dpdvv");
    if (!is_nvt ||
        (line->count > 2 && !control->recomputes_friction && !words_start(line, 2, "mdvv")))
        text_fail(&line->place,
                  "'ensemble %.20s%s%.20s' is not supported; there are nvt mdvv and nvt dpdvv",
                  line->items[1], line->count > 2 ? " " : "",
                  line->count > 2 ? line->items[2] : "");
}

static void read_trajectory(const Words *line, Control *control)
{
    Words words = numbers_of(line, 3);
    control->frames_from = words_whole(&words, 1, "the trajectory's start", 0, MOST_STEPS);
    control->frames_every = words_whole(&words, 2, "the trajectory's interval", 0, MOST_STEPS);
    control->frame_level = words_whole(&words, 3, "the trajectory's level", 0, 2);
}

static void read_fold(const Words *line, Control *control)
{
    Words words = numbers_of(line, 3);
    for (int axis = 0; axis < 3; axis++) {
        int64_t fold = words_whole(&words, 1 + axis, "a number of copies", 0, 1e5);
        control->fold[axis] = fold ? fold : 1;
    }
}

static void read_origin(const Words *line, Control *control)
{
    int at = 1 + words_start(line, 1, "orig");
    control->corner_origin = words_start(line, at, "zero");
    if (!control->corner_origin && !words_start(line, at, "cent"))
        text_fail(&line->place, "'%.40s' must be followed by 'origin zero' or 'origin centre'",
                  line->items[0]);
}

static bool read_one_number(const Words *line, Control *control)
{
    const struct {
        const char *stem, *what;
        double *real;
        int64_t *whole;
    } keywords[] = {
        {"temp", "the temperature", &control->temperature, NULL},
        {"time", "the timestep", &control->dt, NULL},
        {"cut", "the cutoff", &control->cutoff, NULL},
        {"rcut", "the cutoff", &control->cutoff, NULL},
        {"many", "the many-body cutoff", &control->rd, NULL},
        {"step", "the number of steps", NULL, &control->steps},
        {"equil", "the number of equilibration steps", NULL, &control->equilibration},
        {"scal", "the interval of scaling", NULL, &control->scale_every},
        {"stat", "the interval of statistics", NULL, &control->stats_every},
        {"print", "the interval of printing", NULL, &control->print_every},
        {"seed", "the seed", NULL, &control->seed},
    };
    for (size_t i = 0; i < APP_COUNT(keywords); i++) {
        if (!words_start(line, 0, keywords[i].stem))
            continue;
        Words words = numbers_of(line, 1);
        double least = keywords[i].whole == &control->seed ? -MOST_STEPS : 0;
        if (keywords[i].real)
            *keywords[i].real = words_positive(&words, 1, keywords[i].what, true);
        else
            *keywords[i].whole = words_whole(&words, 1, keywords[i].what, least, MOST_STEPS);
        return true;
    }
    return false;
}

static bool is_harmless(const Words *line)
{
    for (size_t i = 0; i < APP_COUNT(harmless); i++)
        if (words_start(line, 0, harmless[i]))
            return true;
    return false;
}

static void read_directive(const Words *line, System *system)
{
    Control *control = &system->control;
    bool is_no = !strcasecmp(line->items[0], "no");
    for (size_t i = 0; i < APP_COUNT(unsupported); i++)
        if (words_start(line, 0, unsupported[i].stem))
            text_fail(&line->place, "'%.40s' is not supported (%s)", line->items[0],
                      unsupported[i].what);
    if (words_start(line, 0, "vol"))
        read_volume(line, system);
    else if (words_start(line, 0, "ens"))
        read_ensemble(line, control);
    else if (words_start(line, 0, "traj"))
        read_trajectory(line, control);
    else if (words_start(line, 0, "nfold"))
        read_fold(line, control);
    else if (words_start(line, 0, "conf"))
        read_origin(line, control);
    else if (is_no && words_start(line, 1, "ind"))
        control->ignores_index = true;
    else if (is_no && words_start(line, 1, "conf"))
        control->ignores_config = true;
    else if (!read_one_number(line, control))
        text_fail(&line->place, "'%.40s%s%.40s' is not a known keyword", line->items[0],
                  is_no && line->count > 1 ? " " : "",
                  is_no && line->count > 1 ? line->items[1] : "");
}

void control_read(TextFile *file, System *system, bool talkative)
{
    Control *control = &system->control;
    *control = (Control){.fold = {1, 1, 1}};
    char *title = text_next_line(file), skipped[200] = "";
    system->title = app_format("%.80s", title ? text_trim(title) : "");
    Words line;
    bool finished = false;
    while (words_next(file, &line) && !(finished = words_start(&line, 0, "fin"))) {
        size_t used = strlen(skipped);
        if (is_harmless(&line))
            snprintf(skipped + used, sizeof skipped - used, ", %s", line.items[0]);
        else
            read_directive(&line, system);
    }
    if (control->temperature < 1e-18 || control->dt < 1e-18)
        text_fail(file, "'%s' is required, with a value above 0 (line 1 is only a title)",
                  control->dt < 1e-18 ? "timestep" : "temperature");
    if (talkative && *skipped)
        app_note("%s: not needed here, and without effect on the results: %s", file->path,
                 skipped + 2);
    if (talkative && !finished)
        app_note("warning: %s ends without 'finish'", file->path);
    if (talkative && control->frames_from && !control->frames_every)
        app_note("warning: %s: 'trajectory' has a start and no interval, so there are no frames",
                 file->path);
    if (!control->frames_from)
        control->frames_from = control->equilibration;
}
