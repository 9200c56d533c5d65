"""The coordinator, its teams and the model providers. Only `assignment` and `plan` import without the SDK."""
