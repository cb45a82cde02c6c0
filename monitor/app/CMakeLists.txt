muster_program(muster-monitor SOURCES main.cpp LINK muster_monitor muster_remote)
