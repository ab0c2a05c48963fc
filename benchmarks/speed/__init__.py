"""Each feature through each interface, against a baseline in the same run. docs/speed.md explains the rows."""
