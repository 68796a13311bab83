#include "raytrace.h"

/* The rays of a row that are still alive, packed so that every sphere meets whole vectors. */
typedef struct {
    int count, pixel[WIDTH];
    float x[WIDTH], y[WIDTH], z[WIDTH], dx[WIDTH], dy[WIDTH], dz[WIDTH], weight[WIDTH];
} Rays;

static inline Vec moved(Vec a, float scale, Vec b)
{
    return (Vec){a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z};
}

static inline float dot(Vec a, Vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec unit(Vec a)
{
    return moved((Vec){0}, 1 / sqrtf(dot(a, a)), a);
}

static inline void add_ray(Rays *rays, int pixel, Vec origin, Vec direction, float weight)
{
    int i = rays->count++;
    rays->pixel[i] = pixel;
    rays->x[i] = origin.x, rays->y[i] = origin.y, rays->z[i] = origin.z;
    rays->dx[i] = direction.x, rays->dy[i] = direction.y, rays->dz[i] = direction.z;
    rays->weight[i] = weight;
}

static void intersect(const Rays *restrict rays, const Sphere *restrict spheres,
                      int *restrict nearest, float *restrict least)
{
    for (int i = 0; i < rays->count; i++)
        nearest[i] = -1, least[i] = FAR;
    for (int index = 0; index < SPHERES; index++) {
        Vec centre = spheres[index].centre;
        float radius = spheres[index].radius;
#pragma omp simd
        for (int i = 0; i < rays->count; i++) {
            float x = centre.x - rays->x[i], y = centre.y - rays->y[i], z = centre.z - rays->z[i];
            float along = x * rays->dx[i] + y * rays->dy[i] + z * rays->dz[i];
            float square = along * along - (x * x + y * y + z * z) + radius * radius;
            float distance = along - sqrtf(fabsf(square));
            if (square > 0 && distance > NEAR && distance < least[i])
                nearest[i] = index, least[i] = distance;
        }
    }
}

/* Adds the light of one bounce to a row, and leaves the reflected rays in place of the old. */
static void bounce(Rays *rays, const Sphere *spheres, Vec *row)
{
    Rays shadows;
    Vec light = {TO_LIGHT}, colours[WIDTH];
    int nearest[WIDTH], count = rays->count;
    float least[WIDTH];
    intersect(rays, spheres, nearest, least);
    rays->count = shadows.count = 0;
    for (int i = 0; i < count; i++) {
        if (nearest[i] < 0)
            continue;
        const Sphere *sphere = &spheres[nearest[i]];
        int pixel = rays->pixel[i];
        Vec direction = {rays->dx[i], rays->dy[i], rays->dz[i]};
        Vec point = moved((Vec){rays->x[i], rays->y[i], rays->z[i]}, least[i], direction);
        Vec normal = unit(moved(point, -1, sphere->centre));
        float weight = rays->weight[i], lit = dot(normal, light);
        row[pixel] = moved(row[pixel], weight * AMBIENT, sphere->colour);
        colours[pixel] = sphere->colour;
        if (lit > 0)
            add_ray(&shadows, pixel, point, light, weight * lit);
        if (sphere->shine > 0)
            add_ray(rays, pixel, point, moved(direction, -2 * dot(direction, normal), normal),
                    weight * sphere->shine);
    }
    intersect(&shadows, spheres, nearest, least);
    for (int i = 0; i < shadows.count; i++) {
        int pixel = shadows.pixel[i];
        if (nearest[i] < 0)
            row[pixel] = moved(row[pixel], shadows.weight[i], colours[pixel]);
    }
}

static void raytrace(const Sphere *spheres, Vec *image)
{
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < HEIGHT; y++) {
        Rays rays;
        rays.count = 0;
        for (int x = 0; x < WIDTH; x++) {
            add_ray(&rays, x, (Vec){0}, unit((Vec){x - WIDTH * 0.5f, HEIGHT * 0.5f - y, WIDTH}), 1);
            image[y * WIDTH + x] = (Vec){0};
        }
        for (int i = 0; i < BOUNCES; i++)
            bounce(&rays, spheres, &image[y * WIDTH]);
    }
}

static void run(void)
{
    raytrace(on_device(data.spheres), (Vec *)on_device(data.image));
}
