"""Where workspaces, their copies and their keys are kept."""
