name: git setup-cli
description: Fail a pull request that loosens what coding agents may do, and check their settings for dead or risky rules
branding:
  icon: shield
  color: green

inputs:
  base:
    description: The revision to compare with. By default, the branch that the pull request is to be merged into.
    default: ""
  doctor:
    description: Whether to run `doctor --strict` too, as if the team policy were applied
    default: "true"

outputs:
  looser:
    description: '"true" if anything is looser than in the base'
    value: ${{ steps.check.outputs.looser }}
  markdown:
    description: The path of the report, for a pull-request comment
    value: ${{ steps.check.outputs.markdown }}
  sarif:
    description: The path of a folder with SARIF files, for annotations
    value: ${{ steps.check.outputs.sarif }}

runs:
  using: composite
  steps:
    - name: Build git setup-cli
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --no-audit --no-fund
    - name: Check the agents' settings
      id: check
      shell: bash
      env:
        INPUT_BASE: ${{ inputs.base }}
        INPUT_DOCTOR: ${{ inputs.doctor }}
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"
