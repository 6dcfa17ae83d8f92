// Each script only asks `needs complete`, which knows every command and flag, and the open needs.
// It prints one candidate a line, then a tab and a description; or the word FILES where a path belongs.

export const FILES = ':files';

const BASH = `_needs() {
  local line words=("\${COMP_WORDS[@]:1:COMP_CWORD}")
  [[ \${COMP_WORDS[0]##*/} == substates ]] && words=(substates "\${words[@]}")
  COMPREPLY=()
  while IFS= read -r line; do
    if [[ $line == ${FILES} ]]; then
      compopt -o default 2>/dev/null
    else
      COMPREPLY+=("\${line%%$'\\t'*}")
    fi
  done < <(needs complete -- "\${words[@]}" 2>/dev/null)
}
complete -F _needs needs substates`;

const ZSH = `#compdef needs substates
_needs() {
  local -a typed lines
  typed=("\${(@Q)words[2,CURRENT]}")
  [[ \${words[1]:t} == substates ]] && typed=(substates "\${typed[@]}")
  lines=(\${(f)"$(needs complete -- "\${typed[@]}" 2>/dev/null)"})
  if [[ \${lines[1]} == ${FILES} ]]; then
    _files
  else
    lines=("\${(@)lines/$'\\t'/:}")
    _describe -V needs lines
  fi
}
if [[ \${funcstack[1]} == _needs ]]; then _needs "$@"; else compdef _needs needs substates; fi`;

const FISH = `function __needs_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    string match -qr '(^|/)substates$' -- $words[1]; and set words needs substates $words[2..]
    set -l lines (needs complete -- $words[2..] "$current" 2>/dev/null)
    if test "$lines[1]" = ${FILES}
        __fish_complete_path "$current"
    else if set -q lines[1]
        printf '%s\\n' $lines
    end
end
complete -c needs -f -k -a '(__needs_complete)'
complete -c substates -f -k -a '(__needs_complete)'`;

export const SCRIPTS = { bash: BASH, zsh: ZSH, fish: FISH };
