"""One file for each signal: a function from a Change to rows of the Impact."""
