muster_program(muster-ctl
    SOURCES Ask.cpp Json.cpp Tables.cpp Verbs.cpp main.cpp
    LINK muster_remote muster_jwt)
