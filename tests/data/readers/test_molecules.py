import gzip
import sys

import numpy as np
import pandas as pd
import pytest
from rdkit import Chem

from dglssl import DglsslError, chemistry, read_graph, read_graphs
from dglssl.data import molecules
from dglssl.data.readers.collection import InvalidMoleculeWarning

SMILES = ["CCO", "c1ccccc1C(=O)[O-].[Na+]", "C", r"C/C=C\[C@H](N)C#N"]
NAMES = ["ethyl alcohol", "benzoate", "methane", "2,3-thing"]
CANONICAL = [Chem.CanonSmiles(text) for text in SMILES]
TABLE = pd.DataFrame({"name": NAMES, "smiles": SMILES, "pKa": [15.9, 4.2, 48.5, 5.1]})
LINES = "\n".join(SMILES) + "\n"
NAMED = "".join(f"{text} {name}\n" for text, name in zip(SMILES, NAMES, strict=True))


def sdf(rows):
    return "".join(
        f"{name}{Chem.MolToMolBlock(Chem.MolFromSmiles(text))}>  <pKa>  (1)\n{value}\n\n$$$$\n"
        for name, text, value in rows
    )


def test_atoms_and_bonds_are_ogbs(write):
    from ogb.utils import features, smiles2graph

    assert list(chemistry.ATOM_CATEGORIES) == features.get_atom_feature_dims()
    assert list(chemistry.BOND_CATEGORIES) == features.get_bond_feature_dims()

    def one_hot(codes, widths):
        return np.hstack([np.eye(width)[column] for column, width in zip(codes.T, widths, strict=True)])

    data = read_graphs(write("m.smi", LINES))
    edges, expected = data.edges, {}
    for graph, first, last in zip(
        map(smiles2graph, SMILES), data.offsets[:-1], data.offsets[1:], strict=True
    ):
        assert (
            data.features[first:last].toarray() == one_hot(graph["node_feat"], chemistry.ATOM_CATEGORIES)
        ).all()
        bonds = one_hot(graph["edge_feat"], chemistry.BOND_CATEGORIES).tolist()
        expected |= dict(zip(map(tuple, graph["edge_index"].T + first), bonds, strict=True))
    found = zip(zip(edges.target, edges.source, strict=True), edges.features.toarray().tolist(), strict=True)
    assert list(found) == sorted(expected.items())
    assert data.features.columns.nbytes == 9 * data.num_nodes
    assert (data.graph.batch_size, data.graph.edata["feat"].shape[1]) == (4, 13)


@pytest.mark.parametrize(
    ("file", "content", "ids"),
    [
        ("m.smi", LINES, SMILES),
        ("m.txt.gz", gzip.compress(LINES.encode()), SMILES),
        ("m.csv", "Library of March\n\nSMILES\n" + LINES.replace("\n", " \r\n\r\n"), SMILES),
        ("m.txt", "# exported\n" + NAMED, NAMES),
        ("m.smi", "SMILES Name\n" + NAMED, NAMES),
        ("m.smi", TABLE[["smiles", "name"]].to_csv(sep="\t", header=False, index=False), NAMES),
        ("m.csv", TABLE.to_csv(index=False), NAMES),
        ("m.csv", TABLE.to_csv(index=False, header=False), NAMES),
        ("m.csv", TABLE.to_csv(sep=";", decimal=",").encode("utf-16"), NAMES),
        ("m.csv", TABLE.set_axis(["CMPD_ID", "Structure", "y"], axis=1).to_csv(index=False), NAMES),
        ("m.tsv", TABLE[["pKa", "smiles"]].to_csv(sep="\t", index=False), SMILES),
        ("m.csv", TABLE[["smiles"]].assign(y=[None, None, None, 1]).to_csv(index=False), SMILES),
        ("m.csv", TABLE[["smiles"]].assign(target_id="T1").to_csv(index=False), SMILES),
        ("m.csv", TABLE[["smiles"]].assign(y=[0, 1, 0, 1]).to_csv(index=False, header=False), SMILES),
        ("m.csv", TABLE.rename(columns={"pKa": "CNS"}).to_csv(index=False), NAMES),
        ("m.csv", TABLE.set_axis(["Drug_ID", "Drug", "Y"], axis=1).to_csv(index=False), NAMES),
        ("m.csv", TABLE.assign(note="made from wood to burn").to_csv(index=False), NAMES),
        ("m.csv", TABLE.assign(**{"Target Name": "EGFR", "Source ID": 1}).to_csv(index=False), NAMES),
        ("m.csv", "#,SMILES,Mass\n" + "".join(f"1,{text},2\n" for text in SMILES), SMILES),
        ("m.parquet", TABLE.to_parquet(), NAMES),
        ("m.sdf", sdf(TABLE.to_numpy()), NAMES),
        ("m.sdf", sdf(TABLE.to_numpy()).replace("$$$$\n", "$$$$\n\n"), NAMES),
        ("m.sdf", sdf(TABLE.assign(name="").to_numpy()).strip(), CANONICAL),
        ("m.sdf", sdf(TABLE.assign(name="NoName").to_numpy()), CANONICAL),
        (
            "m.sdf.gz",
            gzip.compress(sdf(TABLE.assign(name="").to_numpy()).replace("\n", "\r\n").encode()),
            CANONICAL,
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith("m.") else "",
)
def test_every_way_of_writing_them_gives_the_same_molecules(write, file, content, ids):
    data = read_graphs(write(file, content))
    assert (data.smiles.tolist(), data.ids.tolist()) == (CANONICAL, ids)
    with pytest.raises(DglsslError, match=r"use dglssl\.read_graphs"):
        read_graph(write(file, content))


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("m.csv", TABLE.to_csv(sep=";", decimal=",", index=False)),
        ("m.smi", TABLE[["smiles", "pKa"]].to_csv(sep=" ", index=False)),
        ("m.sdf", sdf(TABLE.to_numpy())),
    ],
    ids=["csv", "smi", "sdf"],
)
def test_labels_come_from_a_column_or_a_property(write, file, content):
    labels = read_graphs(write(file, content), label="PKA").labels
    assert labels.values[:, 0].tolist() == pytest.approx(TABLE.pKa.tolist())


@pytest.mark.parametrize(
    "invalid", ["C1CC", "not a molecule", "N A", "CC(C)(C)(C)(C)C", "CC\u2013O", "c1cccc1"]
)
@pytest.mark.parametrize("header", ["", "smiles\n"])
def test_an_invalid_molecule_is_named_and_keeps_its_place(write, capfd, header, invalid):
    with pytest.warns(InvalidMoleculeWarning, match=rf"row 3 \(line {3 + bool(header)}\) '"):
        data = read_graphs(write("m.txt", f"{header}CCO\nCCCN\n{invalid}\nCO\n"))
    assert data.ids.tolist() == ["CCO", "CCCN", invalid, "CO"]
    assert np.diff(data.offsets).tolist() == [3, 4, 0, 2]
    assert data.missing.tolist() == [False, False, True, False]
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("cell", ['"CCO\n"', "C[C@H](N)O |&1:1|"])
def test_a_table_is_not_taken_for_a_molecule_a_line(write, cell):
    data = read_graphs(write("m.csv", "smiles,id\n" + "".join(f"{cell},m{n}\n" for n in range(60))))
    assert data.ids.tolist() == [f"m{n}" for n in range(60)] and not data.missing.any()


def test_joined_molfiles_are_not_read_as_their_first(write):
    with pytest.raises(DglsslError, match=r"record 1: several molecules.*\$\$\$\$"):
        read_graphs(write("m.sdf", sdf(TABLE.to_numpy()).replace("$$$$\n", "")))


def test_a_format_of_structures_that_is_not_read_is_named(write):
    with pytest.raises(DglsslError, match=r"\.mol2 files are not read.*SDF"):
        read_graphs(write("m.mol2", "@<TRIPOS>MOLECULE\nethanol\n3 2\n"))


def test_edges_may_carry_smiles_after_their_ends(write):
    assert read_graph(write("e.csv", "source,target,smiles\nd1,p1,CCO\nd2,p1,CCN\n")).num_edges == 2


def test_a_damaged_record_keeps_its_title_and_loses_its_label(write):
    records = sdf(TABLE.to_numpy()).replace(" Na ", " ?? ")
    with pytest.warns(InvalidMoleculeWarning, match="record 2 'benzoate'"):
        data = read_graphs(write("m.sdf", records), label="pKa")
    assert data.ids.tolist() == NAMES
    assert data.labels.known.tolist() == (~data.missing).tolist() == [True, False, True, True]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("smiles,y\nCCO,1\nCCN,0\n", {"label": "z"}, "unknown label column 'z'"),
        ("smiles,y\nCCO,1\nCCN,0\n", {"label": "smiles"}, "both the SMILES and the label"),
        ("smiles\nC1CC(\nCC(\n", {}, "no molecule can be read"),
        ("smiles,y\nCCO,0.5\nCCN,>10\nCCF,2\n", {"label": "y"}, "holds '>10' where a finite number"),
        ("", {}, "the file is empty"),
        ("smiles,y\n", {"smiles": "smiles"}, "no molecules"),
        ("in_smiles,out_smiles\nCCO,CCN\nCCC,CCF\n", {}, "all hold SMILES; name one with smiles="),
        ("thing,y\nCCO,a\nCCN,b\n", {}, "header=True or header=False"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused(write, content, options, message):
    with pytest.raises(DglsslError, match=message):
        read_graphs(write("m.csv", content), **options)


@pytest.mark.parametrize(
    "edges", ["n1 n2\nn2 c3\n", "bob,ann\nbob,cy\nann,bob\n", "from,to\nCO,TX\nNC,TX\n", "CS101,7\nCS102,7\n"]
)
def test_ids_that_resemble_smiles_are_still_edges(write, edges):
    assert read_graph(write("e.csv", edges)).num_edges == 2


@pytest.mark.parametrize(
    "content",
    [
        "Molecule ChEMBL ID;Molecule Name;Smiles\nA1;;CCO\nA2;ETHYLAMINE;CCN\n",
        "smiles\tidnumber\tType\nCCO\tA1\tS\nCCN\tA2\tM\n",
        "id,smiles,source,target\nA1,CCO,bought,EGFR\nA2,CCN,made,EGFR\n",
    ],
)
def test_exports_of_databases_keep_their_ids(write, content):
    assert list(read_graphs(write("m.csv", content)).ids) == ["A1", "A2"]


def test_scaffolds_stay_whole_and_the_rarest_are_tested():
    rings = ["c1ccccc1"] * 10 + ["C1CCCCC1"] * 6 + ["c1ccncc1", "C1CC1", "C1CCC1", "C1CCOC1"]
    table = pd.DataFrame({"smiles": ["C" * n + ring for n, ring in enumerate(rings, 1)], "y": [0, 1] * 10})
    split = read_graphs(table, label="y").split
    assert (split.train.tolist(), split.valid.tolist(), split.test.tolist()) == (
        [*range(16)],
        [18, 19],
        [16, 17],
    )
    assert split.name == "scaffold"
    own = read_graphs(table.assign(split=["test"] * 4 + ["train"] * 16), label="y").split
    assert (own.name, own.test.tolist()) == ("given", [0, 1, 2, 3])
    alike = read_graphs(table[:10], label="y")
    assert alike.split is None and "too few scaffolds" in alike.notes[-1]


def test_chunks_in_other_processes_and_the_cache_change_nothing(tmp_path, monkeypatch):
    def parsed():
        return molecules.parse_molecules([*SMILES, "bad", *SMILES], "smiles", True, tmp_path)

    expected = parsed()
    assert not list(tmp_path.iterdir())
    monkeypatch.setattr(molecules, "CHUNK", 2)
    monkeypatch.setattr(molecules, "LARGE", 5)
    np.testing.assert_equal(parsed(), expected)
    (file,) = tmp_path.iterdir()
    with monkeypatch.context() as patch:
        patch.setattr(molecules, "_parsed", lambda *_: pytest.fail("parsed again"))
        np.testing.assert_equal(parsed(), expected)
    file.write_bytes(file.read_bytes()[:100])
    np.testing.assert_equal(parsed(), expected)


def test_without_rdkit_the_extra_is_named(write, monkeypatch):
    monkeypatch.setitem(sys.modules, "rdkit", None)
    with pytest.raises(DglsslError, match=r"dglssl\[chem\]"):
        read_graphs(write("m.smi", LINES))
