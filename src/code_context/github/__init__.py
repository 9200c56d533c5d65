"""The only code that speaks to GitHub. Importing this package or `model` loads no HTTP library."""
