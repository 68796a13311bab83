# Turns the prototypes of a preprocessed cuda.h into the forwarder's source. Every parameter there
# has a name, which is its last word.
BEGIN {
    RS = ";"
    print "#include \"runtime/forward/forward.h\""
}
{ gsub(/[ \t\n]+/, " ") }
match($0, /CUresult cu[A-Za-z0-9_]+ ?\(/) {
    name = substr($0, RSTART + 9, RLENGTH - 10)
    parameters = substr($0, RSTART + RLENGTH)
    sub(/\) ?$/, "", parameters)
    if (seen[name]++)
        next
    arguments = parameters == "void" ? "" : parameters
    gsub(/[^,]*[ *]/, "", arguments)
    printf "FORWARD(%s, (%s), (%s))\n", name, parameters, arguments
}
