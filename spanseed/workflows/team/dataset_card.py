"""A dataset card: what a project's confirmed labels are, and how they were made."""

from collections.abc import Iterator
from datetime import date

from spanseed.engine.evaluation.agreement import Agreement
from spanseed.engine.text.markdown import plain
from spanseed.storage import labels, sources
from spanseed.storage.project import Project
from spanseed.version import VERSION
from spanseed.workflows.annotation.guidelines import Guidelines
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.team.agreement import AgreementReport


def text_of(project: Project) -> str:
    lines = [*_counts(project), *_agreement(AgreementReport.of(project))]
    return "\n".join([*lines, "", Guidelines.of(project).markdown(level=2)])


def _counts(project: Project) -> Iterator[str]:
    overview = Overview.of(project)
    with project.reading() as db:
        suggested = labels.suggested_by_type(db)
        documents = sum(source.documents for source in sources.all_sources(db))
    tally = overview.tally
    yield "---\ntask_categories: [token-classification]\n---\n"
    yield f"# {plain(overview.name)}\n\nWritten on {date.today()} by spanseed {VERSION}.\n"
    yield (
        f"Of {tally.sentences:,} sentences in {documents:,} documents, {tally.confirmed:,} are "
        f"confirmed, and {tally.disputed:,} are left out as disputed. "
        f"{overview.check_set.labelled:,} of the confirmed ones are check sentences.\n"
    )
    yield "| Type | Labels | Of those, begun as a model’s suggestion |\n|---|---|---|"
    for one in overview.types:
        counts = overview.confirmed_labels[one.id], suggested[one.id]
        yield f"| {plain(one.name)} | {counts[0]:,} | {counts[1]:,} |"
    yield "\nHow imported labels began is not known.\n"


def _agreement(report: AgreementReport) -> Iterator[str]:
    yield "## Agreement\n"
    if not report.compared:
        yield "No sentence has been labelled by two people."
        return
    overall = report.overall()
    yield "Mean pairwise entity F1 with a 95% interval, and Cohen’s kappa by word."
    yield "They are of people’s own labels, before adjudication.\n"
    yield "| | Sentences | F1 | Kappa |\n|---|---|---|---|"
    yield _row("All", overall)
    yield from (
        _row(f"Labelled {name}", own) for name, own in report.by(lambda c: c.condition).items()
    )
    yield from (
        _row(" and ".join(pair), own) for pair, own in report.by(lambda c: c.double.people).items()
    )
    yield from (f"| {plain(name)} | | {f1:.3f} | |" for name, f1 in overall.types.items())
    yield "\n| Person | Sentences confirmed |\n|---|---|"
    yield from (f"| {plain(person.name)} | {person.confirmed:,} |" for person in report.progress)


def _row(name: str, own: Agreement) -> str:
    f1 = "{:.3f} ({:.3f} to {:.3f})".format(*own.f1) if own.f1 else ""
    kappa = "" if own.kappa is None else f"{own.kappa:.3f}"
    return f"| {plain(name)} | {own.sentences:,} | {f1} | {kappa} |"
