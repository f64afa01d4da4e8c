/* Runs one suite of field tests against every backend, kernel and vector width. */
#ifndef GG_TESTS_ENGINE_H
#define GG_TESTS_ENGINE_H

#include "check.h"

#include "field/backend.h"

/* Every test's state is one of these. */
typedef struct {
    const char *vector; /* NULL for CUDA */
    gg_kernel kernel;
} engine;

/* A whole grid's values. */
typedef struct {
    float *distance;
    int32_t *nearest;
    float min, max;
} field;

typedef struct {
    int threads;         /* 0 for 2 */
    int32_t slab_planes; /* 0 for the backend's choice */
    bool wants_nearest;
} field_options;

/* It must not move while it is loaded. */
typedef struct {
    gg_scene scene;
    gg_backend *backend;
    int32_t slab_planes;
} loaded_engine;

/* Skips the test if this machine lacks the engine. Call it before allocating. */
void engine_require(void);

/* Opens the engine's backend, and loads the framework on the grid into it. The caller unloads it.
 */
void engine_load(const engine *with, const gg_framework *framework, const gg_grid *grid,
                 field_options options, loaded_engine *loaded);
void engine_unload(loaded_engine *loaded);

field field_compute(const engine *with, const gg_framework *framework, const gg_grid *grid,
                    field_options options);
void field_free(field *values);

/* A grid of this shape over one cell. */
gg_grid grid_over(const gg_framework *framework, int32_t na, int32_t nb, int32_t nc);

/* Holds every point, its nearest atom and the range to the oracle, within FIELD_ERROR. */
void assert_field_is_exact(const engine *with, const gg_framework *framework, const gg_grid *grid);

/* Returns how many tests failed. */
int run_on_every_engine(const char *suite, const struct CMUnitTest *tests, size_t count);

#endif
