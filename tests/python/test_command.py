"""ufuncc --python."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import run_python

pytestmark = pytest.mark.host

TWICE = "UF_VECTORIZE(%s)\ndouble twice(double x) { return 2 * x; }\n"


@pytest.fixture
def ufuncc(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(source, *args, **environment):
        (tmp_path / "k.c").write_bytes(b"#include <ufunc.h>\n" + source.encode("latin-1"))
        done = subprocess.run(
            ["ufuncc", "k.c", "--python", *args],
            env=os.environ | environment,
            capture_output=True,
            text=True,
            check=False,
        )
        return done.returncode, done.stderr

    return run


def test_a_module_in_a_package(ufuncc, tmp_path):
    (tmp_path / "package").mkdir()
    (tmp_path / "numpy.py").write_text("raise SystemExit('not NumPy')")
    name = f"libm2.{sys.implementation.cache_tag}-{sys.implementation._multiarch}"
    source = '/** Caf\xe9 """ */\n' + TWICE % "name = tw$ce"
    assert ufuncc(source, "-Werror", "-MMD", "-o", f"package/{name}.so") == (0, "")
    assert {*os.listdir("package")} == {f"{name}.so", f"{name}.d", "libm2.pyi"}
    compile((tmp_path / "package/libm2.pyi").read_bytes(), "stub", "exec")

    (tmp_path / "numpy.py").unlink()
    output = run_python("""
        import pickle
        from package.libm2 import tw_ce
        print(tw_ce(2), tw_ce.__module__, tw_ce.__doc__[:3], pickle.loads(pickle.dumps(tw_ce)))
    """)
    assert output == "4.0 package.libm2 Caf <ufunc 'tw_ce'>"


def test_another_compiler_than_built_the_runtime(ufuncc):
    compiler = "gcc" if "clang" in os.environ["CC"] else "clang"
    if not shutil.which(compiler):
        pytest.skip(f"needs {compiler}")
    assert ufuncc(TWICE % "", "-o", "m.so", CC=compiler) == (0, "")
    assert run_python("import m; print(m.twice(range(100), threads=2).sum())") == "9900.0"

    def openmp_of(library):
        return re.findall(r"lib\w*omp", subprocess.getoutput(f"readelf -d '{library}'"))

    assert openmp_of("m.so") == openmp_of(
        Path(shutil.which("ufuncc")).parents[1] / "lib/libufunc.so"
    )


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("add", "pandas and CuPy would take a ufunc named 'add' for their own"),
        ("mul", "pandas would take a ufunc named 'mul' for its own"),
        ("erf", "CuPy would take a ufunc named 'erf' for its own"),
        ("uf", "a ufunc cannot be named 'uf'"),
        ("__all__", "a Python module keeps the name '__all__' for itself"),
    ],
)
def test_names_that_are_taken(name, message, ufuncc):
    status, errors = ufuncc(TWICE % f"name = {name}", "-Werror", "-o", "m.so")
    assert status == 1
    assert errors.startswith(f"k.c:2:1: error: {message}")
    assert os.listdir() == ["k.c"]


def test_two_names_that_become_one(ufuncc):
    source = TWICE % "name = from" + (TWICE % "name = from_").replace("twice", "again")
    status, errors = ufuncc(source, "-o", "m.so")
    assert (status, "two ufuncs are 'from_' in Python" in errors) == (1, True)


@pytest.mark.parametrize("output", ["m", "m.a", "my-module.so", "2d.so", ".so", "class.so"])
def test_an_output_that_python_cannot_import(output, ufuncc):
    status, errors = ufuncc(TWICE % "", "-o", output)
    assert (status, "a NAME that Python can import" in errors) == (2, True)


def test_python_with_emit(ufuncc):
    status, errors = ufuncc(TWICE % "", "--emit", "-o", "m.so")
    assert (status, "cannot be used together" in errors) == (2, True)


def fake_python(python="3.12", numpy="2.0.0"):
    answers = {"python": python, "numpy": numpy}
    answers |= dict.fromkeys(["include", "config", "numpy_include"], "/nowhere")
    return "#!/bin/sh\n" + "".join(f"echo ufuncc {key}={text}\n" for key, text in answers.items())


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (None, "was not found"),
        ("#!/bin/sh\necho broken; exit 3", "does not answer as Python does (broken)"),
        (f'#!/bin/sh\nexec {sys.executable} -I -S "$@"', "cannot import numpy (ModuleNotFound"),
        (fake_python(python="3.9"), "is Python 3.9, and a module needs 3.10"),
        (fake_python(numpy="1.25.2"), "has NumPy 1.25.2, and a module needs 1.26"),
        (fake_python(), "has no Python.h in '/nowhere'"),
    ],
    ids=["missing", "broken", "no numpy", "old", "old numpy", "no headers"],
)
def test_a_python_that_will_not_do(script, message, ufuncc, tmp_path):
    if script:
        (tmp_path / "py").write_text(script)
        (tmp_path / "py").chmod(0o755)
    status, errors = ufuncc(TWICE % "", "-o", "m.so", PYTHON="./py")
    assert (status, f"'./py' {message}" in errors) == (1, True), errors
    assert {*os.listdir()} <= {"k.c", "py"}


def test_a_module_for_the_stable_abi(ufuncc):
    assert ufuncc(TWICE % "", "-O0", "--targets=cpu", "-o", "m.abi3.so") == (0, "")
    assert run_python("import m; print(m.twice(2), m.__file__[-9:])") == "4.0 m.abi3.so"
