name: debtsync
description: Check Markdown debt documents in a pull request, or keep them and an issue tracker in step.
branding:
  icon: refresh-cw
  color: blue

inputs:
  command:
    description: check, plan, sync, report or doctor.
    default: check
  args:
    description: More arguments for the command, separated by spaces or lines. No shell reads them.
    default: ""
  base:
    description: For check, the ref to compare with. auto is the base of a pull request or merge group; none reports everything.
    default: auto
  sarif:
    description: For check, a file to write SARIF to, instead of annotating.
    default: ""
  token:
    description: Becomes GITHUB_TOKEN. By default that variable if it is set, or else the workflow's own token, which cannot reach a Projects board.
    default: ""
  working-directory:
    description: The folder that holds debtsync.yaml.
    default: .

runs:
  using: composite
  steps:
    # The runner's own Node.js is used, so that later steps of the job find theirs unchanged.
    - name: Install debtsync
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        if [ ! -f dist/src/cli/main.js ]; then
          npm ci --include=dev --ignore-scripts --no-audit --no-fund
          npm run build
        fi
    - name: Run debtsync
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GITHUB_TOKEN: ${{ inputs.token || env.GITHUB_TOKEN || github.token }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_SARIF: ${{ inputs.sarif }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
      run: bash "$GITHUB_ACTION_PATH/config/action.sh"
