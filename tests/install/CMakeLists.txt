foreach(name InstallTest SubprojectTest)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND}
        -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR} -DCONFIG=$<CONFIG>
        -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/${name}
        -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER} -DQT=${Qt6_DIR}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cmake)
    set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endforeach()
