"""Reading someone else's file of results, which may be anything."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from shrinklab.bench.planning.limits import MAX_REPS
from shrinklab.bench.store.records import TEXT, Records
from shrinklab.bench.store.store import decoded

_VALUES_PER_BYTE = 100  # LZ4 packs at most 64 of our numbers in a byte
_TEXT_BYTES = 2**30


def vetted(content: bytes) -> Records:
    """Raises ValueError unless it has the columns that we write, and unpacks to a size that we could have packed."""
    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        _check_columns(file.schema_arrow)
        _check_size(file, content)
        records = decoded(content)
    except pa.ArrowException, OSError:
        raise ValueError("it cannot be read as Parquet") from None
    reps = records["rep"]
    if reps.dtype != np.int64 or (np.diff(reps) <= 0).any() or not ((reps >= 0) & (reps < MAX_REPS)).all():
        raise ValueError("its replications are not numbered in order")
    return records


def _check_columns(schema: pa.Schema) -> None:
    required = {"rep": pa.int64(), **dict.fromkeys(TEXT, pa.string())}
    if not required.keys() <= set(schema.names) or len(set(schema.names)) < len(schema.names):
        raise ValueError("a column is missing or repeated")
    for column in schema:
        is_vector = pa.types.is_fixed_size_list(column.type)
        kind = column.type.value_type if is_vector else column.type
        is_number = pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_boolean(kind)
        if not (column.type == required[column.name] if column.name in required else is_number):
            raise ValueError(f"its column {column.name} has the type {column.type}")


def _check_size(file: pq.ParquetFile, content: bytes) -> None:
    groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
    rows = max(file.metadata.num_rows, sum(group.num_rows for group in groups))
    width = sum(getattr(column.type, "list_size", 1) for column in file.schema_arrow)
    if rows * width > _VALUES_PER_BYTE * len(content):
        raise ValueError("it unpacks to far more than its size")
    texts = pq.ParquetFile(pa.BufferReader(content), read_dictionary=TEXT).read(TEXT, use_threads=False)
    chunks = [chunk for column in texts.columns for chunk in column.chunks]
    if any(chunk.null_count for chunk in chunks):
        raise ValueError("a status or a message is missing")
    if sum(pc.sum(pc.binary_length(one.dictionary).take(one.indices)).as_py() or 0 for one in chunks) > _TEXT_BYTES:
        raise ValueError("it unpacks to far more than its size")
