"""What each column of a node table is: a number, a date, a category, free text, or of no use."""

from __future__ import annotations

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from dglssl.data.dates import look_like_dates
from dglssl.data.features.block import Block, Nodes
from dglssl.data.features.cells import GAPS, category_names, distinct_texts, numbers_of, spelled_numbers
from dglssl.data.features.numbers import SAMPLE_ROWS, Date, numeric_blocks
from dglssl.data.features.words import FEW_CATEGORIES, Category, Text

CONSTANT, ID_LIKE = "constant or empty", "id-like"
NEARLY_ALL = 0.9
SHORTEST_RUN = 20  # fewer consecutive whole numbers than this may well be measurements

_CODE_HEADER = re.compile(r"(.* )?(id|uid|uuid|key|code|zip|zipcode|postcode|phone|ssn|isbn)")
_COUNTER_HEADER = re.compile(r"|index|idx|row|unnamed \d+|(.* )?(no|nr|num|number)")
_NAME_HEADER = re.compile(r"(.* )?(name|surname|username|email|url)|label")


def table_blocks(nodes: Nodes) -> tuple[list[Block], dict[str, list[str]]]:
    """The blocks for a table's columns, and the columns left out, by reason."""
    uses = defaultdict(list)
    for header in map(str, nodes.features.columns):
        uses[_use_of(nodes, header)].append(header)
    blocks = numeric_blocks(nodes, uses["number"])
    for block_type in (Date, Category, Text):
        for header in uses[block_type.kind]:
            block = block_type.fit(nodes, header)
            if block.width:
                blocks.append(block)
            else:
                uses[ID_LIKE].append(header)  # no value or word comes twice
    return blocks, {reason: uses[reason] for reason in (ID_LIKE, CONSTANT) if uses[reason]}


def _use_of(nodes: Nodes, header: str) -> str:
    column = nodes.column(header)
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header))).casefold()
    if pd.api.types.is_datetime64_any_dtype(column):
        return "date" if column.nunique() > 1 else CONSTANT
    if pd.api.types.is_numeric_dtype(column):
        return _use_of_numbers(numbers_of(column), words, nodes)

    codes, texts = distinct_texts(column)
    counts = np.bincount(codes % len(texts), minlength=len(texts))
    counts[texts.isin(GAPS).to_numpy(bool)] = 0
    if not counts.any():
        return CONSTANT
    if not isinstance(column.dtype, pd.CategoricalDtype):
        numbers = spelled_numbers(texts)
        padded = texts.str.match(r"0\d").any()  # 007 is a code
        if not padded and np.average(~np.isnan(numbers), weights=counts) >= NEARLY_ALL:
            use = _use_of_numbers(numbers[codes], words, nodes)
            if use != CONSTANT:  # a lone "yes" among blanks is a category
                return use
    commonest = (texts == texts[counts.argmax()]).to_numpy(bool)
    if counts[commonest].sum() == counts.sum() >= NEARLY_ALL * len(codes):
        return CONSTANT
    if _copies_ids(column, nodes):
        return ID_LIKE
    if np.average(look_like_dates(texts), weights=counts) >= NEARLY_ALL:
        return "date"
    return _use_of_texts(texts[counts > 0], int(counts.sum()), words)


def _use_of_numbers(values: np.ndarray, header_words: str, nodes: Nodes) -> str:
    filled = values[np.isfinite(values)]
    span = np.ptp(filled) if len(filled) else 0
    if span == 0:
        # Ones among blanks are flags.
        return "category" if 0 < len(filled) < NEARLY_ALL * len(values) and filled[0] == 1 else CONSTANT
    coded = _CODE_HEADER.fullmatch(header_words)
    if not (coded or span + 1 >= len(filled)) or (filled != filled.round()).any():
        return "number"
    distinct = len(pd.unique(filled))
    if coded:
        return ID_LIKE if distinct > NEARLY_ALL * len(filled) else "category"
    if distinct < len(filled):
        return "number"
    long = len(filled) >= SHORTEST_RUN
    running = long and NEARLY_ALL * span < len(filled)
    named = _COUNTER_HEADER.fullmatch(header_words)
    copied = _copies_ids(pd.Series(values), nodes)
    return ID_LIKE if running or named or copied or (long and _are_serial_numbers(filled)) else "number"


def _are_serial_numbers(values: np.ndarray) -> bool:
    """All of one length, of nine digits or more, and not Unix times in seconds or milliseconds."""
    low, high = values.min(), values.max()
    times = any(0.9 * unit < low and high < 2.2 * unit for unit in (1e9, 1e12))
    return bool(low >= 1e8 and len(f"{low:.0f}") == len(f"{high:.0f}") and not times)


def _copies_ids(column: pd.Series, nodes: Nodes) -> bool:
    """Whether the first rows that are filled repeat their node's id."""
    rows = np.flatnonzero(column.notna())[:1000]
    both = pd.concat(
        [column.iloc[rows].astype(object), pd.Series(nodes.data.node_ids[nodes.rows[rows]], dtype=object)]
    )
    codes, texts = distinct_texts(both)
    return np.array_equal(*category_names(texts).to_numpy()[codes].reshape(2, -1))


def _use_of_texts(texts: pd.Series, filled: int, header_words: str) -> str:
    distinct = category_names(texts).nunique()
    varied = distinct > filled / 2
    if varied and _NAME_HEADER.fullmatch(header_words):
        return ID_LIKE
    breaks = texts.iloc[:SAMPLE_ROWS].str.count(r"[\s,;|]+").mean()
    if breaks >= 1.5 and (varied or distinct > FEW_CATEGORIES):
        return "text"
    return ID_LIKE if distinct > max(NEARLY_ALL * filled, 1) else "category"
