# Turns `source`, a page of the manual, into `name`.1.
file(READ ${source} text)
string(REGEX REPLACE "^# [^\n]*\n" "# NAME\n\n${name} - ${summary}\n\n# DESCRIPTION\n" text "${text}")
string(REGEX REPLACE "\n#(#+ )" "\n\\1" text "${text}")
# Links lead to other pages of the manual, which a terminal cannot follow.
string(REGEX REPLACE "\\[([^]]*)\\]\\([^)]*\\)" "\\1" text "${text}")
file(WRITE ${name}.md "${text}\n# SEE ALSO\n\nThe whole manual is in share/doc/aoe-mlir.\n")
execute_process(
  COMMAND ${lowdown} -s -Tman --out-no-smarty -M title=${name} -M section=1 -M source=aoe-mlir
    -o ${name}.1 ${name}.md
  COMMAND_ERROR_IS_FATAL ANY)

# A table's last column takes the rest of the line, and nothing is justified.
file(READ ${name}.1 page)
string(REGEX REPLACE "\n(l[l ]* l) *\\.\n" "\n\\1x.\n" page "${page}")
string(REGEX REPLACE "(\n\\.TH [^\n]*\n)" "\\1.na\n.nh\n" page "${page}")
string(REPLACE " expand allbox;" " allbox;" page "${page}")
file(WRITE ${name}.1 "${page}")
