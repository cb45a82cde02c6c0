# Shared by the scripts beside it, which treat the project in game/ as a user of Muster would.
cmake_minimum_required(VERSION 3.22)

file(REMOVE_RECURSE ${SCRATCH})

function(run)
    execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(configure_game folder)
    run(${CMAKE_COMMAND} -S ${SOURCE}/tests/install/game -B ${SCRATCH}/${folder} -G ${GENERATOR}
        --no-warn-unused-cli -DCMAKE_CXX_COMPILER=${COMPILER} -DQt6_DIR=${QT}
        "-DCMAKE_CXX_FLAGS=${COMPILE_FLAGS}" "-DCMAKE_EXE_LINKER_FLAGS=${LINK_FLAGS}" ${ARGN})
endfunction()
