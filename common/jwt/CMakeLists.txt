muster_library(muster_jwt SOURCES Jwt.cpp Mint.cpp PUBLIC muster_common)
muster_optional(muster_jwt TICKETS FEATURE "tickets" PACKAGE "libjwt-dev and libssl-dev" PKG_CONFIG libjwt libcrypto)
