# Releases the version in pyproject.toml. After the first run, make the package public so that other runners can pull it.
name: Release

on:
  workflow_dispatch:

permissions: {}

concurrency:
  group: release

jobs:
  release:
    if: github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write # to push the tags and create the release
      packages: write # to push the image
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Publish the image
        id: image
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          name="ghcr.io/${GITHUB_REPOSITORY,,}"
          docker build --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --tag built .
          version=$(docker run --rm --entrypoint code-context built --version)
          if gh release view "v$version" > /dev/null 2>&1; then
            echo "::error::v$version is released already. Raise the version in pyproject.toml."
            exit 1
          fi
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          for tag in "v$version" "v${version%%.*}"; do
            docker tag built "$name:$tag"
            docker push "$name:$tag"
          done
          echo "version=$version" >> "$GITHUB_OUTPUT"
          echo "digest=$(docker inspect --format '{{index .RepoDigests 0}}' built)" >> "$GITHUB_OUTPUT"
      - name: Tag a commit whose action.yml pulls that image
        env:
          GH_TOKEN: ${{ github.token }}
          VERSION: ${{ steps.image.outputs.version }}
          IMAGE: ${{ steps.image.outputs.digest }}
        run: |
          gh auth setup-git
          scripts/tag_release.sh "$VERSION" "$IMAGE"
          gh release create "v$VERSION" --verify-tag --generate-notes
