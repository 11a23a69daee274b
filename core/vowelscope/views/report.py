"""One recording's explanation as a single HTML file that needs no network."""

from vowelscope.analysis.result import Analysis
from vowelscope.audio.samples import media_type
from vowelscope.clinic.ranges import Reference, read_speech
from vowelscope.clinic.series import load_series
from vowelscope.common.errors import VowelscopeError
from vowelscope.study.store import Study
from vowelscope.study.voices import is_held
from vowelscope.views import sentences
from vowelscope.views.interview import moments, stored_contributions, timeline_view
from vowelscope.views.markup import clock, data_uri, render, stylesheet
from vowelscope.views.person import default_size, person_view
from vowelscope.views.score_card import score_card
from vowelscope.views.visit_sentences import about_recording, questionnaire_name
from vowelscope.views.voices import about_held, about_overlap, who_is_measured
from vowelscope.views.vowel_space import speaker_chart


def report(
    study: Study, recording: str, *, n: int | None = None, reference: Reference | None = None, model: str | None = None
) -> str:
    record = study.record(recording)
    analysis = study.load(record)
    if model:
        analysis = analysis.under(model)
    labels = record.labels
    n, card, scores = n or default_size(analysis), study.card(analysis.scoring.model), analysis.scoring.scores
    if n not in scores:
        raise VowelscopeError(f"The model has no window size {n}; choose from {', '.join(map(str, scores))}.")
    contributions, utterances = stored_contributions(analysis, n), analysis.utterances
    key_moments = moments(analysis, contributions)
    clips = [data_uri(clip, media_type(clip)) for clip in study.clips(analysis.id, [m.turn for m in key_moments])]
    reference = reference or read_speech(analysis.sex, rates_from_words=analysis.rates_from_words)
    facts = [
        labels.person,
        labels.sex,
        labels.date,
        None if labels.phq is None else f"{questionnaire_name(labels.phq_version)}: {labels.phq}",
        f"model {card.id}",
    ]
    return render(
        "report",
        id=analysis.id,
        css=stylesheet(),
        facts=filter(None, facts),
        measured=filter(None, [who_is_measured(analysis), about_overlap(analysis)]),
        held=about_held(record.person.code) if is_held(study, record) else None,
        notices=[*analysis.notices, sentences.SYNTHETIC] if study.read_only else analysis.notices,
        person=person_view(analysis, reference),
        score=score_card(analysis, n, card),
        changes=about_recording(load_series(study, record.person.code), analysis.id),
        takeaway=sentences.about_interview(analysis, n),
        timeline=timeline_view(analysis, n, contributions, with_moments=False),
        moments=list(zip(key_moments, clips or [""] * len(key_moments), strict=True)),
        notes=[
            (clock(row.start_s), row)
            for row in utterances[utterances["excluded"] | (utterances["note"] != "")].itertuples()
        ],
        vowels=_vowel_chart(analysis),
        about=card.about,
        evidence=[
            (size, f"{score.value:.2f}" if score else "none", card.trust(size)) for size, score in scores.items()
        ],
    )


def _vowel_chart(analysis: Analysis) -> str | None:
    if analysis.kept_vowels.dropna().empty:
        return None
    figure = speaker_chart(analysis).update_layout(template={"layout": {"plot_bgcolor": "white"}})
    return figure.to_html(full_html=False, include_plotlyjs=True, config={"displayModeBar": False, "responsive": True})
