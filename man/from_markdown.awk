# Turns docs/format.md into lanecrypt(5). It knows headings, paragraphs, lists with one line an item or
# indented further lines, `code`, **bold**, links, fenced blocks and pipe tables.
# usage: awk -v main_page=man/lanecrypt.1 -v output=FILE -f man/from_markdown.awk docs/format.md

function put(line) { print line > output }

# By hand, since awks disagree about backslashes in gsub.
function replaced(text, old, new,    done, at) {
    for (done = ""; (at = index(text, old)) > 0; text = substr(text, at + length(old)))
        done = done substr(text, 1, at - 1) new
    return done text
}

function literal(text) { return replaced(replaced(text, "\\", "\\e"), "-", "\\-") }

# A leading dot or quote would start a request.
function guarded(text) { return text ~ /^[.']/ ? "\\&" text : text }

function prose(text,    parts, count, i, done) {
    count = split(text, parts, "`")
    for (i = 1; i <= count; i++) {
        if (i % 2 == 0) {
            done = done "\\fB" literal(parts[i]) "\\fR"
        } else {
            gsub(/\]\([^)]*\)/, "]", parts[i])
            gsub(/[][]|\*\*/, "", parts[i])
            done = done replaced(parts[i], "\\", "\\e")
        }
    }
    return guarded(done)
}

# The last column takes the width that is left, and wraps.
function table_row(    cells, count, i, layout, row) {
    count = split($0, cells, / *\| */) - 1
    if (block != "table") {
        for (i = 2; i < count; i++)
            layout = layout "l "
        put((after_heading ? "" : ".PP\n") ".TS\n" replaced(layout, "l", "lb") "lbx\n" layout "lx.")
    }
    for (i = 2; i < count; i++)
        row = row prose(cells[i]) "\t"
    put(row "T{\n" prose(cells[count]) "\nT}")
    block = "table"
}

function end_block() {
    if (block == "table")
        put(".TE")
    block = ""
}

BEGIN {
    # The date is that of the main page.
    getline title < main_page
    split(title, field, " ")
    put("'\\\" t\n.TH LANECRYPT 5 " field[4] " lanecrypt \"File Formats\"\n.nh\n.ad l")
}

/^```/ { fenced = !fenced; put(fenced ? ".IP\n.EX" : ".EE"); next }
fenced { put(guarded(literal($0))); next }
/^$/ { end_block(); next }
/^# / { put(".SH NAME\nlanecrypt \\- " tolower(substr($0, 3)) "\n.SH DESCRIPTION"); after_heading = 1; next }
/^## / { put(".SH " toupper(substr($0, 4))); after_heading = 1; next }
/^\|[-:| ]*$/ { put("_"); next }
/^\|/ { table_row(); after_heading = 0; next }
/^(-|[0-9]+\.) / { put(".IP " ($1 == "-" ? "\\(bu" : $1) " 4"); sub(/^[^ ]+ /, ""); block = "text" }
{
    if (block == "" && !after_heading)
        put(".PP")
    sub(/^ +/, "")
    put(prose($0))
    block = "text"
    after_heading = 0
}

END {
    end_block()
    put(".SH SEE ALSO\n.BR lanecrypt (1)")
}
