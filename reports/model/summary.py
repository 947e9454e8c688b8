"""A sweep's cells as a reader meets them: named, grouped into settings and methods, and rounded."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from numbers import Real

from . import labels
from .colours import method_colour
from .document import Estimate
from .measure import Measure, main_measures
from .results import GROUPS, SweepResults, is_setting
from .rounding import distinct_texts, justified_digits
from .text import MARKED, PARTIAL, plain

_NAMES = (*GROUPS, "case", "method")

Rows = Sequence[int]


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


class Summary:
    """A cell is a row number of the summary. A field is `design`, `estimator`, `criterion` or a swept key."""

    def __init__(self, results: SweepResults) -> None:
        frame = results.summary
        self.results = results
        self.rows = range(len(frame))
        fields = list(dict.fromkeys([*GROUPS, *results.swept]))
        self.settings = [field for field in fields if is_setting(field)]
        methods = [field for field in fields if not is_setting(field)]
        self.methods = sorted(methods, key=lambda field: (field != "method", field.startswith("criterion")))
        self.raw = {field: frame[field].astype(object).where(frame[field].notna(), None).tolist() for field in fields}
        self.text = {field: self._texts(field) for field in fields}
        """Each cell's value of a field: different for different values, and empty where the field does not apply."""
        self.mean = {measure: self._floats(measure) for measure in results.measures}
        self.se = {measure: self._floats(f"{measure}_se") for measure in results.measures}
        self.tied = {measure: results.tied[measure].fillna(False).astype(bool).tolist() for measure in results.tied}
        self.fits: list[int] = (frame["reps"] - frame["n_failed"]).astype(int).tolist()
        self.partial = [fits < asked for fits, asked in zip(self.fits, results.asked, strict=True)]
        self.name_fields = self._name_fields()
        """The fields that a method's name needs."""

    def _floats(self, column: str) -> list[float]:
        frame = self.results.summary
        return frame[column].astype(float).tolist() if column in frame else [math.nan] * len(frame)

    def _texts(self, field: str) -> list[str]:
        values = {repr(value): value for value in self.raw[field]}
        numbers = sorted({value for value in values.values() if _is_number(value)})
        number_texts = dict(zip(numbers, distinct_texts(numbers), strict=True))

        def text(value: object) -> str:
            if value is None or (field, value) == ("criterion", "none"):
                return ""
            if isinstance(value, bool):
                return "yes" if value else "no"
            if _is_number(value):
                return number_texts[value]
            fallback = labels.option_label(str(value)) if field in GROUPS else str(value)
            return plain(self.results.labels.get(f"{field}={value}") or fallback or '""')

        texts = {key: text(value) for key, value in values.items()}
        uses = Counter(texts.values())
        for key, value in values.items():
            if uses[texts[key]] > 1 and isinstance(value, str):
                texts[key] += f" ({key})"
        return [texts[repr(value)] for value in self.raw[field]]

    def _name_fields(self) -> list[str]:
        if all(self.text.get("method", [""])):
            return ["method", *(field for field in self.methods if not self.determines(["method"], field, self.rows))]
        return [field for field in self.methods if any(self.text[field])]

    def key(self, row: int, fields: Iterable[str]) -> tuple[str, ...]:
        return tuple(self.text[field][row] for field in fields)

    def group_by(self, rows: Rows, fields: Sequence[str]) -> list[list[int]]:
        """The rows in groups that agree on these fields, in order of first appearance."""
        groups: dict[tuple[str, ...], list[int]] = {}
        for row in rows:
            groups.setdefault(self.key(row, fields), []).append(row)
        return list(groups.values())

    def determines(self, fields: Sequence[str], other: str, rows: Rows) -> bool:
        """Whether rows that agree on `fields` always agree on `other`."""
        return len(self.group_by(rows, fields)) == len(self.group_by(rows, [*fields, other]))

    def label_fields(self, rows: Rows, fields: Iterable[str]) -> list[str]:
        """The fields worth naming: those that differ among the rows, and the design, estimator or method.

        Where labels tell the settings apart, they stand for the design.
        """
        named = [
            field
            for field in fields
            if field in ("design", "estimator", "method")
            or len({self.text[field][row] for row in rows} - {""}) > 1
            or not self.determines(["design", "estimator"], field, rows)
        ]
        labelled = "case" in named and all(self.text["case"]) and self.determines(["case"], "design", rows)
        return [field for field in named if field != "design" or not labelled]

    def levels(self, field: str, rows: Rows) -> list[str]:
        """A field's values in order of appearance. Numbers are sorted, unless they were given in falling order."""
        values = {self.text[field][row]: self.raw[field][row] for row in rows}
        if not all(map(_is_number, values.values())):
            return list(values)
        rising = sorted(values, key=values.__getitem__)
        return list(values) if list(values) == rising[::-1] else rising

    def identifying_fields(self) -> list[str]:
        """The fewest fields that tell the cells apart, with the labels that a study gave preferred."""
        kept: list[str] = []
        for family in (self.settings, self.methods):
            needed = [field for field in family if all(self.text[field]) and field in ("case", "method")]
            for field in family:
                if not self.determines(needed, field, self.rows):
                    needed.append(field)
            for field in needed[::-1]:
                rest = [other for other in needed if other != field]
                if field not in ("case", "method") and self.determines(rest, field, self.rows):
                    needed = rest
            kept += [field for field in needed if len(set(self.text[field])) > 1]
        return kept

    def name(self, row: int, fields: Iterable[str]) -> str:
        """As in "Collinear, n = 50" or "Lasso, BIC"."""
        texts = {field: self.text[field][row] for field in fields if self.text[field][row]}
        if "method" in texts and texts.get("estimator") == texts["method"]:
            del texts["estimator"]
        return ", ".join(text if key in _NAMES else f"{labels.key_symbol(key)} = {text}" for key, text in texts.items())

    def mark(self, row: int, measures: Iterable[str]) -> str:
        """Why the first of these measures that cannot be trusted cannot be; or nothing."""
        return next(filter(None, (self.results.marks.get((row, measure)) for measure in measures)), "")

    def symbols(self, row: int, measures: Iterable[str] = ()) -> str:
        """One if the cell lacks replications, and one if any of the measures cannot be trusted."""
        return (PARTIAL if self.partial[row] else "") + (MARKED if self.mark(row, measures) else "")

    def marked_name(self, row: int, fields: Iterable[str], measures: Iterable[str] = ()) -> str:
        return self.name(row, fields) + self.symbols(row, measures)

    def colour(self, row: int) -> str:
        return method_colour(str(self.raw["estimator"][row]))

    def along(self, key: str, rows: Rows) -> list[int]:
        """The rows that have a finite value of a numeric key, in rising order of it."""
        values = self.raw[key]
        finite = (row for row in rows if values[row] is not None and math.isfinite(values[row]))
        return sorted(finite, key=values.__getitem__)

    def full_name(self, row: int) -> str:
        """As in "Lasso, BIC on Collinear, n = 50"."""
        return f"{self.name(row, self.name_fields)} on {self.name(row, self.settings)}"

    def numeric_keys(self) -> list[str]:
        """The swept keys that can be an axis."""
        keys = []
        for key in self.results.swept:
            values = {value for value in self.raw[key] if value is not None}
            if key not in (*_NAMES, "seed") and all(map(_is_number, values)) and sum(map(math.isfinite, values)) > 1:
                keys.append(key)
        return keys

    def linked_fields(self, rows: Rows, key: str) -> list[str]:
        """The fields that are tied to the key, value for value, as when p grows with n."""
        rows = [row for row in rows if self.text[key][row]]
        group = ["design"] if is_setting(key) else ["estimator", "criterion"]
        return [
            field
            for field in (self.settings if is_setting(key) else self.methods)
            if field not in (key, *group)
            and self.determines([*group, key], field, rows)
            and self.determines([*group, field], key, rows)
        ]

    def free_keys(self, rows: Rows) -> list[str]:
        """The numeric keys that vary among these rows, and one only of any that are tied together."""
        keys: list[str] = []
        for key in self.numeric_keys():
            varies = len({self.text[key][row] for row in rows} - {""}) > 1
            if varies and set(keys).isdisjoint(self.linked_fields(rows, key)):
                keys.append(key)
        return keys

    def lines(self, rows: Rows, key: str) -> list[list[int]]:
        """The runs of two rows or more that differ only in a numeric key and what is tied to it, in rising order."""
        moving = [key, *self.linked_fields(rows, key)]
        groups = self.group_by(rows, [field for field in self.text if field not in moving])
        return [line for group in groups if len(line := self.along(key, group)) > 1]

    def unbeaten(self, measure: str, rows: Rows) -> list[int]:
        """Those of the rows that have a star on the measure, or would but for a mark."""
        return [row for row in rows if (row, measure) in self.results.unbeaten or self.tied[measure][row]]

    def rows_with(self, measure: str, rows: Rows) -> list[int]:
        """Those of the rows that have a value of the measure."""
        means = self.mean.get(measure)
        return [row for row in rows if not math.isnan(means[row])] if means else []

    def measures_in(self, rows: Rows) -> list[str]:
        """The measures that any of these rows has."""
        return [measure for measure in self.results.measures if self.rows_with(measure, rows)]

    def measure(self, name: str) -> Measure:
        """The measure's record. A user's own has only a name and a label."""
        return self.results.catalogue.get(name) or Measure(name, labels.tidy(name))

    def label(self, measure: str) -> str:
        return self.measure(measure).label

    def main_measures(self, rows: Rows) -> tuple[str, ...]:
        return main_measures(map(self.measure, self.measures_in(rows)))

    def classifies(self, rows: Rows) -> bool:
        return any(self.measure(name).tasks == ("classes",) for name in self.measures_in(rows))

    def tasks(self) -> dict[str, list[int]]:
        """The rows of regression and of classification, under an empty name if the sweep has only one."""
        tasks: dict[str, list[int]] = {}
        for rows in self.group_by(self.rows, self.settings):
            task = "Classification" if self.classifies(rows) else "Regression" if self.measures_in(rows) else ""
            tasks.setdefault(task, []).extend(rows)
        if len(tasks.keys() - {""}) < 2:
            return {"": list(self.rows)}
        return {task or "No results": rows for task, rows in tasks.items()}

    def estimates(self, measure: str, rows: Rows, digits: int | None) -> dict[int, Estimate]:
        """By row, rounded to be read together. A cell with no successful fit has an empty, partial estimate."""
        rows = [row for row in rows if not math.isnan(self.mean[measure][row]) or not self.fits[row]]
        means, ses = [self.mean[measure][row] for row in rows], [self.se[measure][row] for row in rows]
        places = justified_digits(means, ses) if digits is None else [digits] * len(rows)
        tied = {row for row in rows if measure in self.tied and self.tied[measure][row] and self.fits[row]}
        partial = set() if self.measure(measure).predicts else {row for row in rows if self.partial[row]}
        return {
            row: Estimate(
                mean, None if math.isnan(se) else se, place, row in tied, row in partial, self.mark(row, [measure])
            )
            for row, mean, se, place in zip(rows, means, ses, places, strict=True)
        }

    def key_columns(self, fields: Sequence[str]) -> tuple[str, ...]:
        """Headings for these fields. Keys that would share one get their group's name."""
        headings = [labels.key_label(field) for field in fields]
        return tuple(
            f"{heading} ({field.rpartition('.')[0]})" if headings.count(heading) > 1 and "." in field else heading
            for field, heading in zip(fields, headings, strict=True)
        )

    def key_cells(self, row: int, fields: Sequence[str]) -> tuple[str | None, ...]:
        """A table's cells for these fields: None where one does not apply."""
        return tuple(text or None for text in self.key(row, fields))
