"""Python's errors in plain words."""

from pcakit.diagnosis.wording import Words

_HERE = "Python stopped here"


def _error(message: str, advice: str = "") -> Words:
    return Words(_HERE, message, advice)


ERRORS = {
    "inner-sizes": _error(
        "`{0}` is {0.value} and `{1}` is {1.value}; "
        "a matrix product needs the inner sizes to match.",
        "The left side must have as many columns as the right side has rows.",
    ),
    "product-of-number": _error(
        "`{0}` is {0.value} and `{1}` is {1.value}; `@` needs an array on both sides.",
        "Look at where the single number comes from.",
    ),
    "broadcasting": _error(
        "`{0}` is {0.value} and `{1}` is {1.value}, so they cannot be paired entry by entry.",
        "NumPy lines shapes up from the right. Each pair of sizes must be equal, or one must be 1.",
    ),
    "does-not-fit": _error(
        "`{1}` is {1.value}, which does not fit into `{0}`.",
        "What you store must have the shape of the place that you store it in.",
    ),
    "caret": _error(
        "In Python, `^` does not raise to a power.",
        "It compares the bits of whole numbers. Powers have an operator of their own.",
    ),
    "array-as-condition": _error(
        "`{0}` is {0.value}, but a condition has to be a single True or False.",
        "Comparing an array gives an answer for each entry. Decide whether you mean any of "
        "them, all of them, or each one separately.",
    ),
    "compares-arrays": _error(
        "Putting `{0}` in order makes Python compare two whole arrays, which it cannot do.",
        "When the first parts of two pairs tie, it goes on to compare their second parts.",
    ),
    "not-a-function": _error(
        "`{0}` is {0.value}, not a function, so it cannot be called.",
        "Round brackets call a function, and square ones pick an entry. A product needs its "
        "operator written out, and a variable hides a function of the same name.",
    ),
    "not-called": _error(
        "`{0}` is a function that has not been called, so it has no value to work with.",
        "A function runs only when round brackets follow its name.",
    ),
    "function-indexed": _error(
        "`{0}` is a function, so it has no entries for square brackets to pick.",
        "Round brackets call a function, and square ones pick an entry.",
    ),
    "is-none": _error(
        "`{0}` is None here, so there is nothing to work with.",
        "None comes from a function without a `return`, and from methods such as `.sort()` and "
        "`.append()`, which change something in place.",
    ),
    "undefined": _error(
        "Nothing called `{0}` exists when this line runs.",
        "A function can use its parameters, what it has set itself, and what this file defines "
        "or imports.",
    ),
    "misspelt": _error(
        "Nothing is called `{0}`, though there is a name very like it.",
        "Compare the two letter by letter. Capitals count.",
    ),
    "not-imported": _error(
        "`{0}` has not been imported.",
        "Import the library under that name. In a notebook, run the cell that does.",
    ),
    "needs-self": _error(
        "There is no variable `{0}` in this method, "
        "though the object has an attribute of that name.",
        "A method reaches what is stored on the object through `self`.",
    ),
    "hides-function": _error(
        "`{0}` is the name of both a function and a variable of yours, and the variable hides it.",
        "Once a function assigns to a name, that name means the variable throughout.",
    ),
    "not-set-yet": _error(
        "`{0}` has no value yet when this line runs.",
        "Look at where it is first set, and at whether that line is always reached before this.",
    ),
    "not-in-module": _error(
        "The library `{0}` has nothing that is called `{code}`.",
        "Look up its spelling, and which part of the library holds it.",
    ),
    "never-stored": _error(
        "`{code}` has not been stored on the object when this line runs.",
        "Look at where it should be set, and at how it is spelt there.",
    ),
    "only-arrays": _error(
        "`{0}` is {0.value}, and `{code}` works only on a NumPy array.",
        "Python's own lists and tuples have none of an array's methods.",
    ),
    "no-attribute": _error(
        "`{0}` is {0.value}, so there is no such thing as `{code}`.",
        "Each type has methods of its own. Look at the spelling, and at what type this is.",
    ),
    "list-arithmetic": _error(
        "`{0}` is {0.value}, which cannot do this entry by entry.",
        "Only NumPy arrays work on all their entries at once.",
    ),
    "list-index": _error(
        "`{0}` is {0.value}, which takes only one whole number or one slice as its index.",
        "Only NumPy arrays take several indexes, or an array of them.",
    ),
    "tuple-is-fixed": _error("`{0}` is {0.value}, and a tuple cannot be changed."),
    "too-many-indexes": _error(
        "`{0}` is {0.value}, so `{code}` has more indexes than it can take.",
        "A table takes two indexes, a flat array takes one, and a single number takes none.",
    ),
    "past-the-end": _error(
        "`{0}` is {0.value}, and `{code}` asks for entries that it does not have.{parts}",
        "Positions start at 0, so the last is one less than the size.",
    ),
    "fraction-as-index": _error(
        "The index in `{code}` is not a whole number.",
        "Only whole numbers can be positions. `/` always gives a decimal, even for 4 / 2.",
    ),
    "no-such-key": _error(
        "`{0}` is {0.value}, and has nothing under the key `{1}`.",
        "Square brackets on a dict or a DataFrame look up a name, not a position.",
    ),
    "no-such-axis": _error(
        "`{0}` is {0.value}, so it does not have the axis that this asks for.",
        "A table has the axes 0 and 1, and a flat array has only 0.",
    ),
    "range-needs-count": _error(
        "`{0}` is {0.value}, but `range` needs a whole number.",
        "Decide whether the loop should go through positions, or through the entries themselves.",
    ),
    "not-iterable": _error(
        "`{0}` is {0.value}, so a loop cannot go through it.",
        "A loop needs something with entries, such as a range, a list or an array.",
    ),
    "unpacking": _error(
        "`{0}` is {0.value}, which cannot be shared out among `{code}`.",
        "The left side needs exactly one name for each value on the right.",
    ),
    "loop-unpacking": _error(
        "The entries of `{0}` cannot be shared out among `{code}`.",
        "Each entry needs exactly one part for each name.",
    ),
    "shape-as-tuple": _error(
        "`{0}` takes the whole shape as one argument, but is given two.",
        "It reads its second argument as the type of the entries.",
    ),
    "other-arguments": _error(
        "`{0}` does not take the arguments that it is given here.",
        "Look up its parameters: how many there are, and what they are called.",
    ),
    "signature": _error(
        "Your function cannot be called in the way that the docstring describes.",
        "Compare its parameters with those in the first line that you were given.",
    ),
    "handed-to-step": _error(
        "`{0}` cannot work with what this line hands it.{parts}",
        "The fault is in this call, or in what leads up to it. Compare each argument with what "
        "that function's docstring asks for.",
    ),
    "integer-array": _error(
        "`{0}` is an array of integers, so it cannot be changed in place to hold fractions.",
        "An array keeps its type for life. Work on a new one.",
    ),
    "divides-by-zero": _error("`{0}` is 0 here, and Python cannot divide by it."),
    "recursion": _error(
        "This call leads back to itself again and again.",
        "Look at whether a function of yours has the name of the one that you mean to call.",
    ),
    "own-error": _error(
        "Your own code rejects this input, though the docstring allows it.",
        "Look at the condition that leads here.",
    ),
    "call-fails": _error(
        "`{0}` cannot work with what it is given here.{parts}",
        "Look up what it expects, and compare the shapes and types.",
    ),
    "fails": _error(
        "Python cannot work out `{code}`.{parts}",
        "Look at the shape and the type of each part.",
    ),
}
