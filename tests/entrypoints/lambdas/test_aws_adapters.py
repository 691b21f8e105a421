"""Secrets, events and a domain's refusal, against moto and loopback servers."""

import json
import uuid

import boto3
import pytest
from werkzeug.wrappers import Response

from mindprint.adapters.aws.messaging import EventBridge
from mindprint.adapters.aws.model_key import ModelKey
from mindprint.adapters.opensearch.connection import connect, translated
from mindprint.adapters.workspaces.on_aws import ManagedSecrets
from mindprint.bootstrap import build_services
from mindprint.errors import Unavailable
from mindprint.runtime.ports.clock import time_limit
from mindprint.runtime.settings import Settings
from tests.support.loopback import serving
from tests.support.relay import relaying


@pytest.fixture
def name(moto_url, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", moto_url)
    return uuid.uuid4().hex


@pytest.mark.parametrize("secret", ["sk-1\n", '{"OPENAI_API_KEY": "sk-1"}'])
def test_the_model_is_called_with_the_key_in_the_secret(name, model_server, monkeypatch, secret):
    boto3.client("secretsmanager").create_secret(Name=name, SecretString=secret)
    with relaying(model_server.url) as relay:
        monkeypatch.setenv("OPENAI_BASE_URL", relay.url)
        settings = Settings.from_environment(embedding_model="hashed", model_key_secret=name)
        build_services(settings).embedder.embed(["van"])

    assert relay.requests[0].headers["Authorization"] == "Bearer sk-1"


def test_a_missing_or_ambiguous_secret_names_the_parameter_and_not_the_value(name):
    with pytest.raises(Unavailable, match="ModelKeySecretArn"):
        ModelKey(name)()
    boto3.client("secretsmanager").create_secret(Name=name, SecretString='{"a": "sk-1", "b": "2"}')
    with pytest.raises(Unavailable, match="one value") as caught:
        ModelKey(name)()
    assert "sk-1" not in str(caught.value)


def test_an_event_reaches_a_rule_on_the_bus_and_its_detail_cannot_rename_the_principal(name):
    events, sqs = boto3.client("events"), boto3.client("sqs")
    queue = sqs.create_queue(QueueName=name)["QueueUrl"]
    arn = sqs.get_queue_attributes(QueueUrl=queue, AttributeNames=["All"])["Attributes"]["QueueArn"]
    events.create_event_bus(Name=name)
    events.put_rule(Name=name, EventBusName=name, EventPattern='{"source": ["mindprint"]}')
    events.put_targets(Rule=name, EventBusName=name, Targets=[{"Id": "queue", "Arn": arn}])

    EventBridge(name).publish("ana", "field_confirmed", {"field": "age", "principal": "bo"})

    event = json.loads(sqs.receive_message(QueueUrl=queue)["Messages"][0]["Body"])
    assert event["detail-type"] == "field_confirmed"
    assert event["detail"] == {"field": "age", "principal": "ana"}


def test_a_key_can_be_stored_while_the_last_is_still_being_deleted(name, moto_url, monkeypatch):
    being_deleted = Response('{"__type": "InvalidRequestException"}', 400)
    with relaying(moto_url) as relay:
        monkeypatch.setenv("AWS_ENDPOINT_URL", relay.url)
        secrets = ManagedSecrets(f"{name}/")
        secrets.put("ana", "old")
        secrets.delete("ana")
        relay.intercept = lambda *_: being_deleted
        assert secrets.get("ana") is None
        with time_limit(1), pytest.raises(Unavailable, match="still deleting"):
            secrets.put("ana", "new")
        relay.requests.clear()
        relay.intercept = lambda *_: being_deleted if len(relay.requests) < 3 else None
        secrets.put("ana", "new")
        assert secrets.get("ana") == "new"


def test_a_domain_that_refuses_the_role_names_the_mapping_step():
    refusal = Response('{"error": {"type": "security_exception"}, "status": 403}', 403)
    with serving(refusal) as url, pytest.raises(Unavailable, match="SearchRoleArns"), translated():
        connect(url).msearch(body=[{}, {}], index="mindprint")
