#pragma once

#include <muster/Client.h>

#include <QWidget>

#include <optional>

class QLineEdit;
class QPushButton;

namespace muster::window {

/// The server's address and the player's name, remembered from one run to the next, and the Connect button.
class ConnectionBar : public QWidget
{
    Q_OBJECT

public:
    explicit ConnectionBar(Client &client);

    /// Fills in what is given, and connects.
    void start(const std::optional<QString> &address, const std::optional<QString> &name);

    QString address() const;
    QString name() const;

signals:
    void aboutToConnect();

private:
    bool connectToServer();
    void connectAndRemember();
    bool offersToConnect() const;
    void showButton();

    Client &m_client;
    QLineEdit *m_address;
    QLineEdit *m_name;
    QPushButton *m_button;
    QString m_addressInUse; ///< As it was typed.
};

} // namespace muster::window
