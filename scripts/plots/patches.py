"""From curved patches, as Fields.patches gives them, to triangles."""

import itertools

import numpy as np
from numpy.polynomial import legendre

from .results import Array


def basis(nodes: int, at: Array | None = None, derivative: int = 0) -> Array:
    """The Lagrange polynomials on Gauss-Lobatto-Legendre nodes, as [point][polynomial]; by default at the nodes."""
    inner = np.sort(legendre.legroots(legendre.legder(np.eye(nodes)[-1])))
    lobatto = np.concatenate([[-1], inner, [1]])
    coefficients = legendre.legder(np.linalg.inv(legendre.legvander(lobatto, nodes - 1)), derivative)
    return np.asarray(legendre.legval(lobatto if at is None else at, coefficients).T)


def along(matrix: Array, patches: Array, axis: int) -> Array:
    return np.moveaxis(np.tensordot(matrix, patches, (1, axis)), 0, axis)


def resampled(patches: Array, points: int) -> Array:
    matrix = basis(patches.shape[1], np.linspace(-1, 1, points))
    for axis in range(1, patches.ndim - 1):
        patches = along(matrix, patches, axis)
    return patches


def points_for(count: int, nodes: int) -> int:
    """Per axis, so that this many patches fill a picture smoothly with a bounded number of triangles."""
    return int(np.clip(220 / np.sqrt(max(count, 1)), 2, 3 * nodes))


def vorticity(points: Array, velocity: Array) -> Array:
    """On quads."""
    derivative = basis(points.shape[1], derivative=1)
    (x_s, u_s), (x_r, u_r) = ((along(derivative, points, a), along(derivative, velocity, a)) for a in (1, 2))
    jacobian = x_r[..., 0] * x_s[..., 1] - x_s[..., 0] * x_r[..., 1]
    return np.asarray((u_r * x_s - u_s * x_r).sum(axis=-1) / jacobian)[..., None]


def triangles_of_quads(quads: Array) -> Array:
    """As [triangle][corner][component]."""
    a, b, c, d = quads[:, :-1, :-1], quads[:, :-1, 1:], quads[:, 1:, 1:], quads[:, 1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=3).reshape(-1, 3, quads.shape[-1])


def tetrahedra_of(corners: dict[tuple[int, ...], Array]) -> Array:
    """Four to a face, round its middle, so that warped cells leave no cracks however their neighbours are turned."""
    centre = np.mean(list(corners.values()), axis=0)
    tetrahedra = []
    for axis, side in itertools.product(range(3), (0, 1)):
        a, b, d, c = (corner for offset, corner in corners.items() if offset[axis] == side)
        middle = (a + b + c + d) / 4
        tetrahedra += [np.stack([*edge, middle, centre], axis=1) for edge in ((a, b), (b, c), (c, d), (d, a))]
    return np.concatenate(tetrahedra)


def triangles_on_plane(hexes: Array, axis: int, level: float) -> Array:
    """Where component `axis` has this level. Each cell between the points is cut as tetrahedra."""
    size = hexes.shape[1] - 1
    corners = {
        offset: hexes[(slice(None), *(slice(start, start + size) for start in offset))]
        for offset in itertools.product((0, 1), repeat=3)
    }
    below = sum((corner[..., axis] < level).astype(int) for corner in corners.values())
    cut = {offset: corner[(below > 0) & (below < 8)] for offset, corner in corners.items()}
    tetrahedra = tetrahedra_of(cut)
    tetrahedra = np.take_along_axis(tetrahedra, np.argsort(tetrahedra[..., axis], axis=1)[..., None], axis=1)
    count_below = (tetrahedra[..., axis] < level).sum(axis=1)
    # By the number of corners below the plane, the edges on which a triangle has its corners.
    edges = [(1, [0, 0, 0], [1, 2, 3]), (2, [0, 0, 1], [2, 3, 3]), (2, [0, 1, 1], [2, 2, 3]), (3, [0, 1, 2], [3, 3, 3])]
    triangles = []
    for count, first, second in edges:
        low, high = tetrahedra[count_below == count][:, first], tetrahedra[count_below == count][:, second]
        share = (level - low[..., axis]) / (high[..., axis] - low[..., axis])
        triangles.append(low + share[..., None] * (high - low))
    return np.concatenate(triangles)
