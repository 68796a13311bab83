#include "raytrace.h"

__device__ Vec operator+(Vec a, Vec b)
{
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

__device__ Vec operator-(Vec a, Vec b)
{
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

__device__ Vec operator*(float scale, Vec a)
{
    return {scale * a.x, scale * a.y, scale * a.z};
}

__device__ float dot(Vec a, Vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

struct Ray {
    Vec origin, direction;

    __device__ bool hits(const Sphere &sphere, float &distance) const
    {
        Vec offset = sphere.centre - origin;
        float along = dot(offset, direction);
        float square = along * along - dot(offset, offset) + sphere.radius * sphere.radius;
        if (square <= 0)
            return false;
        distance = along - sqrtf(square);
        return distance > NEAR;
    }
};

__device__ bool in_shadow(const Ray &ray, int count, const Sphere *spheres)
{
    float distance;
    for (int i = 0; i < count; i++)
        if (ray.hits(spheres[i], distance))
            return true;
    return false;
}

__global__ void raytrace(int count, const Sphere *__restrict__ spheres, Vec *__restrict__ image)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= WIDTH || y >= HEIGHT)
        return;
    Vec aim = {float(x - WIDTH / 2), float(HEIGHT / 2 - y), WIDTH}, light = {TO_LIGHT}, colour = {};
    Ray ray = {{0, 0, 0}, rsqrtf(dot(aim, aim)) * aim};
    float weight = 1;
    for (int bounce = 0; bounce < BOUNCES && weight > 0; bounce++) {
        int nearest = -1;
        float least = FAR, distance;
        for (int i = 0; i < count; i++)
            if (ray.hits(spheres[i], distance) && distance < least) {
                least = distance;
                nearest = i;
            }
        if (nearest < 0)
            break;
        Sphere sphere = spheres[nearest];
        Vec point = ray.origin + least * ray.direction, outward = point - sphere.centre;
        Vec normal = rsqrtf(dot(outward, outward)) * outward;
        float lit = dot(normal, light);
        if (lit <= 0 || in_shadow({point, light}, count, spheres))
            lit = 0;
        colour = colour + weight * (AMBIENT + lit) * sphere.colour;
        weight *= sphere.shine;
        ray = {point, ray.direction - 2 * dot(ray.direction, normal) * normal};
    }
    image[y * WIDTH + x] = colour;
}

static void run(void)
{
    dim3 grid(blocks_for(WIDTH, BLOCK), blocks_for(HEIGHT, BLOCK)), block(BLOCK, BLOCK);
    raytrace<<<grid, block>>>(SPHERES, on_device(data.spheres), (Vec *)on_device(data.image));
}
