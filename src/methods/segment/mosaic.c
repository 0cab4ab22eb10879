#include "methods/segment/mosaic.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"

enum {
    PITCH = 16, /* of the tiles, whose last row and column are void */
    TILE = PITCH * PITCH,
    TILES_ACROSS = 32,
    MOST_SLICES = 8,
    PIXELS_A_PROBE = 32,
    MOST_PROBES = 1 << 16
};
_Static_assert(TILE % QD_GATHER_STEP == 0, "a tile is gathered whole");

/* Roberts's sequence, whose every beginning is spread evenly and follows no rows or columns. */
static qd_voxel spread_place(const qd_lattice *lattice, int index)
{
    const uint32_t x = 0x80000000U + (uint32_t)index * 0xc13fa9a9U;
    const uint32_t y = 0x80000000U + (uint32_t)index * 0x91e10da5U;
    const uint32_t z = 0x80000000U + (uint32_t)index * 0x6a09e667U; /* by the root of 2 */
    return (qd_voxel){(int)((uint64_t)x * (uint64_t)lattice->extent.width >> 32),
                      (int)((uint64_t)y * (uint64_t)lattice->extent.height >> 32),
                      (int)((uint64_t)z * (uint64_t)lattice->extent.depth >> 32)};
}

static bool take_probes(const qd_pixels *pixels, int count, qd_mosaic *self)
{
    self->probes = calloc((size_t)count, sizeof *self->probes);
    self->places = calloc((size_t)count, sizeof *self->places);
    if (!self->probes || !self->places)
        return false;
    for (int i = 0; i < count; i++)
        self->places[i] = spread_place(&pixels->lattice, i);
    qd_pixels_gather(pixels, self->places, count, self->probes);
    for (int i = 0; i < count; i++) {
        self->probes[self->probe_count] = self->probes[i];
        self->places[self->probe_count] = self->places[i];
        self->probe_count += self->probes[i].takes_part != 0;
    }
    return true;
}

/* A tile goes on at the image's other side, so that the border is as likely as any place. */
static void list_tile(const qd_lattice *image, qd_voxel centre, int slice, qd_voxel places[TILE])
{
    const qd_extent extent = image->extent;
    const int z = (centre.z + MOST_SLICES * extent.depth + slice - MOST_SLICES / 2) % extent.depth;
    int columns[PITCH];
    for (int x = 0; x < PITCH; x++)
        columns[x] = (centre.x + PITCH * extent.width + x - PITCH / 2 + 1) % extent.width;
    for (int y = 0; y < PITCH; y++) {
        const int row = (centre.y + PITCH * extent.height + y - PITCH / 2 + 1) % extent.height;
        for (int x = 0; x < PITCH; x++)
            places[y * PITCH + x] = (qd_voxel){columns[x], row, z};
    }
}

static void place_tile(const qd_lattice *lattice, int tile, int slice, const qd_site sites[TILE])
{
    for (int i = 0; i < TILE; i++) {
        const qd_voxel at = {tile % TILES_ACROSS * PITCH + i % PITCH,
                             tile / TILES_ACROSS * PITCH + i / PITCH, slice};
        const bool is_gap = i % PITCH == PITCH - 1 || i / PITCH == PITCH - 1;
        uint16_t *samples = qd_voxel_value(lattice, &lattice->samples, at, 0);
        *qd_voxel_label(lattice, at) = sites[i].takes_part && !is_gap ? 0 : QD_VOID;
        for (int c = 0; c < lattice->samples.count; c++)
            samples[c * qd_plane_stride(lattice)] = sites[i].samples[c];
    }
}

/* They lie round the first probes. */
static bool take_tiles(const qd_pixels *pixels, qd_mosaic *self)
{
    qd_voxel(*places)[TILE] = calloc((size_t)self->tiles, sizeof *places);
    qd_site(*sites)[TILE] = calloc((size_t)self->tiles, sizeof *sites);
    const bool has_memory = places && sites;
    for (int slice = 0; has_memory && slice < self->lattice.extent.depth; slice++) {
        for (int tile = 0; tile < self->tiles; tile++)
            list_tile(&pixels->lattice, self->places[tile % self->probe_count], slice,
                      places[tile]);
        qd_pixels_gather(pixels, places[0], self->tiles * TILE, sites[0]);
#pragma omp parallel for
        for (int tile = 0; tile < self->tiles; tile++)
            place_tile(&self->lattice, tile, slice, sites[tile]);
    }
    qd_drop_pages(sites, (size_t)self->tiles * sizeof *sites);
    qd_drop_pages(places, (size_t)self->tiles * sizeof *places);
    free(sites);
    free(places);
    return has_memory;
}

bool qd_mosaic_create(const qd_pixels *pixels, double size, qd_mosaic *mosaic)
{
    const qd_lattice *image = &pixels->lattice;
    const int area = (int)qd_extent_count(image->extent);
    const int slices = qd_min(image->extent.depth, MOST_SLICES);
    const int tiles_down =
        (int)fmin(ceil(size / (TILE * TILES_ACROSS)), (double)QD_MAX_SIDE / PITCH);
    const double enough = 2.0 * tiles_down * TILES_ACROSS * TILE * slices;
    *mosaic = (qd_mosaic){0};
    if (size == 0 || area <= enough)
        return true;
    const int probes = qd_min(area / PIXELS_A_PROBE, MOST_PROBES) / QD_GATHER_STEP * QD_GATHER_STEP;
    if (!take_probes(pixels, probes, mosaic))
        return false;
    if ((double)area * mosaic->probe_count / probes <= enough)
        return true;
    qd_lattice *lattice = &mosaic->lattice;
    const qd_extent extent = {TILES_ACROSS * PITCH, tiles_down * PITCH, slices};
    *lattice = qd_lattice_of_volume(image->gl, extent, image->classes, image->neighbours);
    memcpy(lattice->volume_weights, image->volume_weights, sizeof image->volume_weights);
    mosaic->tiles = tiles_down * TILES_ACROSS;
    return qd_lattice_start_labels(lattice) &&
           qd_planes_create(lattice, &lattice->samples, pixels->channels.count, sizeof(uint16_t)) &&
           take_tiles(pixels, mosaic);
}

void qd_mosaic_free(qd_mosaic *mosaic)
{
    qd_planes_free_memory(&mosaic->lattice, &mosaic->lattice.samples);
    qd_lattice_free(&mosaic->lattice);
    free(mosaic->probes);
    free(mosaic->places);
    *mosaic = (qd_mosaic){0};
}

void qd_mosaic_include(qd_mosaic *mosaic, const qd_pixels *pixels, int probe)
{
    const int tile = mosaic->tiles - 1 - mosaic->replaced++ % mosaic->tiles;
    for (int slice = 0; slice < mosaic->lattice.extent.depth; slice++) {
        qd_voxel places[TILE];
        qd_site sites[TILE];
        list_tile(&pixels->lattice, mosaic->places[probe], slice, places);
        qd_pixels_gather(pixels, places, TILE, sites);
        place_tile(&mosaic->lattice, tile, slice, sites);
    }
    qd_upload_samples(&mosaic->lattice);
}

double qd_mosaic_probe_weight(const qd_mosaic *mosaic)
{
    return (double)mosaic->tiles * (PITCH - 1) * (PITCH - 1) * mosaic->lattice.extent.depth /
           mosaic->probe_count;
}
