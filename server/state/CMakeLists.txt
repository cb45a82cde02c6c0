muster_library(muster_state SOURCES StateFolder.cpp PUBLIC muster_core)

muster_optional(muster_state STATE FEATURE "state that outlives a restart" PACKAGE libsqlite3-dev PKG_CONFIG sqlite3)
