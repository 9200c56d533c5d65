# Answers /context, /context focus <words>, /context full and /context ask <question> on pull requests.
# Add it beside code-context.yml. The Action itself checks that the commenter has write access.
name: Code context commands

on:
  issue_comment:
    types: [created]

permissions: {}

jobs:
  command:
    if: github.event.issue.pull_request && contains(github.event.comment.body, '/context')
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # to comment
      actions: read # to start from the last run's artifact
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: OWNER/code-context@v1 # zizmor: ignore[unpinned-uses] follows releases; a commit id pins it
        with:
          baseline_workflow: code-context.yml
          # `ask` needs a model: give the provider and its key here as in code-context.yml.
