/* The data in bins of one width, against what a fitted model expects there. */
#include "fit/bins.h"

/* Integrates, so that a peak narrower than the bin counts in full. */
static void expect_events(Bin *bin, const Mixture *mixture, double events)
{
    const Density *density = &mixture->density;
    Panels panels;
    panels_start(&panels, bin->low, bin->high);
    for (int k = 0; k < density->count; k++)
        shape_add_edges(density_shape(density, k), &panels);
    for (int node = 0, count = panels_finish(&panels); node < count; node++) {
        double weight, parts[MOST_COMPONENTS], x = panels_node(&panels, node, &weight);
        bin->expected += events * weight * mixture_density(mixture, x, parts);
        for (int k = 0; k < density->count; k++)
            bin->parts[k] += events * weight * parts[k];
    }
}

Bins bins_fill(const Mixture *mixture, const Data *data, int count)
{
    const Domain *domain = &mixture->density.domain;
    double span = domain->high - domain->low,
           events = mixture->model->extended ? 1 : data->table.rows;
    Bins bins = {mixture, count, events * span / count, 0, app_allocate(count, sizeof(Bin))};
    for (size_t i = 0; i < data->table.rows; i++)
        bins.items[(int)fmin((data->table.values[i] - domain->low) * count / span, count - 1)]
            .observed++;
    for (int i = 0; i < count; i++) {
        Bin *bin = &bins.items[i];
        bin->low = domain->low + span * i / count;
        bin->high = domain->low + span * (i + 1) / count;
        expect_events(bin, mixture, events);
        bin->pull = bin->expected > 0 ? (bin->observed - bin->expected) / sqrt(bin->expected) : 0;
        bins.chi_square += bin->pull * bin->pull;
    }
    return bins;
}

void bins_write_csv(FILE *stream, const Bins *bins)
{
    int parts = bins->mixture->density.count;
    fputs("low,high,data,model,pull", stream);
    for (int k = 0; k < parts; k++)
        fprintf(stream, ",%d_%s", k + 1, bins->mixture->model->labels[k]);
    for (const Bin *bin = bins->items; bin < bins->items + bins->count; bin++) {
        fprintf(stream, "\n%.12g,%.12g,%.0f,%.10g,%.6g", bin->low, bin->high, bin->observed,
                bin->expected, bin->pull);
        for (int k = 0; k < parts; k++)
            fprintf(stream, ",%.10g", bin->parts[k]);
    }
    fputc('\n', stream);
}
