"""What a change touches, breaks and reaches, from the index of both of its sides."""
