"""Small adapters to AWS services, through boto3."""
