/* Weighted histograms: their names, their values, and tables of them. */
#include "events/histogram.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_BINS = 40 };

double tally_mean(Tally tally, long long samples)
{
    return tally.sum / samples;
}

double tally_error(Tally tally, long long samples)
{
    double mean = tally_mean(tally, samples);
    return sqrt(fmax(tally.squares / samples - mean * mean, 0) / fmax(samples - 1, 1));
}

/* A quantity, then the numbers of final particles, as in "m34". */
static void parse_name(Axis *axis, const char *name, const Process *process, const char *place)
{
    size_t letters = strcspn(name, "0123456789");
    char *word = app_format("%.*s", (int)letters, name);
    int quantity = options_choice_index(QUANTITY_NAMES, word);
    free(word);
    if (quantity < 0 || !name[letters])
        app_misuse("%s: a name is one of " QUANTITY_NAMES
                   " and particles' numbers, as in pt3 or m34",
                   place);
    axis->quantity = quantity;
    for (const char *digit = name + letters; *digit; digit++) {
        int particle = *digit - '1';
        if (particle < 2 || particle >= process->particles || axis->particles >> particle & 1)
            app_misuse("%s: the final particles of %s are 3 to %d, and each may be named once",
                       place, process->name, process->particles);
        axis->particles |= 1U << particle;
    }
    int count = __builtin_popcount(axis->particles);
    if (quantity == SEPARATION && count != 2)
        app_misuse("%s: dr is between two particles, as in dr34", place);
    if (quantity >= ETA && quantity <= AZIMUTH && count == process->particles - 2)
        app_misuse("%s: together these particles are at rest, and have no direction", place);
}

static void set_usual_range(Axis *axis, const Physics *physics, double energy)
{
    double mass = 0;
    for (int i = 0; i < physics->process->particles; i++)
        if (axis->particles >> i & 1)
            mass += model_mass(&physics->model, physics->process->ids[i]);
    const double ranges[][2] = {[PT] = {0, energy / 2},    [MASS] = {mass, energy},
                                [ENERGY] = {mass, energy}, [RAPIDITY] = {-4, 4},
                                [ETA] = {-4, 4},           [COSINE] = {-1, 1},
                                [AZIMUTH] = {-M_PI, M_PI}, [SEPARATION] = {0, 8}};
    axis->low = ranges[axis->quantity][0];
    axis->high = ranges[axis->quantity][1];
}

void histogram_parse(Histogram *histogram, const char *text, const Physics *physics, double energy)
{
    char *place = app_format("--histogram %s", text), *copy = app_format("%s", text), *rest = copy;
    Axis *axis = &histogram->axis;
    long long bins = USUAL_BINS;
    const char *name = strsep(&rest, ":");
    parse_name(axis, name, physics->process, place);
    snprintf(histogram->name, sizeof histogram->name, "%s", name);
    set_usual_range(axis, physics, energy);
    const Option fields[] = {OPTION_INTEGER("bins", "", &bins, 1, MOST_BINS, ""),
                             OPTION_REAL("low", "", &axis->low, -1e9, 1e9, ""),
                             OPTION_REAL("high", "", &axis->high, -1e9, 1e9, "")};
    size_t count = 0;
    while (rest && count < APP_COUNT(fields))
        option_assign(&fields[count++], strsep(&rest, ":"), place);
    if (rest || count == 2)
        app_misuse("%s: the forms are NAME, NAME:BINS and NAME:BINS:LOW:HIGH", place);
    if (!(axis->high - axis->low >= 1e-9))
        app_misuse("%s: HIGH must be above LOW", place);
    axis->bins = (int)bins;
    free(place);
    free(copy);
}

bool histogram_is_in_gev(const Histogram *histogram)
{
    return histogram->axis.quantity <= ENERGY;
}

Bar histogram_bar(const Histogram *histogram, int bin, long long samples)
{
    const Axis *axis = &histogram->axis;
    double width = (axis->high - axis->low) / axis->bins;
    Tally tally = histogram->bins[bin + 1];
    return (Bar){axis->low + bin * width, axis->low + (bin + 1) * width,
                 tally_mean(tally, samples) / width, tally_error(tally, samples) / width};
}

json_t *histogram_json(const Histogram *histogram, long long samples)
{
    const Axis *axis = &histogram->axis;
    json_t *densities = json_array(), *errors = json_array();
    for (int bin = 0; bin < axis->bins; bin++) {
        Bar bar = histogram_bar(histogram, bin, samples);
        json_array_append_new(densities, report_number(bar.density));
        json_array_append_new(errors, report_number(bar.error));
    }
    return json_pack("{s:s, s:f, s:f, s:o, s:o, s:f, s:f}", "name", histogram->name, "low",
                     axis->low, "high", axis->high, "densities", densities, "errors", errors,
                     "below_pb", tally_mean(histogram->bins[0], samples), "above_pb",
                     tally_mean(histogram->bins[axis->bins + 1], samples));
}

void histograms_write_csv(FILE *stream, const Histogram *histograms, int count, long long samples)
{
    fputs("histogram,low,high,density,error\n", stream);
    for (const Histogram *histogram = histograms; histogram < histograms + count; histogram++)
        for (int bin = 0; bin < histogram->axis.bins; bin++) {
            Bar bar = histogram_bar(histogram, bin, samples);
            fprintf(stream, "%s,%.10g,%.10g,%.10g,%.4g\n", histogram->name, bar.low, bar.high,
                    bar.density, bar.error);
        }
}
