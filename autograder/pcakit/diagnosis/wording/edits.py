"""Words for the edits that repair an answer, or remove one of its faults."""

from pcakit.diagnosis.wording import BY_HAND, Words

_SHAPES = "Write down the shape of each part of this line, and the shape that you need."
_INDENTATION = "Python goes by indentation alone to tell what belongs to a loop or an `if`."

EDITS = {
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
    "unbounded": Words(
        "can run past the end",
        "Nothing stops this loop when the entries run out.",
        "Think of an input for which the condition is still true after the last entry.",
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
    "parameters": Words(
        "check the parameters",
        "This function does not take the arguments that it is called with.",
        "Compare its first line with the one that you were given.",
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
    "in-place": Words(
        "changes it in place",
        "This changes an array in place.",
        "The array keeps its shape and type, and every other name for it sees the change.",
    ),
    "shared-rows": Words(
        "one row, repeated",
        "Multiplying a list repeats the same row, and makes no copies of it.",
        "Writing into one row then writes into all of them.",
        "shared-rows",
    ),
    "accumulating": Words(
        "add or replace?",
        "This line mixes up adding to a value and replacing it.",
        "Look at what the variable should hold after two rounds.",
    ),
    "returned": Words("check what is returned", "This is not the value to return.", BY_HAND),
    "no-return": Words(
        "nothing is returned",
        "The function gets past this line without returning its result.",
        "A value that is only computed or printed never reaches the caller.",
    ),
    "return-in-loop": Words(
        "inside the loop",
        "This `return` is inside the loop, so it can end the function in the first round.",
        _INDENTATION,
        "return-in-loop",
    ),
    "indented-too-far": Words(
        "check the indentation",
        "This line belongs to the block above it, and so does not run when it should.",
        _INDENTATION,
        "indentation",
    ),
    "not-indented": Words(
        "check the indentation",
        "This line is outside the block above it, and so does not run when it should.",
        _INDENTATION,
        "indentation",
    ),
    "reset-in-loop": Words(
        "in every round",
        "This starts afresh in every round of the loop.",
        "Whatever the earlier rounds did to it is lost.",
        "reset-in-loop",
    ),
    "not-reset": Words(
        "only once",
        "This is set only once, though the loop below changes it.",
        "Each round then starts with whatever the last one left.",
    ),
    "carried-over": Words(
        "lasts until the next call",
        "This overwrites something that the method also reads.",
        "A second call then starts from what the first one left.",
    ),
    "never-updated": Words(
        "never changes",
        "`{code}` keeps its first value all through the loop.",
        "So each round is compared with that, and not with the rounds before it.",
    ),
    "line-order": Words(
        "runs too early",
        "This line runs too early.",
        "Look at what it changes or needs, and at what the lines after it do with that.",
    ),
    "too-late": Words(
        "or this runs too late",
        "This line comes after it, and the order of the two matters.",
        "Look at what its variables hold by the time that it runs.",
    ),
    "bypassed": Words(
        "or here",
        "That value comes from this line, so the fault may lie here instead.",
    ),
    "counting": Words(
        "count or add up?",
        "This adds up values, where it should count them.",
        BY_HAND,
    ),
    "repeats": Words(
        "holds repeats",
        "This loop goes through every entry, so it meets the same value many times.",
        "It needs each different value only once.",
    ),
    "loop-items": Words(
        "not from the data",
        "This loop does not go through the values that the data really holds.",
        "Other data has other values, and another number of them.",
    ),
    "leaves-early": Words("leaves the loop", "This leaves the loop too early.", BY_HAND),
    "goes-on": Words(
        "the loop goes on",
        "The loop goes on after this, though it has found what it was looking for.",
        "Later rounds then overwrite the result.",
    ),
    "dropped": Words(
        "the result is not kept",
        "This line works something out, and then throws it away.",
        "It changes no variable. A result lasts only if you store it.",
        "result-dropped",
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
    "assigned": Words(
        "assigned, not called",
        "This assigns to a method's name, where it should call the method.",
        "Python lets you do that, but nothing else happens.",
        "not-called",
    ),
    "overwrites-argument": Words(
        "replaces an argument",
        "This line replaces an argument with something else.",
        "From here on, the function no longer works with what it was given.",
    ),
    "spelling": Words(
        "check the spelling",
        "`{code}` is not spelt as it has to be.",
        "Compare it letter by letter with the name that you mean.",
    ),
    "not-stored": Words(
        "not stored on the object",
        "`{code}` is only a local variable, so it is gone when the method ends.",
        "Other methods, and the caller, see only what is stored on `self`.",
    ),
    "f-string": Words(
        "plain text",
        "The braces in this text are never filled in.",
        "Python does that only in an f-string.",
    ),
    "rival": Words(
        "or here",
        "The fault could just as well be put right on this line. Change only one of the two.",
    ),
}
AGAIN = Words("here too", "The same goes for this line.")
