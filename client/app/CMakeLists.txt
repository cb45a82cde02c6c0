muster_program(muster-client SOURCES main.cpp LINK muster_client_terminal)
