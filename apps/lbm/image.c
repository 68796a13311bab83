/* Reads geometry, and fits it to the grid by averaging over each node. */
#include "lbm/image.h"

#include "lbm/lattice.h"

#include <errno.h>
#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    size_t size[3];
    unsigned char *solid; /* y runs upward */
} Voxels;

static bool is_raw(const Setting *setting)
{
    return text_ends_with(setting->value, ".raw");
}

static int compare_versions(const void *one, const void *other)
{
    return strverscmp(*(char *const *)one, *(char *const *)other);
}

/* In the order that people number them: 9 before 10. */
static glob_t find_slices(const Setting *setting)
{
    glob_t found = {0};
    char *exact = NULL;
    if (access(setting->value, F_OK) == 0) {
        exact = app_allocate(strlen(setting->value) + 1, 2);
        for (size_t from = 0, to = 0; setting->value[from]; from++) {
            if (strchr("*?[\\", setting->value[from]))
                exact[to++] = '\\';
            exact[to++] = setting->value[from];
        }
    }
    if (glob(exact ? exact : setting->value, GLOB_NOSORT, NULL, &found) != 0)
        setting_fail(setting, "there is no file %s", setting->value);
    free(exact);
    qsort(found.gl_pathv, found.gl_pathc, sizeof *found.gl_pathv, compare_versions);
    return found;
}

int image_size(const Setting *setting, double size[3])
{
    if (is_raw(setting))
        setting_fail(setting, "raw voxels need the case's size, such as: size = 100 100 100");
    glob_t slices = find_slices(setting);
    Picture picture = picture_read(slices.gl_pathv[0]);
    size[0] = (double)picture.width;
    size[1] = (double)picture.height;
    size[2] = (double)slices.gl_pathc;
    free(picture.grey);
    globfree(&slices);
    return size[2] > 1 ? 3 : 2;
}

static Voxels read_pictures(const Setting *setting)
{
    glob_t slices = find_slices(setting);
    Voxels voxels = {{0, 0, slices.gl_pathc}, NULL};
    for (size_t z = 0; z < slices.gl_pathc; z++) {
        Picture picture = picture_read(slices.gl_pathv[z]);
        size_t width = picture.width, height = picture.height;
        if (z == 0)
            voxels = (Voxels){{width, height, slices.gl_pathc},
                              app_allocate(width * height, slices.gl_pathc)};
        if (width != voxels.size[0] || height != voxels.size[1])
            setting_fail(setting, "%s is %zu x %zu, but %s is %zu x %zu", slices.gl_pathv[z], width,
                         height, slices.gl_pathv[0], voxels.size[0], voxels.size[1]);
        for (size_t y = 0; y < height; y++) {
            for (size_t x = 0; x < width; x++)
                voxels.solid[(z * height + y) * width + x] =
                    picture.grey[(height - 1 - y) * width + x] < 128;
        }
        free(picture.grey);
    }
    globfree(&slices);
    return voxels;
}

static Voxels read_raw(const Setting *setting, const int size[3])
{
    Voxels voxels = {{(size_t)size[0], (size_t)size[1], (size_t)size[2]}, NULL};
    size_t count = voxels.size[0] * voxels.size[1] * voxels.size[2];
    FILE *stream = fopen(setting->value, "rb");
    if (!stream)
        setting_fail(setting, "cannot read %s: %s", setting->value, strerror(errno));
    voxels.solid = app_allocate(count + 1, 1);
    size_t found = fread(voxels.solid, 1, count + 1, stream);
    fclose(stream);
    if (found != count)
        setting_fail(setting, "%s has %s than the %zu bytes of %d x %d x %d voxels", setting->value,
                     found < count ? "fewer" : "more", count, size[0], size[1], size[2]);
    return voxels;
}

/* Of the pixel with a stretch from low to high. */
static double overlap(size_t pixel, double low, double high)
{
    return fmin(high, (double)pixel + 1) - fmax(low, (double)pixel);
}

static float average(const Voxels *voxels, const int size[3], const int at[3])
{
    double low[3], high[3], sum = 0, volume = 1;
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = (double)at[axis] * (double)voxels->size[axis] / size[axis];
        high[axis] = (at[axis] + 1.0) * (double)voxels->size[axis] / size[axis];
        volume *= high[axis] - low[axis];
    }
    for (size_t z = (size_t)low[2]; (double)z < high[2]; z++) {
        for (size_t y = (size_t)low[1]; (double)y < high[1]; y++) {
            const unsigned char *row = &voxels->solid[(z * voxels->size[1] + y) * voxels->size[0]];
            for (size_t x = (size_t)low[0]; (double)x < high[0]; x++) {
                if (row[x])
                    sum += overlap(x, low[0], high[0]) * overlap(y, low[1], high[1]) *
                           overlap(z, low[2], high[2]);
            }
        }
    }
    return (float)(sum / volume);
}

float *image_coverage(const Setting *setting, const int size[3], const int voxel_size[3])
{
    Voxels voxels = is_raw(setting) ? read_raw(setting, voxel_size) : read_pictures(setting);
    if (voxels.size[2] > 1 && size[2] == 1)
        setting_fail(setting, "there are %zu slices, but the box is flat", voxels.size[2]);
    double stretch = (double)size[0] * (double)voxels.size[1] / size[1] / (double)voxels.size[0];
    if (fabs(log(stretch)) > 0.05)
        app_note("warning: the geometry, %zu x %zu, is stretched out of shape to fill %d x %d",
                 voxels.size[0], voxels.size[1], size[0], size[1]);
    float *coverage =
        app_allocate((size_t)size[0] * (size_t)size[1], (size_t)size[2] * sizeof(float));
    size_t node = 0;
    for (int at[3] = {0}; at[2] < size[2]; lbm_next_node(at, size))
        coverage[node++] = average(&voxels, size, at);
    free(voxels.solid);
    return coverage;
}
