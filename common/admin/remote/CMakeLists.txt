muster_library(muster_remote_protocol
    SOURCES ClientEnd.cpp ServerEnd.cpp
    PUBLIC muster_common)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(local_socket LocalSocketLinux.cpp)
else()
    set(local_socket LocalSocketPortable.cpp)
endif()

muster_library(muster_remote
    SOURCES Channel.cpp Connection.cpp RemoteAdmin.cpp Target.cpp TargetOptions.cpp ${local_socket}
    PUBLIC muster_remote_protocol muster_platform
    PRIVATE muster_tls)
