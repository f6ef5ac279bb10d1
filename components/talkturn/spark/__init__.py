"""talkturn on a Spark cluster. It needs the extra `spark`."""

from talkturn.errors import import_extra

import_extra("pyspark", extra="spark")

from talkturn.spark.analysis import analyze  # noqa: E402

__all__ = ["analyze"]
