find_package(Qt6 REQUIRED COMPONENTS Test)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)

# A suite's own code runs once, so optimising it would take longer than it saves.
muster_precompile(muster_test_headers OPTIONS -O0 HEADERS
    <QAbstractItemModel> <QCborArray> <QCborMap> <QCoreApplication> <QDateTime> <QDebug> <QJsonDocument> <QProcess>
    <QRegularExpression> <QTemporaryDir> <QTimer> <QUrl> <QUuid>)

# muster_test(<Name> <library>...) builds <Name>.cpp into one QtTest suite.
function(muster_test name)
    muster_program(${name} SOURCES ${name}.cpp HEADERS muster_test_headers LINK Qt6::Test ${ARGN})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen TIMEOUT 300)
endfunction()

foreach(part support common server client library monitor bench simulation cluster ops admin transport fuzz)
    add_subdirectory(${part})
endforeach()
if(MUSTER_EXAMPLES)
    add_subdirectory(example)
endif()
