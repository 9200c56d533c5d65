"""What a bundle rests on, and how far its claims hold."""
