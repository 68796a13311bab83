/* The solutions as curves. A pixel's value is its colour on the signed scale, where 0 is white. */
#include "tridiag/tridiag.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 800, HEIGHT = 400, MARGIN = 10, MOST_CURVES = 32 };
static const double half_line = 1, axis_ink = -0.2;

typedef struct {
    float *pixels;
    double low, high;
} Plot;

/* Halved, so that the difference of two large values is finite. */
static double height_of(const Plot *plot, double value)
{
    double range = plot->high / 2 - plot->low / 2;
    return MARGIN + (HEIGHT - 2 * MARGIN) * (range ? (value / 2 - plot->low / 2) / range : 0.5);
}

static double value_at(const double *x, size_t size, double position)
{
    size_t row = (size_t)position;
    double share = position - row;
    return row + 1 < size ? (1 - share) * x[row] + share * x[row + 1] : x[size - 1];
}

/* Each column spans all the values that fall in it, so a spike in a long system shows. */
static void draw(Plot *plot, const double *x, size_t size, double ink)
{
    const double step = (size - 1.0) / (WIDTH - 2 * MARGIN);
    for (int column = 0; column < WIDTH - 2 * MARGIN; column++) {
        double start = column * step, end = (column + 1) * step;
        double low = value_at(x, size, end), high = low;
        for (size_t row = (size_t)start; (double)row < end; row++) {
            double value = value_at(x, size, fmax(row, start));
            low = fmin(low, value);
            high = fmax(high, value);
        }
        double bottom = height_of(plot, low) - half_line, top = height_of(plot, high) + half_line;
        for (int y = (int)fmax(bottom, 0); y < fmin(top, HEIGHT); y++) {
            float *pixel = &plot->pixels[y * WIDTH + MARGIN + column];
            *pixel += (float)((ink - *pixel) * (fmin(y + 1, top) - fmax(y, bottom)));
        }
    }
}

void plot_write(const Input *input, const double *x, const char *path)
{
    Plot plot = {app_allocate((size_t)WIDTH * HEIGHT, sizeof(float)), x[0], x[0]};
    for (size_t i = 0; i < input->unknowns; i++) {
        plot.low = fmin(plot.low, x[i]);
        plot.high = fmax(plot.high, x[i]);
    }
    if (plot.low <= 0 && plot.high >= 0)
        draw(&plot, &(double){0}, 1, axis_ink);
    size_t curves = input->system_count < MOST_CURVES ? input->system_count : MOST_CURVES;
    for (size_t i = 0; i < curves; i++) {
        double share = curves > 1 ? i / (curves - 1.0) : 0;
        const System *system = &input->systems[lrint(share * (input->system_count - 1))];
        /* From blue to red, without the pale middle. */
        draw(&plot, x + system->first, system->size, share < 0.5 ? share - 1 : share);
    }
    picture_write(path, &(Field){"x", FIELD_FLOAT, 1, plot.pixels}, WIDTH, HEIGHT,
                  (PictureStyle){PICTURE_SIGNED, -1, 1, .bottom_up = true});
    fprintf(stderr, "plot: %zu of %zu, x from %.6g to %.6g\n", curves, input->system_count,
            plot.low, plot.high);
    free(plot.pixels);
}
