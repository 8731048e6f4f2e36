#compdef ketch
# zsh completion for ketch, which works out the candidates itself.

_ketch() {
	local candidate failed=1
	local -a described

	for candidate in ${(f)"$(ketch completion words -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"}; do
		case $candidate in
		:files) compset -P '--*='; _files && failed=0 ;;
		:folders) compset -P '--*='; _files -/ && failed=0 ;;
		*) described+=("${candidate/$'\t'/:}") ;;
		esac
	done
	_describe ketch described || return failed
}

# Either compinit has loaded this from $fpath to complete a line, or it is being sourced.
if [[ $funcstack[1] == _ketch ]]; then
	_ketch "$@"
else
	compdef _ketch ketch
fi
