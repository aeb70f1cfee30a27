"""Words for the edits that change, add or move a whole statement."""

from pcakit.diagnosis.wording import BY_HAND, Words

_INDENTATION = "Python goes by indentation alone to tell what belongs to a loop or an `if`."

STATEMENTS = {
    "unbounded": Words(
        "can run past the end",
        "Nothing stops this loop when the entries run out.",
        "Think of an input for which the condition is still true after the last entry.",
    ),
    "parameters": Words(
        "check the parameters",
        "This function does not take the arguments that it is called with.",
        "Compare its first line with the one that you were given.",
    ),
    "in-place": Words(
        "changes it in place",
        "This changes an array in place.",
        "The array keeps its shape and type, and every other name for it sees the change.",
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
    "not-stored": Words(
        "not stored on the object",
        "`{code}` is only a local variable, so it is gone when the method ends.",
        "Other methods, and the caller, see only what is stored on `self`.",
    ),
    "rival": Words(
        "or here",
        "The fault could just as well be put right on this line. Change only one of the two.",
    ),
}
