#include "RoomDialog.h"

#include "Narrator.h"
#include "text/Text.h"
#include "ui/Banner.h"
#include "ui/Field.h"
#include "ui/Label.h"
#include "ui/Layout.h"
#include "wire/RoomRequests.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPushButton>
#include <QSpinBox>

namespace muster::window {
namespace {

using namespace Qt::StringLiterals;

/// Without the spaces and line ends that come along with a paste, except in a password.
QString textOf(const QLineEdit *field)
{
    return field->echoMode() == QLineEdit::Password ? field->text() : field->text().trimmed();
}

} // namespace

void RoomDialog::create(Client &client, QWidget *parent)
{
    auto *dialog = new RoomDialog(client, tr("Create a room"), tr("&Create"), parent);
    const QLineEdit *name = dialog->addText(u"roomName"_s, tr("&Name"), tr("Optional"));
    const QLineEdit *mode = dialog->addText(u"mode"_s, tr("&Mode"), tr("Optional"));
    const QSpinBox *seats = dialog->addSeats();
    const QLineEdit *password = dialog->addPassword(tr("Optional"));
    const QCheckBox *hidden = dialog->addOption(u"private"_s, tr("P&rivate: unlisted, joined by its code"));
    const QCheckBox *lateJoin = dialog->addOption(u"lateJoin"_s, tr("&Late join: open during a match"));
    dialog->openFor([=, &client] {
        client.createRoom({.seats = seats->value(),
                           .name = textOf(name),
                           .mode = textOf(mode),
                           .password = textOf(password),
                           .isPrivate = hidden->isChecked(),
                           .lateJoin = lateJoin->isChecked()});
    });
}

void RoomDialog::joinByCode(Client &client, QWidget *parent)
{
    auto *dialog = new RoomDialog(client, tr("Join by code"), tr("&Join"), parent);
    const QLineEdit *code =
        dialog->addText(u"code"_s, tr("C&ode"), tr("Six characters, from someone inside"));
    const QLineEdit *password = dialog->addPassword(tr("If the room has one"));
    const QCheckBox *spectate = dialog->addOption(u"spectate"_s, tr("As a &spectator"));
    dialog->openFor(
        [=, &client] { client.joinRoomByCode(textOf(code), textOf(password), spectate->isChecked()); });
}

void RoomDialog::quickMatch(Client &client, QWidget *parent)
{
    auto *dialog = new RoomDialog(client, tr("Quick match"), tr("&Find a room"), parent);
    dialog->m_form->addRow(
        new ui::Label(tr("Joins an open room like this, or creates one."), ui::Tone::Muted));
    const QSpinBox *seats = dialog->addSeats();
    const QLineEdit *mode = dialog->addText(u"mode"_s, tr("&Mode"), tr("Optional"));
    dialog->openFor([=, &client] { client.quickMatch(seats->value(), textOf(mode)); });
}

void RoomDialog::askPassword(Client &client, const RoomInfo &room, bool spectate, QWidget *parent)
{
    auto *dialog = new RoomDialog(client, tr("Join a room"), tr("&Join"), parent);
    dialog->m_form->addRow(new ui::Label(tr("Room %1 has a password.").arg(roomLabel(room))));
    const QLineEdit *password = dialog->addPassword();
    dialog->openFor([=, &client, id = room.id] { client.joinRoom(id, textOf(password), spectate); });
}

RoomDialog::RoomDialog(Client &client, const QString &title, const QString &verb, QWidget *parent)
    : QDialog(parent), m_form(new QFormLayout), m_refusal(new ui::Banner(u"refusal"_s)),
      m_buttons(new QDialogButtonBox(QDialogButtonBox::Cancel)),
      m_submit(m_buttons->addButton(verb, QDialogButtonBox::AcceptRole))
{
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);

    connect(m_buttons, &QDialogButtonBox::accepted, this, &RoomDialog::submit);
    connect(m_buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&client, &Client::roomEntered, this, &QDialog::accept);
    connect(&client, &Client::sessionEnded, this, &QDialog::reject);
    connect(&client, &Client::requestFailed, this,
            [this](const RequestError &error) { showRefusal(error.text); });
}

QLineEdit *RoomDialog::addText(const QString &objectName, const QString &label, const QString &hint)
{
    auto *field = new ui::Field(objectName, hint);
    field->setAccessibleName(QString(label).remove(u'&'));
    field->setMinimumWidth(fontMetrics().averageCharWidth() * 40);
    m_form->addRow(label, field);
    m_texts << field;
    return field;
}

QLineEdit *RoomDialog::addPassword(const QString &hint)
{
    QLineEdit *field = addText(u"password"_s, tr("&Password"), hint);
    field->setEchoMode(QLineEdit::Password);
    return field;
}

QSpinBox *RoomDialog::addSeats()
{
    auto *field = new QSpinBox;
    field->setObjectName("seatCount");
    field->setRange(1, wire::MaxSeats);
    field->setValue(RoomOptions().seats);
    field->selectAll();
    m_form->addRow(tr("&Seats"), field);
    return field;
}

QCheckBox *RoomDialog::addOption(const QString &objectName, const QString &label)
{
    auto *field = new QCheckBox(label);
    field->setObjectName(objectName);
    m_form->addRow(QString(), field);
    return field;
}

void RoomDialog::openFor(std::function<void()> request)
{
    m_request = std::move(request);
    setLayout(ui::column({m_form, m_refusal, m_buttons})); // Only now, as this sets the tab order.
    layout()->setSizeConstraint(QLayout::SetFixedSize);
    m_submit->setDefault(true);
    open();
}

void RoomDialog::submit()
{
    for (QLineEdit *field : std::as_const(m_texts)) {
        if (!isCleanText(textOf(field), wire::MaxLabelBytes)) {
            field->setFocus();
            return showRefusal(tr("%1: one line of up to %2 bytes, please.")
                                   .arg(field->accessibleName(), QString::number(wire::MaxLabelBytes)));
        }
    }
    m_submit->setEnabled(false);
    m_request();
}

void RoomDialog::showRefusal(const QString &text)
{
    m_refusal->showMessage(ui::Tone::Bad, text);
    m_submit->setEnabled(true);
}

} // namespace muster::window
