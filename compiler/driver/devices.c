#include "driver/devices.h"

#include "driver/commands.h"

extern const DeviceRecipe CUDA_RECIPE; /* in cuda.c */

/* The .uf.cu file is valid C too, and <ufunc/support/threads.h> then imitates a GPU's threads.
 * Nobody simulates for speed, and -O3 would take twice as long to compile. */
static Command compiling_for_cudasim(const Build *build, const Device *device, const char *source,
                                     const char *object)
{
    (void)device;
    return compiling_as_c(build, "-O1", source, object);
}

static const DeviceRecipe CUDASIM_RECIPE = {.compiling = compiling_for_cudasim};

/* One for each device in tree/target.c. */
static const DeviceRecipe *const RECIPES[] = {
    [UF_CUDA] = &CUDA_RECIPE,
    [UF_CUDASIM] = &CUDASIM_RECIPE,
};

bool find_devices(Toolchain *tools, const Options *options, bool compiles, Diag *diag)
{
    Targets targets = targets_in(options->targets & DEVICE_TARGETS);

    EACH(target, targets) {
        Device device = {.target = target, .recipe = RECIPES[target->id]};
        if (target->has_own_library)
            device.archive = format("%s/libufunc_%s.a", tools->lib, target->name);
        if (device.recipe->find && !device.recipe->find(&device, options, compiles, diag))
            return false;
        PUSH(tools->devices, device);
    }
    return true;
}
