"""Finds the parts of a deployed stack."""

import boto3

from mindprint.adapters.aws.calls import QUICK, reaching
from mindprint.errors import BadInput

_FIX = "Check --stack, AWS_DEFAULT_REGION and your AWS credentials."


def table_of(stack: str) -> str:
    with reaching("CloudFormation", _FIX):
        reply = boto3.client("cloudformation", config=QUICK).describe_stacks(StackName=stack)
    for output in reply["Stacks"][0].get("Outputs", []):
        if output["OutputKey"] == "TableName":
            return str(output["OutputValue"])
    raise BadInput("--stack: that stack is not Mindprint's, or has not finished deploying")
