#!/usr/bin/env bash
set -euo pipefail

# The action's own copy, never one that the pull request brings.
setup_cli() { node "$GITHUB_ACTION_PATH/dist/git-setup-cli.cjs" "$@"; }

reports=$(mktemp -d "$RUNNER_TEMP/setup-cli.XXXXXX")
mkdir "$reports/sarif"
base=${INPUT_BASE:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}}
status=0
echo "sarif=$reports/sarif" >>"$GITHUB_OUTPUT"

if [ -n "$base" ]; then
  if ! git merge-base --end-of-options "$base" HEAD >/dev/null; then
    echo "::error::The history that leads to $base is missing. Check out with fetch-depth: 0."
    exit 1
  fi
  setup_cli diff "$base...HEAD" --markdown >"$reports/diff.md" || status=$?
  setup_cli diff "$base...HEAD" --sarif >"$reports/sarif/diff.sarif" || status=$?
  cat "$reports/diff.md" >>"$GITHUB_STEP_SUMMARY"
  printf 'markdown=%s\nlooser=%s\n' "$reports/diff.md" "$([ "$status" = 0 ] && echo false || echo true)" >>"$GITHUB_OUTPUT"
fi

# A rule's text must not be read as a workflow command.
resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$resume"
[ -z "$base" ] || setup_cli diff "$base...HEAD" || status=$?
if [ "$INPUT_DOCTOR" = true ]; then
  doctor=(doctor --strict)
  [ ! -f .setup-cli.yaml ] || doctor+=(--policy .setup-cli.yaml)
  setup_cli "${doctor[@]}" || status=$?
  setup_cli "${doctor[@]}" --sarif >"$reports/sarif/doctor.sarif" || status=$?
fi
echo "::$resume::"
exit "$status"
