"""Made-up sample: an early draft, beside the finished file."""


def standardize(X):
    return X - X.mean(axis=0)
