"""The GitHub Action: the runner's environment in; outputs, a summary and annotations out."""
