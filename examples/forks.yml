# Comments on pull requests from forks too. Use it in place of code-context.yml.
name: Code context

# Only the default branch is checked out. The Action reads the fork's commits as git objects and runs none of them.
# Add no step that checks out or builds the pull request.
on: # zizmor: ignore[dangerous-triggers] see above
  pull_request_target:
  push:
    branches: ["main"]

permissions: {}

concurrency:
  group: code-context-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request_target' }}

jobs:
  context:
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
