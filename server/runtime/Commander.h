#pragma once

#include "BanStore.h"
#include "admin/Commands.h"

namespace muster {

class ServerThread;

/// Carries out an operator's commands and words the answers. It runs on the server's owning thread, so that
/// players never wait for the ban file.
class Commander
{
public:
    Commander(ServerThread &server, QString bansFile) : m_server(server), m_bans(std::move(bansFile)) {}

    admin::Answer execute(const admin::Command &command);

    /// Puts the ban file into force.
    std::optional<Failure> loadBans();

    /// Stores bans that are already in force, because another node made them. If that fails, it is tried
    /// again with each later change or reload.
    void keepBans(const BanChanges &changes);

private:
    admin::Answer run(const admin::Start &start);
    admin::Answer run(const admin::Stop &stop);
    admin::Answer run(const admin::Kick &kick);
    admin::Answer run(const admin::Ban &ban);
    admin::Answer run(const admin::Unban &unban);
    admin::Answer run(const admin::Notice &notice);
    admin::Answer run(const admin::Drain &drain);
    static admin::Answer run(const admin::Inspect &inspect);

    /// Returns whether that differs from what is in force.
    Result<bool> storeBan(const AddressRange &range, bool banned);

    void saveHeardBans();

    /// Gives the server `changes`, and whatever else is new in the store. Returns how many sessions ended.
    qsizetype enforceBans(BanChanges changes = {});

    ServerThread &m_server;
    BanStore m_bans;
    BanList m_enforced;   ///< What the server knows of the store.
    BanChanges m_unsaved; ///< Other nodes' changes, in force but not yet in the store.
};

} // namespace muster
