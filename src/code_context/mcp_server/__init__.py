"""Serves the bundles and the tools to coding agents, over the Model Context Protocol."""
