"""What a user can ask for, whether by a command or over HTTP."""
