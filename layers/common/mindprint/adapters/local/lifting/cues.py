"""The notation of the lifting rules: lists of regular expressions, separated by commas."""

import re


def any_of(*lists: str) -> str:
    """A pattern for any item of the lists. Inside an item, a comma and a space are `,[ ]`."""
    items = (item.strip() for each in lists for item in re.split(r",\s+", each))
    return f"(?:{'|'.join(items)})"


def cue(*lists: str) -> re.Pattern[str]:
    """Finds any item as whole words, in any case. The endings n't, 's and 've count as words."""
    return re.compile(rf"(?:(?<![\w-])|(?=n't|'s|'ve)){any_of(*lists)}(?!\w)", re.IGNORECASE)


def inflected(verbs: str) -> str:
    """A pattern for regular English verbs, in all their forms."""
    forms = []
    for verb in verbs.split():
        if verb.endswith("e"):
            forms.append(f"{verb[:-1]}(?:e|es|ed|ing)")
        elif re.search(r"[^aeiou]y$", verb):
            forms.append(f"{verb[:-1]}(?:y|ies|ied|ying)")
        else:
            forms.append(f"{verb}(?:e?s|{verb[-1]}?ed|{verb[-1]}?ing)?")
    return any_of(*forms)
