/* The module's `uf`: targets, devices and device memory. */
#include "python/tools.h"

#include "python/device_array.h"
#include "python/streams.h"

#include <unistd.h>

static uf_status find_usable(const uf_options *options, uf_place *place, uf_error *err)
{
    UF_TRY(py_place_named(options, place, err));
    return place->backend ? place->backend->probe(place->device, err) : UF_OK;
}

static PyObject *list_targets(PyObject *module, PyObject *unused)
{
    PyObject *names = PyList_New(0);
    uf_place place;

    (void)module;
    (void)unused;
    for (uf_target target = UF_CPU; names && uf_target_name(target); target++)
        if (find_usable(&(uf_options){.target = target}, &place, NULL) == UF_OK &&
            py_append(names, PyUnicode_FromString(uf_target_name(target))) < 0)
            Py_CLEAR(names);
    return names;
}

static PyObject *describe_gpu(const uf_place *place)
{
    uf_gpu_facts facts;
    uf_error err;

    if (py_check("devices", place->backend->interop->describe(place->device, &facts, &err), &err))
        return NULL;
    return Py_BuildValue("{si ss sK s(ii)}", "device", place->device, "name", facts.name, "memory",
                         (unsigned long long)facts.memory, "compute_capability", facts.major,
                         facts.minor);
}

static PyObject *list_devices(PyObject *module, PyObject *unused)
{
    PyObject *devices = PyList_New(0);
    uf_options options = {.target = UF_CUDA};
    uf_place place;

    (void)module;
    (void)unused;
    while (devices && find_usable(&options, &place, NULL) == UF_OK && place.backend->interop) {
        if (py_append(devices, describe_gpu(&place)) < 0)
            Py_CLEAR(devices);
        options.device++;
    }
    return devices;
}

static PyObject *synchronize(PyObject *module, PyObject *unused)
{
    (void)module;
    (void)unused;
    return py_wait_for_gpus("synchronize") < 0 ? NULL : Py_NewRef(Py_None);
}

/* The memory of cudasim is the host's. */
static uf_status measure_memory(uf_place *place, size_t *free, size_t *total, uf_error *err)
{
    if (!place->backend)
        return uf_fail(err, UF_ERR_ARGUMENT, "target must be 'cuda' or 'cudasim'");
    if (place->backend->interop) {
        UF_TRY(uf_enter(place, err));
        return uf_leave(place, place->backend->interop->measure(free, total, err), err);
    }
    *free = (size_t)sysconf(_SC_AVPHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    *total = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    return UF_OK;
}

static PyObject *memory_info(PyObject *module, PyObject *args, PyObject *kwargs)
{
    static char *names[] = {"target", "device", NULL};
    py_keywords given = {0};
    py_options options = {0};
    size_t free = 0, total = 0;
    uf_place place;
    uf_error err;

    (void)module;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "|O$O:memory_info", names, &given.of[KEY_TARGET],
                                     &given.of[KEY_DEVICE]) ||
        py_read_options("memory_info", &given, &options) < 0)
        return NULL;
    options.core.target = options.core.target ? options.core.target : UF_CUDA;
    if (py_check("memory_info", find_usable(&options.core, &place, &err), &err) < 0 ||
        py_check("memory_info", measure_memory(&place, &free, &total, &err), &err) < 0)
        return NULL;
    return Py_BuildValue("{sK sK sL}", "free", (unsigned long long)free, "total",
                         (unsigned long long)total, "allocated",
                         (long long)py_allocated_bytes(&place));
}

static PyMethodDef tool_functions[] = {
    {"targets", list_targets, METH_NOARGS,
     "targets()\n--\n\nThe names of the targets that were built and can be used now."},
    {"devices", list_devices, METH_NOARGS,
     "devices()\n--\n\n"
     "For each GPU that can be used, a dict of its device, name, memory and compute_capability."},
    {"to_device", PY_METHOD(py_to_device), METH_VARARGS | METH_KEYWORDS,
     "to_device(a, target='cuda', *, device=None, stream=None)\n--\n\n"
     "A copy of `a` in device memory, in C order."},
    {"empty", PY_METHOD(py_empty), METH_VARARGS | METH_KEYWORDS,
     "empty(shape, dtype='float64', target='cuda', *, device=None, stream=None)\n--\n\n"
     "An uninitialised array in device memory, in C order."},
    {"synchronize", synchronize, METH_NOARGS,
     "synchronize()\n--\n\n"
     "Waits for the GPUs that this module has used, and raises a fault in what was queued."},
    {"memory_info", PY_METHOD(memory_info), METH_VARARGS | METH_KEYWORDS,
     "memory_info(target='cuda', *, device=None)\n--\n\n"
     "A dict of the device's free and total bytes, and those allocated to this module's arrays."},
    {0},
};

PyObject *py_new_tools(PyObject *module_name)
{
    PyObject *name = PyUnicode_FromFormat("%U.uf", module_name);
    PyObject *tools = name ? PyModule_NewObject(name) : NULL;

    if (tools && (PyModule_SetDocString(tools, "Targets, devices and device arrays.") < 0 ||
                  PyModule_AddFunctions(tools, tool_functions) < 0 ||
                  PyModule_AddType(tools, &py_device_array_type) < 0 ||
                  PyType_Ready(&py_cuda_array_type) < 0))
        Py_CLEAR(tools);
    Py_XDECREF(name);
    return tools;
}
