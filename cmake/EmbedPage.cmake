# Usage: cmake -DSOURCE=FOLDER -DOUTPUT=FILE -P EmbedPage.cmake
#
# Joins the flame graph's HTML, CSS and JavaScript into one page, and writes it as two C arrays:
# what comes before the profile, and what comes after.

cmake_minimum_required(VERSION 3.21)

# How a Content-Security-Policy names an inline script or style: its SHA-256, in base64.
function(policy_hash result text)
  set(alphabet ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/)
  string(SHA256 hex "${text}")
  set(base64 "")
  foreach(start RANGE 0 63 3)
    string(SUBSTRING "${hex}00" ${start} 3 digits)
    foreach(shift 6 0)
      math(EXPR index "(0x${digits} >> ${shift}) & 63")
      string(SUBSTRING ${alphabet} ${index} 1 letter)
      string(APPEND base64 ${letter})
    endforeach()
  endforeach()
  string(SUBSTRING ${base64} 0 43 base64)
  set(${result} "sha256-${base64}=" PARENT_SCOPE)
endfunction()

function(c_array result name text)
  string(HEX "${text}" hex)
  string(REPEAT .. 16 row)
  string(REGEX REPLACE "${row}" "\\0\n" hex "${hex}")
  string(REGEX REPLACE "[0-9a-f][0-9a-f]" "0x\\0," bytes "${hex}")
  set(${result} "static const uint8_t ${name}[] = {\n${bytes}\n};\n" PARENT_SCOPE)
endfunction()

# The modules become one, so their top-level names must differ. Only main.js acts as it loads.
file(GLOB modules RELATIVE ${SOURCE} ${SOURCE}/*.js)
list(REMOVE_ITEM modules main.js)
set(SCRIPT "")
foreach(module IN LISTS modules ITEMS main.js)
  file(READ ${SOURCE}/${module} text)
  string(REGEX REPLACE "\nimport [^;]*;" "" text "${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  string(APPEND SCRIPT "\n${text}")
endforeach()
file(READ ${SOURCE}/page.css STYLE)
policy_hash(SCRIPT_HASH "${SCRIPT}")
policy_hash(STYLE_HASH "${STYLE}")

file(READ ${SOURCE}/page.html html)
string(REGEX MATCH "^(.*)@PROFILE@(.*)$" html "${html}")
set(tail "${CMAKE_MATCH_2}")
string(CONFIGURE "${CMAKE_MATCH_1}" head @ONLY)
c_array(head page_head "${head}")
c_array(tail page_tail "${tail}")
file(WRITE ${OUTPUT} "${head}${tail}")
