"""No NumPy at all: lists, loops, helpers, other parameter names and Jacobi's method."""

import math


def transposed(rows):
    return [list(column) for column in zip(*rows, strict=True)]


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def standardize(data):
    columns = []
    for column in transposed(data):
        centred = [x - sum(column) / len(column) for x in column]
        deviation = math.sqrt(dot(centred, centred) / len(column))
        columns.append([x / deviation if deviation > 1e-12 else 0 for x in centred])
    return transposed(columns)


def covariance_matrix(data):
    columns = transposed(data)
    return [[dot(a, b) / (len(data) - 1) for b in columns] for a in columns]


def rotate_columns(matrix, p, q, angle):
    for row in matrix:
        row[p], row[q] = (
            math.cos(angle) * row[p] - math.sin(angle) * row[q],
            math.sin(angle) * row[p] + math.cos(angle) * row[q],
        )


def eigendecompose(matrix):
    size = len(matrix)
    work = [[float(x) for x in row] for row in matrix]
    vectors = [[float(i == j) for j in range(size)] for i in range(size)]
    for _ in range(12):
        for p in range(size):
            for q in range(p + 1, size):
                gap = work[q][q] - work[p][p]
                angle = math.atan(2 * work[p][q] / gap) / 2 if gap else math.pi / 4
                rotate_columns(work, p, q, angle)
                work = transposed(work)
                rotate_columns(work, p, q, angle)
                rotate_columns(vectors, p, q, angle)
    return [[work[i][i] for i in range(size)], vectors]


def sort_eigenpairs(lambdas, axes):
    pairs = sorted(zip(lambdas, transposed(axes), strict=True), key=lambda pair: -pair[0])
    return tuple(pair[0] for pair in pairs), transposed([pair[1] for pair in pairs])


def variance_explained(lambdas):
    return [value / sum(lambdas) for value in lambdas]


def select_components(shares, target=0.95):
    total = 0
    for count, share in enumerate(shares, 1):
        total += share
        if total >= target:
            return count
    return len(shares)


def project(data, axes, count):
    return [[dot(row, axis) for axis in transposed(axes)[:count]] for row in data]


def pca(data, target=0.95):
    ready = standardize(data)
    lambdas, axes = sort_eigenpairs(*eigendecompose(covariance_matrix(ready)))
    return project(ready, axes, count=select_components(variance_explained(lambdas), target=target))
