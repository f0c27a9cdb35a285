# shellcheck shell=bash
# Bash completion for filterscope. Every option, stage, key and preset comes from the program itself.
# The helpers share _filterscope's variables.

# Offers those of the arguments that, between the first two, continue the word.
_filterscope_offer() {
  local before=$1 after=$2 each
  shift 2
  for each; do
    each=$before$each$after
    # Bash replaces only the tail, which begins after a colon or an equals sign.
    if [[ $each == "$word"* ]]; then COMPREPLY+=("${each#"${word%"$tail"}"}"); fi
  done
}

# Completes KEY=VALUE from what the program says when it refuses a wrong key or value. The argument
# is what comes before the key.
_filterscope_setting() {
  local before=$1 setting=${word#"$1"} refusal words
  if [[ $setting != *=* ]]; then
    refusal=$("$program" --list-filters "$option" "$before?=1" 2>&1)
    [[ $refusal == *"the keys are "* ]] || return
    IFS=', ' read -r -a words <<<"${refusal##*the keys are }"
    _filterscope_offer "$before" = "${words[@]}"
  else
    before+=${setting%%=*}=
    refusal=$("$program" --list-filters "$option" "$before?" 2>&1 >/dev/null)
    if [[ $refusal =~ must\ be\ (.*),\ not ]]; then
      [[ ${BASH_REMATCH[1]} != "a "*number* ]] || return
      IFS=', ' read -r -a words <<<"${BASH_REMATCH[1]/ or /,}"
      _filterscope_offer "$before" "" "${words[@]}"
    else
      takes_files=1
    fi
  fi
  compopt -o nospace 2>/dev/null
}

_filterscope_stage() {
  local stages
  if [[ $word == *:* ]]; then
    _filterscope_setting "${word%:*}:"
  else
    mapfile -t stages < <("$program" --list-filters | sed -n 's/^\([a-z][a-z0-9_-]*\): .*/\1/p')
    _filterscope_offer "" "" "${stages[@]}"
    compopt -o nospace 2>/dev/null
  fi
}

# The argument is the option's help, which ends with the names of the built-in presets.
_filterscope_preset() {
  local names file
  IFS=', ' read -r -a names <<<"${1##*by name, }"
  for file in "${XDG_CONFIG_HOME:-$HOME/.config}"/filterscope/presets/*.toml; do
    [[ ! -e $file ]] || names+=("$(printf %q "$(basename "$file" .toml)")")
  done
  _filterscope_offer "" "" "${names[@]}"
}

_filterscope() {
  local program=${1/#\~\//$HOME/} tail=$2 line=${COMP_LINE:0:COMP_POINT} takes_files="" IFS=$' \t\n'
  local typed word option row form="" about="" choices=() files
  # COMP_WORDS is split at colons and equals signs too. The dot keeps an empty last word.
  # shellcheck disable=SC2162
  read -a typed <<<"$line."
  word=${typed[-1]%.}
  option=${typed[-2]}
  if [[ $word == --*=* ]]; then option=${word%%=*} word=${word#*=}; fi

  while IFS= read -r row; do
    [[ $row =~ ^\ \ (-[^ ]+)\ ([^ ]*)\ +(.*) ]] || continue
    if [[ ,${BASH_REMATCH[1]}, == *,"$option",* ]]; then
      option=${BASH_REMATCH[1]#*,} form=${BASH_REMATCH[2]} about=${BASH_REMATCH[3]}
    fi
    choices+=("${BASH_REMATCH[1]#*,}")
  done < <("$program" --help 2>/dev/null)

  COMPREPLY=()
  if [[ -z $form && $word == -* ]]; then
    _filterscope_offer "" "" "${choices[@]}"
  elif [[ -z $form ]]; then
    _filterscope_offer "" "" camera demo
    takes_files=1
  elif [[ $option == --filter ]]; then
    _filterscope_stage
  elif [[ $form == KEY=VALUE ]]; then
    _filterscope_setting ""
  else
    if [[ $option == --preset ]]; then _filterscope_preset "$about"; fi
    mapfile -t choices < <(tr '|' '\n' <<<"$form" | grep -x '[a-z]\+')
    _filterscope_offer "" "" "${choices[@]}"
    if [[ $form =~ FILE|FROM|MODEL|TARGET ]]; then takes_files=1; fi
  fi

  if [[ -z $takes_files ]]; then return 0; fi
  if ((${#COMPREPLY[@]} == 0)); then
    compopt -o default 2>/dev/null
  else
    mapfile -t files < <(compgen -f -- "$tail")
    if ((${#files[@]} > 0)); then compopt -o filenames 2>/dev/null; fi
    COMPREPLY+=("${files[@]}")
  fi
  return 0
}

complete -F _filterscope filterscope
