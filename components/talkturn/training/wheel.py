"""A wheel of a saved pipeline, built with no network."""

import io
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

import srsly
from packaging.version import InvalidVersion, Version
from spacy.cli.package import package

from talkturn.about import __version__
from talkturn.errors import InputError, TalkturnError
from talkturn.loading import pipeline_path
from talkturn.report.files import draft_file

BUILD = "from setuptools.build_meta import build_wheel; build_wheel('dist')"


def build_wheel(
    pipeline: str | Path, out: Path, *, name: str, version: str, overwrite: bool = False
) -> Path:
    """Once the wheel is installed, `spacy.load("en_NAME")` loads the pipeline."""
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name):
        raise TalkturnError("A package's name is lower-case letters and digits, joined by '_'.")
    try:
        version = str(Version(version))
    except InvalidVersion:
        raise TalkturnError(f"'{version}' is not a version such as 1.0.0.") from None
    wheel = out / f"en_{name}-{version}-py3-none-any.whl"
    if wheel.exists() and not overwrite:
        raise InputError(wheel, "this exists; give another --version, or add --overwrite")
    with tempfile.TemporaryDirectory() as scratch:
        source = _copy_pipeline(pipeline_path(pipeline), Path(scratch, "pipeline"))
        with redirect_stdout(io.StringIO()):
            package(source, Path(scratch), name=name, version=version, create_sdist=False)
        project = Path(scratch, f"en_{name}-{version}")
        built = subprocess.run([sys.executable, "-c", BUILD], cwd=project, capture_output=True)
        if built.returncode:
            cause = built.stderr.decode(errors="replace").strip().splitlines()[-1]
            raise TalkturnError(f"The wheel could not be built: {cause}")
        with draft_file(wheel, overwrite=overwrite) as draft:
            shutil.copyfile(next((project / "dist").glob("*.whl")), draft)
    return wheel


def _copy_pipeline(source: Path, copy: Path) -> Path:
    """The pipeline's own files alone: reports or tables kept beside them are not to be shipped."""
    meta = srsly.read_json(source / "meta.json")
    for folder in ("vocab", *meta["components"]):
        if (source / folder).is_dir():
            shutil.copytree(source / folder, copy / folder, copy_function=shutil.copyfile)
    for file in ("config.cfg", "tokenizer"):
        if (source / file).is_file():
            shutil.copyfile(source / file, copy / file)
    # spaCy would also set an upper bound, but every later talkturn opens this pipeline.
    srsly.write_json(copy / "meta.json", meta | {"requirements": [f"talkturn>={__version__}"]})
    return copy
