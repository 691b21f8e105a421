"""How a pattern grows, shrinks and is named. No I/O."""

from collections.abc import Callable, Container, Sequence
from datetime import datetime

from mindprint.entries.records import Setting
from mindprint.patterns.records import Observation, Pattern, Variant
from mindprint.text.masking import mask
from mindprint.text.wording import clip_words, one_line, slug_of, word_count

MAX_TEMPLATE_WORDS = 25


def usable_template(proposal: str | None) -> str | None:
    """A model's wording, unless it is empty or too long."""
    template = one_line(mask(proposal or ""))
    return template if 0 < word_count(template) <= MAX_TEMPLATE_WORDS else None


def template_from(observation: Observation) -> str:
    return clip_words(observation.text, MAX_TEMPLATE_WORDS)


def free_slug(wording: str, taken: Container[str]) -> str:
    slug = wanted = slug_of(wording)
    number = 1
    while slug in taken:
        number += 1
        slug = f"{wanted}-{number}"
    return slug


def minted(slug: str, template: str, observation: Observation, now: datetime) -> Pattern:
    return Pattern(
        id=slug,
        template=template,
        received_at=now,
        observations=[observation],
        worded_from=[observation.id],
    )


def with_observation(pattern: Pattern, observation: Observation, refined: str | None) -> Pattern:
    pattern = pattern.but(observations=[*pattern.observations, observation])
    if refined is None or refined == pattern.template or pattern.has_fixed_wording:
        return pattern
    return pattern.but(template=refined, worded_from=[*pattern.worded_from, observation.id])


def variant_for(pattern: Pattern, setting: Setting) -> Variant | None:
    return next((each for each in pattern.variants if each.setting.key == setting.key), None)


def with_opposite(pattern: Pattern, observation: Observation, refined: str | None) -> Pattern:
    """The whole setting is a variant's key. A known key is folded into, never written over."""
    known = variant_for(pattern, observation.setting)
    if known is None:
        variant = Variant(
            template=template_from(observation),
            setting=observation.setting,
            observations=[observation],
            worded_from=[observation.id],
        )
        return pattern.but(variants=[*pattern.variants, variant])
    folded = known.but(observations=[*known.observations, observation])
    if refined not in (None, known.template):
        folded = folded.but(template=refined, worded_from=[*known.worded_from, observation.id])
    return pattern.but(variants=[folded if each is known else each for each in pattern.variants])


def without(pattern: Pattern, unwanted: Callable[[Observation], bool]) -> Pattern | None:
    """The pattern as if those observations had never been made, or None if nothing is left.

    Wording that they had a part in is made again from what remains, and that includes the slug.
    """
    gone = {each.id for each in pattern.every_observation() if unwanted(each)}
    if not gone:
        return pattern
    variants = [left for each in pattern.variants if (left := _variant_without(each, gone))]
    observations = _left(pattern.observations, gone)
    pattern = pattern.but(observations=observations, variants=variants)
    if pattern.has_fixed_wording:
        return pattern
    if observations and gone.isdisjoint(pattern.worded_from):
        return pattern
    if not observations:
        if not variants:
            return None
        # Only the opposite was ever seen, so that is the move.
        observations = variants[0].observations
        pattern = pattern.but(variants=variants[1:], endorsement=None, retired=False)
    first = next((each for each in observations if each.counted), observations[0])
    return pattern.but(
        id=slug_of(first.text),
        template=template_from(first),
        observations=observations,
        worded_from=[first.id],
        former_slugs=[],
        vector=None,
    )


def as_seen(pattern: Pattern, *, sees_private: bool) -> Pattern | None:
    """The pattern as a caller may see it. Sharing one shares only its template."""
    if pattern.retired:
        return None
    if sees_private:
        return pattern
    if pattern.sharing == "hidden":
        return None
    if pattern.sharing == "shared":
        endorsement = pattern.endorsement or ("shared" if pattern.is_active else None)
        pattern = pattern.but(reworded=True, endorsement=endorsement)
    seen = without(pattern, lambda observation: observation.private)
    if seen and not (seen.seed or seen.observations or seen.sharing):
        return None
    return seen


def _variant_without(variant: Variant, gone: set[str]) -> Variant | None:
    left = _left(variant.observations, gone)
    if not left:
        return None
    if gone.isdisjoint(variant.worded_from):
        return variant.but(observations=left)
    return Variant(
        template=template_from(left[0]),
        setting=left[0].setting,
        observations=left,
        worded_from=[left[0].id],
    )


def _left(observations: Sequence[Observation], gone: set[str]) -> list[Observation]:
    return [each for each in observations if each.id not in gone]
