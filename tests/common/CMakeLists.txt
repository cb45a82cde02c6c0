muster_test(WireTest muster_common)
muster_test(UtilTest muster_cli)
target_compile_definitions(WireTest PRIVATE SAMPLES_FILE="${CMAKE_CURRENT_SOURCE_DIR}/packet-samples.txt")
