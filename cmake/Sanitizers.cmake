# AddressSanitizer and UndefinedBehaviorSanitizer for every target, stopping at the first finding.
add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g1)
add_link_options(-fsanitize=address,undefined)

# Such a build is a second one, so it saves time on headers. The first still finds a missing include.
file(GENERATE OUTPUT precompiled.cpp CONTENT "")
muster_library(muster_precompiled SOURCES ${PROJECT_BINARY_DIR}/precompiled.cpp PUBLIC Qt6::Core)
target_precompile_headers(muster_precompiled PRIVATE
    <algorithm> <chrono> <deque> <functional> <map> <memory> <optional> <random> <set> <unordered_map> <variant>
    <QAbstractItemModel> <QCoreApplication> <QDebug> <QHash> <QStringList> <QVariant>)
