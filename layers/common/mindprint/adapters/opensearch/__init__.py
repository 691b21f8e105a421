"""The search index on AWS: one OpenSearch index for all principals. It needs no plugin."""
