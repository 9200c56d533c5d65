"""The GitHub App: stores each webhook delivery as a job, and runs it through the handler that the Action uses."""
