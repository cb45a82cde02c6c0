if(NOT TARGET muster-bench)
    return()
endif()

muster_test(BenchChecksTest muster_bench)

muster_test(BenchProgramTest muster_bench muster_certificates)
add_dependencies(BenchProgramTest muster-bench muster-bare-relay muster-server)
target_compile_definitions(BenchProgramTest PRIVATE PROGRAM_DIRECTORY="$<TARGET_FILE_DIR:muster-bench>")
