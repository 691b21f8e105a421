"""The local engine never invents, so it leaves the asking to the strategy's ready probes."""

from mindprint.probes.tasks import WriteProbe, WrittenProbe


def solve(_: WriteProbe) -> WrittenProbe:
    return WrittenProbe(question=None, options=[])
