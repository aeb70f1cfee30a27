"""Made-up sample: nothing attempted."""

import numpy as np


def standardize(X):
    raise NotImplementedError


def covariance_matrix(Z):
    raise NotImplementedError


def eigendecompose(C):
    raise NotImplementedError


def sort_eigenpairs(values, vectors):
    raise NotImplementedError


def variance_explained(values):
    raise NotImplementedError


def select_components(ratios, threshold=0.95):
    raise NotImplementedError


def project(Z, vectors, k):
    raise NotImplementedError


def pca(X, threshold=0.95):
    raise NotImplementedError
