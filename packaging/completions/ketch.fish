# fish completion for ketch, which works out the candidates itself.

function __ketch_candidates
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l flag (string match -r -- '^--[^=]*=' "$typed")
    set -l path (string replace -r -- '^--[^=]*=' '' "$typed")

    set -e words[1]
    for candidate in (ketch completion words -- $words "$typed" 2>/dev/null)
        switch $candidate
            case :files
                printf '%s\n' "$flag"(__fish_complete_path "$path")
            case :folders
                printf '%s\n' "$flag"(__fish_complete_directories "$path")
            case '*'
                printf '%s\n' $candidate
        end
    end
end

complete -c ketch -f -a '(__ketch_candidates)'
