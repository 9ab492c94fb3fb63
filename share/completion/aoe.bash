# shellcheck shell=bash
# Completes each of our commands from its own --help, and otherwise file names.
_aoe_complete() {
  local word=${COMP_WORDS[COMP_CWORD]} earlier
  local command=("$1")
  # Bash makes a word of the "=" in --flag=value.
  [[ $word == = || ${COMP_WORDS[COMP_CWORD - 1]} == = ]] && return
  case ${1##*/} in
  aoe-bank | *-advisor)
    for earlier in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
      [[ $earlier =~ ^[a-z]+$ ]] || break
      command+=("$earlier")
    done
    ;;
  esac
  local help choices
  help=$("${command[@]}" --help 2>/dev/null)
  if [[ $word == -* ]]; then
    choices=$(grep -oE -- '--[A-Za-z][A-Za-z0-9_-]*' <<<"$help" | sort -u)
  else
    choices=$(sed -nE '/^(SUBCOMMANDS|Commands):/,/^[A-Z]/s/^ +([a-z][a-z-]*) .*/\1/p' <<<"$help")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _aoe_complete \
  aoe aoe-advisor aoe-bank aoe-opt aoe-run aoe-server aoe-translate ma-advisor
