add_subdirectory(narration)
add_subdirectory(terminal)

muster_program(muster-client SOURCES main.cpp SeatKeeper.cpp LINK muster_client_terminal)
if(MUSTER_WIDGETS)
    add_subdirectory(window)
    target_link_libraries(muster-client PRIVATE muster_client_window)
    target_compile_definitions(muster-client PRIVATE MUSTER_HAS_WINDOW)
endif()
