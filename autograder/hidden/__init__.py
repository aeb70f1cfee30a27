"""The graders that students never receive, and the known mistakes."""

import sklearn

# Graders give scikit-learn only sound input, and its checks take longer than its arithmetic.
sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
