# Writes a seed for each field of scav_options in HEADER, with values of every kind, into the
# current folder.
file(READ ${HEADER} text)
string(REGEX MATCHALL "\n  (size_t|bool|char) [a-z_]+" names "${text}")
list(TRANSFORM names REPLACE ".* " "")
foreach(name IN LISTS names)
  file(WRITE ${name}-count "${name}=16")
  file(WRITE ${name}-size "--${name} = 1.5 GiB")
  file(WRITE ${name}-switch "${name}=off,${name}")
  file(WRITE ${name}-file "${name}='a,b.log'\n")
endforeach()
