"""The nightly memory signal: publishes what a person really said, and nothing else."""
