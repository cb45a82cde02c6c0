muster_library(muster_rules SOURCES RulesFolder.cpp PUBLIC muster_rooms PRIVATE muster_platform)

find_package(Qt6 QUIET COMPONENTS Qml)
muster_optional(muster_rules SCRIPTS FEATURE "rules in JavaScript" PACKAGE qt6-declarative-dev TARGET Qt6::Qml)
if(MUSTER_HAS_SCRIPTS)
    # A game links this as an archive, where a Qt resource would need a call to be kept.
    file(READ room.js MUSTER_ROOM_JS)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS room.js)
    file(CONFIGURE OUTPUT RoomJs.h CONTENT "inline constexpr char RoomJs[] = R\"js(@MUSTER_ROOM_JS@)js\";\n" @ONLY)
    target_include_directories(muster_rules PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
    target_sources(muster_rules PRIVATE RulesModule.cpp ScriptBridge.cpp ScriptLogic.cpp Watchdog.cpp)
endif()
