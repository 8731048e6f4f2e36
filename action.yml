name: Install ketch
description: Installs a release of ketch on a Linux runner, and puts it on the PATH.
inputs:
  ref:
    description: The release's tag. The default is the latest release.
    default: ""
  source:
    description: A folder or URL that holds a release. The default is this action's repository.
    default: ""
runs:
  using: composite
  steps:
    - shell: bash
      env:
        REF: ${{ inputs.ref }}
        SOURCE: ${{ inputs.source || format('{0}/{1}', github.server_url, github.action_repository) }}
      run: |
        "$GITHUB_ACTION_PATH/packaging/install.sh" --prefix "$RUNNER_TEMP/ketch" ${REF:+--ref "$REF"} "$SOURCE"
        echo "$RUNNER_TEMP/ketch/bin" >> "$GITHUB_PATH"
