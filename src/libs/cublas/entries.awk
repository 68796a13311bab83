# Writes the entry points of cuBLAS, from routines.def and then the preprocessed headers. A call
# belongs to the routine that ends its name, and each parameter's name says where it is kept.
BEGIN {
    RS = ";"
    print "#include \"libs/cublas/call.h\"\n#include <cublasXt.h>"
    split("float R_32F double R_64F cuComplex C_32F cuDoubleComplex C_64F __half R_16F " \
          "__nv_bfloat16 R_16BF int R_32I int64_t R_64I", words, " ")
    for (i = 1; i in words; i += 2)
        types[words[i]] = "CUDA_" words[i + 1]
    split("trans NTC transa NTC transb NTC uplo LU diag NU side LR", words, " ")
    for (i = 1; i in words; i += 2)
        letters[words[i]] = words[i + 1]
}

FILENAME ~ /\.def$/ {
    while (match($0, /ROUTINE\([a-z0-9]+/)) {
        routines[substr($0, RSTART + 8, RLENGTH - 8)] = 1
        $0 = substr($0, RSTART + RLENGTH)
    }
    next
}

function routine_of(name) {
    gsub(/_v2|_64|Strided|Batched|3m|Ex/, "", name)
    for (name = tolower(name); name != "" && !(name in routines); )
        name = substr(name, 2)
    return name
}

function operand(name, type, address, stars,    text) {
    text = sprintf(".%s.name = \"%s\", .%s.data = (char *)%s", name, name, name, address)
    if (type in types)
        text = text sprintf(", .%s.type = %s, .%s.is_typed = true", name, types[type], name)
    return stars == 2 ? text ", ." name ".use = HEDDLE_INDIRECT" : text
}

function member(parameter,    stars, count, words, name, type) {
    stars = gsub(/\*/, " ", parameter)
    gsub(/const |struct /, "", parameter)
    count = split(parameter, words, " ")
    name = words[count]
    type = words[1]
    if (name == "xt")
        return ".handle = (cublasHandle_t)xt"
    if (type == "char")
        return sprintf(".%s = call_option(\"%s\", %s)", name, letters[name], name)
    if (name ~ /^ld[abc]$/)
        return "." toupper(substr(name, 3)) ".ld = " name
    if (name ~ /^inc/)
        return "." substr(name, 4) ".ld = " name
    if (name ~ /^stride/)
        return "." substr(name, 7) ".stride = " name
    if (name == "batchCount")
        return ".batchCount = batchCount, .is_batched = true"
    if (name !~ /^(compute|execution)/ && sub(/Type$/, "", name))
        return sprintf(".%s.type = %sType, .%s.is_typed = true", name, name, name)
    if (stars && name != "hostInfo")
        return operand(name, type, name, stars)
    if (type in types && type !~ /^int/)
        return operand(name, type, "&" name, 1)
    return "." name " = " name
}

{ gsub(/[ \t\n]+/, " ") }

!/__asm__/ && match($0, /[A-Za-z_]+ cublas[A-Za-z0-9_]+ ?\(/) {
    split(substr($0, RSTART, RLENGTH - 1), head, " ")
    parameters = substr($0, RSTART + RLENGTH)
    sub(/\) ?$/, "", parameters)
    routine = routine_of(head[2])
    if (routine == "" || seen[head[2]]++)
        next
    name = head[2]
    sub(/_v2/, "", name)
    members = sprintf(".name = \"%s\", .routine = &routine_%s", name, routine)
    count = split(parameters, list, ",")
    for (i = 1; i <= count; i++)
        members = members ", " member(list[i])

    if (head[1] == "cublasStatus_t") {
        printf "cublasStatus_t %s(%s) { return call_submit(&(Call){%s}); }\n", head[2],
               parameters, members
        next
    }
    # cublas_v2.h has taken the legacy names, so a label gives them.
    printf "LIBRARY_EXPORT %s legacy_%s(%s) __asm__(\"%s\");\n", head[1], name, parameters, name
    printf "%s legacy_%s(%s) { ", head[1], name, parameters
    if (head[1] == "void")
        printf "call_submit_legacy(&(Call){%s}); }\n", members
    else
        printf "%s result = {0}; call_submit_legacy(&(Call){%s, %s}); return result; }\n", head[1],
               members, operand("result", head[1], "&result", 1)
}
