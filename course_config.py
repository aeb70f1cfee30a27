"""The course's settings. docs/configuration.md describes every field."""

from pcakit.config import Assignment, Config, Exercise, Limits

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
    },
    # Ready-made scalers and PCAs. Calling one from a graded function scores 0.
    banned=[
        "sklearn",
        "scipy.stats.zscore",
        "scipy.stats.zmap",
        "scipy.cluster.vq.whiten",
        "statsmodels",
    ],
    convention_share=0.8,
    limits=Limits(cpu_seconds=2, memory_mb=512),
)
