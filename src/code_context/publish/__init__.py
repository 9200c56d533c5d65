"""Each place that results go, in a file of its own. Plain code publishes; no model holds a token."""
