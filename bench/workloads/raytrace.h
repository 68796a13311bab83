/* Shiny spheres with shadows, a thread to a pixel: structures, and loops that end early. */
#define NAME "raytrace"
#define CHECKSUM -323
#define TOLERANCE 4

enum { WIDTH = 1280, HEIGHT = 720, SPHERES = 48, BOUNCES = 3, BLOCK = 8 };
#define NEAR 0.01f
#define FAR 1e9f
#define AMBIENT 0.1f
#define TO_LIGHT 0.48f, 0.64f, -0.6f

typedef struct {
    float x, y, z;
} Vec;

typedef struct {
    Vec centre;
    float radius;
    Vec colour;
    float shine;
} Sphere;

#ifndef __OPENCL_VERSION__
#include "harness.h"

static struct {
    Sphere *spheres;
    float *image;
} data;

static void make_inputs(void)
{
    data.spheres = read_only(Sphere, SPHERES);
    for (int i = 0; i < SPHERES; i++) {
        Sphere *sphere = &data.spheres[i];
        sphere->centre.x = (float)random_between(1, i, -6, 6);
        sphere->centre.y = (float)random_between(2, i, -3, 3);
        sphere->centre.z = (float)random_between(3, i, 7, 13);
        sphere->radius = (float)random_between(4, i, 0.5, 1);
        sphere->colour.x = (float)random_between(5, i, 0.25, 1);
        sphere->colour.y = (float)random_between(6, i, 0.25, 1);
        sphere->colour.z = (float)random_between(7, i, 0.25, 1);
        sphere->shine = i % 3 ? 0.5f : 0;
    }
    data.image = read_write(float, 3 * WIDTH * HEIGHT);
}

/* Rounding decides whether a grazing ray hits, so the tolerance allows for a few pixels. */
static double checksum(void)
{
    return digest_floats(data.image, 3 * WIDTH * HEIGHT);
}
#endif
