"""Two executors in processes of their own, with an empty model cache and no way to fill it."""

import os
import random
import shutil
import sys
from pathlib import Path

import pytest

import talkturn
from talkturn.batch.analyzer import Analyzer
from talkturn.intents.loading import load_clusterer
from talkturn.intents.tables import read_messages
from talkturn.report.tables import TABLES

pyspark = pytest.importorskip("pyspark")
pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="Spark needs Java")

from talkturn.spark import analyze  # noqa: E402

COLUMNS = "conversation_id string, turn string, speaker string, start double, `text.said` string"
BAD_ROWS = [
    ("long word", "0", "Doctor", None, "secret" * 500),
    ("tie", "0", "Doctor", None, "Hello."),
    ("tie", "0", "Patient", None, "Hello."),
    (None, "0", "Doctor", None, "Hello."),
]
CONFIG = {"components.talkturn_summarizer.words": 60}


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spark")
    quick_start = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    settings = {
        "spark.master": "local-cluster[2,1,1024]",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.local.dir": str(folder),
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.driver.extraJavaOptions": quick_start,
        "spark.executor.extraJavaOptions": quick_start,
        "spark.executorEnv.HF_HUB_CACHE": str(folder / "empty"),
        "spark.executorEnv.HF_HUB_OFFLINE": "1",
        "spark.executorEnv.TALKTURN_ENCODER": "",
    }
    # Spark's workers keep their files under its home, so it gets one that can be thrown away.
    home = folder / "home"
    shutil.copytree(Path(pyspark.__file__).parent, home, copy_function=os.symlink)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.delenv("TALKTURN_ENCODING_CACHE", raising=False)
        session = pyspark.sql.SparkSession.builder.config(map=settings).getOrCreate()
        yield session
        session.stop()


@pytest.fixture(scope="module")
def conversations(examples_folder):
    found = talkturn.read([examples_folder / "checkup.txt", examples_folder / "counselling.txt"])
    parts = [talk.turns[first : first + 25] for talk in found for first in (0, 25)]
    for turns in parts:
        for number, turn in enumerate(turns):
            turn.end, turn.columns = None, {"turn": str(number)}
    return [
        talkturn.Conversation(f"visit {n}", turns, "DataFrame") for n, turns in enumerate(parts)
    ]


@pytest.fixture(scope="module")
def turns(spark, conversations):
    rows = BAD_ROWS + [
        (talk.id, turn.columns["turn"], turn.speaker, turn.start, turn.text)
        for talk in conversations
        for turn in talk.turns
    ]
    random.Random(0).shuffle(rows)
    return spark.createDataFrame(rows, COLUMNS)


@pytest.fixture(scope="module")
def tables(turns, tmp_path_factory):
    """The pipeline's folder is gone before any task runs, so executors must use what was sent."""
    folder = tmp_path_factory.mktemp("sent") / "pipeline"
    shutil.copytree(talkturn.loading.pipeline_path("md"), folder)
    found = analyze(turns, folder, text_column="text.said", config=CONFIG, partitions=4)
    shutil.rmtree(folder)
    return {name: [list(row) for row in table.collect()] for name, table in found.items()}


def test_tables_equal_the_local_ones(tables, conversations):
    records = Analyzer("md", CONFIG)(conversations)
    for table in TABLES:
        expected = [row for record in records for row in table.rows(record)]
        assert expected or table.name == "notices"
        assert sorted(tables[table.name], key=lambda row: row[0]) == expected, table.name


def test_a_bad_conversation_is_an_error_row(tables):
    causes = dict(tables["failures"])
    assert causes.keys() == {"long word", "tie", None}
    assert "longer than the limit" in causes["long word"] and "secret" not in causes["long word"]
    assert "order_column" in causes["tie"] and "conversation_id" in causes[None]


def test_each_of_two_workers_loaded_the_pipeline_once(spark, tables):
    def loads(_):
        import time

        from talkturn.spark.shipping import _open

        time.sleep(0.5)  # So that neither executor takes both tasks.
        return os.getpid(), _open.cache_info()

    workers = dict(spark.sparkContext.parallelize(range(2), 2).map(loads).collect())
    assert [calls.misses for calls in workers.values()] == [1, 1]
    assert sum(calls.hits + calls.misses for calls in workers.values()) == 4


def test_turns_with_no_order_are_refused_at_once(turns):
    with pytest.raises(talkturn.InputError, match="order_column"):
        analyze(turns.drop("turn"), "sm", text_column="text.said")


def test_messages_are_routed_as_they_are_locally(spark, examples_folder, tmp_path):
    messages = read_messages(examples_folder / "messages.csv")
    clusterer = load_clusterer("sm")
    clusterer.fit(messages, clusters=6)
    clusterer.nlp.to_disk(tmp_path)
    rows = [(n, message.text, message.role) for n, message in enumerate(messages)]
    frame = spark.createDataFrame([*rows, (-1, None, None)], "intent int, text string, role string")
    empty, *routed = sorted(analyze(frame, tmp_path, partitions=2)["messages"].collect())
    assert (empty.input_intent, empty.removed) == (-1, "empty")
    expected = clusterer.route(messages)
    assert [{name: row[name] for name in expected[0]} for row in routed] == expected
