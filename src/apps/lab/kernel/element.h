/* What the CPU loops and the CUDA kernels share. Compiles as C and CUDA. */
#ifndef MILU_APPS_LAB_KERNEL_ELEMENT_H
#define MILU_APPS_LAB_KERNEL_ELEMENT_H

#include <math.h>

#include "base/word.h"

enum kernel_id { KERNEL_REDUCE, KERNEL_CUBES, KERNEL_DISTANCE, KERNEL_NBODY };

/* A kernel does elements first to last - 1, of `size`. The pointers are the device's. */
struct kernel_arguments {
    double *out;
    const double *a, *b;
    uint64_t size, first, last;
    double ref;               /* distance */
    double kick_in, kick_out; /* nbody: half a step, or 0 at the start and at the end */
};

/* In leapfrog integration, a stored velocity is half a time step behind the position. */
struct body {
    double x, y, z, vx, vy, vz, mass, energy;
};

enum { BODY_DOUBLES = sizeof(struct body) / sizeof(double) };

#define NBODY_SOFTENING 0.0625 /* keeps the force finite where bodies meet */

/* One leapfrog step of body i, with G = 1. The others pull in their order, on every device. The
 * energy is that of the step's start, when position and velocity are in phase. */
HOST_DEVICE struct body nbody_step(const struct kernel_arguments *arguments, uint64_t i) {
    const struct body *bodies = (const struct body *)arguments->a;
    struct body body = bodies[i];
    double ax = 0, ay = 0, az = 0, potential = 0;
    for (uint64_t j = 0; j < arguments->size; j++) {
        double dx = bodies[j].x - body.x, dy = bodies[j].y - body.y, dz = bodies[j].z - body.z;
        double inverse = 1 / sqrt(dx * dx + dy * dy + dz * dz + NBODY_SOFTENING * NBODY_SOFTENING);
        double well = (j == i ? 0 : bodies[j].mass) * inverse, pull = well * inverse * inverse;
        ax += pull * dx, ay += pull * dy, az += pull * dz;
        potential -= well;
    }
    double in = arguments->kick_in, out = arguments->kick_out;
    body.vx += in * ax, body.vy += in * ay, body.vz += in * az;
    body.energy =
        body.mass / 2 * (body.vx * body.vx + body.vy * body.vy + body.vz * body.vz + potential);
    body.vx += out * ax, body.vy += out * ay, body.vz += out * az;
    body.x += 2 * out * body.vx, body.y += 2 * out * body.vy, body.z += 2 * out * body.vz;
    return body;
}

#endif
