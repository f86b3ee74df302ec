"""Arrays that have one exchange protocol and nothing else."""

import ctypes as c

DELETER = c.CFUNCTYPE(None, c.c_void_p)
HOST, CUDA, PINNED, ROCM = 1, 2, 3, 10

new_capsule = c.PYFUNCTYPE(c.py_object, c.c_void_p, c.c_char_p, c.c_void_p)(
    ("PyCapsule_New", c.pythonapi)
)
capsule_name = c.PYFUNCTYPE(c.c_char_p, c.py_object)(("PyCapsule_GetName", c.pythonapi))


class Tensor(c.Structure):
    _fields_ = (
        ("data", c.c_void_p),
        ("device", c.c_int32 * 2),
        ("ndim", c.c_int32),
        ("code", c.c_uint8),
        ("bits", c.c_uint8),
        ("lanes", c.c_uint16),
        ("shape", c.POINTER(c.c_int64)),
        ("strides", c.POINTER(c.c_int64)),
        ("byte_offset", c.c_uint64),
    )


class Legacy(c.Structure):
    _fields_ = (("tensor", Tensor), ("context", c.c_void_p), ("deleter", DELETER))


class Versioned(c.Structure):
    _fields_ = (
        ("version", c.c_uint32 * 2),
        ("context", c.c_void_p),
        ("deleter", DELETER),
        ("flags", c.c_uint64),
        ("tensor", Tensor),
    )


class Producer:
    """Exports float64 from the memory of `array`, and notes what it is asked."""

    def __init__(self, array, shape, strides=None, *, device=HOST, major=1, flags=0, **fields):
        self.array, self.streams, self.deletions = array, [], []
        self.tensor = Tensor(
            array.address if hasattr(array, "address") else array.ctypes.data,
            (device, 0),
            len(shape),
            shape=(c.c_int64 * len(shape))(*shape),
            strides=strides and (c.c_int64 * len(shape))(*strides),
            **{"code": 2, "bits": 64, "lanes": 1} | fields,
        )
        self.deleter = DELETER(self.deletions.append)
        self.managed = Versioned((major, 0), None, self.deleter, flags, self.tensor)

    def __dlpack_device__(self):
        return tuple(self.tensor.device)

    def __dlpack__(self, *, stream=None, max_version=None):
        assert max_version[0] == 1
        return self.export(stream, b"dltensor_versioned")

    def export(self, stream, name):
        self.streams.append(stream)
        self.capsule = new_capsule(c.addressof(self.managed), name, None)
        return self.capsule


class OldProducer(Producer):
    def __dlpack__(self, stream=None):
        self.managed = Legacy(self.tensor, None, self.deleter)
        return self.export(stream, b"dltensor")


class Interface:
    """Exports a device array through __cuda_array_interface__."""

    def __init__(self, array, **entries):
        self.array = array
        self.__cuda_array_interface__ = {
            "version": 3,
            "shape": array.shape,
            "strides": array.strides,
            "typestr": array.dtype.str,
            "data": (array.address, False),
        } | entries
