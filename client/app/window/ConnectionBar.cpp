#include "ConnectionBar.h"

#include "platform/Save.h"
#include "text/Endpoint.h"
#include "ui/Field.h"
#include "ui/Layout.h"

#include <QLabel>
#include <QPushButton>
#include <QSettings>

namespace muster::window {
namespace {

using namespace Qt::StringLiterals;

// The file and its keys are documented in docs/client.md.
constexpr auto AddressKey = "address";
constexpr auto NameKey = "name";

QSettings settings()
{
    return {QSettings::IniFormat, QSettings::UserScope, u"muster"_s, u"client"_s};
}

} // namespace

ConnectionBar::ConnectionBar(Client &client)
    : m_client(client), m_address(new ui::Field(u"address"_s, Endpoint().hostAndPort(),
                                                settings().value(AddressKey).toString())),
      m_name(new ui::Field(u"name"_s, tr("What others see"), settings().value(NameKey).toString())),
      m_button(ui::button(u"connect"_s, {}, this, [this] {
          offersToConnect() ? connectAndRemember() : m_client.disconnectFromServer();
      }))
{
    setLayout(ui::row({ui::caption(tr("&Server"), m_address),
                       {m_address, 1},
                       ui::caption(tr("&Name"), m_name),
                       {m_name, 1},
                       m_button}));
    layout()->setContentsMargins({});

    for (const QLineEdit *field : {m_address, m_name}) {
        connect(field, &QLineEdit::textChanged, this, &ConnectionBar::showButton);
        connect(field, &QLineEdit::returnPressed, this, [this] {
            if (offersToConnect() || m_client.state() == Client::State::Connecting)
                connectAndRemember();
        });
    }
    connect(&client, &Client::stateChanged, this, &ConnectionBar::showButton);
    showButton();
}

void ConnectionBar::start(const std::optional<QString> &address, const std::optional<QString> &name)
{
    m_address->setText(address.value_or(m_address->text()));
    m_name->setText(name.value_or(m_name->text()));
    connectToServer();
}

QString ConnectionBar::address() const
{
    const QString typed = m_address->text().trimmed();
    return typed.isEmpty() ? m_address->placeholderText() : typed;
}

QString ConnectionBar::name() const
{
    return m_name->text().trimmed();
}

bool ConnectionBar::connectToServer()
{
    emit aboutToConnect();
    const QString nameInUse = m_client.name();
    m_client.setName(name());
    const bool accepted = m_client.connectToServer(address());
    if (accepted)
        m_addressInUse = address();
    else
        m_client.setName(nameInUse);
    showButton();
    return accepted;
}

void ConnectionBar::connectAndRemember()
{
    if (!connectToServer())
        return;
    if (const auto failure =
            platform::saveSettings(settings().fileName(), {{AddressKey, address()}, {NameKey, name()}}))
        qWarning("%s", qPrintable(failure->text));
}

bool ConnectionBar::offersToConnect() const
{
    return m_client.state() == Client::State::Offline || address() != m_addressInUse
           || name() != m_client.name();
}

void ConnectionBar::showButton()
{
    m_button->setText(offersToConnect() ? tr("&Connect") : tr("Dis&connect"));
}

} // namespace muster::window
