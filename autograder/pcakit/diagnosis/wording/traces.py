"""Words for evidence of a line where no edit repairs the answer."""

from pcakit.diagnosis.wording import BY_HAND, Words

TRACES = {
    "changes-argument": Words("changes the caller's data", "This line changes an argument."),
    "first-nan": Words(
        "first NaN or infinity",
        "This is where NaN or infinity first appears.",
        "Look for a division by 0, the root of a negative number, or a value that keeps growing.",
    ),
    "endless": Words(
        "never ends",
        "This loop never ends for the input below.",
        "Look at whether each round brings its condition closer to being false.",
    ),
    "only-line": Words("", "This line does not compute what the docstring asks for.", BY_HAND),
    "responsible": Words(
        "look here",
        "This line makes the part that is wrong.",
        "Look at it, and at the values that it is given.",
    ),
    "special-case": Words(
        "only for this input",
        "Your code takes this branch only for the input on which it goes wrong.",
        "Look at the condition, and at what the branch does.",
    ),
    "first-match": Words(
        "finds only the first",
        "This looks a value up, and so finds the same place for all values that are equal.",
    ),
    "same-key": Words(
        "one entry for equal keys",
        "A dict keeps one entry for each key, so an equal key replaces the earlier one here.",
    ),
    "one-label": Words(
        "one entry for them all",
        "One drawing call makes one legend entry, so all of `{code}` becomes a single text.",
        "Each entry of a legend needs a drawing call, or a handle, of its own.",
        "one-label-for-all",
    ),
    "same-each-round": Words(
        "the same in every round",
        "This draws the same values in every round of the loop.",
        "Nothing that it draws depends on the loop's variable.",
    ),
}
