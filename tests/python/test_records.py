"""Structs as NumPy's structured dtypes."""

import pickle
import sys
from pathlib import Path

import numpy as np
import pytest
import records
from records import uf
from support import assert_same

POINT, ESTIMATE, MODEL = (uf.dtypes[name] for name in ("point", "estimate", "model"))
X = np.arange(300) / 128


def made(dtype, shape, **fields):
    array = np.zeros(shape, dtype)
    for name, values in fields.items():
        array[name] = values
    return array


POINTS = made(POINT, 300, x=X, y=-2 * X)
ORIGIN = made(POINT, (), x=1, y=3)
MIDDLES = made(POINT, 300, x=(X + 1) / 2, y=1.5 - X)
MODELS = made(MODEL, 300, degree=np.arange(300) % 12, decay=X, terms=X[:, None] + np.arange(12))


@pytest.fixture
def place(place):
    return place.of(records)


def test_dtypes_have_the_layout_of_c():
    assert np.dtype([("value", "f8"), ("code", "i1")], align=True) == ESTIMATE
    assert uf.dtypes["estimate_tag"] is ESTIMATE
    assert uf.dtypes["tight"] == np.dtype([("tag", "u1"), ("weight", "f8")])
    members = [("at", POINT), ("speed", "f8", 2), ("is_alive", "?"), ("age", "i2"), ("spin", "c8")]
    assert uf.dtypes["body"] == np.dtype(members, align=True)
    assert (uf.dtypes["span"].itemsize, uf.dtypes["span_float64"].itemsize) == (8, 16)
    with pytest.raises(TypeError):
        uf.dtypes["point"] = None


def test_by_value_by_pointer_and_as_the_result(place):
    points = place.put(POINTS)
    assert_same(place.get(place.call(records.middle, points, ORIGIN)), MIDDLES)
    assert_same(place.get(place.call(records.middle, ORIGIN[()], points[::-3])), MIDDLES[::-3])
    assert place.call(records.middle, points, place.put(ORIGIN), out=points) is points
    assert_same(place.get(points), MIDDLES)
    assert place.call(records.middle, points[:0], ORIGIN).shape == (0,)


def test_one_record_gives_a_scalar():
    result = records.middle(POINTS[128], ORIGIN)
    assert isinstance(result, np.void)
    assert result == MIDDLES[128]


def test_an_output_beside_a_status(place):
    x = np.array([[4, 144.0], [0, 9]])
    result = place.get(place.call(records.guess_root, place.put(x)))
    assert_same(result, made(ESTIMATE, (2, 2), value=np.sqrt(x), code=x > 100))
    with pytest.raises(Exception, match=r"status 1 at index \(1, ?1\)"):
        place.call(records.guess_root, place.put([[1.0, 2], [3, -4]]))


def test_nested_structs_and_arrays_are_updated(place):
    speed, ages = np.stack([X, -X], 1), np.arange(300) % 7
    bodies = place.put(made(uf.dtypes["body"], 300, at=POINTS, speed=speed, age=ages, spin=1j * X))
    place.call(records.advance, bodies, 2)
    at = made(POINT, 300, x=3 * X, y=-4 * X)
    changed = {"at": at, "age": ages + 1, "is_alive": ages < 4, "spin": -1j * X}
    assert_same(place.get(bodies), made(uf.dtypes["body"], 300, speed=speed, **changed))


def test_an_array_of_structs_in_a_struct(place):
    triangles = place.put(made(uf.dtypes["triangle"], 100, corners=POINTS.reshape(100, 3)))
    result = place.get(place.call(records.corner, triangles, np.arange(100) % 3))
    assert_same(result, -X[np.arange(100) * 3 + np.arange(100) % 3].astype("f4"))


def test_packed_structs(place):
    tight = place.put(made(uf.dtypes["tight"], 300, tag=7, weight=X))
    assert_same(place.get(place.call(records.weigh, tight)), 7 + 2 * X)
    lists = made(uf.dtypes["tight_list"], 70, count=3, items=np.arange(350).reshape(70, 5))
    result = place.get(place.call(records.reversed, place.put(lists)))
    lists["items"] = np.pad(lists["items"][:, 2::-1], [(0, 0), (0, 2)])
    assert_same(result, lists)


def evaluated(m, x):
    terms = m["terms"][: m["degree"] + 1]
    return np.polyval(terms[::-1], x) * np.exp(-m["decay"]) + np.sin(x)


def test_a_large_struct_for_the_call_or_for_each_element(place):
    x, models = place.put(X), place.put(MODELS)
    for context in (MODELS[11], models[11, ...]):
        result = place.get(place.call(records.evaluate, context, x))
        np.testing.assert_allclose(result, evaluated(MODELS[11], X), rtol=1e-13)
    result = place.get(place.call(records.evaluate, models, x))
    np.testing.assert_allclose(result, list(map(evaluated, MODELS, X)), rtol=1e-13)


def test_a_result_does_not_depend_on_how_a_large_struct_is_broadcast():
    table = records.evaluate.outer(MODELS, X)
    assert_same(records.evaluate(MODELS, X[:, None]).T, table)
    assert_same(records.evaluate(MODELS, X), table.diagonal())
    assert_same(records.evaluate(MODELS[::-7], X[::-7]), table.diagonal()[::-7])
    assert_same(np.array(list(map(records.evaluate, MODELS, X))), table.diagonal())
    assert_same(records.evaluate(MODELS[:3], X[:3]), table.diagonal()[:3])


@pytest.mark.parametrize("count", [1, 5, 300])
def test_a_large_output_starts_from_zero(place, count):
    x = np.arange(count, dtype="f4") % 9
    out = place.put(made(uf.dtypes["series"], 2 * count, count=3, powers=9))
    place.call(records.expand, place.put(x), out=out[::2])
    powers = x[:, None] ** np.arange(5) * [1, 1, 1, 1, 0]
    assert_same(place.get(out)[::2], made(out.dtype, count, count=4, powers=powers))
    assert_same(place.get(out)[1::2], made(out.dtype, count, count=3, powers=9))


def test_blocks_of_structs(place):
    grid = POINTS[:256].reshape(64, 4)
    for axis in (0, 1):
        result = place.get(place.call(records.centre, place.put(grid), axis=axis))
        means = {name: grid[name].mean(axis) for name in "xy"}
        assert_same(result, made(POINT, grid.shape[1 - axis], **means))
    assert records.centre(grid, keepdims=True).shape == (64, 1)
    x, least = X.reshape(3, 100), made(ESTIMATE, 3, value=1, code=[5, 6, 7])
    marks = place.get(place.call(records.grade, place.put(x), least, order="F"))
    codes = (x < 1) * least["code"][:, None]
    assert_same(marks, made(ESTIMATE, x.shape, value=x - 1, code=codes))
    assert (records.centre.signature, records.evaluate.signature) == ("(n)->()", None)


def test_a_function_that_may_fault_returns_a_struct(place):
    result = place.call(records.via_heap, place.put(np.int32([1, 9])))
    assert_same(place.get(result), made(POINT, 2, x=[1, 9], y=1))


def test_the_struct_chooses_the_loop():
    for given, expected in [("f4", "f4"), (">f4", "f4"), ("f8", "f8"), (">f8", "f8"), ("i4", "f8")]:
        spans = made([("high", given), ("low", given)], 2, high=5, low=[1, 2])
        assert_same(records.width(spans), np.array([4, 3], expected))
    assert records.width.resolve_dtypes((spans.dtype, None)) == (uf.dtypes["span_float64"], "f8")


def test_where_and_the_methods(place):
    points, out, mask = place.put(POINTS), place.put(POINTS[::-1]), X > 1
    place.call(records.middle, points, ORIGIN, out=out, where=place.put(mask))
    assert_same(place.get(out), np.where(mask, MIDDLES, POINTS[::-1]))
    table = place.get(place.call(records.middle.outer, points[:3], points[:5]))
    assert_same(table, records.middle(POINTS[:3, None], POINTS[:5]))
    tight = place.put(made(uf.dtypes["tight"], 300, tag=1, weight=X))
    total = place.call(records.add_up.map_reduce, records.weigh, tight, 4, where=place.put(mask))
    assert place.get(total) == (1 + 4 * X)[mask].sum()
    total = place.call(records.add_up.map_reduce, records.weigh, tight)  # which is fused
    assert place.get(total) == (1 + 2 * X).sum()


OTHER_LAYOUT = np.dtype([("y", ">f8"), ("x", "f4")])


def test_a_converted_output_is_not_read_and_keeps_what_where_leaves_out():
    given = made(OTHER_LAYOUT, 300, y=1e300)
    records.middle(POINTS, ORIGIN, out=given, where=X > 1)
    assert_same(given["y"].astype("f8"), np.where(X > 1, MIDDLES["y"].astype("f8"), 1e300))


def test_other_layouts_are_converted_by_name():
    given = made(OTHER_LAYOUT, 300, x=X, y=-2 * X)
    assert_same(records.middle(given, ORIGIN), MIDDLES)
    assert records.middle(POINTS, ORIGIN, out=given, where=X > 1) is given
    assert_same(given["y"].astype("f4"), np.where(X > 1, MIDDLES["y"], POINTS["y"]))
    members = [("age", "i8"), ("spin", "c16"), ("is_alive", "?"), ("speed", "f4", 2)]
    bodies = made([*members, ("at", OTHER_LAYOUT)], 2, speed=[1, 2], age=[3, 4])
    records.advance(bodies, 1)
    assert (bodies["at"].tolist(), bodies["age"].tolist()) == ([(2, 1), (2, 1)], [4, 5])
    bodies["age"] = 1 << 15
    with pytest.raises(OverflowError, match="b has a value in its field 'age' that does not fit"):
        records.advance(bodies, 1)
    assert bodies["at"].tolist() == [(2, 1), (2, 1)]


@pytest.mark.parametrize(
    ("dtype", "keywords", "words"),
    [
        ("f8", {}, r"a must be records of uf.dtypes\['point'\], not float64"),
        ([("x", "f4"), ("z", "f4")], {}, r"converted to uf.dtypes\['point'\]: it has no field 'y'"),
        ([("x", "f4"), ("y", "f4"), ("z", "f4")], {}, "it has a field 'z' besides"),
        ([("x", "f4", (1,)), ("y", "f4")], {}, "its field 'x' is .*, not float32"),
        ([("x", "f4"), ("y", "U1")], {"casting": "unsafe"}, "its field 'y' is <U1"),
        ([("x", "c8"), ("y", "f4")], {}, "'x' is complex64, not float32, and the casting rule"),
        (OTHER_LAYOUT, {"casting": "safe"}, "the casting rule does not allow"),
        (OTHER_LAYOUT, {"casting": "no"}, "casting is 'no'"),
        ([("x", "O"), ("y", "f4")], {}, r"which no loop takes; the loops are \(point,point\)"),
        ("V8", {}, "which no loop takes"),
    ],
)
def test_wrong_records_are_refused(dtype, keywords, words):
    with pytest.raises(TypeError, match=words):
        records.middle(np.zeros(3, dtype), ORIGIN, **keywords)


def test_what_a_struct_rules_out():
    for words, attempt in {
        "x has dtype .* which no loop takes": lambda: records.guess_root(POINTS),
        "out must be records": lambda: records.middle(POINTS, ORIGIN, out=X),
        "with a struct has no method but outer": lambda: records.middle.reduce(POINTS),
        "array holds structs, but must be numbers": lambda: records.add_up.reduce(POINTS),
        "holds structs": lambda: records.add_up.at(X.copy(), [0], ORIGIN),
        "as large as model has no where": lambda: records.evaluate(MODELS, X, where=X > 1),
        "has no map_reduce": lambda: records.add_up.map_reduce(records.evaluate, MODELS, X),
        "middle gives structs": lambda: records.add_up.map_reduce(records.middle, POINTS, POINTS),
        "masked array": lambda: records.middle(np.ma.array(POINTS), ORIGIN),
    }.items():
        with pytest.raises(TypeError, match=words):
            attempt()
    with pytest.raises(ValueError, match="read-only"):
        records.middle(ORIGIN, ORIGIN, out=np.broadcast_to(np.zeros(1, OTHER_LAYOUT), 1))


def test_device_arrays_of_records(device):
    points = uf.empty((2, 300), POINT, device)
    points[...] = POINTS
    assert (points.dtype, points[1].dtype, points.nbytes) == (POINT, POINT, 4800)
    assert_same(points.T[::-1, 1].copy_to_host(), POINTS[::-1])
    for wrong in (1.5, np.zeros((), [("y", "f4"), ("x", "f4")])):
        with pytest.raises(TypeError, match="the source must have the dtype of out"):
            points[0] = wrong
    with pytest.raises(TypeError, match="a is on a device, where records are not converted"):
        records.middle(uf.to_device(np.zeros(2, OTHER_LAYOUT), device), ORIGIN)


@pytest.mark.gpu
def test_records_through_the_cuda_array_interface():
    class Exporter:
        def __init__(self, array):
            self.array, self.__cuda_array_interface__ = array, array.__cuda_array_interface__

    result = records.evaluate(Exporter(uf.to_device(MODELS)), X).copy_to_host()
    np.testing.assert_allclose(result, records.evaluate(MODELS, X), rtol=1e-13)
    with pytest.raises(BufferError, match="DLPack has no records"):
        uf.to_device(POINTS).__dlpack__()


@pytest.mark.gpu
def test_a_struct_beside_cupy_arrays(cp):
    result = records.evaluate(MODELS[11], cp.array(X))
    np.testing.assert_allclose(result.get(), evaluated(MODELS[11], X), rtol=1e-13)
    assert_same(records.guess_root(cp.array(X)).copy_to_host(), records.guess_root(X))


def test_pytorch_takes_a_struct_but_is_given_none():
    torch = pytest.importorskip("torch")
    result = records.evaluate(MODELS[11], torch.tensor(X))
    assert_same(result.numpy(), records.evaluate(MODELS[11], X))
    with pytest.raises(TypeError, match="result is a struct, .* name it in 'fields'"):
        records.guess_root(torch.tensor(X))


def test_records_through_dask_and_pickle():
    da = pytest.importorskip("dask.array")
    x, points = da.from_array(X, chunks=70), da.from_array(POINTS, chunks=60)
    for lazy, expected in [
        (records.middle(points, ORIGIN), MIDDLES),
        (records.guess_root(x, target="cpu"), records.guess_root(X)),
        (records.evaluate(MODELS[5], x), records.evaluate(MODELS[5], X)),
        (records.centre(points.reshape(5, 60)), records.centre(POINTS.reshape(5, 60))),
    ]:
        assert lazy.dtype == expected.dtype
        assert_same(pickle.loads(pickle.dumps(lazy)).compute(), expected)


def test_help_and_the_stub_name_the_structs():
    assert "a: point, b: point -> out: point\n" in records.middle.__doc__
    assert "body = {at: point, speed: float64[2], is_alive: bool," in records.advance.__doc__
    assert "point = {x: float32, y: float32}" in records.advance.__doc__
    assert records.middle.types == ["VV->V"]
    assert '_t.Literal["point", ' in Path(records.__file__).with_suffix(".pyi").read_text()


def test_no_references_are_kept(device):
    given = np.zeros(3, OTHER_LAYOUT)
    watched = (POINT, given, given.dtype)
    before = list(map(sys.getrefcount, watched))
    for _ in range(10):
        records.middle(given, ORIGIN, out=given)
        records.middle(uf.to_device(POINTS, device)[1:], given[0]).copy_to_host()
    assert list(map(sys.getrefcount, watched)) == before
