#pragma once

#include <QtGlobal>

namespace muster::platform {

/// Whether a window can be opened. QApplication aborts where none can.
bool hasDisplay();

/// How many descriptors may be open at once.
qint64 descriptorLimit();

/// Raises that limit as far as this user may, and returns it.
qint64 raiseDescriptorLimit();

/// Makes a write past the limit on a file's size fail, where SIGXFSZ would end the process. A handler that
/// the program has for that signal stays.
void tolerateFileSizeLimit();

/// Makes it harmless that a standard stream was closed at the start, or loses its reader later. Call it
/// before anything is opened.
void tolerateClosedStreams();

/// Has each allocation of `bytes` or more go back to the system when it is freed. glibc would otherwise
/// return hundreds of megabytes in one call, which stalls the thread that happens to free the last of them.
void mapLargeAllocations(qsizetype bytes);

} // namespace muster::platform
