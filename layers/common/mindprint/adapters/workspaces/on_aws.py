"""Synced copies in S3, under a prefix for each principal, and keys in Secrets Manager."""

import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import boto3
from botocore.config import Config

from mindprint.adapters.aws.calls import reaching
from mindprint.errors import Unavailable
from mindprint.memory.batching import slices
from mindprint.memory.claims.layout import MAX_FILE_BYTES
from mindprint.memory.record import digest
from mindprint.runtime.ports.clock import seconds_left

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client
    from mypy_boto3_secretsmanager import SecretsManagerClient

_CONFIG = Config(connect_timeout=3, read_timeout=10, retries={"mode": "standard"})
_DELETIONS_A_CALL = 1000
_PAUSES, _SECONDS_TO_SPARE = (0, 0.25, 0.5, 1, 2, 4, 8, 8, 16, 16), 3


class S3Copies:
    def __init__(self, bucket: str | None) -> None:
        self._named_bucket = bucket
        self.is_set_up = bool(bucket)

    @property
    def _bucket(self) -> str:
        if not self._named_bucket:
            raise Unavailable("With MINDPRINT_TABLE, set MINDPRINT_WORKSPACE_BUCKET too.")
        return self._named_bucket

    @cached_property
    def _s3(self) -> "S3Client":
        return boto3.Session().client("s3", config=_CONFIG)

    def digests(self, principal: str) -> dict[str, str]:
        bucket, prefix = self._bucket, _prefix(principal)
        with reaching("S3"):
            pages = self._s3.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix)
            return {
                each["Key"].removeprefix(prefix): each["ETag"].strip('"')
                for page in pages
                for each in page.get("Contents", [])
            }

    def read(self, principal: str, path: str) -> bytes | None:
        with reaching("S3"):
            try:
                found = self._s3.get_object(Bucket=self._bucket, Key=_prefix(principal) + path)
            except self._s3.exceptions.NoSuchKey:
                return None
            with found["Body"]:
                return found["Body"].read(MAX_FILE_BYTES + 1)

    def change(self, principal: str, files: Mapping[str, bytes | None]) -> None:
        prefix = _prefix(principal)
        gone = [prefix + path for path, data in files.items() if data is None]
        with reaching("S3"):
            for keys in slices(gone, _DELETIONS_A_CALL):
                reply = self._s3.delete_objects(
                    Bucket=self._bucket, Delete={"Objects": [{"Key": key} for key in keys]}
                )
                if reply.get("Errors"):
                    raise Unavailable("S3 did not delete every file. Try again.")
            for path, data in files.items():
                if data is not None:
                    self._s3.put_object(Bucket=self._bucket, Key=prefix + path, Body=data)


class ManagedSecrets:
    def __init__(self, prefix: str | None) -> None:
        self._prefix = prefix

    @cached_property
    def _manager(self) -> "SecretsManagerClient":
        return boto3.Session().client("secretsmanager", config=_CONFIG)

    def get(self, principal: str) -> str | None:
        name, refusals = self._name(principal), self._manager.exceptions
        with reaching("Secrets Manager"):
            try:
                return self._manager.get_secret_value(SecretId=name)["SecretString"]
            except (refusals.ResourceNotFoundException, refusals.InvalidRequestException):
                return None  # The second means that it is being deleted.

    def put(self, principal: str, secret: str) -> None:
        """A deleted secret keeps its name until a background process has removed it."""
        name, refusals = self._name(principal), self._manager.exceptions
        with reaching("Secrets Manager"):
            for pause in _PAUSES:
                if pause and pause + _SECONDS_TO_SPARE > seconds_left():
                    break
                time.sleep(pause)
                with suppress(refusals.InvalidRequestException, refusals.ResourceNotFoundException):
                    try:
                        self._manager.create_secret(Name=name, SecretString=secret)
                    except refusals.ResourceExistsException:
                        self._manager.put_secret_value(SecretId=name, SecretString=secret)
                    return
        raise Unavailable("Secrets Manager is still deleting the last key. Try again in a minute.")

    def delete(self, principal: str) -> None:
        if not self._prefix:
            return
        with reaching("Secrets Manager"):
            try:
                name = self._name(principal)
                self._manager.delete_secret(SecretId=name, ForceDeleteWithoutRecovery=True)
            except self._manager.exceptions.ResourceNotFoundException:
                return

    def _name(self, principal: str) -> str:
        if not self._prefix:
            raise Unavailable("With MINDPRINT_TABLE, set MINDPRINT_SECRET_PREFIX too.")
        return self._prefix + digest(principal)


def _prefix(principal: str) -> str:
    """A digest, since one principal's name may begin with another's and a slash."""
    return f"workspaces/{digest(principal)}/"
