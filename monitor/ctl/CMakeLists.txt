muster_program(muster-ctl
    SOURCES Ask.cpp Json.cpp TextTables.cpp Verbs.cpp main.cpp
    LINK muster_remote muster_jwt)
