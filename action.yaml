name: status-guard
description: Waits until custom resources are really ready, or checks statuses and CRDs in files.

inputs:
  command:
    description: wait or check.
    required: true
  arguments:
    description: The command's arguments, split at spaces and line ends, except inside quotes. No shell expands them.
    required: true

runs:
  using: composite
  steps:
    - run: '"$GITHUB_ACTION_PATH/scripts/action"'
      shell: bash
      env:
        RELEASES: ${{ github.server_url }}/${{ github.action_repository }}/releases/download
        COMMAND: ${{ inputs.command }}
        ARGUMENTS: ${{ inputs.arguments }}
