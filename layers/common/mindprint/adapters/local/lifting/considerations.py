"""What people weigh, in any field, and the words that show it, whether wished for or feared."""

import re

from mindprint.adapters.local.lifting.cues import cue

_HARD_OR_EASY = "(?:easy|easier|hard|harder|difficult)"
_CUES = {
    "simplicity": r"""simpl(?:e|er|est|icity|if\w+), complex\w*, complicat\w+, straightforward,
        clutter\w*, convoluted, moving parts, minimal\w*, bloat\w*, messy, cleaner, redundan\w+,
        duplicat\w+, unnecessar\w+, superfluous, unused, unneeded, useless, pointless, obsolete,
        (?:not?|n't|never|no longer) (?:really |actually )?(?:need(?:ed)?|necessary|used|useful)""",
    "speed": r"""fast(?:er|est)?, slow\w*, speed\w*, quick(?:er|ly)?, performan\w+, latency,
        (?:in)?efficien\w+, overhead, throughput, sluggish, bottlenecks?""",
    "saving time": r"""deadlines?, sooner, on time, delay\w*, momentum, urgen\w+, time[- ]consuming,
        (?:sav|wast|los)\w+ (?:\w+ ){0,2}(?:time|hours?|days?|weeks?),
        takes? (?:too long|forever|ages|hours|weeks|months)""",
    "saving money": r"""cheap\w*, expensive, costl\w+, costs? (?:more|less|too|a lot|us|money),
        budget\w*, money, afford\w*, prices?, pricey, pricier, cash, savings, margins?, fees?""",
    "getting it right": r"""(?:in)?correct(?:ly|ness)?, wrong, (?:in)?accura\w+, bugs?, buggy,
        mistakes?, error[- ]prone, erroneous\w*, (?:im)?precis(?:e|ion), unsound, typos?,
        broken, faulty, invalid, corrupt\w*, undefined""",
    "quality": r"quality, polish\w*, craft\w*, sloppy, shoddy, rough, excellen\w+, tastes? better",
    "reliability": r"""(?:un)?reliab\w+, robust\w*, (?:un|in)?stab(?:le|ility), flaky, fragile,
        brittle, crash\w*, outages?, downtime, fail(?:s|ing|ures?)?, dependable, breaks? down,
        durab\w+, lasts? longer""",
    "safety": r"""(?:un)?safe(?:r|st|ty|ly)?, (?:in)?secur(?:e|ity), risk\w*, danger\w*, harm\w*,
        hazard\w*, vulnerab\w+, injur\w+, accidents?, gamble""",
    "not breaking what people rely on": r"""(?:in)?compatib\w+, break(?:s|ing|age)?(?! down),
        disrupt\w*, churn, existing (?:users|customers|clients|code|behaviou?r|habits),
        rel(?:y|ies|ying|ied) on (?:it|this|that|the (?:current|old|existing))""",
    "consistency": r"""(?:in)?consisten\w+, uniform\w*, conventions?, conventional, precedents?,
        familiar\w*, in line with, symmetr\w+, same (?:rules?|behaviou?r), idiomatic""",
    "clarity": rf"""unclear, clear(?:er|est), clarity, confus\w+, (?:un)?ambigu\w+, misleading,
        (?:un)?readab\w+, obscure, subtle, cryptic, (?:un|counter-?)?intuitive, surpris\w+,
        (?:un)?predictab\w+, misunderst\w+,
        {_HARD_OR_EASY} to (?:read|understand|explain|follow|learn|teach|reason|review)""",
    "ease of use": rf"""(?:in)?convenien\w+, friendl\w+, usab\w+, ergonomic\w*, friction, annoy\w+,
        frustrat\w+, hassle, awkward, cumbersome, tedious, (?:user|customer|guest) experience,
        {_HARD_OR_EASY} (?:to use|for (?:\w+ )?(?:users|people|customers|them)), out of the box""",
    "less upkeep": r"""(?:un)?maintain(?:ab\w+|ed), to maintain, maintenance(?! release), upkeep,
        burden\w*, (?:extra|additional|more|less|much|lot of) (?:work|effort), workload, toil,
        (?:un)?sustainab\w+, babysit\w*""",
    "flexibility": r"""(?:in)?flexib\w+, (?:ir)?reversib\w+, lock(?:s|ed)?(?: \w+)?[- ]in, rigid,
        options open, customi[sz]\w+, adapt(?:able)?, undo, change (?:my|our|their) minds?,
        tied down, portab\w+, extensib\w+, roll (?:it )?back""",
    "learning": r"""learn(?:s|ing|t|ed)?, feedback, find out, evidence, real (?:data|usage|world),
        experiments?, insights?, guess(?:es|ing|work), assumptions?, teach(?:es)? (?:us|me)""",
    "people's ownership": r"""ownership, autonom\w+, empower\w*, micromanag\w+, accountab\w+,
        closest to, independen(?:ce|tly), owns? (?:it|the|their)""",
    "trust": r"""(?:dis|mis)?trust(?:s|ed|ing|worthy)?, honest(?:y)?, dishonest, transparen\w+,
        credib\w+, reputation, goodwill, integrity, loyal\w*""",
    "fairness": r"(?:un)?fair(?:er|ness), unfair, equality, equitab\w+, bias\w*, favou?ritism",
    "privacy": r"privacy, confidential\w*, personal (?:data|information), surveil\w+",
    "wellbeing": r"""health\w*, burn(?:s|ed|t|ing)? ?out, stress\w*, sleep, exhaust(?:ed|ing|ion),
        well-?being, morale, tired, anxi\w+, calm\w*, rested""",
    "the people close to them": r"family, kids, children, friendships?, relationships?, loved ones",
    "focus": r"focus\w*, distract\w+, interrupt\w+, concentrat\w+, spread (?:too )?thin, attention",
    "the environment": r"emissions?, carbon, pollut\w+, planet, landfill, environmental\w*",
    "enjoyment": r"fun, enjoy\w*, joy, pleasure, delight\w*",
}
CONSIDERATIONS = {name: cue(cues) for name, cues in _CUES.items()}
_DOES_NOT_MATTER = cue(
    r"(?:n't|not|no|without|never) (?:\w+ ){0,2}(?:affect|impact|matter|hurt|chang|differen)\w*",
    "unaffected",
)


def considerations_in(text: str) -> list[str]:
    """Those that the text weighs: the most mentioned first, then the earliest."""
    clauses = re.split(r"[,;.] ", text)
    weighed = ", ".join(each for each in clauses if not _DOES_NOT_MATTER.search(each))
    places = {
        name: starts
        for name, cues in CONSIDERATIONS.items()
        if (starts := [found.start() for found in cues.finditer(weighed)])
    }
    return sorted(places, key=lambda name: (-len(places[name]), places[name][0]))
