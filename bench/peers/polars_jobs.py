"""Polars' side of each workload: polars_jobs.py WORKLOAD typed|text TYPES"""

import json
import sys

import polars as pl

workload, reading, declared = sys.argv[1:]
TYPES = {"integer": pl.Int32, "date": pl.Date, "decimal(10,2)": pl.Decimal(10, 2), "string": pl.String}
STATUSES = ["open", "shipped", "returned"]


def read(name):
    types = {column: TYPES[type] for column, type in json.loads(declared).items()} if name == "orders" else {}
    return pl.scan_csv(f"{name}.csv", infer_schema=reading == "typed", schema_overrides=types)


def write(frame, ordered=False):
    frame.sink_csv("out/out.csv", maintain_order=ordered, engine="streaming")


def first_rows(frame):
    return frame.unique("order_id", keep="first", maintain_order=True)


def flatten():
    items = pl.scan_ndjson("baskets.jsonl").select("order_id", "ordered", pl.col("customer").struct["city"], "items")
    write(items.explode("items").unnest("items").join(read("products"), on="product_id"))


def window():
    running = {"partition_by": "customer_id", "order_by": "order_id"}
    write(
        read("orders").with_columns(
            nth=pl.col("order_id").rank("min").over("customer_id"),
            so_far=pl.col("quantity").cum_sum().over(**running),
        )
    )


def split():
    orders = read("orders")
    conditions = {status: pl.col("status") == status for status in STATUSES}
    conditions["other"] = ~pl.col("status").is_in(STATUSES).fill_null(False)
    sinks = [orders.filter(condition).sink_csv(f"out/{name}.csv", lazy=True) for name, condition in conditions.items()]
    pl.collect_all(sinks, engine="streaming")


WORKLOADS = {
    "star join": lambda: write(
        read("orders").join(read("customers"), on="customer_id").join(read("products"), on="product_id")
    ),
    "full outer join": lambda: write(read("orders").join(read("payments"), on="order_id", how="full", coalesce=True)),
    "union": lambda: write(pl.concat([read("orders"), read("repeats")]), ordered=True),
    "dedupe of CSV": lambda: write(first_rows(read("repeats")), ordered=True),
    # Polars has no streaming reader for an array.
    "dedupe of a JSON array": lambda: first_rows(pl.read_json("copies.json").lazy()).sink_ndjson(
        "out/out.jsonl", engine="streaming"
    ),
    "nested JSON, flatten and join": flatten,
    "grouped totals": lambda: write(
        read("orders").group_by("product_id").agg(orders=pl.len(), total=pl.col("amount").sum())
    ),
    "window": window,
    "split to four sinks": split,
    "CSV to Parquet": lambda: read("orders").sink_parquet("out/out.parquet", compression="snappy", engine="streaming"),
}

WORKLOADS[workload]()
