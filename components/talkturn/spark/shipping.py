"""Taking a pipeline and its encoder to executors that may reach no network."""

import os
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import srsly
from pyspark import SparkContext, SparkFiles, TaskContext

from talkturn.batch.analyzer import Analyzer
from talkturn.batch.fingerprints import analyzer_digest
from talkturn.features import Featurizer
from talkturn.features.encoder_files import FILES, find_encoder_files
from talkturn.loading import pipeline_path

PIPELINE, ENCODERS, CONFIG = "pipeline", "encoders", "overrides.json"


@dataclass(frozen=True)
class Shipment:
    """The name of an archive that Spark has unpacked on each executor."""

    name: str

    def analyzer(self) -> Analyzer:
        os.environ["TALKTURN_THREADS"] = str(TaskContext.get().cpus())
        return _open(SparkFiles.get(self.name))


def ship(context: SparkContext, analyzer: Analyzer) -> Shipment:
    """Archives are named by their content, so that a pipeline is sent once."""
    path = Path(_staging().name, f"talkturn-{analyzer_digest(analyzer)[:16]}.zip")
    if not path.exists():
        _pack(analyzer, path.with_suffix(".part")).rename(path)
    if not any(known.endswith(path.name) for known in context.listArchives):
        context.addArchive(str(path))
    return Shipment(path.name)


@cache
def _staging() -> TemporaryDirectory[str]:
    """It lasts as long as the driver, since a late executor fetches from it too."""
    return TemporaryDirectory(prefix="talkturn-")


def _pack(analyzer: Analyzer, path: Path) -> Path:
    folder = pipeline_path(analyzer.pipeline)
    with ZipFile(path, "w", strict_timestamps=False) as archive:
        archive.writestr(CONFIG, srsly.json_dumps(analyzer.config))
        # Reports and tables that lie beside the pipeline may quote speech, and stay here.
        parts = {"config.cfg", "meta.json", "tokenizer", "vocab", *analyzer.nlp.component_names}
        for file in folder.rglob("*"):
            if file.relative_to(folder).parts[0] in parts:
                archive.write(file, PIPELINE / file.relative_to(folder))
        for name, component in analyzer.nlp.pipeline:
            if isinstance(component, Featurizer) and component.encoder:
                files = find_encoder_files(component.encoder.source, component.encoder.revision)
                for place, file in zip(FILES, files, strict=True):
                    archive.write(file, Path(ENCODERS, name, place))
    return path


@lru_cache(maxsize=1)
def _open(folder: str) -> Analyzer:
    """Spark keeps a Python worker from task to task, so this loads once in each."""
    config = srsly.read_json(Path(folder, CONFIG))
    for encoder in Path(folder).glob(f"{ENCODERS}/*"):
        config[f"components.{encoder.name}.encoder"] = str(encoder)
    return Analyzer(str(Path(folder, PIPELINE)), config)
