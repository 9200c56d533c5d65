"""Markdown and Mermaid from typed values."""
