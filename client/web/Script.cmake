# cmake -DTSC=<compiler> -DOUTPUT=<file> -P Script.cmake
#
# Compiles the browser client into one classic script that defines `Muster`. A page that is opened as a file can
# load that, and no module.

set(modules ${OUTPUT}.modules)
file(REMOVE_RECURSE ${modules})
execute_process(COMMAND ${TSC} --project ${CMAKE_CURRENT_LIST_DIR}/tsconfig.script.json --outDir ${modules}
    COMMAND_ERROR_IS_FATAL ANY)

set(script [[
// The Muster browser client (MIT licence), compiled into one script: new Muster.Client().
globalThis.Muster = (() => {
const definitions = {};
const loaded = {};
function load(path) {
    const require = (relative) => load(new URL(relative, `file://${path}`).pathname);
    if (!loaded[path]) definitions[path]((loaded[path] = {}), require);
    return loaded[path];
}
]])
file(GLOB_RECURSE names RELATIVE ${modules} ${modules}/*.js)
foreach(name IN LISTS names)
    file(READ ${modules}/${name} code)
    string(APPEND script "\ndefinitions['/${name}'] = (exports, require) => {\n${code}};\n")
endforeach()
file(WRITE ${OUTPUT} "${script}\nreturn load('/index.js');\n})();\n")
