# Reads {"path": FILE} on stdin, and prints one report on that Cargo.lock as JSON.
# The variable `report` is `duplicates`, `sources` or `native`.

function quoted(line) {
    sub(/^[^"]*"/, "", line)
    sub(/".*$/, "", line)
    return line
}

function add(item) {
    items = items (count == 0 ? "" : ", ") item
    count++
}

BEGIN { request = ""; items = ""; count = 0; total = 0 }

{ request = request $0 }

END {
    sub(/^.*"path": *"/, "\"", request)
    path = quoted(request)
    while ((status = (getline text < path)) > 0) {
        if (text ~ /^\[\[package\]\]/) total++
        else if (total == 0) continue
        else if (text ~ /^name = /) name[total] = quoted(text)
        else if (text ~ /^version = /) version[total] = quoted(text)
        else if (text ~ /^source = /) source[total] = quoted(text)
        else if (text ~ /^checksum = /) checksum[total] = quoted(text)
    }
    if (status < 0 || total == 0) {
        print "{\"error\": {\"code\": \"not_a_lockfile\", \"message\": \"no package could be read from the file\"}}"
        exit 1
    }
    close(path)

    # A lockfile is sorted by name, so the versions of one crate are neighbours.
    for (i = 1; i <= total; i++) {
        twin = (i > 1 && name[i - 1] == name[i]) || (i < total && name[i + 1] == name[i])
        unverified = (i in source) && !(i in checksum)
        if ((report == "duplicates" && twin) || (report == "sources" && unverified) || (report == "native" && name[i] ~ /-sys$/))
            add("\"" name[i] " " version[i] "\"")
    }
    printf "{\"packages\": %d, \"count\": %d, \"crates\": [%s]}\n", total, count, items
}
