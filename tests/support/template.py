"""Reads template.yaml: its functions, their routes, queues, schedules, settings and permissions."""

import re
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]


class _Loader(yaml.SafeLoader):
    """Turns `!Ref X` into `{"Ref": "X"}`, and so on."""


def _intrinsic(loader, name, node):
    is_list = isinstance(node, yaml.SequenceNode)
    return {name: loader.construct_sequence(node, deep=True) if is_list else node.value}


_Loader.add_multi_constructor("!", _intrinsic)


@cache
def template():
    return yaml.load((ROOT / "template.yaml").read_text(), _Loader)


def resources(kind):
    found = template()["Resources"].items()
    return {name: each.get("Properties", {}) for name, each in found if each["Type"] == kind}


def functions():
    """By folder name."""
    return {
        Path(each["CodeUri"]).name: each | {"Name": name}
        for name, each in resources("AWS::Serverless::Function").items()
    }


def events_of(function, kind):
    events = functions()[function].get("Events", {}).values()
    return [each["Properties"] for each in events if each["Type"] == kind]


def function_for(method, path):
    """As API Gateway routes: the matching route, or else the default one."""
    routes = [(name, each) for name in functions() for each in events_of(name, "HttpApi")]
    for name, route in routes:
        shape = re.sub(r"\{\w+\}", "[^/]+", route.get("Path", ""))
        if route.get("Method") == method and re.fullmatch(shape, path):
            return name
    (default,) = (name for name, route in routes if "Path" not in route)
    return default


def source_of(function):
    """Its event source mapping, if it has one."""
    target = {"Ref": functions()[function]["Name"]}
    mappings = resources("AWS::Lambda::EventSourceMapping").values()
    return next((each for each in mappings if each["FunctionName"] == target), None)


def resolved(value, names):
    """With CloudFormation's functions worked out. `names` has each Ref, GetAtt and condition."""
    match value:
        case {"Ref": name} | {"GetAtt": name}:
            return names[name]
        case {"If": [condition, then, otherwise]}:
            return resolved(then if names[condition] else otherwise, names)
        case {"Sub": [text, local]}:
            return resolved({"Sub": text}, names | resolved(local, names))
        case {"Sub": text}:
            return re.sub(r"\$\{(.+?)\}", lambda found: names[found[1]], text)
        case dict():
            return {key: resolved(each, names) for key, each in value.items()}
        case list():
            return [resolved(each, names) for each in value]
    return value


def environment_of(function, names):
    shared = template()["Globals"]["Function"]["Environment"]["Variables"]
    own = functions()[function].get("Environment", {}).get("Variables", {})
    return resolved(shared | own, names)


def allows(function, names, action, resource, partition=None):
    """As IAM decides, for the few forms of statement that the template uses."""
    managed = resources("AWS::IAM::ManagedPolicy")
    documents = (
        managed[each["Ref"]]["PolicyDocument"] if "Ref" in each else each
        for each in functions()[function]["Policies"]
    )
    statements = (each for document in documents for each in resolved(document, names)["Statement"])
    return any(
        each["Effect"] == "Allow"
        and action in each["Action"]
        and any(fnmatchcase(resource, pattern) for pattern in _listed(each["Resource"]))
        and partition not in _barred_partitions(each)
        for each in statements
    )


def _listed(value):
    return value if isinstance(value, list) else [value]


def _barred_partitions(statement):
    if "Condition" not in statement:
        return []
    return statement["Condition"]["ForAllValues:StringNotEquals"]["dynamodb:LeadingKeys"]
