"""A module for each command, or group of commands. Each imports what it needs when it runs, so that help is quick."""
