"""The courses that people choose between, in any field, and the words that show each."""

import re
from dataclasses import dataclass

from mindprint.adapters.local.lifting.cues import cue, inflected


@dataclass(frozen=True)
class Course:
    chosen: str
    over: str
    cues: re.Pattern[str]
    opposite: str | None = None


# The more telling courses come first, since a sentence often shows a plain one as well.
COURSES = {
    "stopgap": Course(
        "settles for a good-enough answer now",
        "waiting for the ideal one",
        cue(r"""for now, for the time being, good enough, stop-?gap, quick fix, temporar\w+,
            work(?:s|ing)?[ -]?arounds?, rough (?:cut|draft|version), imperfect"""),
        opposite="defer",
    ),
    "defer": Course(
        "puts a step off",
        "taking it now",
        cue(
            inflected("defer postpone delay wait"),
            r"hold(?:ing)? off, put(?:ting)? (?:\w+ )?off, not yet, premature, revisit, sleep on",
        ),
        opposite="stopgap",
    ),
    "check": Course(
        "tries or measures it first",
        "going on assumption",
        cue(
            inflected("measure pilot trial prototype verify validate"),
            r"double[- ]check\w*, (?:test|try|check)\w* (?:\w+ ){0,5}(?:first|before), start small",
        ),
    ),
    "delegate": Course(
        "leaves the call to someone else",
        "making it for them",
        cue(
            inflected("delegate outsource"),
            r"hand\w* (?:\w+ ){1,3}(?:back|over|off), up to (?:the|them|each)",
            r"(?:let|leave|left|want)\w* (?:\w+ ){1,4}(?:decide|choose|own|pick)",
        ),
    ),
    "follow": Course(
        "follows an established example",
        "going their own way",
        cue(
            f"{inflected('follow mirror imitate emulate')} (?:the|what|how|their|its)",
            r"(?:same|just) (?:way )?as (?:\w+ ){1,3}(?:do|does), modell?ed (?:on|after)",
            "consistent with, in(?:to)? line with, standardi[sz]e on",
        ),
    ),
    "reuse": Course(
        "uses what already exists",
        "making something new",
        cue(
            inflected("reuse re-use borrow reinvent"),
            "off[- ]the[- ]shelf, second[- ]hand",
            r"(?:use|using|rely on|build on) (?:\w+ ){0,2}(?:existing|standard|built-in|proven)",
        ),
        opposite="own",
    ),
    "own": Course(
        "makes their own",
        "depending on someone else's",
        cue(
            r"(?:buil|writ|wrote|mak|made|roll|do|host)\w* (?:\w+ ){0,2}"
            "(?:(?:our|my) own|ourselves|myself)",
            "in-house, from scratch",
        ),
        opposite="reuse",
    ),
    "rent": Course(
        "commits only for a short while",
        "signing up for good",
        cue(inflected("rent lease"), "month[- ]to[- ]month, short[- ]term contract"),
    ),
    "automate": Course(
        "automates a task", "doing it by hand", cue(inflected("automate"), "automatically")
    ),
    "explicit": Course(
        "spells things out",
        "leaving them unsaid",
        cue(
            inflected("warn clarify disclose"),
            r"explicit\w*, spell\w* out, in writing, warnings?, up ?front",
            r"(?:writ\w+|wrote) (?:\w+ ){0,3}down",
            r"tell (?:\w+ ){1,3}(?:straight|directly|early|truth)",
        ),
    ),
    "option": Course(
        "offers a choice",
        "imposing one way",
        cue(r"""optional\w*, opt[- ]in, configurable,
            (?:add|offer|provide|give)\w* (?:\S+ ){0,4}(?:option|choice|switch|flag)s?"""),
    ),
    "unify": Course(
        "brings things together",
        "keeping them apart",
        cue(
            inflected("unify merge combine consolidate centralize centralise batch"),
            "(?:one|single) place",
        ),
        opposite="split",
    ),
    "split": Course(
        "splits things up",
        "keeping them as one",
        cue(inflected("split decouple isolate separate"), r"break\w* (?:\w+ )?(?:up|into)"),
        opposite="unify",
    ),
    "narrow": Course(
        "limits a measure to where it is needed",
        "applying it everywhere",
        cue(
            inflected("limit restrict confine narrow"),
            r"only (?:\w+ ){0,6}(?:when|if|where|for), out of scope, special[- ]cas\w+",
        ),
    ),
    "drop": Course(
        "drops or turns down an option",
        "carrying it",
        cue(
            inflected("remove drop delete eliminate retire cancel disable abandon omit skip scrap"),
            inflected("deprecate reject refuse decline exclude revert cut"),
            r"""rid of, stop \w+ing, (?:left|leave) out, (?:turn|rule)\w* (?:\w+ )?(?:down|out),
            say no, ^avoid, ^(?:i |we )?(?:won't|will not|never|don't|do not),
            unworkable, mistake, overkill, counterproductive, suffers, flaw\w*,
            (?:n't|not) (?:an? |\w+ly )?(?:worth|recommended|good idea|solve|help),
            (?:n't|not|never)\)?(?: \S+){0,2} (?:propose|use|add|offer|allow|accept|take|buy)""",
        ),
        opposite="keep",
    ),
    "keep": Course(
        "stays with what is in place",
        "changing it",
        cue(
            inflected("retain preserve"),
            r"""(?:stick|stay)\w* (?:with|to|on), (?:keep|kept)\w* (?:the|our|my|using),
            (?:leave|left)\w* (?:\S+ ){0,6}(?:alone|as is|unchanged), continu\w+ (?:to|using)""",
        ),
        opposite="drop",
    ),
    "switch": Course(
        "changes to another approach",
        "making do with the present one",
        cue(
            inflected("switch replace migrate rewrite swap"),
            r"mov\w+ (?:\w+ ){0,3}to, ^use, instead, (?:was|were|been) (?:changed|updated|revised)",
        ),
    ),
    "add": Course(
        "takes on something extra",
        "leaving things be",
        cue(
            inflected("add introduce include invest hire extend"),
            "(?:pay|spend)(?:ing)? (?:more|extra)",
        ),
    ),
}
_NEGATED = re.compile(r"(?i)(?:n't|\bnot|\bnever|\bwithout|\bthan|\binstead of)(?: \w+){0,2} $")


def course_in(position: str) -> str | None:
    """The course that a position takes. One that it negates or passes over does not count."""
    position = re.sub(r"^[\w/.-]+: ", "", position)  # A title may open with its subject.
    for name, course in COURSES.items():
        for found in course.cues.finditer(position):
            if not _NEGATED.search(position[: found.start()]):
                return name
    return None
