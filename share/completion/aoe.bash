# shellcheck shell=bash
# Completes each of our commands by asking it, and otherwise file names.
_aoe_complete() {
  local word=${COMP_WORDS[COMP_CWORD]} choices
  local command=("$1")
  if [[ $1 == *-advisor ]]; then
    choices=$(_MA_ADVISOR_COMPLETE=words "${COMP_WORDS[@]:0:COMP_CWORD}")
  elif [[ $word == -* ]]; then
    [[ $1 == *aoe-bank && ${COMP_WORDS[1]} != -* ]] && command+=("${COMP_WORDS[1]}")
    choices=$("${command[@]}" --help 2>/dev/null | grep -oE -- '--[A-Za-z][A-Za-z0-9_-]*' | sort -u)
  elif [[ $1 == *aoe-bank ]] && ((COMP_CWORD == 1)); then
    choices=$("$1" --help | sed -nE '/^SUBCOMMANDS:/,/^OPTIONS:/s/^ +([a-z]+) .*/\1/p')
  fi
  # Bash makes a word of the "=" in --flag=value.
  mapfile -t COMPREPLY < <(compgen -W "${choices:-}" -- "${word#=}")
}
complete -o default -F _aoe_complete \
  aoe aoe-advisor aoe-bank aoe-opt aoe-run aoe-server aoe-translate ma-advisor
