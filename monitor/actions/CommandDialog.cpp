#include "actions/CommandDialog.h"

#include "actions/CommandSender.h"
#include "text/Endpoint.h"
#include "ui/Banner.h"
#include "ui/Field.h"
#include "ui/Label.h"
#include "ui/Layout.h"

#include <QDialogButtonBox>
#include <QPushButton>

namespace muster::monitor {
namespace {

using namespace Qt::StringLiterals;
using admin::Command;

/// An optional argument may be left empty.
template <typename Typed>
Result<Command> parse(const QString &typed)
{
    const Result<Typed> command =
        typed.isEmpty() && Typed::usage.argument[0] == '[' ? Typed() : Typed::parse(typed);
    if (!command)
        return Failure{command.problem()};
    return Command(*command);
}

} // namespace

void CommandDialog::ban(CommandSender &commands, const QString &address, QWidget *parent)
{
    const Result<Endpoint> peer = Endpoint::parse(address);
    const Form form{.title = tr("Ban"),
                    .consequence = tr("This ends every session from the address or range, and keeps new "
                                      "ones out until you unban it."),
                    .caption = tr("&Address"),
                    .hint = tr("203.0.113.7 or 203.0.113.0/24"),
                    .text = peer && !address.isEmpty() ? peer->host : QString(),
                    .verb = tr("&Ban"),
                    .parse = parse<admin::Ban>};
    (new CommandDialog(commands, form, parent))->open();
}

void CommandDialog::notice(CommandSender &commands, QWidget *parent)
{
    const Form form{.title = tr("Notice"),
                    .consequence = tr("Every connected session gets this line, except plain ones."),
                    .caption = tr("&Text"),
                    .hint = tr("The server restarts in five minutes."),
                    .verb = tr("&Send"),
                    .parse = parse<admin::Notice>};
    (new CommandDialog(commands, form, parent))->open();
}

void CommandDialog::drain(CommandSender &commands, QWidget *parent)
{
    const Form form{.title = tr("Drain"),
                    .consequence = tr("The server refuses new sessions, rooms and matches, and exits as soon "
                                      "as no match is playing. This cannot be undone."),
                    .caption = tr("&Exit regardless after"),
                    .hint = tr("90s, 5m, or empty for the server's setting"),
                    .verb = tr("&Drain"),
                    .parse = parse<admin::Drain>};
    (new CommandDialog(commands, form, parent))->open();
}

CommandDialog::CommandDialog(CommandSender &commands, const Form &form, QWidget *parent)
    : QDialog(parent->window()), m_commands(commands),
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
    m_commands.send(*command, this, [this](const admin::Answer &answer) { return takeAnswer(answer); });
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
