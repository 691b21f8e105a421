"""What code refuses to publish, whatever a model says. No I/O."""
