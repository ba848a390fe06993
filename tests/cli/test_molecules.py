from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests import graphs


@pytest.fixture(autouse=True)
def files(nodes):
    assay = graphs.assay()
    assay.loc[3, "smiles"] = "C1CC"
    assay.to_csv("assay.csv", index=False)
    Path("library.smi").write_text("\n".join(assay.smiles))
    Path("new.txt").write_text("CCCC(=O)O\nC1CC\nCCCN\nc1ccccc1CC(=O)O\n")


def test_pretrain_finetune_and_predict_a_third_file(run):
    out = run("embed library.smi --method attr-masking QUICK --save pre.safetensors -o z.npz").out
    assert "Read 60 molecules" in out and "row 4 (line 4) 'C1CC'" in out
    assert np.isnan(np.load("z.npz")["embedding"]).all(axis=1).nonzero()[0].tolist() == [3]

    tune = "--model pre.safetensors --scheme finetune --set epochs=4 --save tuned.safetensors"
    out = run(f"predict assay.csv --label acid {tune} -o assay-out.csv --plot z.png").out
    assert "split: scaffold" in out and "fine-tuning alone" in out and "all 59 labelled rows" in out

    run("predict new.txt --model tuned.safetensors -o new.csv")
    assert Path("new.csv").read_text().splitlines()[2] == "C1CC,,"
    assert pd.read_csv("new.csv").prediction.fillna("").tolist() == ["yes", "", "no", "yes"]
    run("embed new.txt --model tuned.safetensors -o z.csv")
    run("embed new.txt --model pre.safetensors -o before.csv")
    after, before = (pd.read_csv(name, index_col="id") for name in ("z.csv", "before.csv"))
    assert after.isna().all(axis=1).tolist() == [False, True, False, False]
    assert not after.equals(before)


@pytest.mark.parametrize("output", ["p.csv", "p.parquet", "p.npz"])
def test_several_labels_keep_their_gap_in_every_format(run, output):
    run(f"predict assay.csv --label a --label b QUICK -o {output}")
    read = {
        "csv": pd.read_csv,
        "parquet": pd.read_parquet,
        "npz": lambda path: pd.DataFrame(dict(np.load(path))),
    }
    table = read[output[2:]](output).replace("", np.nan).set_index("id")
    assert table.index[table.isna().any(axis=1)].tolist() == ["m3"] and table.loc["m3"].isna().all()


def test_a_label_shows_that_a_table_with_a_source_and_a_target_holds_molecules(run):
    assay = pd.read_csv("assay.csv").assign(source="bought", target="EGFR")
    assay[["source", "target", "smiles", "acid"]].to_csv("export.csv", index=False)
    assert "Read 60 molecules" in run("embed export.csv --label acid QUICK -o z.csv").out


def test_a_saved_model_still_reads_molecules_as_the_ends_of_edges(run):
    Path("made.csv").write_text("smiles,product\nCCO,CC=O\nCC=O,CC(=O)O\nCCN,CC=O\n")
    run("embed made.csv --source smiles --target product QUICK --save m.safetensors -o z.csv")
    assert "Read 4 nodes" in run("embed made.csv --model m.safetensors -o z.csv").out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("predict assay.csv", "give --label"),
        ("predict assay.csv --label acids", "did you mean 'acid'"),
        ("embed library.smi --directed", "molecules takes no --directed"),
        ("embed library.smi --method dgi", "dgi takes graph data"),
        ("embed edges.csv --method molclr", "molclr takes molecules"),
        ("predict assay.csv --model assay.csv --scheme joint", "--scheme is for training"),
    ],
)
def test_refusals(refused, line, message):
    assert message in refused(f"{line} -o out.csv")


def test_molecules_in_another_form_are_not_taken_for_edges(refused):
    from rdkit import Chem

    ethanol, acetone = map(Chem.MolFromSmiles, ("CCO", "CC(C)=O"))
    Path("records.txt").write_text(f"{Chem.MolToMolBlock(ethanol)}$$$$\n")
    assert "rename it to end in .sdf" in refused("embed records.txt -o z.csv")
    names = {"name": ["ethanol", "acetone"], "inchi": map(Chem.MolToInchi, (ethanol, acetone))}
    pd.DataFrame(names).to_csv("inchi.csv", index=False)
    assert "as InChI, which is not read" in refused("embed inchi.csv -o z.csv")
