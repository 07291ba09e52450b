# A script: writes OUTPUT, a C file in which the array NAME holds the text of FILES and a NUL.
# It is not a string literal, because compilers need not take one of this length.
set(text "")
foreach(file ${FILES})
  # Reading as text drops carriage returns, as a browser does before it checks a script's hash.
  file(READ ${file} part)
  string(APPEND text "${part}")
endforeach()
string(HEX "${text}" bytes)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
string(REPLACE "0x0a," "0x0a,\n" bytes "${bytes}")
file(WRITE ${OUTPUT} "const unsigned char ${NAME}[] = {\n${bytes}0};\n")
