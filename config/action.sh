#!/usr/bin/env bash
# The step that action.yml runs. Its inputs arrive as variables, so that none of them is ever read as code.
set -euo pipefail

debtsync() { node "$GITHUB_ACTION_PATH/dist/src/cli/main.js" "$@"; }

# A pull request is checked out merged into its base as that is now, which may be newer than the event says.
event_base() {
  if [[ "${GITHUB_REF:-}" == refs/pull/*/merge && "$(git rev-parse HEAD)" == "${GITHUB_SHA:-}" ]]; then
    git cat-file commit HEAD | awk '/^parent / && !seen++ { print $2 }'
  else
    echo "${EVENT_BASE:-}"
  fi
}

# Prints a name by which the checkout knows the ref, and fetches it first if need be.
fetched() {
  if git cat-file -e "$1^{commit}" 2>/dev/null; then
    echo "$1"
    return
  fi
  local options=(--quiet --no-tags)
  if [ "$(git rev-parse --is-shallow-repository)" = true ]; then options+=(--depth=1); fi
  if ! git fetch "${options[@]}" origin -- "${1#origin/}"; then
    echo "::error title=debtsync::Cannot fetch $1. Check its name, or give actions/checkout fetch-depth: 0." >&2
    exit 2
  fi
  git rev-parse FETCH_HEAD
}

read -r -d '' -a args <<<"$INPUT_ARGS" || true

# The result is the job's summary, unless the arguments ask for another format or a file.
summarize() {
  if [[ " ${args[*]-} " =~ \ --(format|out)[\ =] ]]; then
    debtsync "$1" ${args[@]+"${args[@]}"}
  else
    debtsync "$1" --format markdown ${args[@]+"${args[@]}"} | tee -a "$GITHUB_STEP_SUMMARY"
  fi
}

case "$INPUT_COMMAND" in
  check)
    case "$INPUT_BASE" in
      auto) base=$(event_base) ;;
      none) base='' ;;
      *) base=$INPUT_BASE ;;
    esac
    if [ -n "$base" ]; then base=$(fetched "$base"); fi
    format=github
    if [ -n "$INPUT_SARIF" ]; then
      format=sarif
      exec >"$INPUT_SARIF"
    fi
    debtsync check --format "$format" ${base:+--base "$base"} ${args[@]+"${args[@]}"}
    ;;
  plan | sync | report) summarize "$INPUT_COMMAND" ;;
  doctor) debtsync doctor ${args[@]+"${args[@]}"} ;;
  *)
    echo "::error title=debtsync::command must be check, plan, sync, report or doctor." >&2
    exit 2
    ;;
esac
