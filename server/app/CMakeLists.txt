muster_library(muster_server_options
    SOURCES Options.cpp Settings.cpp
    PUBLIC muster_server muster_cli)

muster_program(muster-server SOURCES main.cpp LINK muster_server_options)
if(TARGET muster_monitor)
    target_link_libraries(muster-server PRIVATE muster_monitor)
    target_compile_definitions(muster-server PRIVATE MUSTER_HAS_MONITOR)
endif()
