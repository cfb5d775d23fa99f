"""Compares each matrix that assembly_laplacian makes with SciPy's. Usage: scipy_check.py PROGRAM CELLS"""
import pathlib
import subprocess
import sys
import tempfile

import numpy as np
from scipy import sparse


def laplacian(points, mesh):
    """From the inverse of each element's Vandermonde matrix, where the kernel uses cross products."""
    vandermonde = np.concatenate([np.ones((len(mesh), 4, 1)), points[mesh]], axis=2)
    gradients = np.linalg.inv(vandermonde)[:, 1:, :]
    local = np.einsum("e,eki,ekj->eij", abs(np.linalg.det(vandermonde)) / 6, gradients, gradients)
    return sparse.coo_matrix((local.ravel(), (np.repeat(mesh, 4), np.tile(mesh, 4).ravel()))).tocsr()


with tempfile.TemporaryDirectory() as name:
    folder = pathlib.Path(name)
    subprocess.run([*sys.argv[1:3], folder], check=True, stdout=subprocess.DEVNULL)
    expected = laplacian(np.fromfile(folder / "points").reshape(-1, 3),
                         np.fromfile(folder / "mesh", np.int32).reshape(-1, 4))
    np.testing.assert_array_equal(np.fromfile(folder / "starts", np.int32), expected.indptr)
    np.testing.assert_array_equal(np.fromfile(folder / "columns", np.int32), expected.indices)
    results = sorted(folder.glob("*.values"))
    assert results
    for path in results:
        error = abs(np.fromfile(path) - expected.data).max() / abs(expected.data).max()
        print(f"{path.stem}: relative error {error:.1e}")
        assert error < 1e-12
