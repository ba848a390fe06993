"""The names that columns usually have. They are compared as `folded` gives them."""

import re
import unicodedata

_ENDING = ("", "id", "node", "nodeid", "name")
SOURCE = tuple(stem + end for stem in ("source", "src", "from", "sender", "origin") for end in _ENDING)
TARGET = tuple(
    stem + end
    for stem in ("target", "dst", "tgt", "to", "receiver", "recipient", "destination", "dest")
    for end in _ENDING
)
WEIGHT = ("weight", "weights", "edgeweight", "w", "value", "count", "strength")
ID = ("id", "nodeid", "node", "vertexid", "vertex", "name", "nodename")
SMILES = ("smiles", "canonicalsmiles", "isomericsmiles", "smile", "mol", "molecule", "structure")
MOLECULE_ID = (
    "id",
    *(
        stem + "id"
        for stem in ("mol", "molecule", "compound", "cmpd", "drug", "c", "moleculechembl", "chembl")
    ),
    "idnumber",
    *(stem + "name" for stem in ("", "mol", "molecule", "compound")),
    *("title", "compound", "identifier", "iupac"),
)
MASKS = {
    "train": ("trainmask",),
    "valid": ("valmask", "validmask", "validationmask"),
    "test": ("testmask",),
}

# Sources and targets only when both are there: alone, each could be anything.
PAIRS = (
    ("citing", "cited"),
    ("follower", "followee"),
    ("follower", "followed"),
    ("head", "tail"),
    ("parent", "child"),
    ("start", "end"),
    ("startid", "endid"),
    ("subject", "object"),
    ("u", "v"),
    *((f"user{end}", other + end) for other in ("item", "movie", "product", "friend") for end in ("", "id")),
    *(
        (stem + first, stem + second)
        for stem in ("node", "id", "vertex", "user", "person", "protein", "gene")
        for first, second in ("12", "ab")
    ),
)

INCONCLUSIVE = frozenset(WEIGHT).union(*PAIRS)  # as likely to be ids as to be a header


def folded(name: str) -> str:
    """Without letter case, spaces and joining marks: `Source ID` and `source_id` are one name."""
    return re.sub(r"[\s_:#-]", "", unicodedata.normalize("NFKC", name).casefold())
