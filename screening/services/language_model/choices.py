"""What a lead decides about the language model. Each step goes into the audit log, from which reports tell of it."""

from typing import Any

from screening.chat import Server
from screening.errors import UserError
from screening.models import Event, FailedReading, Member, ModelAnswer, Project
from screening.queries.language_model import accuracy, history, sight, trials
from screening.queries.language_model.answers import prompt_of, use_of
from screening.queries.language_model.history import Step
from screening.rules.wording import counted
from screening.services.core import audit_log, locking
from screening.services.language_model import answers, reading, server


def server_seen(project: Project, address: str, model: str) -> Server:
    """The site's server, provided that it is the one that the lead was looking at, and that there is work for it."""
    configured = server.configured()
    if configured is None:
        raise UserError("This site has no language model. An admin can set one up under Admin, Services.")
    if (configured.address, configured.model) != (address, model):
        raise UserError(
            f"The site's language model is now {configured.model} at {configured.address}. "
            "Nothing was sent. Try again if you agree to that."
        )
    obstacle = prompt_of(project).obstacle
    if obstacle:
        raise UserError(obstacle)
    return configured


def has_been_tried(project: Project, model: str) -> bool:
    return accuracy.briefings(project).filter(model=model).exists()


def turn_on(lead: Member, address: str, model: str) -> None:
    """Agree that the project's text goes to this server and model. If it is on already, go on reading."""
    with locking.locked(lead.project) as project:
        server_seen(project, address, model)
        if not has_been_tried(project, model):
            raise UserError(f"Try the model on {trials.SIZE} citations first, to see that it gives usable answers.")
        use = use_of(project)
        if (use.is_on, use.address, use.model) != (True, address, model):
            use.is_on = True
            use.address = address
            use.model = model
            use.save()
            host = server.host(address)
            log(lead, Step.ON, f"Turned on the language model {model} at {host}", model=model, host=host)
            answers.scores_changed(project)
        reading.start(project)


def turn_off(lead: Member) -> None:
    """Its answers are kept, so turning it on again costs nothing."""
    with locking.locked(lead.project) as project:
        use = use_of(project)
        if use.is_on:
            use.is_on = False
            use.save()
            reading.stop(project)
            log(lead, Step.OFF, "Turned off the language model")
            answers.scores_changed(project)


def show_before_voting(lead: Member, shown: bool) -> None:
    with locking.locked(lead.project) as project:
        use = use_of(project)
        if use.shown_before_voting == shown:
            return
        use.shown_before_voting = shown
        use.save()
        if shown:
            log(lead, Step.SHOWN, "Let reviewers see the language model's answers before they vote")
        else:
            log(lead, Step.HIDDEN, "Hid the language model's answers from reviewers until they have voted")


def try_skipped_again(lead: Member) -> None:
    with locking.locked(lead.project) as project:
        if reading.agreed_server(project) is None:
            raise UserError("The language model is not reading for this project. Turn it on first.")
        FailedReading.objects.filter(briefing__project=project).delete()
        reading.start(project)


def look_at_trial(lead: Member) -> None:
    """Open to a lead the answers of the trial on citations that they could still vote on."""
    configured = server.configured()
    with locking.locked(lead.project):
        trial = trials.latest(lead, configured.model) if configured else None
        if trial and trial.hidden:
            summary = (
                f"Looked at the language model's answers on {counted(len(trial.hidden), 'citation')} before voting"
            )
            log(lead, Step.LOOKED, summary, citations=trial.hidden)


def note_archive(lead: Member) -> None:
    """The lead has an archive, which holds every answer."""
    looks = [entry for entry in history.entries_of(lead) if entry.step == Step.LOOKED]
    last_archive = max((look.at for look in looks if look.citations is None), default=None)
    stored = ModelAnswer.objects.filter(briefing__project=lead.project_id)
    is_noted = last_archive is not None and not stored.filter(at__gt=last_archive).exists()
    if not is_noted and sight.hides_answers(lead):
        log(lead, Step.LOOKED, "Could see all the language model's answers so far, in an archive")


def log(member: Member, step: Step, summary: str, **detail: Any) -> None:
    audit_log.record(member.project, member, Event.Kind.SETTING, summary, language_model=step.value, **detail)
