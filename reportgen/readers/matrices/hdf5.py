"""Tells AnnData, MuData and 10x HDF5 apart, and reads both versions of the last."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from reportgen._support.messages import say
from reportgen.dataset import Dataset
from reportgen.errors import ReportError, listing, unknown
from reportgen.readers import foreign
from reportgen.readers.files.opening import require_modest
from reportgen.readers.log import ReadLog
from reportgen.readers.matrices import stores
from reportgen.readers.matrices.h5ad import read_anndata, with_shared_annotations
from reportgen.readers.matrices.tenx import GENES, choose_genome, counts_dataset
from reportgen.readers.options import ReadOptions


def read_store(path: Path, options: ReadOptions, log: ReadLog) -> Dataset:
    with stores.store(path) as root:
        if path.is_file():
            _require_self_contained(path, root)
            root.visititems(partial(_require_modest_list, path))
            root.visititems(partial(stores.require_known_filters, path))
        if "mod" in root and not stores.is_array(root["mod"]):
            return _read_mudata(path, root, options, log)
        if "obs" in root and "var" in root:
            options.allow("AnnData", "layer")
            return read_anndata(path, root, options, log)
        foreign.require_readable(log.name, root)
        groups = [
            name for name in root if not stores.is_array(root[name]) and "barcodes" in root[name]
        ]
        if not groups:
            raise ReportError(
                f"{log.name} is neither AnnData nor 10x HDF5: it holds "
                f"{listing(root) or 'nothing'}. Save the data as .h5ad."
            )
        options.allow("10x HDF5", "genome", "feature_type")
        return _read_tenx(path, root, groups, options, log)


def _read_mudata(path: Path, root: Any, options: ReadOptions, log: ReadLog) -> Dataset:
    """MuData holds an AnnData for each modality, and annotations that they share."""
    options.allow("MuData", "layer", "modality")
    names = list(root["mod"])
    if not options.modality and len(names) != 1:
        raise ReportError(
            f"{log.name} is MuData, and holds {listing(names) or 'nothing'}. Choose one with "
            "`modality` under `data`."
        )
    if (name := options.modality or names[0]) not in names:
        message = f"in {log.name}, {unknown('modality', name, names)}"
        raise ReportError(message, option="modality")
    dataset = read_anndata(path, root["mod"][name], options, log)
    log.state("format", "MuData")
    log.state("modality", name)
    return with_shared_annotations(dataset, root, name)


def _require_self_contained(path: Path, root: Any) -> None:
    """Refuse links to other files. The cache would not notice a change in those."""
    from h5py import h5l

    def link(name: bytes, info: Any) -> bytes | None:
        return name if info.type == h5l.TYPE_EXTERNAL else None

    def array(name: str, node: Any) -> str | None:
        return name if stores.is_array(node) and (node.is_virtual or node.external) else None

    if name := root.id.links.visit(link, info=True) or root.visititems(array):
        raise ReportError(
            f"in {path.name}, '{stores.text_of(name)}' refers to values that are stored elsewhere. "
            "Save a copy that holds them itself, as AnnData's write_h5ad does from memory."
        )


def _require_modest_list(path: Path, name: str, node: Any) -> None:
    """Labels are read whole, and HDF5 can declare any number of them at no cost."""
    if stores.is_array(node) and len(node.shape or ()) == 1:
        require_modest(path, node.nbytes)


def _read_tenx(
    path: Path, root: Any, groups: list[str], options: ReadOptions, log: ReadLog
) -> Dataset:
    kept = None
    if "matrix/features" in root:
        log.state("format", say("format-10x-hdf5", version=3))
        key, features = "matrix", root["matrix/features"]
        symbols, types = stores.strings(features["name"]), stores.strings(features["feature_type"])
        ids = stores.strings(features["id"]) if "id" in features else symbols
        if options.genome:
            genomes = stores.strings(features["genome"])
            choose_genome(sorted(set(genomes) - {""}), options, log)
            kept = np.flatnonzero(np.isin(genomes, [options.genome, ""]))
    else:
        log.state("format", say("format-10x-hdf5", version=2))
        key = choose_genome(groups, options, log)
        symbols = stores.strings(root[key]["gene_names"])
        ids = stores.strings(root[key]["genes"]) if "genes" in root[key] else symbols
        types = [GENES] * len(symbols)
    barcodes = stores.strings(root[key]["barcodes"])
    # Features by barcodes, stored by column, is barcodes by features, stored by row.
    matrix = stores.csr_matrix(path, key, root[key], len(barcodes), len(symbols))
    return counts_dataset(matrix, barcodes, symbols, ids, types, options, log, kept)
