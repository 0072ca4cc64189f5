"""Known mistakes, as small edits of a right solution."""


class Edit:
    def __init__(self, function: str, old: str, new: str, *more: str) -> None:
        """One way to make a mistake: in this graded function, replace `old` by `new`, and so on for more pairs.

        Each old text must occur once in the function or, if not there, once in its file.
        """
        self.function = function
        self.replacements = {old: new, **dict(zip(more[::2], more[1::2], strict=True))}


class Mistake:
    def __init__(self, id: str, hint: str | None, *edits: Edit) -> None:
        """Each edit alone makes the mistake.

        The hint follows "Your result is what comes out when". Without a hint, `id` is that of a general finding,
        and the edits serve only to prove that the checks catch it.
        """
        self.id, self.edits = id, edits
        self.hint = hint and f"Your result is what comes out when {hint}"
