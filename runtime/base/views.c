/* Views of views. Each checks its array first, so that its own arithmetic cannot overflow. */
#include "base/array.h"

static uf_array spoilt(uf_array view, const char *fault)
{
    view.fault = view.fault ? view.fault : fault;
    return view;
}

/* Makes `array` a view, and says whether it is sound. */
static bool borrow(uf_array *array)
{
    array->owner = NULL;
    if (uf_check_any_array(array, "", NULL) != UF_OK)
        *array = spoilt(*array, "it was made from a malformed array");
    else if (array->flags & UF_WEAK)
        array->fault = "it was made from a bare number, which has no memory";
    return !array->fault;
}

static void skip_to(uf_array *view, int axis, int64_t index)
{
    if (uf_size(view) > 0)
        view->data = (char *)view->data + index * view->strides[axis];
}

static int64_t clamped(int64_t index, int64_t length, int64_t least, int64_t most)
{
    return uf_min(uf_max(index < 0 ? index + length : index, least), most);
}

uf_array uf_slice(uf_array array, int axis, int64_t start, int64_t stop, int64_t step)
{
    if (!borrow(&array) || !uf_wrap_axis(&axis, array.ndim))
        return spoilt(array, "uf_slice got an axis that is out of bounds");
    if (step == 0 || step == INT64_MIN)
        return spoilt(array, "uf_slice got a step of 0, or UF_OPEN");

    int64_t length = array.shape[axis], least = step < 0 ? -1 : 0, most = least + length;
    start = start == UF_OPEN ? (step < 0 ? most : least) : clamped(start, length, least, most);
    stop = stop == UF_OPEN ? (step < 0 ? least : most) : clamped(stop, length, least, most);
    array.shape[axis] =
        uf_divide_up(uf_max(step < 0 ? start - stop : stop - start, 0), uf_magnitude(step));
    skip_to(&array, axis, start);
    if (array.shape[axis] > 1 && uf_size(&array) > 0)
        array.strides[axis] *= step;
    return array;
}

uf_array uf_pick(uf_array array, int axis, int64_t index)
{
    if (!borrow(&array) || !uf_wrap_axis(&axis, array.ndim))
        return spoilt(array, "uf_pick got an axis that is out of bounds");
    if (index < -array.shape[axis] || index >= array.shape[axis])
        return spoilt(array, "uf_pick got an index that is out of bounds");
    skip_to(&array, axis, index < 0 ? index + array.shape[axis] : index);
    for (array.ndim--; axis < array.ndim; axis++) {
        array.shape[axis] = array.shape[axis + 1];
        array.strides[axis] = array.strides[axis + 1];
    }
    return array;
}

uf_array uf_transpose(uf_array array, const uf_axes *axes)
{
    int from[UF_MAX_DIMS];

    if (!borrow(&array) ||
        (axes && (axes->count != array.ndim ||
                  uf_check_axes(axes->axis, axes->count, array.ndim, "", from, NULL))))
        return spoilt(array, "uf_transpose did not get each axis once");

    uf_array view = array;
    for (int axis = 0; axis < array.ndim; axis++) {
        int source = axes ? from[axis] : array.ndim - 1 - axis;
        view.shape[axis] = array.shape[source];
        view.strides[axis] = array.strides[source];
    }
    return view;
}

uf_array uf_new_axis(uf_array array, int axis)
{
    if (!borrow(&array) || array.ndim == UF_MAX_DIMS || !uf_wrap_axis(&axis, array.ndim + 1))
        return spoilt(array, "uf_new_axis got an axis that is out of bounds, or one too many");
    for (int later = array.ndim++; later > axis; later--) {
        array.shape[later] = array.shape[later - 1];
        array.strides[later] = array.strides[later - 1];
    }
    array.shape[axis] = 1;
    array.strides[axis] = 0;
    return array;
}

uf_array uf_broadcast_to(uf_array array, int ndim, const int64_t shape[])
{
    if (!borrow(&array) || uf_check_shape(ndim, shape, "", NULL) ||
        !uf_broadcasts_to(&array, ndim, shape))
        return spoilt(array, "uf_broadcast_to got a shape that the array does not broadcast to");

    uf_array view = array;
    view.ndim = ndim;
    view.flags |= UF_READONLY;
    for (int axis = 0; axis < ndim; axis++) {
        view.shape[axis] = shape[axis];
        view.strides[axis] = uf_broadcast_stride(&array, ndim, axis);
    }
    return view;
}

uf_array uf_windows(uf_array array, int axis, int64_t length)
{
    if (!borrow(&array) || array.ndim == UF_MAX_DIMS || !uf_wrap_axis(&axis, array.ndim))
        return spoilt(array, "uf_windows got an axis that is out of bounds, or one too many");
    if (length < 1 || length > array.shape[axis])
        return spoilt(array, "uf_windows got a length below 1, or longer than its axis");
    array.shape[axis] -= length - 1;
    array.shape[array.ndim] = length;
    array.strides[array.ndim++] = array.strides[axis];
    array.flags |= UF_READONLY;
    return array;
}
