"""What an event asks for, and the one handler that does it for the Action and for the App."""
