"""From a Spark DataFrame to the result tables."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pyspark.sql import DataFrame, functions, types

from talkturn.batch.analyzer import Analyzer
from talkturn.readers import ReadOptions
from talkturn.readers.tables import Table, distinct_names
from talkturn.report.tables import Column
from talkturn.spark.conversations import OUTPUTS, ConversationTask
from talkturn.spark.messages import RESULT, MessageTask, fitted_clusterer
from talkturn.spark.shipping import ship

SPARK_TYPES = {
    str: types.StringType(),
    int: types.LongType(),
    float: types.DoubleType(),
    bool: types.BooleanType(),
    list: types.ArrayType(types.StringType()),
}
TASKS_FOR_EACH_CORE = 4


def analyze(
    frame: DataFrame,
    pipeline: str | Path = "md",
    *,
    order_column: str | None = None,
    partitions: int | None = None,
    config: Mapping[str, Any] | None = None,
    **options: Any,
) -> dict[str, DataFrame]:
    """The tables of `talkturn analyze --out`, and `failures`, for a row of `frame` for each turn.

    With a pipeline that has intents, a row is a message, and the one table is `messages`.
    `options` are those of `talkturn.read`, and `config` is that of `talkturn.load`.
    """
    header = Table("DataFrame", distinct_names(frame.columns), None, list)
    analyzer, reading = Analyzer(str(pipeline), config), ReadOptions(**options)
    context = frame.sparkSession.sparkContext
    # Spark would size tasks by their bytes, but a megabyte of talk is seconds of work.
    partitions = partitions or max(
        TASKS_FOR_EACH_CORE * context.defaultParallelism, frame.rdd.getNumPartitions()
    )
    if fitted_clusterer(analyzer.nlp):
        route = MessageTask.plan(header, reading, ship(context, analyzer))
        return {"messages": _route(frame.repartition(partitions), route)}
    task = ConversationTask.plan(header, reading, order_column, ship(context, analyzer))
    return _tabulate(frame, task, partitions)


def _tabulate(frame: DataFrame, task: ConversationTask, partitions: int) -> dict[str, DataFrame]:
    # Places serve as names, since Spark reads dots and backticks in a name as syntax.
    cells = frame.toDF(*(f"_{place}" for place in range(len(frame.columns))))
    key = functions.trim(cells[task.key_place].cast("string"))
    grouped = cells.select(functions.coalesce(key, functions.lit("")).alias("key"), "*")
    rows = grouped.repartition(partitions, "key").sortWithinPartitions("key").rdd
    schema = types.StructType(
        [types.StructField(name, types.ArrayType(_struct(c))) for name, c in OUTPUTS.items()]
    )
    # A row for each conversation, kept so that every table comes from one run of the pipeline.
    results = frame.sparkSession.createDataFrame(
        rows.mapPartitions(task), schema, verifySchema=False
    ).persist()
    return {name: results.select(functions.inline(name)) for name in OUTPUTS}


def _route(frame: DataFrame, task: MessageTask) -> DataFrame:
    taken = {column.name for column in RESULT}
    names = [f"input_{name}" if name.lower() in taken else name for name in frame.columns]
    fields = frame.toDF(*distinct_names(names)).schema.fields
    schema = types.StructType([*fields, *_struct(RESULT).fields])
    return frame.sparkSession.createDataFrame(frame.rdd.mapPartitions(task), schema)


def _struct(columns: Sequence[Column]) -> types.StructType:
    return types.StructType([types.StructField(c.name, SPARK_TYPES[c.type]) for c in columns])
