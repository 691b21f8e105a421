"""What is known of a principal, and the one way to change it."""
