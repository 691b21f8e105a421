"""Checking the service from where it runs."""

from mindprint.access.caller import Caller, Scope
from mindprint.api.operation import Operation
from mindprint.doctor.checks import Diagnosis, diagnose
from mindprint.services import Services
from mindprint.validation import NoFields


def _doctor(services: Services, caller: Caller, _: NoFields) -> Diagnosis:
    """Try the settings, the store, the index and the models, and name the fix for each."""
    return diagnose(services, caller.principal)


DOCTOR = Operation("POST", "/doctor", Scope.ADMIN, NoFields, Diagnosis, _doctor)
