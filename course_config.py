"""The course's settings. pcakit's manual describes each, in docs/configuration.md."""

from pcakit.config import Assignment, Config, Exercise, Library, Limits


def named(module: str, functions: str) -> list[str]:
    return [f"{module}.{function}" for function in functions.split()]


def lapack(routines: str) -> list[str]:
    """Each routine in its four number types."""
    return [f"scipy.linalg.lapack.{kind}{name}" for name in routines.split() for kind in "sdcz"]


EIGENSOLVERS = [
    *named("numpy.linalg", "eig eigh eigvals eigvalsh"),
    *named("numpy.linalg._umath_linalg", "eig eigvals eigh_lo eigh_up eigvalsh_lo eigvalsh_up"),
    *named("scipy.linalg", "eig eigh eigvals eigvalsh schur qz eig_banded eigh_tridiagonal"),
    *named("scipy.sparse.linalg", "eigs eigsh lobpcg"),
    *lapack("geev gees ggev gges syev syevd syevr syevx sygv sygvd sygvx sbev sbevd sbevx"),
    *lapack("heev heevd heevr heevx hegv hegvd hegvx hbevd hbevx stev stevd stemr stebz pteqr"),
]
SVD_SOLVERS = [
    *named("numpy.linalg", "svd svdvals"),
    *named("numpy.linalg._umath_linalg", "svd svd_f svd_s"),
    *named("scipy.linalg", "svd svdvals"),
    "scipy.sparse.linalg.svds",
    *lapack("gesdd gesvd gejsv"),
]
NORMS = ["numpy.linalg.norm", "scipy.linalg.norm"]  # of a matrix, these may call a solver
PLOTTING = ["matplotlib.pyplot", "matplotlib.backends.backend_agg"]

config = Config(
    assignments={
        "from_scratch": Assignment(
            exercises={
                "standardize": Exercise(points=15),
                "covariance_matrix": Exercise(points=15),
                "eigendecompose": Exercise(points=15),
                "sort_eigenpairs": Exercise(points=15),
                "variance_explained": Exercise(points=10),
                "select_components": Exercise(points=10),
                "project": Exercise(points=10),
                "pca": Exercise(points=10),
            },
        ),
        "interpretation": Assignment(
            exercises={
                "kaiser_rule": Exercise(points=10),
                "elbow_rule": Exercise(points=10),
                "plot_scree": Exercise(points=20),
                "loadings_table": Exercise(points=15),
                "plot_scores": Exercise(points=20),
                "reconstruct": Exercise(points=15),
                "reconstruction_error": Exercise(points=10),
            },
            written_points=10,
            preload=["pandas", *PLOTTING, "pandas.plotting._matplotlib"],
        ),
        "in_practice": Assignment(
            exercises={
                "pca_svd": Exercise(points=30, banned=EIGENSOLVERS, allowed=SVD_SOLVERS),
                "top_eigenpairs": Exercise(
                    points=30, banned=EIGENSOLVERS + SVD_SOLVERS, allowed=NORMS
                ),
                "PCA": Exercise(
                    points=40,
                    allowed=[
                        "sklearn.base",
                        "sklearn.exceptions",
                        "sklearn.utils.validation",
                        "sklearn.utils._set_output",  # TransformerMixin wraps `transform` in this
                    ],
                ),
            },
            preload=["sklearn.pipeline"],
        ),
    },
    # Ready-made scalers and PCAs. Calling one from a graded function scores 0.
    banned=[
        "sklearn",
        "scipy.stats.zscore",
        "scipy.stats.zmap",
        "scipy.cluster.vq.whiten",
        "statsmodels",
    ],
    allowed=["sklearn.datasets"],  # reading data does no exercise's work
    # What answers may import, with the modules that are loaded before an answer's time starts.
    libraries=[
        Library("numpy", "numpy>=2.0"),
        Library("scipy", preload=["scipy.linalg", "scipy.sparse.linalg"]),
        Library("pandas", "pandas>=2.2", ["pandas"]),
        Library("matplotlib", "matplotlib>=3.8", PLOTTING),
        Library("seaborn", "seaborn>=0.13", ["seaborn", *PLOTTING]),
        Library("sklearn", "scikit-learn>=1.6", ["sklearn.datasets", "sklearn.decomposition"]),
    ],
    convention_share=0.8,
    limits=Limits(cpu_seconds=2, memory_mb=512),
)
