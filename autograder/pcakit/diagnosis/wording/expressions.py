"""Words for the edits that change a part of one line."""

from pcakit.diagnosis.wording import BY_HAND, Words

_SHAPES = "Write down the shape of each part of this line, and the shape that you need."

EXPRESSIONS = {
    "axis": Words(
        "along which axis?",
        "This does not work along the right axis.",
        "`axis=0` gives one result for each column, and `axis=1` one for each row. Without an "
        "axis, most functions take the whole array at once.",
    ),
    "transpose": Words(
        "the other way round", "Rows and columns are the other way round here.", _SHAPES
    ),
    "rows-or-columns": Words(
        "rows or columns?",
        "This index mixes up rows and columns.",
        "The first index picks rows, and the second, after a comma, picks columns.",
    ),
    "reshape": Words(
        "keeps the entries' order",
        "Reshaping does not turn columns into rows.",
        "It deals the same entries out again, row by row, so they end up in other places.",
    ),
    "shape": Words(
        "the wrong shape", "This value does not have the shape that is needed.", _SHAPES
    ),
    "operator": Words("check the operator", "This is not the right operator.", BY_HAND),
    "product": Words(
        "which kind of product?",
        "This is the wrong kind of product.",
        "`*` multiplies entry by entry. A matrix product and an outer product are other "
        "operations, and `.T` does nothing to a flat array.",
    ),
    "order": Words("check the order", "The two sides are in the wrong order.", _SHAPES),
    "sign": Words("check the sign", "The sign is wrong here.", BY_HAND),
    "brackets": Words(
        "check the brackets",
        "The brackets here do not say what you mean.",
        "Look at what Python works out first, and at what each pair of brackets holds.",
    ),
    "comparison": Words(
        "check the comparison",
        "This comparison is not the right one.",
        "Look at its direction, and at what should happen when both sides are equal.",
    ),
    "condition": Words(
        "check the condition",
        "This condition does not pick out the right cases.",
        "Work out when it is true for the example, and what your code does then.",
    ),
    "off-by-one": Words(
        "off by one",
        "This is off by one.",
        "Positions start at 0, counts start at 1, and a range or a slice stops before its end.",
    ),
    "bound": Words(
        "check the range",
        "This range does not cover the right numbers.",
        "A range starts at 0 unless told otherwise, and stops before its end.",
    ),
    "rounds": Words(
        "too few rounds",
        "This loop stops before the result has settled.",
        "Look at how many rounds the docstring says are needed.",
    ),
    "tolerance": Words(
        "too coarse",
        "This small number is not small enough.",
        "It changes the result by more than the exercise allows.",
    ),
    "too-strict": Words(
        "smaller than round-off",
        "This number is so small that round-off alone can exceed it.",
        "A float holds about 16 digits.",
    ),
    "start": Words(
        "check this start",
        "Your code cannot reach the answer from this starting value.",
        "Follow the first round by hand, and see what becomes of it.",
    ),
    "index": Words(
        "check the index",
        "This index picks the wrong entries.",
        "Positions start at 0. The first index picks rows, and the second picks columns.",
    ),
    "slice": Words(
        "check the slice",
        "This does not select the entries that you need.",
        "A slice reads `start:stop:step`, and stops before `stop`. A lone number picks one entry.",
    ),
    "missing-slice": Words(
        "more than is wanted",
        "This holds more entries than are wanted.",
        "Look at how many the docstring asks for.",
    ),
    "order-of-entries": Words(
        "in reverse order",
        "These entries are in the reverse of the order that you need.",
        "NumPy sorts from the smallest to the largest.",
    ),
    "size": Words(
        "the wrong size",
        "This is not the size that you need here.",
        "`len` and `.shape[0]` count an array's rows, `.shape[1]` its columns, and `.size` all "
        "of its entries. Look at which array you measure, too.",
    ),
    "number": Words("check this number", "This number is not the right one.", BY_HAND),
    "fixed-number": Words(
        "a fixed number",
        "This number is fixed, but should follow from the arguments.",
        "A function is called with many inputs, not only the lesson's.",
    ),
    "divisor": Words("check the divisor", "This is not what you should divide by.", BY_HAND),
    "unit": Words(
        "fraction or percent?",
        "This value is out by a factor of 100.",
        "Look at which of your numbers are fractions, and which are percent.",
    ),
    "variable": Words(
        "is this the one you mean?",
        "`{code}` is not the variable that you need here.",
        "Look at what it holds at this point, and at what your other variables hold.",
    ),
    "worked-out-afresh": Words(
        "worked out afresh",
        "This works out a new value, where one that you already have is needed.",
        "Look at what has been stored earlier, and is not used here.",
    ),
    "outside-variable": Words(
        "from outside the function",
        "`{code}` comes from outside the function, not from its arguments.",
        "It holds the same value whatever the function is given.",
    ),
    "function": Words(
        "is this the one you mean?",
        "`{code}` does not do what is needed here.",
        "Look up what it returns. Another function is easily mistaken for it.",
    ),
    "option": Words(
        "check its options",
        "This call does not have the right options.",
        "Look up its keyword arguments, and what they are if you leave them out.",
    ),
    "argument": Words(
        "check this argument",
        "This argument does not mean what you want it to.",
        "Look up what the function takes in that place.",
    ),
    "argument-order": Words(
        "check the order",
        "These arguments are in the wrong order.",
        "Compare them with the function's parameters.",
    ),
    "missing-argument": Words(
        "an argument is missing",
        "This call is not given everything that it needs.",
        "Compare it with the function's parameters. One that you leave out takes its default.",
    ),
    "tuple-order": Words(
        "check the order",
        "These are in the wrong order.",
        "Values are matched by their position, never by their names.",
    ),
    "needless": Words(
        "changes the result", "This does something that the exercise does not ask for.", BY_HAND
    ),
    "missing-step": Words(
        "not finished yet",
        "Something still has to be done to this value.",
        "Read the docstring again, and tick off each step that it names.",
    ),
    "type": Words(
        "the wrong type",
        "This value is not of the type that the line needs.",
        "A list is not an array, and a decimal number is not a whole one.",
    ),
    "integers": Words(
        "holds only integers",
        "This makes an array of integers, which cannot hold fractions.",
        "Whatever is stored in it later loses its decimals.",
    ),
    "no-copy": Words(
        "not a new array",
        "This is no copy: it shares its entries with the array that it comes from.",
        "Writing into either one changes both. If that array holds integers, so does this.",
    ),
    "shared-rows": Words(
        "one row, repeated",
        "Multiplying a list repeats the same row, and makes no copies of it.",
        "Writing into one row then writes into all of them.",
        "shared-rows",
    ),
    "returns-none": Words(
        "gives None",
        "This call changes something in place, and gives back None.",
        "So its result is of no use: the changed thing is the one that you called it on.",
        "result-is-none",
    ),
    "uncalled": Words(
        "never called",
        "`{code}` is named here, but never called.",
        "A function runs only when round brackets follow its name.",
        "not-called",
    ),
    "spelling": Words(
        "check the spelling",
        "`{code}` is not spelt as it has to be.",
        "Compare it letter by letter with the name that you mean.",
    ),
    "f-string": Words(
        "plain text",
        "The braces in this text are never filled in.",
        "Python does that only in an f-string.",
    ),
}
