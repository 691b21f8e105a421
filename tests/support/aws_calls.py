"""Reads, from a request on the wire, the permissions that IAM would ask for."""

import json
import re
from typing import NamedTuple

ACCOUNT, REGION = "123456789012", "us-east-1"
_IN_TRANSACTION = {"Put": "PutItem", "Delete": "DeleteItem", "ConditionCheck": "ConditionCheckItem"}
_S3_ACTIONS = {
    "GET": "GetObject",
    "HEAD": "GetObject",
    "PUT": "PutObject",
    "DELETE": "DeleteObject",
}


class Need(NamedTuple):
    action: str
    resource: str
    partition: str | None = None


def arn(service, name):
    return f"arn:aws:{service}:{REGION}:{ACCOUNT}:{name}"


def needs_of(request):
    service = re.search(r"/(\w+)/aws4_request", request.headers["Authorization"])[1]
    if service == "s3":
        return _s3(request)
    operation, body = request.headers["X-Amz-Target"].rpartition(".")[2], json.loads(request.data)
    if service == "dynamodb":
        return _dynamodb(operation, body)
    if service == "sqs":
        queue = body["QueueUrl"].rpartition("/")[2]
        return [Need(f"sqs:{operation.removesuffix('Batch')}", arn("sqs", queue))]
    if service == "events":
        buses = (f"event-bus/{each['EventBusName']}" for each in body["Entries"])
        return [Need(f"events:{operation}", arn("events", bus)) for bus in buses]
    assert service == "secretsmanager", service
    secret = body.get("SecretId") or body["Name"]
    resource = secret if secret.startswith("arn:") else arn(service, f"secret:{secret}-AbCdEf")
    return [Need(f"secretsmanager:{operation}", resource)]


def needs_of_search(request, domain, index):
    """Tests give the index a name of its own; the template's is `mindprint`."""
    path = request.path.replace(index, "mindprint")
    return [Need(f"es:ESHttp{request.method.title()}", arn("es", f"domain/{domain}{path}"))]


def _dynamodb(operation, body):
    if operation == "TransactWriteItems":
        parts = (pair for each in body["TransactItems"] for pair in each.items())
        return [need for kind, part in parts for need in _dynamodb(_IN_TRANSACTION[kind], part)]
    partition = (body.get("Item") or body.get("Key") or {}).get("pk", {}).get("S")
    return [
        Need(f"dynamodb:{operation}", arn("dynamodb", f"table/{table}"), partition)
        for table in body.get("RequestItems") or [body["TableName"]]
    ]


def _s3(request):
    bucket, _, key = request.path[1:].partition("/")
    if "delete" in request.args:
        keys = re.findall(r"<Key>(.*?)</Key>", request.data.decode())
        return [Need("s3:DeleteObject", f"arn:aws:s3:::{bucket}/{each}") for each in keys]
    if not key:
        return [Need("s3:ListBucket", f"arn:aws:s3:::{bucket}")]
    return [Need(f"s3:{_S3_ACTIONS[request.method]}", f"arn:aws:s3:::{bucket}/{key}")]
