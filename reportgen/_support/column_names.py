"""What the name of a column says about its role."""

import re
from collections.abc import Iterable
from functools import lru_cache

_IDENTIFIERS = {"id", "ids", "identifier", "uid", "barcode", "zip", "zipcode", "postcode", "code"}
_UNITS = {
    *("sample", "subject", "patient", "participant", "individual", "specimen", "case", "record"),
    *("index", "idx", "row", "rowname", "rownames", "obs", "observation", "name", "gene", "geneid"),
    *("sampleid", "subjectid", "patientid", "entrez", "entrezid", "échantillon", "unnamed"),
}
_SUBJECTS = {
    *("subject", "subj", "patient", "participant", "individual", "person", "volunteer", "donor"),
    *("respondent", "animal", "mouse", "rat", "judge", "rater", "assessor", "panelist"),
    *("panellist", "sujet", "juge", "proband", "sujeto", "paciente", "subjectid", "patientid"),
}
_PLACES = {"site", "station", "location", "region", "country", "city", "sensor", "plot"}
_MOMENTS = {
    *("time", "t", "datetime", "day", "week", "hour", "minute", "quarter", "period", "visit"),
    *("timepoint", "time point", "session", "jour", "temps", "datum", "zeit", "fecha"),
}
_QUANTITIES = {
    *("age", "dose", "depth", "temperature", "temp", "ph", "concentration", "size", "level"),
    *("score", "rating", "grade", "rank", "decile", "percentile"),
}
_TIMES = {"year", "yr", "année", "annee", "jahr", "año", "date", "timestamp", "month"}
_GROUPS = {
    *("class", "classe", "group", "groupe", "gruppe", "grupo", "batch", "cluster", "clusters"),
    *("label", "category", "type", "treatment", "condition", "cohort", "replicate", "rep"),
    *("site", "plate", "lane", "donor", "sex", "gender", "species", "cultivar", "variety"),
    *("target", "chr", "chrom", "chromosome", "genotype", "region", "block", "lot"),
}
# Only these mark a group at the end of a longer name: `age_group`, but not `distance_to_target`.
_GROUP_ENDINGS = {"class", "group", "batch", "cluster", "clusters", "label", "category", "type"}
_WORD, _HUMP = re.compile(r"[^\W_]+"), re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
_GENE_FACTS = {
    *("length", "gene length", "start", "end", "strand", "chr", "chromosome"),
    *("entrez", "entrezid", "entrez gene", "entrezgene", "gene", "geneid"),
}
_REMARKS = {"note", "comment", "remark", "remarque", "commentaire", "bemerkung", "kommentar"}
_NUMBERING = {"no", "nr", "num", "number", "id", "code", "name", "index"}
_MEASURE = re.compile(
    r".*[/%°].*|[kmµμunp]?(g|l|m|mol|s|w|wh|v|pa|iu)|pp[mbt]|t|lbs?|oz|eur|usd|[€$£]", re.IGNORECASE
)


@lru_cache(16)
def _words(name: str) -> list[str]:
    return _WORD.findall(_HUMP.sub(" ", name).casefold())


@lru_cache(16)
def _noun(name: str) -> str:
    """`Batch` and `batch no.` are both about a batch."""
    words = _words(name.removesuffix(": 0"))
    return " ".join(words[:-1] if len(words) > 1 and words[-1] in _NUMBERING else words)


def is_identifier(name: str) -> bool:
    if not {"of", "per"}.isdisjoint(words := _words(name)):
        return False
    if _noun(name) in _UNITS or _noun(name) in _SUBJECTS:
        return True
    return bool(words and (words[-1] in _IDENTIFIERS or words[0] == "id"))


def is_subject(name: str) -> bool:
    """Whether the name is that of someone who may be measured again, as `patient` or `cow_id`."""
    if _noun(name) in _SUBJECTS:
        return True
    return "id" in _words(name) and not (is_group(_noun(name)) or is_moment(name))


def is_moment(name: str) -> bool:
    """Whether an annotation of this name says when a row was measured. A variable may not."""
    return is_time(name) or _noun(name) in _MOMENTS


def is_time(name: str) -> bool:
    words = _words(name)
    ends_in_year = len(words) == 2 and words[1] == "year" and words[0].isalpha()
    return _noun(name) in _TIMES or (ends_in_year and words[0] not in ("per", "one", "last"))


def is_group(name: str) -> bool:
    if not {"of", "per"}.isdisjoint(words := _words(name)):
        return False
    return _noun(name) in _GROUPS or not _GROUP_ENDINGS.isdisjoint(words[-1:])


def is_quantity(name: str) -> bool:
    """Whether the name is that of an amount which a design may set in even steps, as a dose is."""
    return not _QUANTITIES.isdisjoint(_words(name))


def is_place(name: str) -> bool:
    return _noun(name) in _PLACES


def is_remark(name: str) -> bool:
    return _noun(name).removesuffix("s") in _REMARKS


def is_label_name(name: str) -> bool:
    """Whether a column of this name describes the rows, even if it holds numbers."""
    return is_identifier(name) or is_time(name) or is_group(name)


def describes_gene(name: str) -> bool:
    """Whether, in a table with genes in rows, a column of this name is not a sample."""
    return _noun(name) in _GENE_FACTS


def are_units(name: str, levels: Iterable[str]) -> bool:
    """Whether a column gives units of measurement. One named `unit` may also give a ward."""
    return _noun(name) in ("unit", "units", "uom") and any(map(_MEASURE.fullmatch, levels))
