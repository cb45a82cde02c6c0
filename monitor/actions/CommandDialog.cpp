#include "actions/CommandDialog.h"

#include "actions/Commander.h"
#include "util/Endpoint.h"
#include "util/Text.h"
#include "util/Units.h"
#include "widgets/Banner.h"
#include "widgets/Field.h"
#include "widgets/Format.h"
#include "widgets/Label.h"
#include "widgets/Layout.h"

#include <QDialogButtonBox>
#include <QPushButton>

namespace muster::monitor {
namespace {

using namespace Qt::StringLiterals;
using admin::Command;

Result<Command> parseBan(const QString &typed)
{
    return Command(admin::Ban{typed});
}

Result<Command> parseNotice(const QString &typed)
{
    if (typed.isEmpty() || !isCleanText(typed, admin::MaxNoticeBytes)) {
        return Failure{CommandDialog::tr("A notice is one line of 1 to %1 bytes.")
                           .arg(ui::countText(admin::MaxNoticeBytes))};
    }
    return Command(admin::Notice{typed});
}

Result<Command> parseDrain(const QString &typed)
{
    if (typed.isEmpty())
        return Command(admin::Drain{});
    const Result<Duration> within = parseDuration(typed, 1ms, 24h);
    if (!within)
        return Failure{within.problem()};
    return Command(admin::Drain{quint32(*within / 1ms)});
}

} // namespace

void CommandDialog::ban(Commander &commander, const QString &address, QWidget *parent)
{
    const Result<Endpoint> peer = Endpoint::parse(address);
    const Form form{.title = tr("Ban"),
                    .consequence = tr("This ends every session from the address or range, and keeps new "
                                      "ones out until you unban it."),
                    .caption = tr("&Address"),
                    .hint = tr("203.0.113.7 or 203.0.113.0/24"),
                    .text = peer && !address.isEmpty() ? peer->host : QString(),
                    .verb = tr("&Ban"),
                    .parse = parseBan};
    (new CommandDialog(commander, form, parent))->open();
}

void CommandDialog::notice(Commander &commander, QWidget *parent)
{
    const Form form{.title = tr("Notice"),
                    .consequence = tr("Every connected session gets this line, except plain ones."),
                    .caption = tr("&Text"),
                    .hint = tr("The server restarts in five minutes."),
                    .verb = tr("&Send"),
                    .parse = parseNotice};
    (new CommandDialog(commander, form, parent))->open();
}

void CommandDialog::drain(Commander &commander, QWidget *parent)
{
    const Form form{.title = tr("Drain"),
                    .consequence = tr("The server refuses new sessions, rooms and matches, and exits as soon "
                                      "as no match is playing. This cannot be undone."),
                    .caption = tr("&Exit regardless after"),
                    .hint = tr("90s, 5m, or empty for the server's setting"),
                    .verb = tr("&Drain"),
                    .parse = parseDrain};
    (new CommandDialog(commander, form, parent))->open();
}

CommandDialog::CommandDialog(Commander &commander, const Form &form, QWidget *parent)
    : QDialog(parent->window()), m_commander(commander),
      m_field(new ui::Field(u"argument"_s, form.hint, form.text)), m_refusal(new ui::Banner(u"refusal"_s))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(form.title);
    m_field->setMinimumWidth(fontMetrics().horizontalAdvance(u'0') * 42);
    auto *consequence = new ui::Label(form.consequence);
    consequence->setWordWrap(true);
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_proceed = buttons->addButton(form.verb, QDialogButtonBox::AcceptRole);
    setLayout(ui::column(
        {consequence, ui::row({ui::caption(form.caption, m_field), m_field}), m_refusal, buttons}));
    layout()->setSizeConstraint(QLayout::SetFixedSize);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this,
            [this, parse = form.parse] { submit(parse(m_field->text().simplified())); });
}

void CommandDialog::submit(const Result<Command> &command)
{
    if (!command)
        return refuse(command.problem());
    m_field->setFocus(); // Or it would pass to Cancel.
    m_proceed->setEnabled(false);
    m_commander.send(*command, this, [this](const admin::Answer &answer) { return takeAnswer(answer); });
}

bool CommandDialog::takeAnswer(const admin::Answer &answer)
{
    if (isDone(answer))
        accept();
    else
        refuse(answer.text);
    return isVisible();
}

void CommandDialog::refuse(const QString &why)
{
    m_refusal->showMessage(ui::Tone::Bad, why);
    m_proceed->setEnabled(true);
    m_field->setFocus();
}

} // namespace muster::monitor
