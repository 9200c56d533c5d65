name: Code context

on:
  pull_request:
  push:
    branches: ["main"]
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions: {}

concurrency:
  group: code-context-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  context:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # to comment
      actions: read # to start from the last run's artifact
      id-token: write # to assume the AWS role
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      # The role needs bedrock:InvokeModel and bedrock:InvokeModelWithResponseStream.
      - uses: aws-actions/configure-aws-credentials@e6de054238d6b7531b4efff3b6587d9aade6a06c # v6.2.3
        if: ${{ !github.event.pull_request.head.repo.fork && github.event.pull_request.user.login != 'dependabot[bot]' }}
        with:
          role-to-assume: ${{ vars.CODE_CONTEXT_AWS_ROLE }}
          aws-region: ${{ vars.CODE_CONTEXT_AWS_REGION }}
      - uses: OWNER/code-context@v1 # zizmor: ignore[unpinned-uses] follows releases; a commit id pins it
        with:
          provider: bedrock
