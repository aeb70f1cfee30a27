"""Known mistakes in loadings_table."""

import numpy as np
import pandas as pd

from pcakit.authoring.mistakes import mistake

IRIS_VALUES = np.array([2.938085, 0.920165, 0.147742, 0.020854])


def table(rows, names, first=1):
    return pd.DataFrame(rows, [f"PC{i + first}" for i in range(len(rows))], names)


@mistake("loadings_table", "scaled-loadings", convention=True)
def scaled_loadings(vectors, feature_names, k):
    """Your rows point the right way, but each is multiplied by some number.

    Many books scale a component's loadings by the root of its eigenvalue. That is sound, so it
    keeps most of its marks. This exercise asks for the entries of `vectors` as they are.
    """
    return table((vectors[:, :k] * np.sqrt(np.resize(IRIS_VALUES, k))).T, feature_names)


@mistake("loadings_table", "scaled-by-lesson-values")
def scaled_by_the_lessons_values(vectors, feature_names, k):
    """Your code scales the rows by numbers that fit only data with four features.

    Many books do scale loadings by the root of the eigenvalue, but this function is not given
    any eigenvalues. Return the entries of `vectors` as they are.
    """
    return table((vectors * np.sqrt(IRIS_VALUES)).T[:k], feature_names)


@mistake("loadings_table", "vectors-as-rows", first=[1, 0])
def table_of_rows(vectors, feature_names, k, *, first):
    """Your table holds the first k rows of `vectors`, but the eigenvectors are its columns.

    The shape comes out right, yet each row mixes entries of different components. Take the
    columns first, and then turn them into rows.
    """
    return table(vectors[:k], feature_names, first)


@mistake("loadings_table", "reshaped")
def reshaped(vectors, feature_names, k):
    """Your code reshapes the kept columns, where they need to be transposed.

    `reshape` refills the same numbers row by row, so each row mixes entries of several
    components. Look at how you turn (d, k) into (k, d).
    """
    return table(vectors[:, :k].reshape(k, -1), feature_names)


@mistake("loadings_table", "unfilled-names", form=["PC{i+1}", "PC{i + 1}", "PC{i}"])
def unfilled_names(vectors, feature_names, k, *, form):
    """Every row has the same name, with the curly brackets still in it.

    Python fills in the brackets only in an f-string. Look for a missing `f` before the quotes.
    """
    return pd.DataFrame(vectors.T[:k], [form] * k, feature_names)


@mistake("loadings_table", "transposed-table", convention=True)
def transposed_table(vectors, feature_names, k):
    """Your table has a row for each feature and a column for each component.

    R prints loadings that way, so it keeps most of its marks. This exercise wants the rows to be
    PC1, PC2 and so on. Look at which names are your index, and which are your columns.
    """
    return table(vectors.T[:k], feature_names).T


@mistake("loadings_table", "names-from-zero")
def names_from_zero(vectors, feature_names, k):
    """Your rows are named from PC0.

    Python counts from 0, but the first component is called PC1. Look at the numbers that go
    into your row names.
    """
    return table(vectors.T[:k], feature_names, first=0)


@mistake(
    "loadings_table", "row-names", form=["{0}", "{1}", "PC {1}", "pc{1}", "PC_{1}", "Component {1}"]
)
def row_names(vectors, feature_names, k, *, form):
    """Your rows are not named exactly PC1, PC2 and so on.

    Other code looks a row up by its name, so capitals and spaces matter. Look at the `index`
    that you give the DataFrame.
    """
    return pd.DataFrame(vectors.T[:k], [form.format(i, i + 1) for i in range(k)], feature_names)


@mistake("loadings_table", "column-names", way=range(2))
def column_names(vectors, feature_names, k, *, way):
    """Your columns do not have the features' names, in the order given.

    Entry j of an eigenvector belongs to feature j, and without the right name nobody can read
    it. Look at the `columns` that you give the DataFrame.
    """
    return table(vectors.T[:k], [None, sorted(feature_names)][way])


@mistake("loadings_table", "nested-names", way=range(3))
def nested_names(vectors, feature_names, k, *, way):
    """Your row or column names are each wrapped in a tuple.

    pandas reads a list inside a list as levels of names. The table looks right, but looking up a
    name then gives another table. Look for square brackets around what is already a list.
    """
    rows = [f"PC{i + 1}" for i in range(k)]
    index, columns = [(rows, [feature_names]), ([rows], feature_names), ([rows], [feature_names])][
        way
    ]
    return pd.DataFrame(vectors.T[:k], index, columns)


@mistake("loadings_table", "not-a-dataframe")
def not_a_dataframe(vectors, feature_names, k):
    """Your numbers are right, but they are in a plain array.

    An array has no names for its rows and columns, and the names are what make loadings
    readable. Put the numbers in a `pd.DataFrame`.
    """
    return vectors.T[:k]


@mistake("loadings_table", "signs-dropped", change=[np.abs, np.square])
def signs_dropped(vectors, feature_names, k, *, change):
    """Your entries have lost their signs.

    The signs within a row say which features rise together and which pull against each other.
    Look for an absolute value or a square.
    """
    return table(change(vectors.T[:k]), feature_names)


@mistake("loadings_table", "rounded", convention=True, digits=[2, 3, 4])
def rounded(vectors, feature_names, k, *, digits):
    """Your entries are rounded.

    That suits a table that is only read, so it keeps most of its marks. Whoever computes with it
    needs all the digits: return it as it is, and round only when you show it.
    """
    return table(vectors.T[:k].round(digits), feature_names)


@mistake("loadings_table", "fixed-k", fixed=[2, None])
def table_with_fixed_k(vectors, feature_names, k, *, fixed):
    """Your table does not have k rows: their number does not change with k.

    The caller says how many components to show. Look at how you choose the columns of `vectors`,
    and at where k should come in.
    """
    return table(vectors.T[:fixed], feature_names)


@mistake("loadings_table", "last-components")
def table_of_last_components(vectors, feature_names, k):
    """Your table takes its components from the end of `vectors`.

    The most important ones are already first. Look at where your slice starts and stops.
    """
    return table(vectors.T[-k:], feature_names)
