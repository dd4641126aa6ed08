# A tag vX.Y.Z publishes the image and the chart to the repository's own registry, and binaries to its releases.
name: release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    outputs:
      version: ${{ steps.names.outputs.version }}
      image: ${{ steps.names.outputs.image }}
    steps:
      - uses: actions/checkout@v4
      - id: names
        run: |
          echo "version=${GITHUB_REF_NAME#v}" >>"$GITHUB_OUTPUT"
          echo "image=ghcr.io/${GITHUB_REPOSITORY,,}" >>"$GITHUB_OUTPUT"
      - name: The tag, the crate and the chart have one version
        run: |
          grep -xF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
          grep -xF "version: ${GITHUB_REF_NAME#v}" charts/status-guard/Chart.yaml
          grep -xF "appVersion: ${GITHUB_REF_NAME#v}" charts/status-guard/Chart.yaml
      - run: rustup toolchain install 1.95 --profile minimal
      - run: cargo +1.95 test --locked

  binaries:
    needs: check
    strategy:
      matrix:
        include:
          # The oldest supported Ubuntu, since the binaries need its glibc or a newer one.
          - {runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu}
          - {runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu}
          - {runner: macos-15, target: aarch64-apple-darwin}
          - {runner: macos-15, target: x86_64-apple-darwin}
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET"
      - run: cargo +1.95 build --profile dist --locked --bin status-guard --target "$TARGET"
      - run: tar -czf "status-guard-$GITHUB_REF_NAME-$TARGET.tar.gz" LICENSE README.md -C "target/$TARGET/dist" status-guard
      - uses: actions/upload-artifact@v4
        with:
          name: binary-${{ matrix.target }}
          path: status-guard-*.tar.gz

  images:
    needs: check
    permissions:
      contents: read
      packages: write
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, arch: amd64}
          - {runner: ubuntu-24.04-arm, arch: arm64}
    runs-on: ${{ matrix.runner }}
    env:
      TAG: ${{ needs.check.outputs.image }}:${{ needs.check.outputs.version }}-${{ matrix.arch }}
    steps:
      - uses: actions/checkout@v4
      - run: docker build --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --tag "$TAG" .
      - run: docker run --rm --read-only --cap-drop ALL "$TAG" --version
      - run: docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
        env:
          TOKEN: ${{ github.token }}
      - run: docker push "$TAG"

  publish:
    needs: [check, binaries, images]
    permissions:
      contents: write
      packages: write
    runs-on: ubuntu-24.04
    env:
      GH_TOKEN: ${{ github.token }}
      IMAGE: ${{ needs.check.outputs.image }}
      VERSION: ${{ needs.check.outputs.version }}
    steps:
      - uses: actions/checkout@v4
      - uses: azure/setup-helm@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: binary-*
          merge-multiple: true
          path: dist
      - name: Join the images
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          docker buildx imagetools create --tag "$IMAGE:$VERSION" "$IMAGE:$VERSION-amd64" "$IMAGE:$VERSION-arm64"
      - name: Publish the chart, naming that image
        run: |
          sed -i -e '/# No image is published/d' -e "s|^  repository: status-guard$|  repository: $IMAGE|" charts/status-guard/values.yaml
          helm template charts/status-guard | grep -F "image: \"$IMAGE:$VERSION\""
          helm package charts/status-guard --destination dist
          helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          helm push "dist/status-guard-$VERSION.tgz" "oci://$IMAGE/charts"
      - name: Publish the binaries
        working-directory: dist
        run: |
          sha256sum status-guard-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes status-guard-* SHA256SUMS
