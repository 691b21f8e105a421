"""An engine whose replies a test scripts. It proves plumbing, never quality."""

from mindprint.adapters.local.engine import LocalEngine


class ScriptedEngine:
    """A task with no script goes to the real local engine."""

    name = "scripted"

    def __init__(self):
        self.calls = []
        self._scripts = {}

    def on(self, kind, script):
        """`script` is a reply, an exception to raise, or a function of the task that gives one."""
        self._scripts[kind] = script

    def calls_of(self, kind):
        return [task for task in self.calls if isinstance(task, kind)]

    def run(self, task):
        self.calls.append(task)
        script = self._scripts.get(type(task), LocalEngine().run)
        reply = script(task) if callable(script) else script
        if isinstance(reply, BaseException):
            raise reply
        return task.reply.model_validate(reply)
