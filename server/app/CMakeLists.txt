muster_library(muster_server_app
    SOURCES
        Binding.cpp
        BrokerUrl.cpp
        ConfigFile.cpp
        Exposure.cpp
        LineWriter.cpp
        Log.cpp
        Options.cpp
        Program.cpp
        SampleConfig.cpp
        Service.cpp
        Settings.cpp
        TicketFiles.cpp
    PUBLIC muster_admin_server muster_cli muster_metrics muster_runtime
    PRIVATE muster_tickets)
muster_optional(muster_server_app CONFIG
    FEATURE "configuration files" PACKAGE libtomlplusplus-dev PKG_CONFIG tomlplusplus)

if(NOT MUSTER_PROGRAMS)
    return()
endif()

# For services, and for machines that have no GUI library.
muster_program(muster-server-headless SOURCES main.cpp LINK muster_server_app)

muster_program(muster-server SOURCES main.cpp LINK muster_server_app)
if(TARGET muster_monitor)
    target_link_libraries(muster-server PRIVATE muster_monitor)
    target_compile_definitions(muster-server PRIVATE MUSTER_HAS_MONITOR)
endif()
