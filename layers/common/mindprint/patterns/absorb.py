"""Places an observation: under a pattern, under a variant, as a new pattern, or nowhere."""

from mindprint.knowledge.revision import Knowledge
from mindprint.patterns import rules
from mindprint.patterns.records import Observation, Pattern, Status
from mindprint.patterns.tasks import ClassifyMove, JudgeStance, RefineTemplate, Stance
from mindprint.text.masking import mask
from mindprint.text.wording import same_words

NEAREST_JUDGED = 4
# Among the neighbours a sure verdict beats an unsure one, and the nearer breaks a tie.
_PRECEDENCE: tuple[Stance, ...] = ("aligned", "opposing", "unsure", "maybe_opposing")


def absorb_observation(known: Knowledge, observation: Observation, named: Pattern | None) -> None:
    """`named` is the known pattern that the observation came tagged with, if any."""
    if known.has_observation(observation.id):
        return
    if named:
        stance = _judge(known, named, observation)
        _record(known, named, observation, stance if stance in _PRECEDENCE[:2] else "unsure")
    elif found := _best_neighbour(known, observation):
        _record(known, found[0], observation, found[1])
    else:
        _mint(known, observation)


def _best_neighbour(known: Knowledge, observation: Observation) -> tuple[Pattern, Stance] | None:
    judged: list[tuple[Pattern, Stance]] = []
    for pattern, similarity in known.nearest_patterns(observation.text, NEAREST_JUDGED):
        if similarity < known.thresholds.neighbour:
            break
        stance = _judge(known, pattern, observation)
        if stance == "aligned":
            return pattern, stance
        if stance == "opposing" or (stance != "unrelated" and similarity >= known.thresholds.close):
            judged.append((pattern, stance))
    return min(judged, key=lambda pair: _PRECEDENCE.index(pair[1]), default=None)


def _judge(known: Knowledge, pattern: Pattern, observation: Observation) -> Stance:
    if same_words(pattern.template, observation.text):
        return "aligned"
    task = JudgeStance(pattern=pattern.template, observation=observation.text)
    return known.engine.run(task).stance


def _record(known: Knowledge, pattern: Pattern, observation: Observation, stance: Stance) -> None:
    if stance == "opposing":
        variant = rules.variant_for(pattern, observation.setting)
        refined = _refine(known, variant.template, observation) if variant else None
        grown = rules.with_opposite(pattern, observation, refined)
    elif stance == "aligned" and not (pattern.has_fixed_wording or pattern.retired):
        refined = _refine(known, pattern.template, observation)
        grown = rules.with_observation(pattern, observation, refined)
    else:
        observation = observation.but(counted=stance != "maybe_opposing")
        grown = rules.with_observation(pattern, observation, None)
    known.put_pattern(grown)
    known.tally["observations"] += 1
    if grown.status is Status.CONFIRMED and pattern.status is not Status.CONFIRMED:
        known.tally["confirmed_patterns"] += 1


def _refine(known: Knowledge, template: str, observation: Observation) -> str | None:
    if same_words(template, observation.text):
        return None
    task = RefineTemplate(template=template, observation=observation.text)
    return rules.usable_template(known.engine.run(task).template)


def _mint(known: Knowledge, observation: Observation) -> None:
    verdict = known.engine.run(ClassifyMove(observation=observation.text))
    if verdict.kind == "style":
        known.tally["style"] += 1
        return
    template = rules.usable_template(verdict.template) or rules.template_from(observation)
    slug = rules.free_slug(mask(verdict.slug or template), known.slugs_in_use())
    known.put_pattern(rules.minted(slug, template, observation, known.services.clock()))
    known.tally["observations"] += 1
    known.tally["new_patterns"] += 1
