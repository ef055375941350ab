# The language, warnings and sanitizers of everything that this project compiles.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Sets `result` to every flag that a build of this type gets from outside.
function(proflint_given_flags result type)
  string(TOUPPER "${type}" type)
  set(given "")
  foreach(name C_FLAGS EXE_LINKER_FLAGS SHARED_LINKER_FLAGS)
    list(APPEND given "${CMAKE_${name}}" "${CMAKE_${name}_${type}}")
  endforeach()
  foreach(property COMPILE_OPTIONS COMPILE_DEFINITIONS LINK_OPTIONS)
    get_directory_property(inherited ${property})
    list(APPEND given "${inherited}")
  endforeach()
  set(${result} "${given}" PARENT_SCOPE)
endfunction()

if(PROFLINT_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer -UNDEBUG -O1 -g1)
  add_link_options(${sanitizers})
  # Unlike gcc's, clang's check also stops at NULL + 0, which is how an empty list ends here.
  add_compile_options($<$<C_COMPILER_ID:Clang,AppleClang>:-fno-sanitize=pointer-overflow>)
endif()

# Link this privately into targets of hand-written product code.
add_library(proflint_warnings INTERFACE)
target_compile_options(proflint_warnings INTERFACE
  -Wall -Wextra -Wconversion -Wshadow -Wpedantic -Wformat=2 -Wstrict-prototypes
  -Wmissing-prototypes -Wundef -Wvla $<$<BOOL:${PROFLINT_WERROR}>:-Werror>)
