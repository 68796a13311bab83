#include "raytrace.h"

#ifdef __OPENCL_VERSION__
/* Structures of scalars, as in the CUDA: float3 would hinder vectorising across work-items. */
static Vec scaled(float scale, Vec a)
{
    return (Vec){scale * a.x, scale * a.y, scale * a.z};
}

static Vec moved(Vec a, float scale, Vec b)
{
    return (Vec){a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z};
}

static float inner(Vec a, Vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static bool hits(Vec origin, Vec direction, global const Sphere *sphere, float *distance)
{
    Vec offset = moved(sphere->centre, -1, origin);
    float along = inner(offset, direction);
    float square = along * along - inner(offset, offset) + sphere->radius * sphere->radius;
    if (square <= 0)
        return false;
    *distance = along - sqrt(square);
    return *distance > NEAR;
}

static bool in_shadow(Vec origin, Vec direction, int count, global const Sphere *spheres)
{
    float distance;
    for (int i = 0; i < count; i++)
        if (hits(origin, direction, &spheres[i], &distance))
            return true;
    return false;
}

kernel void raytrace(int count, global const Sphere *restrict spheres, global Vec *restrict image)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= WIDTH || y >= HEIGHT)
        return;
    Vec aim = {x - WIDTH / 2, HEIGHT / 2 - y, WIDTH}, light = {TO_LIGHT}, colour = {0, 0, 0};
    Vec origin = {0, 0, 0}, direction = scaled(rsqrt(inner(aim, aim)), aim);
    float weight = 1;
    for (int bounce = 0; bounce < BOUNCES && weight > 0; bounce++) {
        int nearest = -1;
        float least = FAR, distance;
        for (int i = 0; i < count; i++)
            if (hits(origin, direction, &spheres[i], &distance) && distance < least) {
                least = distance;
                nearest = i;
            }
        if (nearest < 0)
            break;
        Sphere sphere = spheres[nearest];
        origin = moved(origin, least, direction);
        Vec outward = moved(origin, -1, sphere.centre);
        Vec normal = scaled(rsqrt(inner(outward, outward)), outward);
        float lit = inner(normal, light);
        if (lit <= 0 || in_shadow(origin, light, count, spheres))
            lit = 0;
        colour = moved(colour, weight * (AMBIENT + lit), sphere.colour);
        weight *= sphere.shine;
        direction = moved(direction, -2 * inner(direction, normal), normal);
    }
    image[y * WIDTH + x] = colour;
}
#else
static void run(void)
{
    LAUNCH(raytrace, DIM(blocks_for(WIDTH, BLOCK), blocks_for(HEIGHT, BLOCK)), DIM(BLOCK, BLOCK),
           INT(SPHERES), ARRAY(data.spheres), ARRAY(data.image));
}
#endif
