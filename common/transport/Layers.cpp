#include "transport/Layers.h"

namespace muster {
namespace {

/// Passes what `write` appends to a string through `tls`, if there is one.
void throughTls(TlsLayer *tls, std::string &output, const auto &write)
{
    if (!tls)
        return write(output);
    thread_local std::string plain;
    plain.clear();
    write(plain);
    tls->seal(plain, output);
}

} // namespace

std::span<char> Layers::open(std::span<char> input, std::string &output)
{
    return unframe(tls ? tls->open(input, output) : input, output);
}

std::span<char> Layers::unframe(std::span<char> plain, std::string &output)
{
    if (webSocket)
        throughTls(tls.get(), output, [&](std::string &replies) { plain = webSocket->open(plain, replies); });
    return plain;
}

void Layers::seal(std::span<const ByteView> pieces, std::string &output) const
{
    throughTls(tls.get(), output, [&](std::string &plain) {
        if (webSocket)
            return webSocket->seal(pieces, plain);
        for (const ByteView piece : pieces)
            plain += piece;
    });
}

void Layers::close(std::string &output, WebSocketLayer::CloseCode code, std::string_view reason)
{
    if (webSocket)
        throughTls(tls.get(), output, [&](std::string &plain) { webSocket->close(code, reason, plain); });
    if (tls)
        tls->close(output);
}

} // namespace muster
