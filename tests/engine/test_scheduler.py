"""Against a real Dask cluster, with worker processes on this machine."""

import os
import pickle
import signal
import socket
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
import zarr
from distributed import Client, LocalCluster, get_worker
from scipy import sparse

import reportgen
from reportgen._support import progress
from reportgen.matrix import block_matrix
from reportgen.readers.dataset import read_dataset

SPEC = """
steps:
  - normalize
  - variable_features: 40
  - transform: log1p
  - pca: 5
  - outliers
report: [scree, identities]
"""


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    # Even with no dashboard it serves HTTP, by default on a port that another test may hold.
    options["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(params=["cells.h5ad", "cells.zarr"])
def cells(request, folder, monkeypatch):
    monkeypatch.setattr(block_matrix, "VALUES_PER_BLOCK", 1500)
    random = np.random.default_rng(0)
    counts = sparse.csr_array(random.poisson(random.gamma(0.3, 2, (400, 60))).astype("f4"))
    is_zarr = request.param.endswith("zarr")
    root = zarr.open_group(request.param, mode="w") if is_zarr else h5py.File(request.param, "w")
    group = root.create_group("X")
    group.attrs.update({"encoding-type": "csr_matrix", "shape": [400, 60]})
    for name in ("data", "indices", "indptr"):
        group[name] = getattr(counts, name)
    for name, count in (("obs", 400), ("var", 60)):
        group = root.create_group(name)
        group.attrs.update({"_index": "_index", "column-order": []})
        labels = [f"{name}{at}" for at in range(count)]
        group["_index"] = np.array(labels, "T" if is_zarr else "S")
    if not is_zarr:
        root.close()
    (folder / "spec.yaml").write_text(SPEC)
    return request.param


def tasks_run(client):
    return client.run(lambda dask_worker: dask_worker.state.executed_count)


def test_a_cluster_writes_the_same_files_as_one_process(cli, folder, client, cells):
    command = ["build", "spec.yaml", "--data", cells, "--format", "html", "--no-cache", "-o"]
    before = tasks_run(client)
    result = cli(*command, "there", "--scheduler", client.scheduler.address)
    assert result.exit_code == 0, result.stderr
    assert all(count > before.get(worker, 0) for worker, count in tasks_run(client).items())
    cli(*command, "here")
    for name in ("spec.html", "spec.results.json"):
        assert (folder / "there" / name).read_bytes() == (folder / "here" / name).read_bytes()


def test_killing_a_worker_midway_changes_no_result(client, cells):
    victims = list(client.run(os.getpid).values())[:1]

    def kill_one(status):
        if "block 3 of" in status and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    with reportgen.scheduler(client.scheduler.address), progress.listening(kill_one):
        there = reportgen.run("spec.yaml", data=cells).pca.scores
    assert not victims
    assert there.equals(reportgen.run("spec.yaml", data=cells).pca.scores)
    client.wait_for_workers(2, timeout=60)


def test_workers_read_their_own_rows(client, cells):
    def where(block):
        time.sleep(0.01)
        return {get_worker().address}

    blocks = read_dataset(Path(cells)).matrix.held()
    blocks.moments()
    for part in blocks.parts:
        assert part.load().stored.indices.tobytes() not in pickle.dumps(part.load)
    with reportgen.scheduler(client.scheduler.address):
        assert len(set().union(*blocks.map(where))) == 2


def test_an_address_where_nothing_answers_is_named(cli, folder, monkeypatch):
    monkeypatch.setattr("reportgen.engine.remote._PATIENCE_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        result = cli("show", "penguins.csv", "data.summary", "--scheduler", address)
    assert result.exit_code == 2
    assert f"no Dask scheduler answers at {address}" in result.stderr
