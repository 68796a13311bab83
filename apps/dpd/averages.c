/* What is measured, and its averages. */
#include "dpd/averages.h"
#include "dpd/engine.h"

#include <math.h>

const char *const quantity_names[QUANTITIES] = {"temperature",
                                                "pressure",
                                                "kinetic_energy",
                                                "potential_energy",
                                                "bonded_energy",
                                                "energy_density",
                                                "pxx",
                                                "pyy",
                                                "pzz",
                                                "pxy",
                                                "pxz",
                                                "pyz",
                                                "tension"};

Sample sample_of(const System *system, const Totals *totals)
{
    Sample sample;
    double *of = sample.of, *tensor = of + PRESSURE_TENSOR, volume = system_volume(system);
    for (int i = 0; i < 6; i++)
        tensor[i] = (totals->kinetic[i] + totals->virial[i]) / volume;
    of[TEMPERATURE] = engine_temperature(system, totals);
    of[PRESSURE] = (tensor[0] + tensor[1] + tensor[2]) / 3;
    of[KINETIC_ENERGY] = (totals->kinetic[0] + totals->kinetic[1] + totals->kinetic[2]) / 2;
    of[POTENTIAL_ENERGY] = totals->pair_energy + totals->bonded_energy;
    of[BONDED_ENERGY] = totals->bonded_energy;
    of[ENERGY_DENSITY] = of[POTENTIAL_ENERGY] / volume;
    of[TENSION] = system->box[2] * (tensor[2] - (tensor[0] + tensor[1]) / 2);
    return sample;
}

void averages_add(Averages *averages, const Sample *sample)
{
    Sample *blocks = averages->blocks;
    if (averages->samples >> averages->merges == MOST_BLOCKS) {
        for (int block = 0; block < MOST_BLOCKS; block++)
            for (int i = 0; i < QUANTITIES; i++)
                blocks[block].of[i] = 2 * block < MOST_BLOCKS
                                          ? blocks[2 * block].of[i] + blocks[2 * block + 1].of[i]
                                          : 0;
        averages->merges++;
    }
    for (int i = 0; i < QUANTITIES; i++)
        blocks[averages->samples >> averages->merges].of[i] += sample->of[i];
    averages->samples++;
}

double averages_mean(const Averages *averages, int quantity)
{
    double sum = 0;
    for (int block = 0; block < MOST_BLOCKS; block++)
        sum += averages->blocks[block].of[quantity];
    return averages->samples ? sum / averages->samples : NAN;
}

double averages_error(const Averages *averages, int quantity)
{
    int64_t full = averages->samples >> averages->merges;
    double mean = averages_mean(averages, quantity), squares = 0;
    for (int block = 0; block < full; block++)
        squares += pow(ldexp(averages->blocks[block].of[quantity], -averages->merges) - mean, 2);
    return full > 1 ? sqrt(squares / (full * (full - 1))) : NAN;
}
