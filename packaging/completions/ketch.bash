# bash completion for ketch, which works out the candidates itself.
# shellcheck shell=bash

_ketch() {
	# COMP_WORDS would cut --flag=value in three.
	local line=${COMP_LINE:0:COMP_POINT} words candidate
	read -ra words <<<"$line"
	[[ $line == *[[:space:]] ]] && words+=('')

	COMPREPLY=()
	while IFS=$'\t' read -r candidate _; do
		case $candidate in
		:files) compopt -o default ;;
		:folders) compopt -o dirnames ;;
		*) COMPREPLY+=("${candidate#*=}") ;;
		esac
	done < <(ketch completion words -- "${words[@]:1}" 2>/dev/null)
}

complete -F _ketch ketch
